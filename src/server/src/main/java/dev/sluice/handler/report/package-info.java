/** The {@code report} job type: groups and aggregates CSV. It may use {@code job}, {@code outbound} and the settings. */
@NullMarked
package dev.sluice.handler.report;

import org.jspecify.annotations.NullMarked;
