package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.durable.Row.apart;
import static dev.sluice.blackbox.durable.Row.sharing;

import java.util.List;

/** Each rule of durable functions, and its check. */
final class Table {

    static final List<Row> ROWS = List.of(
            // Identity, and deploys.
            sharing("a step that has ended is not run again", Names::endedStepGivesItsStoredValue)
                    .alsoSupervised(),
            sharing("a name is counted when it repeats", Names::nameIsCounted),
            sharing("a counted name never meets a literal one", Names::countedAndLiteralNamesStayApart),
            sharing("steps run side by side", Names::stepsRunSideBySide).alsoSupervised(),
            sharing("a name that repeats while it runs fails the job", Names::nameInUseFailsTheJob),
            sharing("a durable call inside a step fails the job", Names::callInsideAStepFailsTheJob),
            sharing("a spawn inside a step fails the job", Names::spawnInsideAStepFailsTheJob),
            sharing("a deploy strands nothing", Names::deployStrandsNothing),

            // A step.
            sharing("a step returns once its value is committed", Steps::valueIsCommittedBeforeTheStepReturns),
            sharing("a step's value goes through JSON", Steps::valueGoesThroughJson),
            sharing("a step's value that is not JSON fails the job", Steps::unwritableValueFailsTheJob),
            sharing("a step's idempotency key is the same at each try", Steps::idempotencyKeyIsTheSameAtEachTry),
            apart("a worker is killed in a step", Steps::killedWorkerRepeatsOnlyTheStepUnderWay)
                    .alsoSupervised(),
            apart("a worker is restarted in a step", Steps::restartCostsNoStepAndNoAttempt)
                    .alsoSupervised(),
            apart("a lost answer repeats nothing", Steps::lostAnswerRepeatsNothing)
                    .onOneStore(),

            // A step fails, or anything else does.
            sharing("a step has its own attempts", Failures::stepHasItsOwnAttempts),
            sharing("a step's backoff suspends the job", Failures::backoffSuspendsTheJob),
            sharing("an uncaught StepFailed fails the job", Failures::uncaughtFailureEndsTheJob)
                    .alsoSupervised(),
            sharing("a permanent error ends a step's tries", Failures::permanentErrorEndsTheTries),
            sharing("StepFailed is thrown at each replay", Failures::failureIsThrownAtEachReplay),
            sharing("a failed step is made up for", Failures::failureIsMadeUpForAndThrownAgain),
            sharing("an error outside a step uses the job's attempts", Failures::otherErrorUsesTheJobsAttempts),
            sharing("the job's attempts begin again at a new entry", Failures::attemptsBeginAgainAtANewEntry),

            // Suspending, and room.
            sharing("a suspended job shows what it waits for", Suspending::showsWhatItWaitsFor),
            sharing("suspending is no failure", Suspending::usesNoAttemptAndIsNoFailure)
                    .alsoSupervised(),
            sharing("Postponed is no failure", Suspending::postponingIsNoFailure)
                    .alsoSupervised(),
            sharing("steps under way end before suspending", Suspending::stepsUnderWayEndFirst),
            sharing("a handler that catches everything is suspended", Suspending::catchingEverythingChangesNothing)
                    .alsoSupervised(),
            sharing("the time-out leaves out a sleep", Suspending::timeOutLeavesOutASleep),
            sharing("the time-out bounds a stretch", Suspending::timeOutBoundsAStretch),
            sharing("a suspended job keeps its unique name", Suspending::keepsItsUniqueName),
            sharing("a suspended job keeps its place in order", Suspending::keepsItsPlaceInOrder),
            apart("a suspended job frees its places", Suspending::freesItsPlacesAndTakesAnotherKind)
                    .alsoSupervised(),

            // Signals.
            sharing("early signals are taken in order, each once", Signals::earlySignalsAreTakenInOrder),
            sharing("a signal that comes as the wait begins is not lost", Signals::noneIsLostInARace)
                    .alsoSupervised(),
            sharing("a wait takes any of its signals", Signals::waitTakesAnyOfItsNames),
            sharing("a wait times out, and a late signal stays", Signals::lateSignalStaysForTheNextWait),
            sharing("a deadline is fixed when it is first reached", Signals::deadlineIsFixed),
            sharing("a large signal arrives whole", Signals::largeSignalArrivesWhole),
            sharing("a client sends signals", Signals::clientSendsByIdAndByUniqueName),

            // Children.
            sharing("children are stored once, and joined in order", Children::areStoredOnceAndJoinedInOrder)
                    .alsoSupervised(),
            sharing("a child may be of a built-in type", Children::mayBeOfABuiltInType),
            sharing("a child waits for room", Children::parentIsSuspendedUntilThereIsRoom),
            sharing("a join waits for all, though a child has failed", Children::joinWaitsForAllAndThenFails),
            sharing("a child's cancel wakes its parent", Children.endWakesTheParent("POST", "/cancel", "cancelled")),
            sharing("a child's deletion wakes its parent", Children.endWakesTheParent("DELETE", "", "deleted")),
            sharing("retention leaves a child to be joined", Children::retentionLeavesAnOutcomeToBeJoined),
            sharing("a child behind its own parent is refused", Children::childBehindItsParentIsRefused),
            sharing("a large join arrives whole", Children::largeJoinArrivesWhole),

            // Cancel, and retry by hand.
            sharing("a cancel ends a suspended job and its children", Operators::cancelEndsTheFamily),
            sharing("a cancel ends a job in a step", Operators::cancelInAStepStartsNoOther)
                    .alsoSupervised(),
            sharing("a retry runs the failed step again", Operators::retryRunsOnlyTheFailedStep),
            sharing("a retry keeps a failure that was caught", Operators::retryKeepsACaughtFailure),
            sharing("a retry from a step forgets the later ones", Operators::retryFromForgetsTheLaterOnes),

            // Limits.
            sharing("the limit of 1 MiB for an entry", Limits::entryHasOneMebibyte),
            sharing("the limit of 16 MiB together", Limits::entriesHaveSixteenMebibytes)
                    .onOneStore(),
            apart("the limit of 10,000 entries", Limits::jobHasTenThousandEntries)
                    .onOneStore());

    private Table() {}
}
