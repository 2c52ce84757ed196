/**
 * Bounds what callers can make Sluice hold: connections, requests, bodies and answers. It knows no protocol.
 */
@NullMarked
package dev.sluice.budget;

import org.jspecify.annotations.NullMarked;
