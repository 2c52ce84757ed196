/** The way in for Java code: stored jobs and lambdas, under one bound. */
@NullMarked
package dev.sluice.queue;

import org.jspecify.annotations.NullMarked;
