/**
 * The engine: it puts the commands that are waiting into one commit, hands out the jobs that can start, and answers
 * after the commit. It has no thread but {@code EngineThread}, so a test can step it. It uses the store and the vocabulary.
 */
@NullMarked
package dev.sluice.engine;

import org.jspecify.annotations.NullMarked;
