/**
 * All that can happen to what is stored, one command to a file.
 */
@NullMarked
package dev.sluice.engine.command;

import org.jspecify.annotations.NullMarked;
