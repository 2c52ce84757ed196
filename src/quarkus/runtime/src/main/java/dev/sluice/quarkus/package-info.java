/** The core in Quarkus: the {@code JobHandler} beans, and the core's answers as {@code Uni}s. */
@NullMarked
package dev.sluice.quarkus;

import org.jspecify.annotations.NullMarked;
