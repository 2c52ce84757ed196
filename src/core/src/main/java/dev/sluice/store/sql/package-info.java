/**
 * The SQL store: one implementation, and a thin dialect each for SQLite and PostgreSQL.
 */
@NullMarked
package dev.sluice.store.sql;

import org.jspecify.annotations.NullMarked;
