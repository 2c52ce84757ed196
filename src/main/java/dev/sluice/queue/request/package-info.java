/**
 * What a caller sends, and its validation. Whatever passes here can be stored and run.
 */
@NullMarked
package dev.sluice.queue.request;

import org.jspecify.annotations.NullMarked;
