/**
 * What a read shows, with credentials masked. These records are the JSON of the API and of callbacks.
 */
@NullMarked
package dev.sluice.service.view;

import org.jspecify.annotations.NullMarked;
