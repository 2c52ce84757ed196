from ._values import Duration, spell


class SluiceError(Exception):
    """Sluice refused a call, or could not be reached in time. `status` is HTTP's, or 0 if there was no answer."""

    def __init__(self, status: int, detail: str, retry_after: float = 0) -> None:
        super().__init__(status, detail)
        self.status = status
        self.detail = detail
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.detail

    @property
    def passing(self) -> bool:
        """Whether the same call may yet succeed: no answer, a full queue, a restart, or a proxy's word of one."""
        return self.status in (0, 408, 429, 502, 503, 504)

    @property
    def refused(self) -> bool:
        """Whether the call itself is at fault."""
        return not self.passing and self.status < 500


class JobError(Exception):
    """Raised by a handler to say how its failure is to be retried."""

    def __init__(self, message: str, *, permanent: bool = False, retry_after: Duration | None = None) -> None:
        super().__init__(message)
        self.fields = spell({"permanent": permanent, "retry_after": retry_after})


class Postponed(Exception):
    """Raised by a handler to hand its job back for later. The attempt does not count."""

    def __init__(self, delay: Duration) -> None:
        super().__init__(delay)
        self.fields = spell({"delay": delay})
