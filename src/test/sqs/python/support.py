"""What the boto3 tests share. SqsClientsIT starts the service and gives its address and the credentials."""

import json
import os
import time
import unittest
import uuid

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

PATIENCE = int(os.environ["PATIENCE"])
sqs = boto3.client(
    "sqs",
    endpoint_url=os.environ["SQS_ENDPOINT"],
    config=Config(parameter_validation=False, retries={"total_max_attempts": 1}),
)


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
