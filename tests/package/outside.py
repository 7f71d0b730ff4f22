"""Using pmutab as another project does, from a folder outside the checkout."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness

CONSUMER = harness.SOURCE / 'tests/package/consumer'
SYSROOT = harness.MACHINES / 'skylakex-2s'
UNINHERITED = ('PMUTAB_DB', 'PERF_CPUID', 'PMUTAB_LINUX_TREES', 'PMUTAB_BUILD', 'MAKEFLAGS')


def attempt(*words, env=None, **options):
    kept = {key: value for key, value in os.environ.items()
            if key not in UNINHERITED and not key.startswith('GIT_')}
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=1200,
                          stdin=subprocess.DEVNULL,
                          env=kept | {key: str(value) for key, value in (env or {}).items()},
                          **options)


def call(*words, **options):
    done = attempt(*words, **options)
    if done.returncode:
        raise AssertionError(f'{words} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}')
    return done.stdout


def commit(folder):
    """Commit all of a folder to its branch main, and return its git URL."""
    git = 'git', '-C', folder, '-c', 'user.name=test', '-c', 'user.email=test@example.invalid'
    call(*git, 'init', '--quiet', '--initial-branch=main')
    call(*git, 'config', 'uploadpack.allowFilter', 'true')
    call(*git, 'add', '--all')
    call(*git, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Add files')
    return f'file://{folder}'


def event_file(name, code):
    return json.dumps([{'EventName': name, 'EventCode': code, 'BriefDescription': 'An event'}])


class Outside(unittest.TestCase):
    """Tests that share one scratch folder, cls.folder, since what they set up is slow."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()

    def check_job(self, program, event, metric, config, value, **options):
        lines = call(program, SYSROOT, event, metric, **options).splitlines()
        self.assertEqual(lines[:2], [f'type 4 config {config}', f'value {value}'])
        self.assertRegex(lines[2], '^(counted|refused: .+)$')

    def check_builtin_job(self, program, **options):
        self.check_job(program, 'inst_retired.any_p', 'half = inst_retired.any_p / 2', '0xc0', 3,
                       **options)

    def check_own_job(self, program, **options):
        self.check_job(program, 'my.event', 'my_metric', '0x3412', 42, **options)

    def check_image_left_out(self, program):
        symbols = call('nm', program)
        self.assertIn('pmt_base_image', symbols)
        self.assertNotIn('pmt_builtin_image', symbols)


class CMakeConsumer:
    """The tests of an Outside that has built tests/package/consumer."""

    @classmethod
    def build_consumer(cls, *options):
        cls.source = shutil.copytree(CONSUMER, cls.folder / 'my project')
        cls.build = cls.folder / 'build'
        call('cmake', '-S', cls.source, '-B', cls.build, *options)
        cls.rebuild()

    @classmethod
    def rebuild(cls):
        return call('cmake', '--build', cls.build, '--parallel', os.cpu_count())

    def check_rebuilds(self, program, table):
        """Add, edit, break and remove a file in a table's folder."""
        file = table / 'later.json'
        self.assertNotIn('Compiling event tables', self.rebuild())

        file.write_text(event_file('LATER', '0x56'))
        os.utime(file, (0, 0))  # as a file out of an archive may be
        self.rebuild()
        self.check_job(program, 'later', 'same = later', '0x56', 6)

        file.write_text(event_file('LATER', '0x78'))
        self.rebuild()
        self.check_job(program, 'later', 'same = later', '0x78', 6)

        file.write_text('[{')
        with self.assertRaisesRegex(AssertionError, r'later\.json:1:\d+: error'):
            self.rebuild()

        file.unlink()
        self.rebuild()
        self.assertIn('later', attempt(program, SYSROOT, 'later', 'same = later').stderr)

    def test_the_builtin_tables_from_c_and_cpp(self):
        for language in ('c', 'cpp'):
            self.check_builtin_job(self.build / f'builtin-{language}')

    def test_own_tables_from_c_and_cpp(self):
        for language in ('c', 'cpp'):
            self.check_own_job(self.build / f'own-{language}')
            self.check_image_left_out(self.build / f'own-{language}')

    def test_own_tables_are_rebuilt(self):
        self.check_rebuilds(self.build / 'own-c', self.source / 'events/x86/mychip')
