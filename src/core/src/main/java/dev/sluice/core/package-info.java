/** Puts the parts together. Nothing else of the core imports it. */
@NullMarked
package dev.sluice.core;

import org.jspecify.annotations.NullMarked;
