// Sends, receives and deletes in batches of ten, and prints the messages a second. It speaks SQS's JSON protocol itself,
// because an SDK would cost more than the server does. Arguments: the server's port, the seconds, and a message's body.
import { post } from "./call.js";

const CLIENTS = 16;

const [port, seconds, MessageBody] = process.argv.slice(2);

async function sqs(action, request) {
  const headers = { "Content-Type": "application/x-amz-json-1.0", "X-Amz-Target": `AmazonSQS.${action}` };
  const answer = JSON.parse(await post(`http://127.0.0.1:${port}/`, headers, request));
  if (answer.Failed?.length) throw new Error(`${action} failed: ${JSON.stringify(answer.Failed)}`);
  return answer;
}

const { QueueUrl } = await sqs("CreateQueue", { QueueName: "bench" });
const ten = Array.from({ length: 10 }, (_, place) => ({ Id: `${place}`, MessageBody }));
const deleted = new Set();
let sent = 0;

async function receiveAndDelete() {
  const { Messages = [] } = await sqs("ReceiveMessage", { QueueUrl, MaxNumberOfMessages: 10 });
  if (Messages.length === 0) return false;
  const Entries = Messages.map(({ ReceiptHandle }, place) => ({ Id: `${place}`, ReceiptHandle }));
  await sqs("DeleteMessageBatch", { QueueUrl, Entries });
  for (const { MessageId } of Messages) deleted.add(MessageId);
  return true;
}

async function client(until) {
  while (performance.now() < until) {
    await sqs("SendMessageBatch", { QueueUrl, Entries: ten });
    sent += ten.length;
    await receiveAndDelete();
  }
  while (await receiveAndDelete());
}

const began = performance.now();
await Promise.all(Array.from({ length: CLIENTS }, () => client(began + 1000 * seconds)));
if (deleted.size !== sent) throw new Error(`${sent} messages were sent, and ${deleted.size} received`);
console.log((1000 * sent) / (performance.now() - began));
