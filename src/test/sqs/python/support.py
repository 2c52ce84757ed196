"""What the boto3 tests share. SqsClientsIT starts the service and gives its address and the credentials."""

import json
import os
import time
import unittest
import urllib.request
import uuid

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

ENDPOINT = os.environ["SQS_ENDPOINT"]
PATIENCE = int(os.environ["PATIENCE"])
sqs = boto3.client(
    "sqs",
    endpoint_url=ENDPOINT,
    config=Config(parameter_validation=False, retries={"total_max_attempts": 1}),
)


def api(method, path, body=None):
    """Calls Sluice's own API, on the same service."""
    headers = {"Authorization": "Bearer " + os.environ["AWS_SECRET_ACCESS_KEY"], "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(ENDPOINT + path, data, headers, method=method)) as reply:
        return json.loads(reply.read() or "null")


def name_of(url):
    return url.split("/")[-1]


def put_queue(url, **settings):
    return api("PUT", "/v1/queues/" + name_of(url), settings)


def new_name():
    return "q" + uuid.uuid4().hex


def new_queue(**attributes):
    name = new_name() + (".fifo" if attributes.get("FifoQueue") else "")
    return sqs.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]


def fifo_queue(**attributes):
    return new_queue(FifoQueue="true", ContentBasedDeduplication="true", **attributes)


def attributes_of(url):
    return sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]


def arn(url):
    return attributes_of(url)["QueueArn"]


def redrive_to(url, receives):
    return json.dumps({"deadLetterTargetArn": arn(url), "maxReceiveCount": str(receives)})


def send(url, body="hello", **more):
    return sqs.send_message(QueueUrl=url, MessageBody=body, **more)


def receive(url, **more):
    asked = {"MaxNumberOfMessages": 10, "MessageSystemAttributeNames": ["All"], "MessageAttributeNames": ["All"]}
    return sqs.receive_message(QueueUrl=url, **(asked | more)).get("Messages", [])


def bodies(messages):
    return [message["Body"] for message in messages]


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.025)
    return found


class SqsTest(unittest.TestCase):
    def refused(self, code, action, /, *arguments, **named):
        with self.subTest(str((arguments, named))[:300]):
            with self.assertRaises(ClientError) as raised:
                action(*arguments, **named)
            self.assertEqual(raised.exception.response["Error"]["Code"].removeprefix("AWS.SimpleQueueService."), code)
