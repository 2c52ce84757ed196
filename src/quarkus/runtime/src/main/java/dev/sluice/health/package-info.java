/** The health checks, in an application that has SmallRye Health. It only looks on. */
@NullMarked
package dev.sluice.health;

import org.jspecify.annotations.NullMarked;
