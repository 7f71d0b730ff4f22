#!/usr/bin/env python3
"""Import the vendors' own data and compare the events with those of a Linux tree.

Exits with 1 if an imported tree has an error, or too little of it agrees with Linux.
"""
from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

INTEL_SHARE = 0.97
ARM_CORES = 21
MIDR_REVISION = 0xf0000f

Terms = dict[str, int]
Table = dict[tuple[str, str], Terms]


class Tree:
    """The events and mapfile rows of one architecture of a tree."""

    def __init__(self, programs: Path, tree: Path, arch: str, scratch: Path) -> None:
        image = scratch / 'image.pmutab'
        run(programs / 'pmutab-gen', 'compile', tree, '--arch', arch, '-o', image)
        self.tables: dict[str, Table] = {}
        self.rows: dict[str, str] = {}
        for line in run(programs / 'pmutab', 'dump', '--db', image).split('\n')[:-1]:
            record = json.loads(line)
            if record['kind'] == 'event':
                events = self.tables.setdefault(record['table'], {})
                events[record['pmu'], record['name']] = parse_terms(record['encoding'])
            elif record['kind'] == 'map_row':
                self.rows[record['name']] = record['table']


def run(*words: object) -> str:
    done = subprocess.run([str(word) for word in words], capture_output=True, encoding='utf-8')
    if done.returncode != 0:
        sys.exit(f'{done.stderr}failed: {" ".join(map(str, words))}')
    return done.stdout


def parse_terms(encoding: str) -> Terms:
    pairs = (term.strip().partition('=') for term in encoding.split(','))
    return {key: int(value or '1', 0) for key, _, value in pairs if int(value or '1', 0) != 0}


def imported(programs: Path, vendor: str, sources: list[Path], scratch: Path) -> Tree:
    tree = Path(tempfile.mkdtemp(dir=scratch))
    run(programs / 'pmutab-gen', 'import', vendor, *sources, '-o', tree)
    run(programs / 'pmutab-gen', 'check', tree)
    return Tree(programs, tree, 'x86' if vendor == 'intel' else 'arm64', scratch)


def difference(theirs: Terms, ours: Terms | None) -> str:
    if ours is None:
        return 'only in Linux'
    keys = sorted(key for key in theirs | ours if theirs.get(key) != ours.get(key))
    if not keys:
        return 'same'
    kept = all(ours.get(key, 0) & theirs.get(key, 0) == theirs.get(key, 0) for key in keys)
    return f'{"more bits in" if kept else "another"} {", ".join(keys)}'


def compare_intel(linux: Tree, ours: Tree, verbose: bool) -> bool:
    kinds: Counter[str] = Counter()
    extra = 0
    for table in sorted({table for row, table in linux.rows.items() if 'GenuineIntel' in row}):
        own = ours.tables.get(table, {})
        extra += len(own.keys() - linux.tables[table].keys())
        for key, terms in linux.tables[table].items():
            kind = difference(terms, own.get(key))
            kinds[kind] += 1
            if verbose and kind != 'same':
                print(f'{table} {key[0]}/{key[1]}/: {kind}')
    total = sum(kinds.values())
    share = kinds['same'] / max(total, 1)
    print(f'Intel: {kinds["same"]} of {total} events ({share:.2%}) have the same PMU, name and '
          f'terms; the bar is {INTEL_SHARE:.0%}')
    for kind, count in kinds.most_common():
        print(f'  {count:6} {kind}')
    print(f'  {extra:6} only in the import')
    return share >= INTEL_SHARE


def core_events(table: Table) -> set[tuple[str, int]]:
    return {(name, terms.get('event', 0)) for (pmu, name), terms in table.items()
            if pmu == 'default_core'}


def matching_cores(title: str, linux: Tree, ours: Tree, verbose: bool) -> int:
    """Compare each part that both trees know; of several revisions, the newest."""
    theirs = {int(row, 16) & ~MIDR_REVISION: table for row, table in linux.rows.items()}
    parts = {int(row, 16) & ~MIDR_REVISION: table for row, table in sorted(ours.rows.items())}
    shared = sorted(parts.keys() & theirs.keys())
    notes = []
    for part in shared:
        own, other = core_events(ours.tables[parts[part]]), core_events(linux.tables[theirs[part]])
        if own != other:
            notes.append(f'  {parts[part]}: {len(own & other)} the same, {len(own - other)} only '
                         f'in the import, {len(other - own)} only in Linux'
                         + (f': {sorted(own ^ other)}' if verbose else ''))
    print(f'{title}: {len(shared) - len(notes)} of {len(shared)} shared cores have the same names '
          'and codes', *notes, sep='\n')
    return len(shared) - len(notes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--bin', type=Path, default=Path('build/bin'), help="pmutab's programs")
    parser.add_argument('--linux', type=Path, required=True, help='tools/perf/pmu-events/arch')
    parser.add_argument('--intel', type=Path, help='a copy of intel/perfmon')
    parser.add_argument('--arm', type=Path, help='a copy of ARM-software/data')
    parser.add_argument('--arm-telemetry', type=Path, help="Arm's telemetry specifications")
    parser.add_argument('-v', '--verbose', action='store_true', help='name each event that differs')
    options = parser.parse_args()
    arm_sources = [source for source in (options.arm, options.arm_telemetry) if source]
    if not options.intel and not arm_sources:
        parser.error("name at least one vendor's data")

    passed = True
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if options.intel:
            ours = imported(options.bin, 'intel', [options.intel], scratch)
            linux = Tree(options.bin, options.linux, 'x86', scratch)
            passed = compare_intel(linux, ours, options.verbose)
        if arm_sources:
            linux = Tree(options.bin, options.linux, 'arm64', scratch)
        if options.arm:
            ours = imported(options.bin, 'arm', [options.arm], scratch)
            title = f"Arm's event lists (the bar is {ARM_CORES})"
            passed &= matching_cores(title, linux, ours, options.verbose) >= ARM_CORES
        if options.arm_telemetry:
            ours = imported(options.bin, 'arm', [options.arm_telemetry], scratch)
            matching_cores("Arm's telemetry", linux, ours, options.verbose)
        if len(arm_sources) > 1:
            ours = imported(options.bin, 'arm', arm_sources, scratch)
            matching_cores('Both together', linux, ours, options.verbose)
    return 0 if passed else 1


if __name__ == '__main__':
    sys.exit(main())
