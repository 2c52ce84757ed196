from support import (
    SqsTest,
    api,
    arn,
    attributes_of,
    bodies,
    eventually,
    fifo_queue,
    name_of,
    new_name,
    new_queue,
    put_queue,
    receive,
    redrive_to,
    send,
    sqs,
)


def fill(make_queue, count):
    """Gives a queue, and its dead-letter queue with so many of its messages."""
    dead = make_queue()
    url = make_queue(RedrivePolicy=redrive_to(dead, 1))
    for number in range(count):
        send(url, str(number), MessageGroupId="g")
    while receive(url, VisibilityTimeout=0):
        pass
    return url, dead


def ended_task(dead):
    def find():
        [task] = sqs.list_message_move_tasks(SourceArn=arn(dead))["Results"]
        return task["Status"] != "RUNNING" and task

    return eventually(find)


class DeadLetters(SqsTest):
    def test_a_policy_holds_for_messages_that_were_sent_before_it(self):
        url, dead = new_queue(VisibilityTimeout="0"), new_queue()
        sent = send(url)
        sqs.set_queue_attributes(QueueUrl=url, Attributes={"RedrivePolicy": redrive_to(dead, 2)})
        self.assertEqual([len(receive(url)) for _ in range(3)], [1, 1, 0])
        [message] = receive(dead)
        self.assertEqual(message["MessageId"], sent["MessageId"])
        self.assertEqual(message["Attributes"]["DeadLetterQueueSourceArn"], arn(url))
        self.assertEqual(message["Attributes"]["ApproximateReceiveCount"], "3")

    def test_a_message_stays_while_its_group_is_full_in_the_dead_letter_queue(self):
        url, dead = fill(new_queue, 1)
        put_queue(dead, keyCapacity=1)
        send(url, MessageGroupId="g")
        self.assertEqual([len(receive(url, VisibilityTimeout=0)) for _ in range(2)], [1, 1])

    def test_a_job_of_another_type_is_no_message(self):
        url, _ = fill(new_queue, 0)
        kind = new_name()
        api("PUT", "/v1/types/" + kind, {})
        job = {"type": kind, "queue": name_of(url), "input": {}, "retry": {"attempts": 2, "backoff": "1ms"}}
        path = "/v1/jobs/" + api("POST", "/v1/jobs", job)["id"]
        self.assertEqual((attributes_of(url)["ApproximateNumberOfMessages"], receive(url)), ("0", []))
        sqs.purge_queue(QueueUrl=url)
        for _ in range(2):
            [claimed] = api("POST", "/v1/claims", {"worker": kind, "types": [kind], "wait": "20s"})["items"]
            outcome = {"claim": claimed["claim"], "outcome": "failed", "error": "no"}
            api("POST", "/v1/claims/settle", {"items": [outcome]})
        ended = api("GET", path)
        self.assertEqual((ended["queue"], ended["state"], len(ended["attempts"])), (name_of(url), "failed", 2))

    def test_a_task_moves_messages_back_in_order_and_as_new_ones(self):
        for make_queue in [new_queue, fifo_queue]:
            url, dead = fill(make_queue, 10)
            sqs.start_message_move_task(SourceArn=arn(dead))
            task = ended_task(dead)
            self.assertEqual((task["Status"], task["ApproximateNumberOfMessagesMoved"]), ("COMPLETED", 10))
            messages = receive(url)
            self.assertEqual(bodies(messages), list("0123456789"))
            self.assertEqual({each["Attributes"]["ApproximateReceiveCount"] for each in messages}, {"1"})
            self.assertEqual(receive(dead), [])

    def test_the_largest_messages_are_received_again_dead_lettered_and_moved_back_in_order(self):
        dead = fifo_queue()
        url = fifo_queue(RedrivePolicy=redrive_to(dead, 1), VisibilityTimeout="600")
        # JSON doubles them.
        sent = [str(number) + '"' * (2**20 - 1) for number in range(7)]
        for body in sent:
            send(url, body, MessageGroupId="g")
        while first := receive(url, ReceiveRequestAttemptId=(attempt := new_name())):
            self.assertTrue(receive(url, ReceiveRequestAttemptId=attempt) == first)
            for each in first:
                sqs.change_message_visibility(QueueUrl=url, ReceiptHandle=each["ReceiptHandle"], VisibilityTimeout=0)
        self.assertEqual(attributes_of(dead)["ApproximateNumberOfMessages"], "7")
        sqs.start_message_move_task(SourceArn=arn(dead))
        eventually(lambda: attributes_of(url)["ApproximateNumberOfMessages"] == "7")
        received = []
        while messages := receive(url):
            received += bodies(messages)
            for each in messages:
                sqs.delete_message(QueueUrl=url, ReceiptHandle=each["ReceiptHandle"])
        self.assertTrue(received == sent)

    def test_a_slow_task_can_be_cancelled(self):
        _, dead = fill(new_queue, 30)
        other = new_queue()
        start = {"SourceArn": arn(dead), "DestinationArn": arn(other), "MaxNumberOfMessagesPerSecond": 1}
        handle = sqs.start_message_move_task(**start)["TaskHandle"]
        self.refused("UnsupportedOperation", sqs.start_message_move_task, **start)
        self.assertEqual(bodies(receive(other, MaxNumberOfMessages=1, WaitTimeSeconds=20)), ["0"])
        moved = sqs.cancel_message_move_task(TaskHandle=handle)["ApproximateNumberOfMessagesMoved"]
        self.assertIn(moved, range(1, 30))
        self.assertEqual(ended_task(dead)["Status"], "CANCELLED")
        self.refused("ResourceNotFoundException", sqs.cancel_message_move_task, TaskHandle=handle)

    def test_a_task_fails_on_a_message_that_came_from_no_queue(self):
        _, dead = fill(new_queue, 0)
        send(dead)
        sqs.start_message_move_task(SourceArn=arn(dead))
        self.assertEqual(ended_task(dead)["FailureReason"], "CouldNotDetermineMessageSource")
        self.assertEqual(bodies(receive(dead)), ["hello"])

    def test_wrong_tasks_are_refused(self):
        url, dead = fill(new_queue, 0)
        start = sqs.start_message_move_task
        self.refused("InvalidParameterValue", start, SourceArn=arn(url))
        self.refused("InvalidParameterValue", start, SourceArn=arn(dead), MaxNumberOfMessagesPerSecond=501)
        self.refused("ResourceNotFoundException", start, SourceArn=arn(dead) + "x")
        self.refused("ResourceNotFoundException", start, SourceArn=arn(dead), DestinationArn=arn(url) + "x")
