"""From a core event's name to its encoding, in shuffled order."""
import platform
from typing import Iterator

from framework import Bench, Result, Unavailable

MODELS = {'sapphirerapids': 'GenuineIntel-6-8F-8', 'cascadelakex': 'GenuineIntel-6-55-7'}


def require_x86() -> None:
    if platform.machine() != 'x86_64':
        raise Unavailable('perf compares x86 ids only when built for x86')


def run(bench: Bench) -> Iterator[Result]:
    require_x86()
    program = bench.compile('lookup.c', 'tables.c', 'tables_perf.c', perf=True)
    for model, cpuid in MODELS.items():
        yield from bench.results(program, f'lookup.{model}', bench.image, cpuid)
