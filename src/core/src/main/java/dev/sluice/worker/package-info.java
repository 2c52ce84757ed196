/**
 * What workers do: they declare types, claim jobs, keep their claims alive and settle them. It stands on the services.
 */
@NullMarked
package dev.sluice.worker;

import org.jspecify.annotations.NullMarked;
