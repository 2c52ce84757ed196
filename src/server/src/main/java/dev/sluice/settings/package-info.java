/** What the operator sets. Every package may read it; it imports only the vocabulary. */
@NullMarked
package dev.sluice.settings;

import org.jspecify.annotations.NullMarked;
