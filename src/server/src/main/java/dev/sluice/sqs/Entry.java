package dev.sluice.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.engine.command.Command;
import java.util.function.Function;

/**
 * What one message of a request asks of the engine.
 *
 * @param answer makes the reply from the command's result, or throws an {@link SqsError}
 */
record Entry<T>(Command<T> command, Function<T, ObjectNode> answer) {}
