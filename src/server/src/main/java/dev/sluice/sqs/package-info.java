/**
 * Amazon SQS's JSON protocol, translated onto queues, claims and the engine's commands. It keeps nothing of its own,
 * and nothing imports it.
 */
@NullMarked
package dev.sluice.sqs;

import org.jspecify.annotations.NullMarked;
