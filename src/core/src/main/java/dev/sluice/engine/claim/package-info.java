/**
 * Claims: who asks for jobs, and which jobs each gets. A lane and a worker's poll ask in the same way.
 */
@NullMarked
package dev.sluice.engine.claim;

import org.jspecify.annotations.NullMarked;
