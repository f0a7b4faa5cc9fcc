"""Gate a shop's programs in CI: check each on the shop's machine, write reports, and fail unless all of them pass.

A program takes its stock from its own comments, and everything else from here. One that needs more has a job file of
the same name beside it.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import millstock
from millstock import Box, Controller, Job, Machine, Tool

MACHINE = Machine("xyz", limits={"x": (-400, 0), "y": (-300, 0), "z": (-250, 0)}, rapids="dog-leg", rapid_rate=12000)
CONTROL = Controller(offsets={"G54": (-350, -250, -220)})  # Z0 is the top of the spoilboard
COLLET = [(19, 25), (42, 30)]
TOOLS = [
    Tool("flat", 6, number=1, flute_length=18, stickout=25, holder=COLLET),
    Tool("drill", 5, number=2, flute_length=30, stickout=40, holder=COLLET),
]
FIXTURES = {"the table": Box((-50, -50, -40), (350, 250, -3))}  # under 3 mm of spoilboard


def job_of(program: Path) -> Job | Path:
    if (job_file := program.with_suffix(".toml")).exists():
        return job_file
    return Job(program, machine=MACHINE, control=CONTROL, tools=TOOLS, fixtures=FIXTURES, name=str(program))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the programs (.nc), at any depth")
    parser.add_argument("--reports", type=Path, default=Path("reports"), help="gets JUnit, and a page for each failure")
    arguments = parser.parse_args()
    programs = sorted(file for file in arguments.folder.rglob("*") if file.suffix.lower() == ".nc")
    if not programs:
        parser.error(f"there is no program in {arguments.folder}")

    with ProcessPoolExecutor() as pool:
        outcomes = millstock.run_many(map(job_of, programs), pool, threads=1)

    passed = 0
    for program, outcome in zip(programs, outcomes, strict=True):
        if isinstance(outcome, Exception):
            print(f"{'error':12} {program}\n  {outcome}")
            continue
        print(f"{outcome.verdict:12} {program}", *outcome.findings, sep="\n  ")
        report = arguments.reports / program.relative_to(arguments.folder)
        report.parent.mkdir(parents=True, exist_ok=True)
        outcome.save_junit(report.with_suffix(".xml"))
        if outcome.verdict == "pass":  # one whose stock had to be guessed is `unchecked`, and does not get through
            passed += 1
        else:
            outcome.save_report(report.with_suffix(".html"))
    print(f"{passed} of {len(programs)} passed")
    return 0 if passed == len(programs) else 1


if __name__ == "__main__":
    sys.exit(main())
