from ._values import Duration


class SluiceError(Exception):
    """Sluice refused a call, or could not be reached in time. `status` is HTTP's, or 0 if there was no answer."""

    def __init__(self, status: int, detail: str, retry_after: float = 0, *, from_sluice: bool = True) -> None:
        super().__init__(status, detail)
        self._from_sluice = from_sluice
        self.status = status
        self.detail = detail
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.detail

    @property
    def passing(self) -> bool:
        """Whether the same call may yet succeed: no answer, a full queue, a restart, or an answer from a proxy."""
        if not self._from_sluice:
            return self.status != 413
        return self.status in (0, 408, 429, 502, 503, 504)

    @property
    def refused(self) -> bool:
        """Whether the call itself is at fault."""
        return not self.passing and self.status < 500


class JobError(Exception):
    """Raised by a handler to say how its failure is to be retried."""

    # For a subclass that never calls __init__.
    permanent = False
    retry_after: Duration | None = None

    def __init__(self, message: str, *, permanent: bool = False, retry_after: Duration | None = None) -> None:
        super().__init__(message)
        self.permanent = permanent or self.permanent
        self.retry_after = self.retry_after if retry_after is None else retry_after


class StepFailed(JobError):
    """A durable call has failed for good. Every replay raises it alike, and if nothing catches it the job fails."""

    permanent = True

    def __init__(self, step: str, error: str) -> None:
        Exception.__init__(self, step, error)
        self.step = step
        """Its name, with the count if it repeats."""
        self.error = error

    def __str__(self) -> str:
        return f'the step "{self.step}" failed: {self.error}'


class Postponed(BaseException):
    """Raised by a handler to hand its job back for later. The attempt does not count.

    It is no Exception, so that neither middleware nor Sentry takes it for a failure.
    """

    def __init__(self, delay: Duration) -> None:
        super().__init__(delay)
        self.delay = delay


class Halted(BaseException):
    """Raised by a durable call to unwind a handler whose run is over, as when its job is suspended."""


class Suspended(Halted):
    """Raised by the call that suspends its job."""

    def __init__(self, on: list[str]) -> None:
        super().__init__(on)
        self.on = on
