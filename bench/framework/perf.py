"""Stock perf, built once for each Linux tree and kept in the user's cache folder.

The benchmarks and the tests share these builds. Run this file to make them ahead of time:
    python3 bench/framework/perf.py TREE...
"""
import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

LEFT_OUT = ('LIBPYTHON LIBPERL LIBELF LIBBPF LIBTRACEEVENT SLANG LIBUNWIND JVMTI LIBPFM4 LIBLLVM '
            'SHELLCHECK RUST').split()
OPTIONS = ['WERROR=0', 'V=1', *(f'NO_{feature}=1' for feature in LEFT_OUT)]
BUILD_TOOLS = ('make', 'flex', 'bison')


def missing_tools() -> list[str]:
    return [tool for tool in BUILD_TOOLS if not shutil.which(tool)]


def tree_environment() -> dict[str, str]:
    """Keeps Python from writing into a Linux tree, and an outer make from steering ours."""
    kept = {key: value for key, value in os.environ.items()
            if key not in ('MAKEFLAGS', 'MFLAGS', 'MAKELEVEL', 'CFLAGS', 'LDFLAGS', 'PYTHONPATH')}
    return kept | {'PYTHONDONTWRITEBYTECODE': '1'}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / 'lock', 'w') as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def make(tree: Path, output: Path, *words: str) -> None:
    """Build a tree's perf in the folder output, appending the commands to its make.log."""
    output.mkdir(parents=True, exist_ok=True)
    log = output / 'make.log'
    with open(log, 'a') as stream:
        done = subprocess.run(
            ['make', '-C', str(tree / 'tools/perf'), f'-j{os.cpu_count()}', f'O={output}',
             *OPTIONS, *words],
            stdout=stream, stderr=subprocess.STDOUT, env=tree_environment())
    if done.returncode:
        tail = '\n'.join(line[:300] for line in log.read_text().splitlines()[-40:])
        raise RuntimeError(f'perf did not build; {log} ends:\n{tail}')


@dataclass(frozen=True)
class Perf:
    """A finished build. Treat its folders as read-only."""

    tree: Path
    folder: Path

    @property
    def output(self) -> Path:
        """make's O= folder. Its perf has this architecture's tables, as a distribution's does."""
        return self.folder / 'output'

    @property
    def every_arch(self) -> Path:
        """The pmu-events folder as a build with JEVENTS_ARCH=all leaves it."""
        return self.folder / 'every-arch'

    @property
    def data(self) -> Path:
        """The event tree of all architectures, with the JSON that perf's build generates."""
        generated = self.every_arch / 'arch'
        return generated if generated.is_dir() else self.tree / 'tools/perf/pmu-events/arch'

    @property
    def table_sources(self) -> list[str]:
        """The names of the C files that this release has jevents.py write."""
        return [name for name in ('pmu-events.c', 'pmu-events-string.c')
                if (self.every_arch / name).exists()]

    def logged_command(self, product: Path) -> list[str]:
        log = (self.output / 'make.log').read_text().replace('\\\n', '')
        for line in reversed(log.split('\n')):
            if f' -o {product} ' in f'{line} ':
                return shlex.split(line)
        raise RuntimeError(f'{self.output}/make.log does not show how {product} was made')

    def compile_command(self) -> list[str]:
        """The compiler and flags that perf gives its tables. Run it in tools/perf."""
        words = self.logged_command(self.output / 'pmu-events/pmu-events.o')
        return [word for word in words[:words.index('-c')] if not word.startswith('-Wp,-M')]

    def libraries(self) -> list[str]:
        """Linker arguments for perf's code. The first is the tables of every architecture."""
        words = self.logged_command(self.output / 'perf')
        archives = [word for word in words if word.endswith('.a') and 'pmu-events' not in word]
        # Linux 6.12's utility code calls into perf's commands, whose main() then gives way to ours.
        return [str(self.every_arch / 'pmu-events-in.o'), '-Wl,--allow-multiple-definition',
                str(self.output / 'perf-in.o'), '-Wl,--start-group', *archives,
                '-Wl,--end-group', *(word for word in words if word.startswith('-l'))]

    def copy_output(self, target: Path) -> None:
        """Copy the O= folder so that make, run there, finds it up to date."""
        shutil.copytree(self.output, target, symlinks=True)
        for record in [*target.rglob('.*.cmd'), *target.rglob('*.d')]:
            record.write_text(record.read_text().replace(str(self.output), str(target)))


def cache_folder(tree: Path) -> Path:
    """Changes with the tree's place, its release, the compiler and our options."""
    compiler = subprocess.run(['gcc', '--version'], capture_output=True, check=True).stdout
    key = repr((tree, OPTIONS, compiler, (tree / 'Makefile').read_bytes()))
    cache = Path(os.environ.get('XDG_CACHE_HOME') or Path.home() / '.cache')
    return cache / 'pmutab/perf' / f'{tree.name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}'


def stock_perf(tree: Path) -> Perf:
    """Build the tree's perf unless the cache has it. Waits for a build that is under way."""
    perf = Perf(tree.resolve(), cache_folder(tree.resolve()))
    with locked(perf.folder):
        finished = perf.folder / 'finished'
        if not finished.exists():
            print(f'building stock perf in {perf.folder}', file=sys.stderr)
            tables = perf.output / 'pmu-events'
            for leftover in (tables, perf.every_arch):
                shutil.rmtree(leftover, ignore_errors=True)
            make(perf.tree, perf.output, 'JEVENTS_ARCH=all')
            tables.rename(perf.every_arch)
            make(perf.tree, perf.output)
            finished.touch()
    return perf


if __name__ == '__main__':
    for argument in sys.argv[1:]:
        print(stock_perf(Path(argument)).folder)
