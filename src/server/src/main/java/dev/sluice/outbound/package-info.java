/**
 * Calls to other servers: the REST client, the destination guard and signing. {@link dev.sluice.outbound.Pages} and
 * {@link dev.sluice.outbound.Downloads} are the ways in. It imports only the vocabulary and the settings.
 */
@NullMarked
package dev.sluice.outbound;

import org.jspecify.annotations.NullMarked;
