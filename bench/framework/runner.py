"""The command line of bench/run."""
import argparse
import importlib
import json
import re
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Optional

from .bench import SOURCE, Bench, Result, Unavailable

ROW = '{:<28} {:>14} {:>14}  {:<6} {:>7}  {}'


def discover() -> dict[str, ModuleType]:
    return {path.stem: importlib.import_module(f'cases.{path.stem}')
            for path in sorted((SOURCE / 'bench/cases').glob('[!_]*.py'))}


def parse_arguments(cases: dict[str, ModuleType]) -> argparse.Namespace:
    summaries = [f'  {name:<10} {str(case.__doc__).splitlines()[0]}'
                 for name, case in cases.items()]
    parser = argparse.ArgumentParser(
        description='Measure pmutab beside its peers. A ratio above 1 means that pmutab wins.',
        epilog='\n'.join(['cases:', *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument('--json', action='store_true', help='print one JSON object a result')
    parser.add_argument('--linux', type=Path, metavar='TREE',
                        help="a Linux source tree (default: the last of the build's "
                             'PMUTAB_LINUX_TREES); its perf is built once and cached')
    parser.add_argument('--build', type=Path, metavar='DIR', default=SOURCE / 'build',
                        help='a finished build of pmutab (default: build)')
    parser.add_argument('names', nargs='*', metavar='NAME', help='the cases to run (default: all)')
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in cases:
            parser.error(f'no case is called {name}; choose from {", ".join(cases)}')
    if not (arguments.build / 'lib/libpmutab.a').is_file():
        parser.error(f'{arguments.build} holds no finished build; build first or give --build')
    if arguments.linux and not (arguments.linux / 'tools/perf').is_dir():
        parser.error(f'{arguments.linux} is not a Linux source tree: it has no tools/perf')
    return arguments


def configured_tree(build: Path) -> Optional[Path]:
    cache = (build / 'CMakeCache.txt').read_text()
    found = re.search(r'^PMUTAB_LINUX_TREES:\w+=(.+)$', cache, re.MULTILINE)
    return Path(found[1].split(';')[-1]) if found else None


def rounded(value: float) -> float:
    return round(value) if value >= 1000 else float(f'{value:.4g}')


def show(result: Result, as_json: bool) -> None:
    ours, peer = rounded(result.ours), rounded(result.peer)
    if as_json:
        fields = {'name': result.name, 'ours': ours, 'peer': peer, 'unit': result.unit,
                  'ratio': rounded(result.ratio)}
        line = json.dumps({**fields, 'note': result.note} if result.note else fields)
    else:
        line = ROW.format(result.name, f'{ours:,}', f'{peer:,}', result.unit,
                          f'{result.ratio:.2f}', result.note).rstrip()
    print(line, flush=True)


def main() -> int:
    cases = discover()
    arguments = parse_arguments(cases)
    build = arguments.build.resolve()
    status = 0
    if not arguments.json:
        print(ROW.format('name', 'ours', 'peer', 'unit', 'ratio', '').rstrip(), flush=True)
    with tempfile.TemporaryDirectory(prefix='pmutab-bench-') as scratch:
        bench = Bench(build, arguments.linux or configured_tree(build), Path(scratch))
        for name in arguments.names or cases:
            try:
                for result in cases[name].run(bench):
                    show(result, arguments.json)
            except Unavailable as reason:
                print(f'{name}: skipped: {reason}', file=sys.stderr)
            except RuntimeError as failure:
                print(f'{name}: failed: {failure}', file=sys.stderr)
                status = 1
    return status
