/**
 * Submits jobs to Sluice with a {@link dev.sluice.client.Client}, and runs them with a {@link dev.sluice.client.Worker}.
 * {@link dev.sluice.client.Sluice} puts the two together for an application. It knows Sluice only by its API.
 */
@NullMarked
package dev.sluice.client;

import org.jspecify.annotations.NullMarked;
