"""Running programs for their output or their cost. A failure raises RuntimeError."""
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Mapping, Optional, Union

from .perf import tree_environment

Word = Union[str, int, Path]


def output_of(*words: Word, env: Optional[Mapping[str, str]] = None,
              cwd: Optional[Path] = None) -> str:
    command = [str(word) for word in words]
    done = subprocess.run(command, capture_output=True, encoding='utf-8', errors='replace',
                          env={**tree_environment(), **(env or {})}, cwd=cwd)
    if done.returncode:
        raise RuntimeError(f'{shlex.join(command)} gave status {done.returncode}:\n'
                           f'{done.stderr[-4000:]}')
    return done.stdout


@dataclass(frozen=True)
class Cost:
    seconds: float  # by the wall clock
    megabytes: float  # the peak resident size of the largest process, in millions of bytes

    def then(self, other: 'Cost') -> 'Cost':
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))

    @staticmethod
    def best(rounds: Iterable['Cost']) -> 'Cost':
        """The shortest time and, since memory is a ceiling, the highest peak."""
        costs = list(rounds)
        return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def cost_of(*words: Word, cwd: Optional[Path] = None) -> Cost:
    # A child forked from Python would inherit Python's own peak, so GNU time forks it.
    with tempfile.NamedTemporaryFile('r') as report:
        start = time.perf_counter()
        output_of('time', '--format=%M', '--output', report.name, *words, cwd=cwd)
        seconds = time.perf_counter() - start
        return Cost(seconds, int(report.read()) * 1024 / 1e6)
