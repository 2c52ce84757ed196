/**
 * The pages at {@code /}. They call the same services as the API and hold no rules. Nothing imports this package.
 */
@NullMarked
package dev.sluice.dashboard;

import org.jspecify.annotations.NullMarked;
