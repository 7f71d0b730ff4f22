"""eval on what the installed perf, and pmutab stat, print just now."""
import json
import os
import re

import evaluating
import harness

C_LOCALE = {**os.environ, 'LC_ALL': 'C'}
EVENTS = '-e', 'task-clock,page-faults,duration_time,software/config=3,period=1/'
METRICS = r'faults_ = page\-faults', r'clock = task\-clock', 'seconds = duration_time'
WORK = '--', 'sleep', '0.25'


def printed_counts(report, event):
    """Picked out by a pattern, without regard to the layout."""
    if '"counter-value"' in report:
        texts = re.findall(rf'"counter-value" : "([^"]*)", "unit" : "\w*", "event" : "{event}',
                           report)
    else:
        texts = re.findall(rf'([\d.]+|<not counted>)([,;\t|])\w*\2{event}', report)
        texts = [text for text, _ in texts]
    return [None if text.startswith('<') else float(text) for text in texts]


class InstalledPerf(evaluating.Case):
    def check(self, *options, key=None):
        for form in (['-x,'], ['-x;'], ['-x\t'], ['-j']):
            with self.subTest(form):
                report = self.perf_stat(*form, *options, *EVENTS, *WORK, env=C_LOCALE)
                results = self.evaluate(report, *METRICS, on=())
                faults, clock, seconds = ([r['value'] for r in results[n::3]] for n in range(3))
                self.assertEqual(faults, printed_counts(report, 'page-faults'))
                self.assertEqual([value and round(value) for value in clock],
                                 [value and round(value * 1e6)
                                  for value in printed_counts(report, 'task-clock')])
                self.assertEqual(set(seconds), {value / 1e9 for value in
                                                printed_counts(report, 'duration_time') if value})
                self.assertTrue(results and all(key in r for r in results if key), results)

    def test_one_run(self):
        self.check()

    def test_repeats(self):
        self.check('-r', '2')

    def test_intervals(self):
        self.check('-I', '100', key='time')

    def test_intervals_on_each_cpu(self):
        self.check('-a', '-A', '-I', '100', key='cpu')

    def test_cores(self):
        self.check('-a', '--per-core', key='core')

    def test_sockets(self):
        self.check('-a', '--per-socket', '-r', '2', key='socket')

    def test_the_list_that_show_gives(self):
        formula = r'page\-faults:u / software@config\=1@ + 0 * duration_time'
        image = self.compile({'common/common/metrics.json': [{'MetricName': 'm',
                                                              'MetricExpr': formula}]})
        shown, = self.ask('show', '--db', image, 'm')
        report = self.perf_stat('-x;', '-e', shown['event_list'], *WORK, env=C_LOCALE)
        self.assertGreater(self.values(report, 'm', on=('--db', image))[0], 0)


class OwnStat(evaluating.Case):
    METRIC = r'm = page\-faults / task\-clock * duration_time'

    def stat(self, *options):
        report = self.folder / 'report'
        done = harness.run('pmutab', 'stat', '-o', report, '-M', self.METRIC, *options, *WORK)
        counted = r'\d.*page-faults|page-faults.*"counted"'
        if done.returncode or not re.search(counted, report.read_text()):
            self.skipTest(f'nothing can be counted here: {done.stderr[:200]}')
        return report.read_text()

    def check(self, *options):
        report = self.stat('--json', *options)
        wanted = [r for r in map(json.loads, report.splitlines()) if r['kind'] == 'metric']
        got = self.evaluate(report, self.METRIC, on=())
        self.assertEqual(len(got), len(wanted))
        for ours, theirs in zip(got, wanted):
            for key in ('time', 'cpu', 'socket'):
                self.assertEqual(ours.get(key), theirs.get(key))
            self.assertEqual(ours['value'] is None, theirs['value'] is None)
            if theirs['value']:
                self.assertAlmostEqual(ours['value'] / theirs['value'], 1, places=6)

        report = self.stat('-x,', *options)
        self.assertEqual(self.values(report, METRICS[0], on=()),
                         printed_counts(report, 'page-faults'))

    def test_one_run(self):
        self.check()

    def test_intervals(self):
        self.check('-I', '100')

    def test_each_cpu(self):
        self.check('-a', '-A', '-I', '100')

    def test_sockets(self):
        self.check('-a', '--per-socket')


if __name__ == '__main__':
    harness.main()
