package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** All that one attempt at a job asks of Sluice, or of what stands in for it. */
interface Host {

    void save(Object checkpoint) throws InterruptedException;

    List<StepResult> results();

    /** The job's stored entries. */
    List<Step> steps();

    /** Sends one item of {@code POST /v1/claims/steps}, and gives its answer, with a value of any size. */
    JsonNode record(ObjectNode item);

    /** Tells the attempt to give up if the worker's shutdown may have caused the failure that has just happened. */
    void excuseIfShuttingDown();
}
