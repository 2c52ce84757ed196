/**
 * Sluice as a program: its command line, the checks of its settings, and what it says when it starts or cannot. Any
 * package stops the start with one line by throwing a {@code ConfigurationException}, or in the core a {@code SetupException}.
 */
@NullMarked
package dev.sluice.launch;

import org.jspecify.annotations.NullMarked;
