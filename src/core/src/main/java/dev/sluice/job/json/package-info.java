/** Sluice's JSON dialect, and its words for a caller's mistakes in it. */
@NullMarked
package dev.sluice.job.json;

import org.jspecify.annotations.NullMarked;
