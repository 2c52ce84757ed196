package dev.sluice.embedded;

import dev.sluice.core.Core;
import dev.sluice.service.Chore;
import dev.sluice.service.QueueObserver;

/** Reports what the engine does. Through this, nothing else names a library that the application may lack. */
public interface Monitor extends QueueObserver {
    /** What it has to read for itself, now and then. */
    Chore watch(Core core);
}
