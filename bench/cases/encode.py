"""From a string to its perf_event_attr on Sapphire Rapids, beside libpfm4."""
from typing import Iterator

from framework import Bench, Result


def run(bench: Bench) -> Iterator[Result]:
    program = bench.compile('encode.c', libpfm=True)
    yield from bench.results(program, bench.image, bench.machine('sapphirerapids'),
                             env={'LIBPFM_FORCE_PMU': 'spr'})
