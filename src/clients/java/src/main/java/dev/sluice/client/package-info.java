/**
 * Submits jobs to Sluice with a {@link dev.sluice.client.Client}, and runs them with a {@link dev.sluice.client.Worker}.
 * It knows the service only by HTTP.
 */
@NullMarked
package dev.sluice.client;

import org.jspecify.annotations.NullMarked;
