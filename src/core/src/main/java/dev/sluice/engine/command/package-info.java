/**
 * What can happen to what is stored, one command to a file. Messages and schedules have theirs in their own packages.
 */
@NullMarked
package dev.sluice.engine.command;

import org.jspecify.annotations.NullMarked;
