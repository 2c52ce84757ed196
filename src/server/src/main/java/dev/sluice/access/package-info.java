/**
 * Who is calling, and what they may do: the tokens, their scopes and their queues. It knows the settings and the
 * vocabulary, and lies below every way in.
 */
@NullMarked
package dev.sluice.access;

import org.jspecify.annotations.NullMarked;
