/**
 * The REST API: thin resources, problem answers and the check of who may call. Nothing imports it.
 */
@NullMarked
package dev.sluice.api;

import org.jspecify.annotations.NullMarked;
