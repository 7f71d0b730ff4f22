"""The same results where the decimal mark is a comma."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest

import evaluating
import harness


class DecimalComma(evaluating.Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        words = ['localedef', '-i', 'de_DE', '-f', 'ISO-8859-1', f'{folder.name}/de_DE']
        if not shutil.which('localedef') or subprocess.run(words, capture_output=True).returncode:
            raise unittest.SkipTest('localedef cannot build de_DE: install the package locales')
        cls.german = {'LOCPATH': folder.name, 'LC_ALL': 'de_DE'}

    def test_the_library(self):
        environment = {**os.environ, **self.german, 'PMUTAB_TEST_DECIMAL_COMMA': '1'}
        for name, *words in (['metric.language'], ['metric.tables', evaluating.DB[1]]):
            done = subprocess.run([harness.BUILD / 'tests/metric' / name, *words], env=environment,
                                  capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_command(self):
        counts = evaluating.rows(('2.50', 'msec', 'task-clock'), (3, 'STALLS.FRONT'), (8, 'CLOCKS'))
        words = '--set', 'slots=1.5', 'front', r'm = task\-clock / 1.0e6 * #slots'
        for form in ([], ['--json'], ['--csv']):
            printed = self.printed(counts, *form, *words, env=self.german).stdout
            self.assertIn('3.75', printed)
            plain = self.printed(counts, *form, *words, env={'LC_ALL': 'C'}).stdout
            self.assertEqual(printed, plain)

    def test_what_perf_prints(self):
        def report_of(form):
            return self.perf_stat(form, '-r2', '-e', 'task-clock', 'true',
                                  env={**os.environ, **self.german})

        for form in ('-x;', '-j'):
            report = report_of(form)
            printed = re.search(r'(\d+)[,.](\d+)\W+(unit\W+)?msec', report)
            self.assertAlmostEqual(self.values(report, r'm = task\-clock / 1e6')[0],
                                   float(f'{printed[1]}.{printed[2]}'))
        report = report_of('-x,')
        if '100.00' in report:
            self.skipTest('this perf ignores the locale')
        self.assertIn('decimal comma', self.refused(report, 'm = 1'))


if __name__ == '__main__':
    harness.main()
