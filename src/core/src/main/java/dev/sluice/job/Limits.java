package dev.sluice.job;

/** The limits of the public contract. */
public final class Limits {
    public static final int MIB = 1 << 20;

    public static final int JOB_BYTES = MIB;
    /** An upload, a batch or a schedule. */
    public static final int UPLOAD_BYTES = 16 * MIB;

    public static final int RESULT_BYTES = 4 * MIB;
    public static final long SOURCE_BYTES = 2048L * MIB;
    public static final int BATCH_JOBS = 10_000;
    public static final int URLS = 1_000;
    public static final int JSON_DEPTH = 64;
    public static final int KEY_CHARS = 256;
    public static final int ATTEMPTS = 1_000;
    public static final int ERROR_CHARS = 2_000;
    public static final int QUEUES = 10_000;
    public static final int SCHEDULES = 10_000;
    public static final int TYPES = 1_000;
    public static final int PRIORITY = 10;
    public static final int LABELS = 16;

    /** The jobs of one claim, and the items of one heartbeat or settle. */
    public static final int CLAIM_JOBS = 1_000;

    /** The polls that may wait at one replica. */
    public static final int POLLS = 10_000;

    public static final int CHECKPOINT_BYTES = 64 * 1024;
    public static final int STACK_CHARS = 16 * 1024;
    public static final int SPAWN_JOBS = 1_000;

    /** How often, in one batch, a member may come after another. */
    public static final int EDGES = 100_000;

    /** The entries of one durable function. */
    public static final int STEPS = 10_000;

    public static final int STEP_BYTES = MIB;
    /** All of one job's entries. */
    public static final int STEPS_BYTES = 16 * MIB;

    public static final int STEP_NAME_CHARS = 512;
    /** The unread signals of one job. */
    public static final int SIGNALS = 1_000;
    /** The parents that can share one child, through its unique name. */
    public static final int JOINERS = 1_000;

    /** A job's log keeps its last lines, within both of these. */
    public static final int LOG_LINES = 1_000;

    public static final int LOG_BYTES = 256 * 1024;
    public static final int LOG_LINE_CHARS = 16 * 1024;

    private Limits() {}
}
