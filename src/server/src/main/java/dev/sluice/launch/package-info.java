/**
 * Sluice as a program: its command line, the checks of its settings, and what it says when it starts or cannot. It
 * imports only the settings, the tokens and the vocabulary. Any package stops the start with one line by throwing a
 * {@code ConfigurationException}.
 */
@NullMarked
package dev.sluice.launch;

import org.jspecify.annotations.NullMarked;
