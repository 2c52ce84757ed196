/** The server's core, over the store that its settings choose. */
@NullMarked
package dev.sluice.storage;

import org.jspecify.annotations.NullMarked;
