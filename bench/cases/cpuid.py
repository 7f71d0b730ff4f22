"""From a CPU's id to its table, with nothing cached."""
from typing import Iterator

from framework import Bench, Result

from .lookup import require_x86

# From the first rows of the mapfile to the last, since perf's cost grows with the row.
CPUIDS = {
    'alderlake': 'GenuineIntel-6-97-2',
    'cascadelakex': 'GenuineIntel-6-55-7',
    'icelakex': 'GenuineIntel-6-6A-6',
    'sapphirerapids': 'GenuineIntel-6-8F-8',
    'skylakex': 'GenuineIntel-6-55-4',
    'amdzen4': 'AuthenticAMD-25-11-1',
}


def run(bench: Bench) -> Iterator[Result]:
    require_x86()
    program = bench.compile('cpuid.c', 'tables.c', 'tables_perf.c', perf=True)
    each = [result for model, cpuid in CPUIDS.items()
            for result in bench.results(program, model, bench.image, cpuid)]
    worst = min(each, key=lambda result: result.ratio)
    yield Result('cpuid', sum(result.ours for result in each) / len(each),
                 sum(result.peer for result in each) / len(each), 'ns',
                 f'the mean of {len(each)} ids')
    yield Result('cpuid.worst', worst.ours, worst.peer, 'ns', worst.name)
