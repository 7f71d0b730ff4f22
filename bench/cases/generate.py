"""Time and peak memory from the JSON of all architectures to an object file."""
import sys
from pathlib import Path
from typing import Iterator

from framework import Bench, Cost, Result, cost_of

ROUNDS = 5
COMPILER = ('cc', '-O2', '-fPIC', '-c')


def our_cost(bench: Bench, data: Path) -> Cost:
    source = bench.scratch / 'generated.c'
    return cost_of(bench.generator, 'compile', data, '-o', source).then(
        cost_of(*COMPILER, source, '-o', source.with_suffix('.o')))


def peer_cost(bench: Bench) -> Cost:
    perf = bench.perf
    folder = perf.tree / 'tools/perf'
    sources = [bench.scratch / name for name in perf.table_sources]
    headers = [word for word in perf.compile_command() if word.startswith(('-I', '-D'))]
    cost = cost_of(sys.executable, folder / 'pmu-events/jevents.py', 'all', 'all', perf.data,
                   *sources)
    for source in sources:
        cost = cost.then(
            cost_of(*COMPILER, *headers, source, '-o', source.with_suffix('.o'), cwd=folder))
    return cost


def run(bench: Bench) -> Iterator[Result]:
    rounds = [(our_cost(bench, bench.perf.data), peer_cost(bench)) for _ in range(ROUNDS)]
    ours, peer = (Cost.best(side) for side in zip(*rounds))
    yield Result('generate', ours.seconds, peer.seconds, 's')
    yield Result('generate.memory', ours.megabytes, peer.megabytes, 'MB', 'the largest process')
