"""Bytes that the tables of all architectures add to a program."""
from pathlib import Path
from typing import Iterator

from framework import Bench, Result, output_of


def data_bytes(compiled: Path) -> int:
    sections = (line.split() for line in output_of('size', '-A', compiled).splitlines())
    return sum(int(words[1]) for words in sections if words and words[0].startswith(
        ('.rodata', '.data')))


def run(bench: Bench) -> Iterator[Result]:
    source, compiled = bench.scratch / 'size.c', bench.scratch / 'size.o'
    output_of(bench.generator, 'compile', bench.perf.data, '-o', source)
    output_of('cc', '-O2', '-fPIC', '-c', source, '-o', compiled)
    relocations = output_of('readelf', '--relocs', compiled, env={'LC_ALL': 'C'})
    if 'Relocation section' in relocations:
        raise RuntimeError(f'the image has relocations:{relocations}')
    yield Result('size', data_bytes(compiled),
                 data_bytes(bench.perf.every_arch / 'pmu-events-in.o'), 'bytes', 'no relocations')
