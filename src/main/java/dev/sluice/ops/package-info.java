/**
 * Health checks and metrics. It only looks on; nothing imports it.
 */
@NullMarked
package dev.sluice.ops;

import org.jspecify.annotations.NullMarked;
