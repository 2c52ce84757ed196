package dev.sluice.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.access.Scope;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Every action of SQS, with the scopes that open it. */
@Singleton
class Actions {

    record Action(List<Scope> scopes, Function<Call, Uni<ObjectNode>> run) {
        boolean isChangeByHand() {
            return scopes.equals(List.of(Scope.ADMIN)) || scopes.equals(List.of(Scope.OPERATE));
        }
    }

    /** Not changed after the constructor. */
    private final Map<String, Action> byName = new HashMap<>();

    Actions(
            Sending sending,
            Receiving receiving,
            Receipts receipts,
            QueueLifecycle lifecycle,
            Catalog catalog,
            Tags tags,
            Permissions permissions,
            MoveTasks moves) {
        add("SendMessage", sending::one, Scope.SUBMIT);
        add("SendMessageBatch", sending::batch, Scope.SUBMIT);
        add("ReceiveMessage", receiving::receive, Scope.WORK);
        add("DeleteMessage", receipts::delete, Scope.WORK);
        add("DeleteMessageBatch", receipts::deleteBatch, Scope.WORK);
        add("ChangeMessageVisibility", receipts::changeVisibility, Scope.WORK);
        add("ChangeMessageVisibilityBatch", receipts::changeVisibilityBatch, Scope.WORK);
        add("GetQueueUrl", catalog::url, Scope.values());
        add("GetQueueAttributes", catalog::attributes, Scope.READ);
        add("ListQueues", catalog::list, Scope.READ);
        add("ListDeadLetterSourceQueues", catalog::listSources, Scope.READ);
        add("ListQueueTags", tags::list, Scope.READ);
        add("ListMessageMoveTasks", moves::list, Scope.READ);
        add("PurgeQueue", lifecycle::purge, Scope.OPERATE);
        add("StartMessageMoveTask", moves::start, Scope.OPERATE);
        add("CancelMessageMoveTask", moves::cancel, Scope.OPERATE);
        add("CreateQueue", lifecycle::create, Scope.ADMIN);
        add("SetQueueAttributes", lifecycle::setAttributes, Scope.ADMIN);
        add("DeleteQueue", lifecycle::delete, Scope.ADMIN);
        add("TagQueue", tags::add, Scope.ADMIN);
        add("UntagQueue", tags::remove, Scope.ADMIN);
        add("AddPermission", permissions::add, Scope.ADMIN);
        add("RemovePermission", permissions::remove, Scope.ADMIN);
    }

    Action named(String name) {
        Action action = byName.get(name);
        if (action == null) {
            throw Code.INVALID_ACTION.error(
                    "X-Amz-Target must name an action of SQS, such as AmazonSQS.SendMessage, not \"" + name + "\".");
        }
        return action;
    }

    private void add(String name, Function<Call, Uni<ObjectNode>> run, Scope... scopes) {
        byName.put(name, new Action(List.of(scopes), run));
    }
}
