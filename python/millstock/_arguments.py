"""Arguments that many calls share, as the C interface takes them."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypedDict

from . import _core
from ._errors import CancelledError, InputError
from ._optional import progress_bar

Point: TypeAlias = tuple[float, float, float]
FilePath: TypeAlias = str | os.PathLike[str]


class Oversight(TypedDict, total=False):
    """How much a long call may use, and how it is watched and stopped."""

    threads: int | None
    """Default: every core. Results are the same for any number."""
    memory_limit: int | None
    """In bytes. Default: 80% of what the process may use."""
    progress: Callable[[str, float], object] | bool | None
    """Given the stage and the fraction of it that is done; an exception from it cancels the call. True shows a bar."""
    cancel: threading.Event | None
    """Set it from any thread, and the call raises `CancelledError`."""


class Control(Oversight, total=False):
    """Keywords of every long call."""

    executor: ThreadPoolExecutor | None
    """Lends its threads, in place of the library's. The calling thread works too."""


def check_keywords(given: Iterable[str], known: frozenset[str]) -> None:
    for name in set(given) - known:
        raise TypeError(f"unexpected keyword argument {name!r}")


def to_control(control: Control) -> _core.Control:
    check_keywords(control, Control.__optional_keys__)
    threads, memory_limit = control.get("threads") or 0, control.get("memory_limit") or 0
    if threads < 0 or memory_limit < 0:
        raise InputError("threads and memory_limit cannot be negative")
    return _core.Control(threads, memory_limit, to_progress(control), control.get("executor"))


def to_progress(control: Oversight) -> Callable[[str, float], object] | None:
    given, cancel = control.get("progress"), control.get("cancel")
    progress = progress_bar() if given is True else None if given is False else given

    def watch(stage: str, fraction: float) -> None:
        if cancel is not None and cancel.is_set():
            raise CancelledError("cancelled")
        if progress is not None:
            progress(stage, fraction)

    return progress if cancel is None else watch


def to_length(name: str, value: float | None) -> float:
    """Zero is how the C interface says "not given", so it cannot pass as a value."""
    if value is not None and not value > 0:
        raise InputError(f"{name} {value} is not a positive length")
    return value or 0.0


def to_path(path: FilePath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise InputError(f"the path {path!r} has a null character")
    return encoded
