/** The core in Quarkus: its settings, its beans, its start and stop, and its answers as {@code Uni}s. */
@NullMarked
package dev.sluice.quarkus;

import org.jspecify.annotations.NullMarked;
