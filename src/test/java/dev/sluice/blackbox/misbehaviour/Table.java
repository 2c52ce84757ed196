package dev.sluice.blackbox.misbehaviour;

import static dev.sluice.blackbox.harness.Form.JAVA;
import static dev.sluice.blackbox.harness.Form.NODE;
import static dev.sluice.blackbox.misbehaviour.Endings.failsForGood;
import static dev.sluice.blackbox.misbehaviour.Endings.gives;
import static dev.sluice.blackbox.misbehaviour.Endings.isExactOrFails;
import static dev.sluice.blackbox.misbehaviour.Endings.isRetried;
import static dev.sluice.blackbox.misbehaviour.Endings.isWritten;
import static dev.sluice.blackbox.misbehaviour.Faults.hangIsLoggedAndTheNextJobRuns;
import static dev.sluice.blackbox.misbehaviour.Faults.stopReleasesTheJobAndEndsItsWork;
import static dev.sluice.blackbox.misbehaviour.Proxies.isAnOutage;
import static dev.sluice.blackbox.misbehaviour.Proxies.waitOutlastsTheProxy;
import static dev.sluice.blackbox.misbehaviour.Row.apart;
import static dev.sluice.blackbox.misbehaviour.Row.sharing;

import dev.sluice.testkit.Store;
import java.util.List;

/** Each misbehaviour and its right result. A job type here is a handler of each client's "misbehaving" program. */
final class Table {

    private static final String HTML = "text/html";
    private static final String JSON = "application/json";
    private static final String PAGE = "<html><h1>Back soon</h1></html>";
    private static final String PROBLEM = "{\"title\": \"Bad Request\", \"status\": 400, \"detail\": \"no route\"}";
    private static final String ANY_CAUSE = "\\w";

    static final List<Row> ROWS = List.of(
            // A handler hangs.
            apart("hangs pile up", Faults::workerIsReplacedOnceHangsPileUp),
            apart("hangs waiting", hangIsLoggedAndTheNextJobRuns("hangs_waiting", "hangs_waiting|hangsWaiting")),
            apart("hangs the process", hangIsLoggedAndTheNextJobRuns("hangs_the_process", "hangs_the_process"))
                    .noSuchThingIn(JAVA),
            apart("hangs the event loop", hangIsLoggedAndTheNextJobRuns("blocks_the_loop", "block"))
                    .noSuchThingIn(JAVA),
            apart("blocks the event loop in turns", Faults::blockedLoopCostsNoFinishedOrUnstartedJob)
                    .noSuchThingIn(JAVA),

            // It ends its process.
            apart("crashes", Faults::crashFailsOnlyItsOwnJob),
            apart("has crashed, and meets a long job", Faults::suspectWaitsForAnEmptyProcessAndStarvesNobody),
            apart("exits", Faults::exitUsesOnlyItsOwnAttempt),
            apart("throws from a thread or a timer", Faults::strayErrorCostsOthersNothing),
            apart("exits in a gathered coroutine", isRetried("exits_in_a_task", 0, "(?i)exit"))
                    .noSuchThingIn(NODE, JAVA),

            // It is at work when the worker is stopped.
            apart(
                    "is stopped with a thread or a timer",
                    stopReleasesTheJobAndEndsItsWork("starts_a_thread", "began", Faults::signalTheWorker)),
            apart(
                    "is stopped with a child process",
                    stopReleasesTheJobAndEndsItsWork("starts_a_child", "child for", Faults::signalTheWorker)),
            apart(
                    "is stopped by a signal that kills its child",
                    stopReleasesTheJobAndEndsItsWork("starts_a_child", "child for", Faults::signalEveryProcess)),

            // It throws.
            sharing("throws what cannot be printed", isRetried("throws", "unprintable", ANY_CAUSE)),
            sharing("throws a JobError that skipped super", isRetried("throws", "uninitialised", ANY_CAUSE))
                    .noSuchThingIn(JAVA),
            sharing("throws null", isRetried("throws", "null", "(?i)null|TypeError")),
            sharing("throws no ordinary exception", isRetried("throws", "no exception", "no café|Interrupt")),
            sharing("throws its own cause", isRetried("throws", "own cause", "no café")),
            sharing("throws broken text", isRetried("throws", "broken text", "no café")),
            sharing("overflows its stack", isRetried("throws", "overflow", "(?i)stack|recursion")),
            sharing("cancels itself", isRetried("cancels_itself", 0, "(?i)cancel|abort|interrupt")),
            sharing("saves too large a checkpoint", isRetried("throws", "checkpoint", "checkpoint")),

            // It returns what cannot be stored, so that to run it again would only repeat its work.
            sharing("returns a cycle", failsForGood("returns", "cycle", "(?i)circular|cycl|itself|nest|recurs")),
            sharing("returns too deep a value", failsForGood("returns", "deep", "64|deep")),
            sharing("returns NaN", failsForGood("returns", "nan", "(?i)nan|out of range")),
            sharing("returns a function", failsForGood("returns", "function", "(?i)function|lambda")),
            sharing("returns what throws when read", failsForGood("returns", "unreadable", "no café")),
            sharing("returns 5 MB", failsForGood("returns", 5, "4 MiB")),
            sharing("returns 20 MB", failsForGood("returns", 20, "\\d MiB")),
            sharing("spawns a job that is refused", failsForGood("returns", "bad spawn", "priority")),

            // It returns, saves and spawns with everyday values. An exact number may be written as a string.
            sharing("writes a time", isWritten("time", "\"2035-01-02T03:04:05(\\.0+)?(Z|\\+00:00)\"")),
            sharing("writes a big integer", isWritten("integer", "\"?1970670598291982291123\"?")),
            sharing("writes a decimal", isWritten("decimal", "\"?12345678901234567890\\.12\"?"))
                    .noSuchThingIn(NODE),
            sharing("writes a UUID", isWritten("uuid", "\"[0-]{35}1\"")).noSuchThingIn(NODE),
            sharing("writes an enum", isWritten("enum", "\"RED\"")).noSuchThingIn(NODE),
            sharing("writes a set", isWritten("set", "\\[1]")),
            sharing("writes a map", isWritten("map", "\\{\"a\":1}")),
            sharing("writes a record", isWritten("record", "\\{\"width\":1}")),

            // It returns before its work is done.
            sharing("returns a future", gives("defers", "result", "late")),
            sharing("returns another kind of future", gives("defers", "other kind", "late")),
            sharing("returns a future that fails", failsForGood("defers", "failure", "hopeless")),

            // It is given a number that its language may round.
            sharing("reads a long integer", isExactOrFails("1970670598291982291")),
            sharing("reads a long decimal", isExactOrFails(Endings.LONG_DECIMAL)),
            sharing("reads a number past any double", isExactOrFails("1e400")),
            sharing("reads a number past any decimal", isExactOrFails(Stage.ABSURD_NUMBER)),
            sharing("reads a long decimal in an earlier result", Endings::earlierResultIsExactOrFails),
            apart("reads a long decimal in its checkpoint", Endings::checkpointIsExactOrFails),

            // It keeps something for each thread, as an ORM does a connection.
            sharing("counts its threads", Endings::threadsAreKept).noSuchThingIn(NODE),

            // A proxy answers in place of Sluice.
            apart("a proxy answers 404", isAnOutage(404, HTML, PAGE)),
            apart("a proxy redirects", isAnOutage(302, HTML, PAGE)),
            apart("a proxy answers with a problem of its own", isAnOutage(400, "application/problem+json", PROBLEM)),
            apart("a proxy answers 200 with a page", isAnOutage(200, HTML, PAGE)),
            apart("a proxy answers 200 with other JSON", isAnOutage(200, JSON, "{}")),
            apart("a proxy blocks one outcome", Proxies::blockedOutcomeHoldsUpNoOtherAndIsGivenUp),
            apart("a proxy answers 413", Proxies::resultTooLargeForTheProxyFailsForGood),
            apart("a proxy answers 413 to everything", Proxies::claimRefusedAsTooLargeIsAnOutage),
            apart("a proxy times out before the job ends", waitOutlastsTheProxy(3, 600, "succeeded finished")),
            apart("a proxy times out before the wait ends", waitOutlastsTheProxy(3600, 2, "scheduled unfinished")),
            apart("a proxy keeps a claim open", Proxies::idleWorkerStopsAtOnceAndTakesNoJob),
            apart("a proxy keeps a claim open at another replica", Proxies::idleWorkerStopsAtOnceAndTakesNoJob)
                    .on(Store.POSTGRES));

    private Table() {}
}
