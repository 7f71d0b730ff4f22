"""The inputs and tools that a case may ask for. Each is prepared on first use."""
import json
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Iterator, Mapping, Optional

from .perf import Perf, missing_tools, stock_perf
from .process import Word, output_of

SOURCE = Path(__file__).resolve().parents[2]


class Unavailable(Exception):
    """The case lacks an input or a peer here; the runner says so and goes on."""


@dataclass(frozen=True)
class Result:
    """Two costs in the same unit, so less is better."""

    name: str
    ours: float
    peer: float
    unit: str
    note: str = ''

    @property
    def ratio(self) -> float:
        return self.peer / self.ours


@dataclass
class Bench:
    build: Path  # a finished CMake build of this project
    tree: Optional[Path]  # a Linux source tree
    scratch: Path  # removed when the run ends

    @property
    def generator(self) -> Path:
        return self.build / 'bin/pmutab-gen'

    @property
    def cli(self) -> Path:
        return self.build / 'bin/pmutab'

    @cached_property
    def perf(self) -> Perf:
        """The tree's stock perf. Its program is perf.output / 'perf'."""
        if not self.tree:
            raise Unavailable('no Linux tree: give --linux')
        if not (self.tree / 'tools/perf/Makefile.perf').is_file():
            raise Unavailable(f'{self.tree} does not hold the sources of perf')
        if missing_tools():
            raise Unavailable(f'building perf needs {", ".join(missing_tools())}')
        return stock_perf(self.tree)

    @cached_property
    def image(self) -> Path:
        """The tree's events and metrics, of all architectures, as a file."""
        image = self.scratch / 'linux.pmutab'
        output_of(self.generator, 'compile', self.perf.data, '-o', image)
        return image

    def machine(self, name: str) -> Path:
        """The root folder of one of tests/machines."""
        machines = self.scratch / 'machines'
        if not machines.exists():
            output_of(sys.executable, SOURCE / 'tests/support/unpack_machines.py', machines)
        return machines / name

    def compile(self, *sources: Word, perf: bool = False, libpfm: bool = False) -> Path:
        """Build a program against our static library, and perf's objects or libpfm4 if asked.

        A relative source is in cases/; a word that starts with '-' goes to the compiler. A source
        named *_perf.c is compiled as perf's own are, and so may include perf's headers.
        """
        words = [self._compiler_input(source) for source in sources]
        libraries = ['-lm']
        if perf:
            libraries += self.perf.libraries()
        if libpfm:
            if not Path(output_of('cc', '-print-file-name=libpfm.so').strip()).is_absolute():
                raise Unavailable('libpfm4 and its headers are not installed')
            libraries.append('-lpfm')
        program = self.scratch / Path(str(sources[0])).stem
        output_of('cc', '-std=c11', '-O2', '-g', '-Wall', '-Wextra', '-D_GNU_SOURCE',
                  f'-I{SOURCE}/include', f'-I{SOURCE}/bench/framework', *words,
                  self.build / 'lib/libpmutab.a', *libraries, '-o', program)
        return program

    def _compiler_input(self, source: Word) -> Word:
        if str(source).startswith('-'):
            return source
        path = SOURCE / 'bench/cases' / str(source)
        if not path.name.endswith('_perf.c'):
            return path
        compiled = self.scratch / f'{path.stem}.o'
        output_of(*self.perf.compile_command(), '-c', path, '-o', compiled,
                  cwd=self.perf.tree / 'tools/perf')
        return compiled

    def results(self, program: Path, *words: Word,
                env: Optional[Mapping[str, str]] = None) -> Iterator[Result]:
        """Run a program that reports through timing.h."""
        for line in output_of(program, *words, env=env).splitlines():
            yield Result(**json.loads(line))
