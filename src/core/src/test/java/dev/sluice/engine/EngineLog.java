package dev.sluice.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps what the engine logs from the console, and collects its errors. */
public final class EngineLog extends Handler implements AutoCloseable {
    public final List<LogRecord> errors = new ArrayList<>();

    private final Logger logger = Logger.getLogger(Engine.class.getPackageName());

    public EngineLog() {
        logger.addHandler(this);
        logger.setUseParentHandlers(false);
    }

    @Override
    public void publish(LogRecord record) {
        if (record.getLevel().intValue() >= Level.SEVERE.intValue()) {
            errors.add(record);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
        logger.setUseParentHandlers(true);
    }
}
