from datetime import datetime

from support import SqsTest, api, fifo_queue, name_of, new_name, new_queue, receive, redrive_to, send, sqs


def keep(url, seconds):
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"MessageRetentionPeriod": str(seconds)})


def life(job_id, since="createdAt"):
    job = api("GET", "/v1/jobs/" + job_id)
    return (datetime.fromisoformat(job["expiresAt"]) - datetime.fromisoformat(job[since])).total_seconds()


class Retention(SqsTest):
    def test_a_new_period_holds_for_stored_messages_in_every_state(self):
        url = new_queue()
        keep(url, 600)
        ids = [send(url)["MessageId"]]
        receive(url, VisibilityTimeout=600)
        ids += [send(url, DelaySeconds=500)["MessageId"], send(url)["MessageId"]]
        # More than one commit takes.
        for _ in range(51):
            sqs.send_message_batch(QueueUrl=url, Entries=[{"Id": str(n), "MessageBody": "a"} for n in range(10)])
        ids.append(send(url)["MessageId"])
        for seconds in [1209600, 900]:
            keep(url, seconds)
            self.assertEqual([life(each) for each in ids], [seconds] * 4)

    def test_creating_a_declared_queue_gives_its_messages_the_period(self):
        name = new_name()
        api("PUT", "/v1/queues/" + name, {})
        message = send(sqs.get_queue_url(QueueName=name)["QueueUrl"])["MessageId"]
        sqs.create_queue(QueueName=name, Attributes={"MessageRetentionPeriod": "900"})
        self.assertEqual(life(message), 900)

    def test_a_dead_letter_counts_from_its_send_or_in_a_fifo_queue_from_its_move(self):
        for make_queue, since in [(new_queue, "createdAt"), (fifo_queue, "runAt")]:
            dead = make_queue(MessageRetentionPeriod="600")
            url = make_queue(RedrivePolicy=redrive_to(dead, 1))
            message = send(url, MessageGroupId="g")["MessageId"]
            self.assertEqual([len(receive(url, VisibilityTimeout=0)) for _ in range(2)], [1, 0])
            before = life(message)
            keep(dead, 900)
            self.assertEqual((life(message, since), round(life(message) - before)), (900, 300))

    def test_a_job_keeps_the_expiry_that_its_submit_gave_it(self):
        url = new_queue()
        send(url)
        job = {"type": "sqs", "queue": name_of(url), "input": {}, "expiresAt": "2999-01-01T00:00:00Z"}
        job_id = api("POST", "/v1/jobs", job)["id"]
        before = life(job_id)
        keep(url, 900)
        self.assertEqual(life(job_id), before)
