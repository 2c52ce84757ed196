/** OpenTelemetry spans for submits and attempts. Until an endpoint is set, it only passes on a submit's trace. */
@NullMarked
package dev.sluice.trace;

import org.jspecify.annotations.NullMarked;
