"""Builds perf with our tables, as docs/perf-drop-in.md says, and holds it against stock perf."""
import json
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import probes
from differences import Comparison
from probes import output_of
from random_formulas import random_formulas

sys.path.append(str(harness.SOURCE / 'bench'))
from framework.perf import make, missing_tools, stock_perf  # noqa: E402

TREE = probes.chosen_tree()
UNKNOWN = 'UnknownVendor-1-1-1'
SUITES = ('PMU JSON', 'Parse and process metrics')
MACHINES = [
    ('skylakex-2s', 'GenuineIntel-6-55-4'),
    ('skylakex-2s', 'GenuineIntel-6-55-7'),
    ('sapphirerapids', 'GenuineIntel-6-8F-8'),
    ('sapphirerapids', 'GenuineIntel-6-AD-1'),
    ('alderlake', 'GenuineIntel-6-97-2'),
    ('alderlake', 'GenuineIntel-6-AA-4'),
    ('zen4', 'AuthenticAMD-25-11-1'),
    ('zen4', 'AuthenticAMD-23-31-0'),
    ('zen4', UNKNOWN),
]
LIST_KEYS = {'Unit': 'pmu', 'EventName': 'name', 'MetricName': 'name', 'MetricExpr': 'expr',
             'MetricThreshold': 'threshold'}


def listed(program, machine, cpuid):
    """What `perf list` prints, in the shape of a probe's records."""
    env = {'SYSFS_PATH': str(harness.MACHINES / machine / 'sys'), 'PERF_CPUID': cpuid}
    return [{'kind': 'metric' if 'MetricName' in entry else 'event'}
            | {LIST_KEYS.get(key, key): value for key, value in entry.items()}
            for entry in json.loads(output_of(program, 'list', '-j', env=env), strict=False)]


class DropIn(Comparison):
    tree = TREE

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.perf = stock_perf(TREE)
        output = cls.folder / 'output'
        cls.perf.copy_output(output)
        cls.sources = [output / 'pmu-events' / name for name in cls.perf.table_sources]
        data = output / 'pmu-events/arch'
        probes.generate('jevents', 'x86', 'all', data if data.is_dir() else cls.perf.data,
                        *cls.sources)
        make(TREE, output)
        cls.ours, cls.stock = output / 'perf', cls.perf.output / 'perf'
        if b'pmutab_db_find' not in cls.ours.read_bytes():
            raise AssertionError("make built perf with jevents.py's tables again")

    def run_suites(self, program):
        def perf_test(*words):
            done = subprocess.run([program, 'test', *words], stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, encoding='utf-8', cwd=self.folder)
            self.assertEqual(done.returncode, 0, done.stdout)
            return done.stdout

        # Given a suite's name, Linux 6.12 runs none of its subtests; given its number, all.
        numbers = re.findall(r'^ *(\d+): ', perf_test('list', *SUITES), re.MULTILINE)
        self.assertEqual(len(numbers), len(SUITES))
        return dict(re.findall(r'^ *[\d.]+: (.*?) *: (Ok|Skip.*|FAILED.*)$', perf_test(*numbers),
                               re.MULTILINE))

    def test_perfs_own_tests_pass(self):
        results = self.run_suites(self.ours)
        self.assertEqual(set(results.values()), {'Ok'}, results)
        self.assertIn('PMU event table sanity', results)
        self.assertIn(SUITES[1], results)
        self.assertEqual(results, self.run_suites(self.stock))

    def test_perf_lists_the_same(self):
        for machine, cpuid in MACHINES:
            with self.subTest(cpuid):
                stock, ours = (listed(perf, machine, cpuid) for perf in (self.stock, self.ours))
                topics = {record.get('Topic') for record in ours}
                self.assertEqual('floating point' in topics, cpuid != UNKNOWN)
                self.assert_same({cpuid: stock}, {cpuid: ours})

    def test_perf_is_smaller(self):
        stock, ours = self.stock.stat().st_size, self.ours.stat().st_size
        print(f'perf takes {ours:,} bytes, and stock perf {stock:,}')
        self.assertGreaterEqual(stock - ours, 5 << 20 if probes.release_of(TREE) == '7.3' else 1)

    def compile_as_perf(self, source, *flags):
        compiled = self.folder / f'{source.stem}.o'
        output_of(*self.perf.compile_command(), *flags, '-c', source, '-o', compiled,
                  cwd=TREE / 'tools/perf')
        return compiled

    def test_compiles_with_perfs_warnings_as_errors(self):
        for source in self.sources:
            self.compile_as_perf(source, '-Werror')

    def evaluate(self, tables):
        """What perf's parser makes of the formulas in an object file of tables."""
        output_of('cc', self.compile_as_perf(probes.HERE / 'evaluate_perf.c'), tables,
                  *self.perf.libraries()[1:], '-o', self.folder / 'evaluate')
        return probes.Reading(self.folder / 'evaluate')

    def evaluate_ours(self, data):
        probes.generate('jevents', 'all', 'all', data, self.folder / 'tables.c')
        return self.evaluate(self.compile_as_perf(self.folder / 'tables.c'))

    def test_perf_computes_the_same_from_every_formula(self):
        dump = probes.dump(self.perf.data, self.folder)
        stock = self.evaluate(self.perf.libraries()[0]).named(probes.walk_order(dump, once=False))
        ours = self.evaluate_ours(self.perf.data).named(probes.walk_order(dump, once=True))
        self.assertGreater(sum(map(len, ours.values())), 4000)
        self.assert_same(stock, ours)

    def test_perf_reads_any_formula_as_it_was_meant(self):
        values = random_formulas(2000)
        metrics = [{'MetricName': f'm{number:04}', 'MetricExpr': text}
                   for number, text in enumerate(values)]
        tree = harness.write_files(self.folder / 'formulas', {
            'acme/mapfile.csv': 'one,v1,one,core\n', 'acme/one/metrics.json': metrics})
        [table] = self.evaluate_ours(tree).walks['core metrics']
        self.assertEqual(dict(zip(values, (float(metric['expr.0']) for metric in table))), values)


if __name__ == '__main__':
    if platform.machine() != 'x86_64':
        probes.skip('perf compares x86 ids only when built for x86')
    if missing_tools():
        probes.skip(f'building perf needs {", ".join(missing_tools())}')
    harness.main()
