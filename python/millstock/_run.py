"""Running jobs."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import partial
from typing import Any, Unpack, cast

from . import _core
from ._arguments import Control, Oversight, check_keywords, to_control, to_length, to_progress
from ._job import Amendments, AnyJob, split_options, to_job
from ._result import PathResult, Result


class JobOptions(Amendments, Control, total=False):
    """Keywords that override a job, and those of every long call."""


class RunOptions(Amendments, Oversight, total=False):
    """The keywords of `run` that can go to another process."""

    simd: str | None
    checks: bool
    measure: bool
    cutting_data: bool
    spacing: float | None


def path(job: AnyJob, **options: Unpack[JobOptions]) -> PathResult:
    """Interpret a job, and cut nothing. It takes what `run` does, and tools serve cutter compensation."""
    changes, control = split_options(options)
    whole = to_job(job, changes)
    return PathResult._of(whole._handle.run(to_control(control), _core.GOAL_PATH), whole.name)


def run(
    job: AnyJob,
    *,
    checks: bool = True,
    measure: bool = False,
    cutting_data: bool = False,
    spacing: float | None = None,
    simd: str | None = None,
    **options: Unpack[JobOptions],
) -> Result:
    """Cut and check a `Job`; the path of a job file, a CAMotics project or a program; or a program itself.

    `stock`, `tools`, `design`, `resolution`, `tolerance`, `model`, `backend`, `dialect`, `block_delete`,
    `tool_library`, `tool_table_units` and `loose_pieces` override the job, and `fixtures` and `ignore` add to its own.
    `cutting_data` fills `Result.cuts` with a row for each move, and `spacing` with one for each such length of a move.
    Like every long call it takes `threads`, `memory_limit`, `progress`, `cancel` and `executor`.
    """
    changes, control = split_options(options)
    whole, rows = to_job(job, changes), to_length("spacing", spacing)
    handle = whole._handle.run(to_control(control), _core.GOAL_STOCK, simd, checks, measure, cutting_data, rows)
    return Result._of(handle, whole.name)


def run_many(
    jobs: Iterable[AnyJob], executor: Executor | None = None, **options: Unpack[RunOptions]
) -> list[Result | Exception]:
    """Run each job in an executor of threads, processes or machines, or else in turn. The keywords are `run`'s.

    Each job has its place in the list: its result, or the exception that stopped it. Files are read here, and travel
    with their job. `progress` and `cancel` stay here too, and go by whole jobs.
    """
    check_keywords(options, RunOptions.__optional_keys__)
    if isinstance(jobs, str):
        raise TypeError("run_many takes a list of jobs")
    reusable = {key: list(value) if isinstance(value, Iterator) else value for key, value in options.items()}
    changes, rest = split_options(reusable)
    watch = to_progress({"progress": rest.pop("progress", None), "cancel": rest.pop("cancel", None)})

    def start(job: AnyJob) -> Callable[[], Result]:
        call = partial(run, to_job(job, changes), **cast(dict[str, Any], rest))
        if executor is None:
            return call
        future = executor.submit(call)
        unfinished.callback(future.cancel)
        return future.result

    def attempt(step: Callable[[], Any]) -> Any:  # noqa: ANN401
        try:
            return step()
        except Exception as error:
            return error

    outcomes: list[Result | Exception] = []
    with ExitStack() as unfinished:
        started = [attempt(partial(start, job)) for job in jobs]
        for finish in started:
            if watch is not None:
                watch("jobs", len(outcomes) / len(started))
            outcomes.append(finish if isinstance(finish, Exception) else attempt(finish))
    return outcomes
