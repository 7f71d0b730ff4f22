"""Every Sapphire Rapids metric and threshold, on one set of counts."""
from typing import Iterator

from framework import Bench, Result


def run(bench: Bench) -> Iterator[Result]:
    program = bench.compile('eval.c', 'eval_perf.c', perf=True)
    yield from bench.results(program, 'eval.sapphirerapids', bench.image, 'x86/sapphirerapids')
