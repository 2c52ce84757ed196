/**
 * The vocabulary: a job, its states and its transitions, as values and pure functions. It imports nothing else of Sluice.
 * The extension adds to this package what a handler implements, which needs Mutiny.
 */
@NullMarked
package dev.sluice.job;

import org.jspecify.annotations.NullMarked;
