/**
 * Sluice inside an application: the Java client, with its calls answered by the core. It also has all that the frameworks'
 * modules share. It is a guest, which opens no port and changes nothing of its host's.
 */
@NullMarked
package dev.sluice.embedded;

import org.jspecify.annotations.NullMarked;
