/** Job libraries that run inside an application, raced on one PostgreSQL. */
@NullMarked
package dev.sluice.race;

import org.jspecify.annotations.NullMarked;
