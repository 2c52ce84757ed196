package dev.sluice.job;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What some jobs did in some time.
 *
 * @param failed those that failed for good
 * @param retried the failed attempts that another was to follow
 * @param waits how long each attempt was due before it started, in milliseconds
 * @param runs how long each took
 */
public record Figures(long accepted, long succeeded, long failed, long retried, Distribution waits, Distribution runs) {
    public static final Figures NONE = new Figures(0, 0, 0, 0, Distribution.EMPTY, Distribution.EMPTY);

    public Figures plus(Figures other) {
        return new Figures(
                accepted + other.accepted,
                succeeded + other.succeeded,
                failed + other.failed,
                retried + other.retried,
                waits.plus(other.waits),
                runs.plus(other.runs));
    }

    /** Its numbers as varints, since it is written again in each commit. */
    public byte[] encoded() {
        // A varint has at most ten bytes.
        ByteBuffer out = ByteBuffer.allocate(10 * (6 + 2 * (waits.size() + runs.size())));
        for (long count : new long[] {accepted, succeeded, failed, retried}) {
            write(out, count);
        }
        waits.write(number -> write(out, number));
        runs.write(number -> write(out, number));
        return Arrays.copyOf(out.array(), out.position());
    }

    public static Figures decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        return new Figures(
                read(in),
                read(in),
                read(in),
                read(in),
                Distribution.read(() -> read(in)),
                Distribution.read(() -> read(in)));
    }

    private static void write(ByteBuffer out, long number) {
        long rest = number;
        for (; rest >= 0x80; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    private static long read(ByteBuffer in) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = in.get();
            number |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return number;
            }
        }
    }
}
