/**
 * The file of {@code sluice.config}: queues, types and schedules that are kept in git, and applied at each start through
 * the same calls as a PUT.
 */
@NullMarked
package dev.sluice.config;

import org.jspecify.annotations.NullMarked;
