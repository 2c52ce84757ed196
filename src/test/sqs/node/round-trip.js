// Sends, receives and deletes with the AWS SDK, which checks the MD5 of every body.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { QueueDoesNotExist, SQS } from "@aws-sdk/client-sqs";

const sqs = new SQS({ endpoint: process.env.SQS_ENDPOINT });
const { QueueUrl } = await sqs.createQueue({ QueueName: "from-node" });
const bodies = ["plain", "é😀"];
const MessageAttributes = { bytes: { DataType: "Binary", BinaryValue: Uint8Array.of(0, 255) } };

await sqs.sendMessageBatch({
  QueueUrl,
  Entries: bodies.map((MessageBody, index) => ({ Id: `${index}`, MessageBody, MessageAttributes })),
});
const { Messages } = await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, MessageAttributeNames: ["All"] });
assert.deepEqual(
  Messages.map((message) => message.Body),
  bodies,
);
assert.deepEqual([...Messages[0].MessageAttributes.bytes.BinaryValue], [0, 255]);
for (const { ReceiptHandle } of Messages) {
  await sqs.deleteMessage({ QueueUrl, ReceiptHandle });
}
await assert.rejects(sqs.getQueueUrl({ QueueName: "missing" }), QueueDoesNotExist);

// An application that has kept a queue URL of another host, and has the endpoint from AWS_ENDPOINT_URL alone.
const oldHost = createServer((_, reply) => reply.end('{"Attributes": {"QueueArn": "old"}}')).listen(0, "127.0.0.1");
await once(oldHost, "listening");
const kept = {
  QueueUrl: `http://127.0.0.1:${oldHost.address().port}${new URL(QueueUrl).pathname}`,
  AttributeNames: ["QueueArn"],
};
const arnBy = async (client) => (await client.getQueueAttributes(kept)).Attributes.QueueArn;
assert.equal(await arnBy(new SQS()), "old");
assert.match(await arnBy(new SQS({ useQueueUrlAsEndpoint: false })), /:from-node$/);
assert.match(await arnBy(sqs), /:from-node$/);
oldHost.close();
