"""Our image, and the drop-in made from it, against the tree's own jevents.py."""
import json
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import harness
import probes
from differences import Comparison

TREE = probes.chosen_tree()
DATA = TREE / 'tools/perf/pmu-events/arch'
SANITIZE = os.environ['PMUTAB_SANITIZE']
NOT_IN_PERF = ('table', 'experimental', 'counter', 'pebs')
FLAGS = [f'-fsanitize={SANITIZE}', '-fno-sanitize-recover=all'] if SANITIZE else []
GROUPS = {name: text for path in sorted(DATA.rglob('*metricgroups.json'))
          for name, text in json.loads(path.read_bytes()).items()}
REPEATED_IN_STANDARD = {
    entry['PublicDescription'].removesuffix('.')
    for path in DATA.glob('*/*.json') for entry in json.loads(path.read_bytes())
    if entry.get('PublicDescription', '').removesuffix('.') ==
    entry.get('BriefDescription', '?').removesuffix('.')}


def read(tables, *flags):
    archs = sorted(path.parent.name for path in DATA.glob('*/mapfile.csv'))
    groups = [*GROUPS, 'NoSuchGroup', min(GROUPS).swapcase()]
    return probes.Reading(probes.link_probe(TREE, 'read_tables', tables, *flags), *archs,
                          input='\n'.join(groups).encode())


def descriptions(groups):
    return {group['name']: group['desc'] for group in groups if 'desc' in group}


def without_repeated_text(record):
    """Linux 6.12 keeps a long description that equals the brief one, and hands it on through
    ArchStdEvent. An image does neither."""
    return {key: value for key, value in record.items()
            if key != 'long_desc' or value != record.get('desc')
            and value not in REPEATED_IN_STANDARD}


def as_a_probe_prints(record):
    return without_repeated_text({key: '1' if value is True else str(value)
                                  for key, value in record.items() if key not in NOT_IN_PERF})


class Tables(Comparison):
    tree = TREE

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        folder = Path(scratch.name)
        probes.output_of(sys.executable, DATA.parent / 'jevents.py', 'all', 'all', DATA,
                         folder / 'stock.c')
        cls.stock = read(probes.compile_alone(TREE, folder / 'stock.c'))
        cls.dump = probes.dump(DATA, folder)
        cls.stock_records = cls.stock.named(probes.walk_order(cls.dump, once=False))
        probes.generate('jevents', 'all', 'all', DATA, folder / 'ours.c')
        cls.ours = probes.compile_alone(TREE, folder / 'ours.c', *FLAGS)
        cls.drop_in = read(cls.ours, *FLAGS)
        cls.select = probes.link_probe(TREE, 'select_tables', cls.ours, *FLAGS)

    def stored(self, kind, table=None):
        return [record for record in self.dump
                if record['kind'] == kind and table in (None, record['table'])]

    def test_the_image_holds_every_record(self):
        self.assertGreater(sum(map(len, self.stock_records.values())), 50000)
        stored = defaultdict(list)
        for record in self.stored('event') + self.stored('metric'):
            stored[record['table']].append(as_a_probe_prints(record))
        for table in stored.keys() - self.stock_records.keys():
            self.assertEqual(self.stored('map_row', table), [], 'perf cannot reach this table')
            del stored[table]
        stock = {table: [without_repeated_text(record) for record in records]
                 for table, records in self.stock_records.items()}
        self.assert_same(stock, stored, ordered=False)

    def test_the_image_holds_every_mapfile_row(self):
        ours = [(row['arch'], row['name']) for row in self.stored('map_row')
                if row['arch'] != 'testarch']
        self.assertEqual(sorted(ours, key=lambda row: row[0]),
                         [(row['arch'], row['name']) for row in self.stock.others['map_row']])

    def test_groups_are_described(self):
        self.assertEqual(descriptions(self.stored('group')), GROUPS)
        self.assertEqual(descriptions(self.drop_in.others['group']), GROUPS)
        # jevents.py sorts Bad after BadSpec, so its binary search misses a few.
        stock = descriptions(self.stock.others['group'])
        self.assertLessEqual(stock.items(), GROUPS.items())
        self.assertGreater(len(stock), 0.9 * len(GROUPS))

    def test_the_drop_in_gives_every_record_in_perfs_order(self):
        ours = self.drop_in.named(probes.walk_order(self.dump, once=True))
        self.assert_same(self.stock_records, ours)

    def test_the_drop_in_names_tables_of_metrics(self):
        self.assertCountEqual(self.drop_in.others['metrics_table'],
                              self.stock.others['metrics_table'])

    def assert_selects(self, pmu, cpuids, tables, *, pattern):
        walks = probes.Reading(self.select, pmu, *cpuids).walks
        self.assertEqual(
            [[event['name'] for event in events] for events in walks['events']],
            [[event['name'] for event in self.stored('event', table or 'none')
              if event['pmu'] == pattern] for table in tables])
        return [metric['name'] for metric in walks['metrics'][0]]

    def test_the_drop_in_selects_a_table_for_each_cpu(self):
        cpus = {'GenuineIntel-6-55-4': 'x86/skylakex',
                'GenuineIntel-6-55-7': 'x86/cascadelakex',
                'GenuineIntel-6-1-1': None,
                'AuthenticAMD-25-11-1': 'x86/amdzen4',
                '0x00000000411fd050': 'arm64/arm/cortex-a55',
                '0x00000000413fd0c1': 'arm64/arm/neoverse-n1',
                '0x00800200': 'powerpc/power10',
                'testcpu': 'test/test_soc/cpu'}
        metrics = self.assert_selects('cpu', cpus, cpus.values(), pattern='default_core')
        self.assertCountEqual(metrics, [m['name'] for m in self.stored('metric', 'x86/skylakex')])
        self.assert_selects('uncore_cha', cpus, cpus.values(), pattern='uncore_cha')

    def test_an_unknown_cpu_has_only_the_common_events(self):
        self.assertEqual(
            self.assert_selects('software', ['unknown'], [probes.COMMON], pattern='software'), [])


if __name__ == '__main__':
    harness.main()
