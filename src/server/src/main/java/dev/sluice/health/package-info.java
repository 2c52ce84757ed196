/** The health checks. It only looks on. */
@NullMarked
package dev.sluice.health;

import org.jspecify.annotations.NullMarked;
