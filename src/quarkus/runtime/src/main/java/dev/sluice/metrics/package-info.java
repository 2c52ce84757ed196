/** The metrics, in an application that has Micrometer. It only looks on. */
@NullMarked
package dev.sluice.metrics;

import org.jspecify.annotations.NullMarked;
