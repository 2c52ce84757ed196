/** Cron schedules. They stand on the services. */
@NullMarked
package dev.sluice.schedule;

import org.jspecify.annotations.NullMarked;
