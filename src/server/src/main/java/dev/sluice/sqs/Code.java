package dev.sluice.sqs;

/** The errors of SQS: each has a name in the JSON protocol, and a code from the older one that SDKs still report. */
enum Code {
    ACCESS_DENIED(403, "AccessDenied"),
    BATCH_ENTRY_IDS_NOT_DISTINCT(400, "BatchEntryIdsNotDistinct", "AWS.SimpleQueueService.BatchEntryIdsNotDistinct"),
    BATCH_REQUEST_TOO_LONG(400, "BatchRequestTooLong", "AWS.SimpleQueueService.BatchRequestTooLong"),
    EMPTY_BATCH_REQUEST(400, "EmptyBatchRequest", "AWS.SimpleQueueService.EmptyBatchRequest"),
    INCOMPLETE_SIGNATURE(400, "IncompleteSignature"),
    INTERNAL_FAILURE(500, "InternalFailure"),
    INVALID_ACTION(400, "InvalidAction"),
    INVALID_ATTRIBUTE_NAME(400, "InvalidAttributeName"),
    INVALID_ATTRIBUTE_VALUE(400, "InvalidAttributeValue"),
    INVALID_BATCH_ENTRY_ID(400, "InvalidBatchEntryId", "AWS.SimpleQueueService.InvalidBatchEntryId"),
    INVALID_CLIENT_TOKEN_ID(403, "InvalidClientTokenId"),
    INVALID_MESSAGE_CONTENTS(400, "InvalidMessageContents"),
    INVALID_PARAMETER_VALUE(400, "InvalidParameterValue"),
    MESSAGE_NOT_INFLIGHT(400, "MessageNotInflight", "AWS.SimpleQueueService.MessageNotInflight"),
    MISSING_AUTHENTICATION_TOKEN(403, "MissingAuthenticationToken"),
    MISSING_PARAMETER(400, "MissingParameter"),
    OVER_LIMIT(403, "OverLimit"),
    PURGE_QUEUE_IN_PROGRESS(403, "PurgeQueueInProgress", "AWS.SimpleQueueService.PurgeQueueInProgress"),
    QUEUE_DOES_NOT_EXIST(400, "QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue"),
    QUEUE_NAME_EXISTS(400, "QueueNameExists", "QueueAlreadyExists"),
    RECEIPT_HANDLE_IS_INVALID(404, "ReceiptHandleIsInvalid"),
    REQUEST_THROTTLED(403, "RequestThrottled"),
    RESOURCE_NOT_FOUND(404, "ResourceNotFoundException"),
    SERVICE_UNAVAILABLE(503, "ServiceUnavailable"),
    SIGNATURE_DOES_NOT_MATCH(403, "SignatureDoesNotMatch"),
    TOO_MANY_ENTRIES(400, "TooManyEntriesInBatchRequest", "AWS.SimpleQueueService.TooManyEntriesInBatchRequest"),
    UNSUPPORTED_OPERATION(400, "UnsupportedOperation", "AWS.SimpleQueueService.UnsupportedOperation");

    final int status;
    final String type;
    final String queryCode;

    Code(int status, String type) {
        this(status, type, type);
    }

    Code(int status, String type, String queryCode) {
        this.status = status;
        this.type = type;
        this.queryCode = queryCode;
    }

    SqsError error(String message) {
        return new SqsError(this, message);
    }

    /** Whether the same request may succeed later. */
    boolean isPassing() {
        return status >= 500 || this == REQUEST_THROTTLED;
    }
}
