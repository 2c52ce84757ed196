/** What an application gets, and the server does not: a {@code Sluice} wired to its beans, transactions, traces and life. */
@NullMarked
package dev.sluice.application;

import org.jspecify.annotations.NullMarked;
