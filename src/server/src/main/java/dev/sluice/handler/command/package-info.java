/** The {@code command} job type: runs a program that the operator listed. It may use {@code job} and the settings. */
@NullMarked
package dev.sluice.handler.command;

import org.jspecify.annotations.NullMarked;
