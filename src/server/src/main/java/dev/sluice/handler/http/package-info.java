/** The {@code http} job: one call, such as a webhook, retried until it is delivered. Nothing imports it. */
@NullMarked
package dev.sluice.handler.http;

import org.jspecify.annotations.NullMarked;
