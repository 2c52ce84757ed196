/** The {@code fetch} job: GETs many URLs at once. Nothing imports it. */
@NullMarked
package dev.sluice.handler.fetch;

import org.jspecify.annotations.NullMarked;
