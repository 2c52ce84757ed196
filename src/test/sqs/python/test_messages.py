import hashlib

from support import (
    ENDPOINT,
    SqsTest,
    api,
    attributes_of,
    bodies,
    fifo_queue,
    name_of,
    new_queue,
    put_queue,
    receive,
    send,
    sqs,
)


def text(value, kind="String"):
    return {"DataType": kind, "StringValue": value}


def entries(*all_bodies):
    return [{"Id": str(number), "MessageBody": body} for number, body in enumerate(all_bodies)]


class Messages(SqsTest):
    def test_a_message_comes_back_as_it_was_sent(self):
        url = new_queue()
        body = 'é\t"😀"\r\n<&>'
        attributes = {"a.x": text("1.50", "Number.price"), "b": {"DataType": "Binary", "BinaryValue": b"\0\xff"}}
        sent = send(url, body, MessageAttributes=attributes, MessageSystemAttributes={"AWSTraceHeader": text("Root=1")})
        [message] = receive(url, VisibilityTimeout=0)
        self.assertEqual((message["Body"], message["MessageAttributes"]), (body, attributes))
        self.assertEqual(message["MD5OfBody"], hashlib.md5(body.encode()).hexdigest())
        self.assertEqual(message["MessageId"], sent["MessageId"])
        self.assertEqual(message["Attributes"]["AWSTraceHeader"], "Root=1")
        [again] = receive(url, MessageAttributeNames=["a.*"], MessageSystemAttributeNames=["ApproximateReceiveCount"])
        self.assertEqual(list(again["MessageAttributes"]), ["a.x"])
        self.assertEqual(again["Attributes"], {"ApproximateReceiveCount": "2"})

    def test_the_largest_message_fits(self):
        url = new_queue()
        body = "é" * (1 << 19)
        send(url, body)
        self.assertEqual(bodies(receive(url)), [body])
        self.refused("InvalidParameterValue", send, url, body + "x")

    def test_wrong_requests_are_refused(self):
        url = new_queue(MaximumMessageSize="1024")
        self.refused("MissingParameter", send, url, "")
        self.refused("InvalidMessageContents", send, url, "\0")
        self.refused("InvalidParameterValue", send, url, "x" * 1020, MessageAttributes={"a": text("b")})
        self.refused("InvalidParameterValue", send, url, DelaySeconds=901)
        self.refused("InvalidParameterValue", send, url, MessageDeduplicationId="a")
        self.refused("InvalidParameterValue", send, url, MessageSystemAttributes={"Other": text("a")})
        for attributes in [
            *({name: text("a")} for name in ["", "AWS.a", "amazon.a", ".a", "a.", "a..b", "a b", "a" * 257]),
            *({"a": value} for value in [text(""), text("a", "Text"), text("a", "Binary"), text("\0")]),
            *({"a": text(number, "Number")} for number in ["a", "1e127", "1" * 39]),
            {str(number): text("a") for number in range(11)},
        ]:
            self.refused("InvalidParameterValue", send, url, MessageAttributes=attributes)
        for wrong in [{"MaxNumberOfMessages": 0}, {"WaitTimeSeconds": 21}, {"VisibilityTimeout": 43201}]:
            self.refused("InvalidParameterValue", receive, url, **wrong)
        self.refused("ReceiptHandleIsInvalid", sqs.delete_message, QueueUrl=url, ReceiptHandle="made up")
        self.assertEqual(receive(url), [])

    def test_a_long_poll_gets_a_delayed_message_and_gets_it_again_after_its_visibility(self):
        url = new_queue(DelaySeconds="1", VisibilityTimeout="1", ReceiveMessageWaitTimeSeconds="20")
        send(url)
        [first], [second] = receive(url), receive(url)
        times = second["Attributes"]
        self.assertGreaterEqual(int(times["ApproximateFirstReceiveTimestamp"]) - int(times["SentTimestamp"]), 1000)
        self.assertEqual(second["Attributes"], first["Attributes"] | {"ApproximateReceiveCount": "2"})

    def test_visibility_can_be_changed_while_a_message_is_in_flight(self):
        url = new_queue(VisibilityTimeout="600")
        send(url)
        first = {"QueueUrl": url, "ReceiptHandle": receive(url)[0]["ReceiptHandle"]}
        self.assertEqual(receive(url), [])
        sqs.change_message_visibility(**first, VisibilityTimeout=0)
        self.refused("MessageNotInflight", sqs.change_message_visibility, **first, VisibilityTimeout=5)
        second = {"QueueUrl": url, "ReceiptHandle": receive(url)[0]["ReceiptHandle"]}
        sqs.change_message_visibility(**second, VisibilityTimeout=1)
        self.assertEqual(bodies(receive(url, WaitTimeSeconds=20)), ["hello"])

    def test_a_stale_handle_deletes_a_message_unless_another_holds_it(self):
        url = new_queue(VisibilityTimeout="600")
        send(url, "unheld")
        sqs.delete_message(QueueUrl=url, ReceiptHandle=receive(url, VisibilityTimeout=0)[0]["ReceiptHandle"])
        send(url, "held")
        [stale] = receive(url, VisibilityTimeout=0)
        self.assertEqual(bodies(receive(url)), ["held"])
        sqs.delete_message(QueueUrl=url, ReceiptHandle=stale["ReceiptHandle"])
        self.assertEqual(attributes_of(url)["ApproximateNumberOfMessagesNotVisible"], "1")

    def test_entries_of_a_batch_fail_by_themselves(self):
        url = new_queue()
        sent = sqs.send_message_batch(QueueUrl=url, Entries=entries("a", "\0", "b"))
        self.assertEqual([entry["Id"] for entry in sent["Successful"]], ["0", "2"])
        self.assertEqual([(entry["Id"], entry["Code"]) for entry in sent["Failed"]], [("1", "InvalidMessageContents")])
        handles = [{"Id": each["Body"], "ReceiptHandle": each["ReceiptHandle"]} for each in receive(url)]
        handles.append({"Id": "wrong", "ReceiptHandle": "made up"})
        changes = [handle | {"VisibilityTimeout": 0} for handle in handles]
        for action, asked in [(sqs.change_message_visibility_batch, changes), (sqs.delete_message_batch, handles)]:
            done = action(QueueUrl=url, Entries=asked)
            self.assertEqual(done["Successful"], [{"Id": "a"}, {"Id": "b"}])
            self.assertEqual([entry["Code"] for entry in done["Failed"]], ["ReceiptHandleIsInvalid"])
        self.assertEqual(receive(url), [])
        for code, wrong in [
            ("EmptyBatchRequest", []),
            ("TooManyEntriesInBatchRequest", entries(*"abcdefghijk")),
            ("BatchEntryIdsNotDistinct", entries("a") * 2),
            ("InvalidBatchEntryId", [{"Id": "a.b", "MessageBody": "a"}]),
            ("BatchRequestTooLong", entries("a" * 600_000, "b" * 600_000)),
        ]:
            self.refused(code, sqs.send_message_batch, QueueUrl=url, Entries=wrong)


class Fifo(SqsTest):
    def test_a_group_waits_for_its_messages_in_flight(self):
        url = fifo_queue()
        numbers = [send(url, body, MessageGroupId=body[0])["SequenceNumber"] for body in ["a1", "a2", "a3", "b1"]]
        self.assertEqual(numbers, sorted(set(numbers)))
        first = receive(url, MaxNumberOfMessages=2)
        self.assertEqual(bodies(first), ["a1", "a2"])
        sqs.delete_message(QueueUrl=url, ReceiptHandle=first[0]["ReceiptHandle"])
        self.assertEqual(bodies(receive(url)), ["b1"])
        sqs.change_message_visibility(QueueUrl=url, ReceiptHandle=first[1]["ReceiptHandle"], VisibilityTimeout=0)
        self.assertEqual(bodies(receive(url)), ["a2", "a3"])

    def test_a_message_returns_at_its_own_time_unless_an_earlier_one_is_in_flight(self):
        url = fifo_queue()
        for body in "abc":
            send(url, body, MessageGroupId="g")
        handles = [each["ReceiptHandle"] for each in receive(url, VisibilityTimeout=600)]
        send(url, "d", MessageGroupId="g")
        for handle, seconds in zip(handles, [1, 3600, 0], strict=True):
            sqs.change_message_visibility(QueueUrl=url, ReceiptHandle=handle, VisibilityTimeout=seconds)
        again = receive(url, WaitTimeSeconds=20, VisibilityTimeout=600)
        self.assertEqual(bodies(again), ["a"])
        sqs.delete_message(QueueUrl=url, ReceiptHandle=handles[1])
        self.assertEqual(receive(url), [])
        sqs.delete_message(QueueUrl=url, ReceiptHandle=again[0]["ReceiptHandle"])
        self.assertEqual(bodies(receive(url)), ["c", "d"])

    def test_a_duplicate_is_accepted_and_not_delivered(self):
        url = fifo_queue()
        first = send(url, "a", MessageGroupId="g")
        [message] = receive(url)
        self.assertEqual(message["Attributes"]["MessageDeduplicationId"], hashlib.sha256(b"a").hexdigest())
        sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
        self.assertEqual(send(url, "a", MessageGroupId="other")["MessageId"], first["MessageId"])
        send(url, "a", MessageGroupId="g", MessageDeduplicationId="own")
        send(url, "b", MessageGroupId="g", MessageDeduplicationId="own")
        self.assertEqual(bodies(receive(url)), ["a"])

    def test_a_batch_is_stored_whole_or_throttled_and_then_not_remembered(self):
        for bound in ["capacity", "keyCapacity"]:
            url = fifo_queue()
            put_queue(url, whenFull="reject", **{bound: 3})

            def send_all(letters, url=url):
                batch = [entry | {"MessageGroupId": "g"} for entry in entries(*letters)]
                return sqs.send_message_batch(QueueUrl=url, Entries=batch)["Successful"]

            send_all("a")
            self.refused("RequestThrottled", send_all, "bcd")
            self.refused("RequestThrottled", send_all, "bcde")
            self.assertEqual(attributes_of(url)["ApproximateNumberOfMessages"], "1")
            # Duplicates need no room.
            self.assertEqual(len({each["MessageId"] for each in send_all("acbcb")}), 3)
            self.assertEqual(bodies(receive(url)), ["a", "c", "b"])

    def test_deduplication_can_be_by_group(self):
        url = fifo_queue(DeduplicationScope="messageGroup", FifoThroughputLimit="perMessageGroupId")
        for group in "aab":
            send(url, MessageGroupId=group)
        self.assertEqual([each["Attributes"]["MessageGroupId"] for each in receive(url)], ["a", "b"])

    def test_a_repeated_receive_gives_the_same_messages(self):
        url = fifo_queue()
        send(url, MessageGroupId="g")
        first = receive(url, ReceiveRequestAttemptId="one")
        self.assertEqual(bodies(first), ["hello"])
        self.assertEqual(receive(url, ReceiveRequestAttemptId="one"), first)
        self.assertEqual(receive(url, ReceiveRequestAttemptId="two"), [])

    def test_a_repeated_receive_searches_more_in_flight_than_one_read_holds(self):
        url = fifo_queue(VisibilityTimeout="3600")
        send(url, MessageGroupId="g")
        first = receive(url, ReceiveRequestAttemptId="one")
        large = {"type": "sqs", "queue": name_of(url), "input": {}, "callback": ENDPOINT + "/" + "x" * 900_000}
        for _ in range(8):
            api("POST", "/v1/jobs", large)
            self.assertEqual(len(receive(url)), 1)
        self.assertEqual(receive(url, ReceiveRequestAttemptId="one"), first)

    def test_wrong_sends_are_refused(self):
        url = fifo_queue()
        self.refused("MissingParameter", send, url)
        self.refused("InvalidParameterValue", send, url, MessageGroupId="a b")
        self.refused("InvalidParameterValue", send, url, MessageGroupId="g" * 129)
        self.refused("InvalidParameterValue", send, url, MessageGroupId="g", DelaySeconds=1)
        self.refused("InvalidParameterValue", send, new_queue(FifoQueue="true"), MessageGroupId="g")
