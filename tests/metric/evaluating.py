"""What the tests of eval share."""
import shutil
import subprocess

import harness

DB = ('--db', harness.BUILD / 'tests/metric/metrics.pmutab')
SERVER = (*DB, *harness.machine('skylakex-2s'))
HYBRID = (*DB, *harness.machine('alderlake'))
DESCRIBED = (*DB, '--table', 'x86/server')


def rows(*counts, separator=';'):
    """perf's CSV for (value, event) or (value, unit, event)."""
    return ''.join(separator.join([str(count[0]), count[1] if len(count) == 3 else '', count[-1],
                                   '1000', '100.00', '', '']) + '\n' for count in counts)


class Case(harness.Case):
    def counts_file(self, counts):
        return harness.write_files(self.folder, {'counts': counts}) / 'counts'

    def evaluate(self, counts, *words, on=SERVER):
        return self.ask('eval', *on, '--counts', self.counts_file(counts), *words)

    def values(self, counts, *words, on=SERVER):
        return [result['value'] for result in self.evaluate(counts, *words, on=on)]

    def reason(self, counts, *words, on=SERVER):
        result, = self.evaluate(counts, *words, on=on)
        self.assertIsNone(result['value'])
        return result['reason']

    def printed(self, counts, *words, on=SERVER, **options):
        return self.succeed('pmutab', 'eval', *on, '--counts', self.counts_file(counts), *words,
                            **options)

    def refused(self, counts, *words):
        done = harness.run('pmutab', 'eval', *SERVER, '--counts', self.counts_file(counts), *words)
        self.assertEqual((done.returncode, done.stdout), (1, ''), done.stderr)
        return done.stderr

    def perf_stat(self, *words, env=None):
        """The report of the installed perf. Skips the test if it cannot count that here."""
        if not shutil.which('perf'):
            self.skipTest('perf is not installed')
        report = self.folder / 'report'
        done = subprocess.run(['perf', 'stat', '-o', report, *words], capture_output=True,
                              text=True, env=env)
        if done.returncode:
            self.skipTest(f'perf stat cannot count here: {done.stderr[:200]}')
        return report.read_text()
