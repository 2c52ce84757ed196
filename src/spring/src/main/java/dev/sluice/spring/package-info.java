/** Wires a {@code Sluice} to a Spring Boot application's settings, beans, transactions, traces and life. */
@NullMarked
package dev.sluice.spring;

import org.jspecify.annotations.NullMarked;
