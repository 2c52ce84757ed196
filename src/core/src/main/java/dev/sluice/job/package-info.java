/**
 * The vocabulary: a job, its states and transitions, and what a job type implements. Values and pure functions only;
 * it imports nothing else of Sluice.
 */
@NullMarked
package dev.sluice.job;

import org.jspecify.annotations.NullMarked;
