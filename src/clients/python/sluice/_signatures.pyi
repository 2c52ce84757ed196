"""Tells a type checker what a task's submit takes: the function's parameters, less `job`.

A ParamSpec can lose only its first parameters. Those that stand before `job` are therefore matched by their number,
which keeps their types and loses their names. The plugin `sluice.mypy` has no such limit.
"""

from collections.abc import Callable
from typing import Generic, Never, ParamSpec, Protocol, TypeAlias, TypeVar, TypeVarTuple, overload

from ._job import Job
from ._tasks import Submitter

P = ParamSpec("P")
R = TypeVar("R")
Before = TypeVarTuple("Before")
After = TypeVar("After")
Named = TypeVar("Named")
A = TypeVar("A", contravariant=True)
B = TypeVar("B", contravariant=True)
C = TypeVar("C", contravariant=True)
D = TypeVar("D", contravariant=True)
E = TypeVar("E", contravariant=True)
F = TypeVar("F", contravariant=True)

def checked(method: Callable[..., R]) -> Checked[R]: ...

class Checked(Generic[R]):
    @overload
    def __get__(self, on: Submitter[_JobAt0[P]], _: object) -> Callable[P, R]: ...
    @overload
    def __get__(
        self, on: Submitter[_JobAt1[A, P]], _: object
    ) -> _BeforeJob[R, Callable[P, None], A, Never, Never, Never, Never, Never]: ...
    @overload
    def __get__(
        self, on: Submitter[_JobAt2[A, B, P]], _: object
    ) -> _BeforeJob[R, Callable[P, None], A, B, Never, Never, Never, Never]: ...
    @overload
    def __get__(
        self, on: Submitter[_JobAt3[A, B, C, P]], _: object
    ) -> _BeforeJob[R, Callable[P, None], A, B, C, Never, Never, Never]: ...
    @overload
    def __get__(
        self, on: Submitter[_JobAt4[A, B, C, D, P]], _: object
    ) -> _BeforeJob[R, Callable[P, None], A, B, C, D, Never, Never]: ...
    @overload
    def __get__(
        self, on: Submitter[_JobAt5[A, B, C, D, E, P]], _: object
    ) -> _BeforeJob[R, Callable[P, None], A, B, C, D, E, Never]: ...
    @overload
    def __get__(
        self, on: Submitter[_JobAt6[A, B, C, D, E, F, P]], _: object
    ) -> _BeforeJob[R, Callable[P, None], A, B, C, D, E, F]: ...
    @overload
    def __get__(self, on: Submitter[_JobAnywhere], _: object) -> Callable[..., R]: ...
    @overload
    def __get__(self, on: Submitter[Callable[P, object]], _: object) -> Callable[P, R]: ...

class _JobAt0(Protocol[P]):
    def __call__(self, job: Job, *args: P.args, **kwargs: P.kwargs) -> object: ...

class _JobAt1(Protocol[A, P]):
    def __call__(self, a: A, /, job: Job, *args: P.args, **kwargs: P.kwargs) -> object: ...

class _JobAt2(Protocol[A, B, P]):
    def __call__(self, a: A, b: B, /, job: Job, *args: P.args, **kwargs: P.kwargs) -> object: ...

class _JobAt3(Protocol[A, B, C, P]):
    def __call__(self, a: A, b: B, c: C, /, job: Job, *args: P.args, **kwargs: P.kwargs) -> object: ...

class _JobAt4(Protocol[A, B, C, D, P]):
    def __call__(self, a: A, b: B, c: C, d: D, /, job: Job, *args: P.args, **kwargs: P.kwargs) -> object: ...

class _JobAt5(Protocol[A, B, C, D, E, P]):
    def __call__(self, a: A, b: B, c: C, d: D, e: E, /, job: Job, *args: P.args, **kwargs: P.kwargs) -> object: ...

class _JobAt6(Protocol[A, B, C, D, E, F, P]):
    def __call__(
        self, a: A, b: B, c: C, d: D, e: E, f: F, /, job: Job, *args: P.args, **kwargs: P.kwargs
    ) -> object: ...

class _JobByName(Protocol[*Before]):
    def __call__(self, *args: *Before, job: Job) -> object: ...

_JobAnywhere: TypeAlias = (
    _JobByName[()]
    | _JobByName[Never]
    | _JobByName[Never, Never]
    | _JobByName[Never, Never, Never]
    | _JobByName[Never, Never, Never, Never]
    | _JobByName[Never, Never, Never, Never, Never]
    | _JobByName[Never, Never, Never, Never, Never, Never]
    | _JobByName[Never, Never, Never, Never, Never, Never, Never]
    | _JobByName[Never, Never, Never, Never, Never, Never, Never, Never]
)

class _BeforeJob(Generic[R, After, A, B, C, D, E, F]):
    __call__: _ByWhatFollows

class _ByWhatFollows:
    """A keyword has one of the types before `job`, unless more parameters come after it."""

    @overload
    def __get__(
        self, on: _BeforeJob[R, Callable[[], None], A, B, C, D, E, F], _: object
    ) -> _Submit[R, A | B | C | D | E | F, A, B, C, D, E, F]: ...
    @overload
    def __get__(self, on: _BeforeJob[R, After, A, B, C, D, E, F], _: object) -> Callable[..., R]: ...

class _Submit(Generic[R, Named, A, B, C, D, E, F]):
    def __call__(
        self, a: A = ..., b: B = ..., c: C = ..., d: D = ..., e: E = ..., f: F = ..., /, **named: Named
    ) -> R: ...
