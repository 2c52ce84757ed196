/**
 * The store seam: tables that keep and find, and the records in them. It holds no rules, and uses only the vocabulary.
 */
@NullMarked
package dev.sluice.store;

import org.jspecify.annotations.NullMarked;
