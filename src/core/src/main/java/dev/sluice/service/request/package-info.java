/**
 * What a caller sends, and its validation. Whatever passes here can be stored and run.
 */
@NullMarked
package dev.sluice.service.request;

import org.jspecify.annotations.NullMarked;
