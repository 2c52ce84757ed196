/** The extension's part of an application's build. */
@NullMarked
package dev.sluice.quarkus.deployment;

import org.jspecify.annotations.NullMarked;
