"""Time and pages touched from process start to the first encoded event, beside libpfm4."""
from typing import Iterator

from framework import Bench, Result


def run(bench: Bench) -> Iterator[Result]:
    # Both libraries are linked statically, which spares libpfm4 the most work.
    theirs = bench.compile('cold_libpfm.c', '-l:libpfm.a', '-Wl,--as-needed', libpfm=True)
    ours = bench.compile('cold_pmutab.c', '-Wl,--as-needed')
    yield from bench.results(bench.compile('cold.c'), ours, theirs, bench.image,
                             bench.machine('sapphirerapids'), env={'LIBPFM_FORCE_PMU': 'spr'})
