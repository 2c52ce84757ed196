/**
 * Jobs that are consumed as messages: sent together, hidden for a fixed time, acknowledged late, kept for a lifetime,
 * and driven back from a queue of dead letters. It knows no protocol, and stands on the services.
 */
@NullMarked
package dev.sluice.message;

import org.jspecify.annotations.NullMarked;
