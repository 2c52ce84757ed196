/** What the embedded engine and the frameworks' modules plug into the client. An application needs none of it. */
@NullMarked
package dev.sluice.client.spi;

import org.jspecify.annotations.NullMarked;
