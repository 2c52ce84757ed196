/**
 * The rules of when a job may start, as pure functions of stored values and the time.
 */
@NullMarked
package dev.sluice.engine.rule;

import org.jspecify.annotations.NullMarked;
