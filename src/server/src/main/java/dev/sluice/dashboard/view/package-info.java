/**
 * What the templates draw: records of finished text, made by pure functions. Each is {@code @TemplateData}, so that a
 * native image renders it without reflection.
 */
@NullMarked
package dev.sluice.dashboard.view;

import org.jspecify.annotations.NullMarked;
