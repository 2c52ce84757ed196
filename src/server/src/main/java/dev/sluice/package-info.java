/** Sluice: accept work now, do it later. The entry point is here; it touches only {@code launch}. */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
