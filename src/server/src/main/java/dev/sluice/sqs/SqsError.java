package dev.sluice.sqs;

import dev.sluice.job.Refusal;
import org.jboss.logging.Logger;

/** A request, or an entry of a batch, that is turned down in SQS's terms. */
final class SqsError extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = Logger.getLogger(SqsError.class);

    final Code code;

    SqsError(Code code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    static SqsError of(Throwable failure) {
        if (failure instanceof SqsError error) {
            return error;
        }
        if (failure instanceof Refusal refusal) {
            return of(refusal);
        }
        LOG.error("An SQS request failed", failure);
        return Code.INTERNAL_FAILURE.error("The service failed on this request; its log says why.");
    }

    static SqsError invalid(String message) {
        return Code.INVALID_PARAMETER_VALUE.error(message);
    }

    static SqsError invalid(String parameter, Object value, String reason) {
        return invalid("Value " + value + " for parameter " + parameter + " is invalid. Reason: " + reason);
    }

    static SqsError missing(String parameter) {
        return Code.MISSING_PARAMETER.error("The request must contain the parameter " + parameter + ".");
    }

    static SqsError noQueue() {
        return Code.QUEUE_DOES_NOT_EXIST.error("The specified queue does not exist.");
    }

    private static SqsError of(Refusal refusal) {
        if (refusal.isOfUnknownQueue()) {
            // It was deleted after the request had read it. The engine's message names queues that a token may not see.
            return noQueue();
        }
        Code code =
                switch (refusal.reason()) {
                    case INVALID, NEEDS_SERVER, TOO_LARGE, KEY_REUSED -> Code.INVALID_PARAMETER_VALUE;
                    case FORBIDDEN -> Code.ACCESS_DENIED;
                    case NOT_FOUND -> Code.RESOURCE_NOT_FOUND;
                    case WRONG_STATE -> Code.UNSUPPORTED_OPERATION;
                    case FULL -> Code.REQUEST_THROTTLED;
                    case UNAVAILABLE -> Code.SERVICE_UNAVAILABLE;
                };
        return code.error(refusal.getMessage());
    }
}
