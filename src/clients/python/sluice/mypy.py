"""A plugin that lets mypy check a task's submit by name, wherever `job` stands: `plugins = ["sluice.mypy"]`."""

from collections.abc import Callable
from functools import partial

from mypy.plugin import AttributeContext, Plugin
from mypy.types import AnyType, CallableType, Instance, Type, TypeOfAny, UnionType, get_proper_type

_SUBMITS = {f"sluice._tasks.Submitter.{name}" for name in ("submit", "asubmit", "submit_on_commit")}


class _Tasks(Plugin):
    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], Type] | None:
        return partial(_without_job, fullname.rpartition(".")[2]) if fullname in _SUBMITS else None


def _without_job(method: str, context: AttributeContext) -> Type:
    task = get_proper_type(context.type)
    if not isinstance(task, Instance) or not isinstance(function := get_proper_type(task.args[0]), CallableType):
        return context.default_attr_type
    checked = get_proper_type(task.type[method].type)
    assert isinstance(checked, Instance)
    kept = [i for i, name in enumerate(function.arg_names) if not _is_job(name, function.arg_types[i])]
    return function.copy_modified(
        arg_types=[function.arg_types[i] for i in kept],
        arg_kinds=[function.arg_kinds[i] for i in kept],
        arg_names=[function.arg_names[i] for i in kept],
        ret_type=checked.args[0],
    )


def _is_job(name: str | None, annotation: Type) -> bool:
    match get_proper_type(annotation):
        case Instance(type=kind):
            return kind.fullname == "sluice._job.Job"
        case UnionType(items=items):
            return any(_is_job(name, item) for item in items)
        case AnyType(type_of_any=TypeOfAny.unannotated):
            return name == "job"
    return False


def plugin(version: str) -> type[Plugin]:
    return _Tasks
