import json

from support import SqsTest, arn, attributes_of, fifo_queue, new_name, new_queue, receive, redrive_to, send, sqs


class Queues(SqsTest):
    def test_a_new_queue_has_the_defaults_of_sqs(self):
        url = new_queue()
        attributes = attributes_of(url)
        self.assertEqual(attributes.pop("CreatedTimestamp"), attributes.pop("LastModifiedTimestamp"))
        self.assertEqual(
            attributes,
            {
                "QueueArn": "arn:aws:sqs:eu-west-1:000000000000:" + url.split("/")[-1],
                "ApproximateNumberOfMessages": "0",
                "ApproximateNumberOfMessagesNotVisible": "0",
                "ApproximateNumberOfMessagesDelayed": "0",
                "DelaySeconds": "0",
                "MaximumMessageSize": "1048576",
                "MessageRetentionPeriod": "345600",
                "ReceiveMessageWaitTimeSeconds": "0",
                "VisibilityTimeout": "30",
                "SqsManagedSseEnabled": "false",
            },
        )

    def test_creating_it_again_needs_the_same_attributes(self):
        name = new_name()
        url = sqs.create_queue(QueueName=name, Attributes={"DelaySeconds": "5"})["QueueUrl"]
        self.assertEqual(sqs.create_queue(QueueName=name)["QueueUrl"], url)
        self.assertEqual(sqs.create_queue(QueueName=name, Attributes={"VisibilityTimeout": "30"})["QueueUrl"], url)
        self.assertEqual(sqs.get_queue_url(QueueName=name)["QueueUrl"], url)
        self.refused("QueueAlreadyExists", sqs.create_queue, QueueName=name, Attributes={"DelaySeconds": "6"})

    def test_every_name_of_sqs_works_and_no_other(self):
        for name in ["_" + new_name(), "-" + new_name(), new_name().ljust(80, "x")]:
            url = sqs.create_queue(QueueName=name)["QueueUrl"]
            send(url)
            sqs.delete_message(QueueUrl=url, ReceiptHandle=receive(url)[0]["ReceiptHandle"])
            self.assertEqual(attributes_of(url)["ApproximateNumberOfMessagesNotVisible"], "0")
        for name in ["", "x" * 81, "a b", "a.b", "a/b", "é", "a.fifo"]:
            self.refused("InvalidParameterValue", sqs.create_queue, QueueName=name)
        self.refused("InvalidParameterValue", sqs.create_queue, QueueName="a", Attributes={"FifoQueue": "true"})

    def test_wrong_attributes_are_refused(self):
        url = new_queue()
        for code, name, value in [
            ("InvalidAttributeName", "Colour", "red"),
            ("InvalidAttributeName", "QueueArn", "mine"),
            ("InvalidAttributeName", "ContentBasedDeduplication", "true"),
            ("InvalidAttributeValue", "DelaySeconds", "901"),
            ("InvalidAttributeValue", "VisibilityTimeout", "-1"),
            ("InvalidAttributeValue", "VisibilityTimeout", "soon"),
            ("InvalidAttributeValue", "MaximumMessageSize", "1023"),
            ("InvalidAttributeValue", "MessageRetentionPeriod", "59"),
            ("InvalidAttributeValue", "ReceiveMessageWaitTimeSeconds", "21"),
            ("InvalidAttributeValue", "Policy", "{"),
            ("InvalidAttributeValue", "RedriveAllowPolicy", '{"redrivePermission": "byQueue"}'),
            ("InvalidParameterValue", "RedrivePolicy", "[]"),
            ("InvalidParameterValue", "RedrivePolicy", redrive_to(new_queue(), 0)),
            ("InvalidParameterValue", "RedrivePolicy", redrive_to(fifo_queue(), 1)),
            ("InvalidParameterValue", "RedrivePolicy", redrive_to(url, 1).replace(":q", ":missing")),
        ]:
            self.refused(code, sqs.set_queue_attributes, QueueUrl=url, Attributes={name: value})
            self.refused(code, sqs.create_queue, QueueName=new_name(), Attributes={name: value})
        self.refused("InvalidAttributeName", sqs.get_queue_attributes, QueueUrl=url, AttributeNames=["Colour"])

    def test_a_dead_letter_queue_chooses_its_sources(self):
        url = new_queue()
        allowed = json.dumps({"redrivePermission": "byQueue", "sourceQueueArns": [arn(url)]})
        dead = new_queue(RedriveAllowPolicy=allowed)
        sqs.set_queue_attributes(QueueUrl=url, Attributes={"RedrivePolicy": redrive_to(dead, 3)})
        self.assertEqual(json.loads(attributes_of(url)["RedrivePolicy"])["maxReceiveCount"], 3)
        self.assertEqual(sqs.list_dead_letter_source_queues(QueueUrl=dead)["queueUrls"], [url])
        self.refused("InvalidParameterValue", new_queue, RedrivePolicy=redrive_to(dead, 3))
        sqs.set_queue_attributes(QueueUrl=url, Attributes={"RedrivePolicy": ""})
        self.assertEqual(sqs.list_dead_letter_source_queues(QueueUrl=dead)["queueUrls"], [])

    def test_queues_are_listed_in_pages(self):
        prefix = new_name()
        urls = [sqs.create_queue(QueueName=prefix + str(number))["QueueUrl"] for number in range(5)]
        pages = sqs.get_paginator("list_queues").paginate(QueueNamePrefix=prefix, PaginationConfig={"PageSize": 2})
        self.assertEqual([page["QueueUrls"] for page in pages], [urls[:2], urls[2:4], urls[4:]])
        self.assertNotIn("QueueUrls", sqs.list_queues(QueueNamePrefix="default"))
        self.refused("InvalidParameterValue", sqs.list_queues, MaxResults=1001)
        self.refused("InvalidParameterValue", sqs.list_queues, NextToken="?")

    def test_tags_are_merged_and_removed(self):
        url = sqs.create_queue(QueueName=new_name(), tags={"a": "1", "b": "2"})["QueueUrl"]
        sqs.tag_queue(QueueUrl=url, Tags={"b": "3", "c": ""})
        sqs.untag_queue(QueueUrl=url, TagKeys=["a", "unknown"])
        self.refused("InvalidParameterValue", sqs.tag_queue, QueueUrl=url, Tags={str(n): "" for n in range(49)})
        self.refused("MissingParameter", sqs.tag_queue, QueueUrl=url, Tags={})
        self.assertEqual(sqs.list_queue_tags(QueueUrl=url)["Tags"], {"b": "3", "c": ""})

    def test_permissions_are_kept_in_the_policy(self):
        url = new_queue()
        permission = {"QueueUrl": url, "Label": "a", "AWSAccountIds": ["111111111111"], "Actions": ["SendMessage"]}
        sqs.add_permission(**permission)
        [statement] = json.loads(attributes_of(url)["Policy"])["Statement"]
        self.assertEqual((statement["Sid"], statement["Action"]), ("a", "SQS:SendMessage"))
        self.refused("InvalidParameterValue", sqs.add_permission, **permission)
        self.refused("OverLimit", sqs.add_permission, **(permission | {"Label": "b", "Actions": ["*"] * 8}))
        sqs.remove_permission(QueueUrl=url, Label="a")
        self.assertNotIn("Policy", attributes_of(url))
        self.refused("InvalidParameterValue", sqs.remove_permission, QueueUrl=url, Label="a")

    def test_purge_and_delete_take_messages_in_every_state(self):
        purged, deleted = new_queue(), new_queue()
        counts = ["ApproximateNumberOfMessages" + kind for kind in ["", "NotVisible", "Delayed"]]
        for url in [purged, deleted]:
            send(url)
            receive(url)
            send(url)
            send(url, DelaySeconds=900)
            self.assertEqual([attributes_of(url)[count] for count in counts], ["1", "1", "1"])
        sqs.purge_queue(QueueUrl=purged)
        self.assertEqual([attributes_of(purged)[count] for count in counts], ["0", "0", "0"])
        self.refused("PurgeQueueInProgress", sqs.purge_queue, QueueUrl=purged)
        sqs.delete_queue(QueueUrl=deleted)
        for action in [send, receive, attributes_of]:
            self.refused("NonExistentQueue", action, deleted)
        self.assertRaises(sqs.exceptions.QueueDoesNotExist, sqs.delete_queue, QueueUrl=deleted)
        self.assertEqual(receive(sqs.create_queue(QueueName=deleted.split("/")[-1])["QueueUrl"]), [])
