/** Jobs that an application writes to a table in its own transactions. It reads the store, and writes by the engine. */
@NullMarked
package dev.sluice.outbox;

import org.jspecify.annotations.NullMarked;
