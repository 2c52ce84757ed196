/** Cron schedules. It may use {@code queue}, {@code store} and {@code job}. */
@NullMarked
package dev.sluice.schedule;

import org.jspecify.annotations.NullMarked;
