/** Ranges of IP addresses that may or may not be called. A queue stores its own, so the stores check them too. */
@NullMarked
package dev.sluice.address;

import org.jspecify.annotations.NullMarked;
