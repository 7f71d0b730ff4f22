"""`stat -e task-clock -- true` as a whole process."""
import os
import shutil
import statistics
import time
from pathlib import Path
from typing import Iterator, Union

from framework import Bench, Result, Unavailable

ROUNDS = 200
Program = Union[str, Path]


def milliseconds(program: Program, report: Path) -> float:
    words = [str(program), 'stat', '-e', 'task-clock', '--', 'true']
    to_report = (os.POSIX_SPAWN_OPEN, 2, str(report), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(program, words, os.environ, file_actions=[to_report]), 0)
    elapsed = time.perf_counter() - start
    if status or 'task-clock' not in report.read_text() or '<not ' in report.read_text():
        raise Unavailable(f'{program} did not count: {report.read_text().strip()}')
    return elapsed * 1000


def compare(bench: Bench, name: str, peer: Program, note: str) -> Result:
    """The two take turns, so that both meet the same noise; each side's figure is its median."""
    report = bench.scratch / 'startup.report'
    rounds = [(milliseconds(bench.cli, report), milliseconds(peer, report)) for _ in range(ROUNDS)]
    return Result(name, statistics.median(ours for ours, _ in rounds),
                  statistics.median(theirs for _, theirs in rounds), 'ms', note)


def run(bench: Bench) -> Iterator[Result]:
    installed = shutil.which('perf')
    if installed:
        yield compare(bench, 'startup', installed, 'the installed perf')
    if bench.tree or not installed:
        yield compare(bench, 'startup.lean', bench.perf.output / 'perf',
                      "the tree's perf, without its optional libraries")
