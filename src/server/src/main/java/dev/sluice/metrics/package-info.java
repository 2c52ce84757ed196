/** The metrics. It only looks on. */
@NullMarked
package dev.sluice.metrics;

import org.jspecify.annotations.NullMarked;
