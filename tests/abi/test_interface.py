"""The header, the version script and the library agree, and every recorded release still fits."""
import os
import platform
import re
import shutil
import subprocess
import unittest

import harness

LIBRARY = harness.BUILD / 'lib/libpmutab.so'
HERE = harness.SOURCE / 'tests/abi'
RELEASES = sorted(header.parent for header in HERE.glob('*/pmutab.h'))


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def declarations():
    return output_of('cc', '-E', '-P', '-I', harness.SOURCE / 'include',
                     harness.SOURCE / 'include/pmutab.h')


def constants(header):
    return dict(re.findall(r'\b(PMUTAB_\w+) = (\d+)', header))


class Interface(harness.Case):
    def test_header_version_script_and_exports_agree(self):
        declared = set(re.findall(r'\b(pmutab_\w+) *\((?!\*)', declarations()))
        script = (harness.SOURCE / 'runtime/libpmutab.map').read_text()
        symbols = output_of('nm', '--dynamic', '--defined-only', LIBRARY)
        self.assertIn('pmutab_encode', declared)
        self.assertEqual(set(re.findall(r'^ +(\w+);', script, re.M)), declared)
        self.assertEqual(set(re.findall(r' [^A] (\w+)', symbols)), declared)

    def test_the_header_has_the_version_of_the_programs(self):
        header = (harness.SOURCE / 'include/pmutab.h').read_text()
        version = '.'.join(re.findall(r'#define PMUTAB_VERSION_M\w+ (\d+)', header))
        self.assertIn(f' {version}.', self.succeed('pmutab', '--version').stdout)

    def test_the_library_has_no_writable_global(self):
        if os.environ['PMUTAB_SANITIZE']:
            self.skipTest('instrumentation adds some')
        symbols = output_of('objdump', '--syms', harness.BUILD / 'lib/libpmutab.a')
        self.assertIn('pmutab_encode', symbols)
        writable = r'.* (?:\.t?bss|\.t?data(?!\.rel\.ro)|\*COM\*)\S*\t0*[1-9a-f].*'
        self.assertEqual(re.findall(writable, symbols), [])

    def test_constants_keep_their_values(self):
        now = constants(declarations())
        self.assertTrue(RELEASES)
        for release in RELEASES:
            then = constants((release / 'pmutab.h').read_text())
            self.assertIn('PMUTAB_ENCODE_SAMPLING', then)
            self.assertEqual({name: now.get(name) for name in then}, then)

    @unittest.skipUnless(shutil.which('abidiff'), 'abidiff is not installed')
    @unittest.skipUnless(platform.machine() == 'x86_64', 'the baselines are for x86-64')
    def test_abidiff_finds_only_additions(self):
        if '.debug_info' not in output_of('readelf', '--sections', '--wide', LIBRARY):
            self.skipTest('the library was built without debugging information')
        for release in RELEASES:
            done = subprocess.run(
                ['abidiff', '--no-added-syms', '--drop-private-types', '--headers-dir2',
                 harness.SOURCE / 'include', '--suppressions', HERE / 'growing-structs.txt',
                 release / 'libpmutab.abi', LIBRARY], capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_image_of_format_1_opens_whole(self):
        kept = harness.json_lines((HERE / 'format-1.jsonl').read_text())
        dumped = self.ask('dump', '--db', HERE / 'format-1.pmutab')
        self.assertEqual(len(dumped), len(kept))
        for old, new in zip(kept, dumped):
            self.assertEqual({key: new.get(key) for key in old}, old)


if __name__ == '__main__':
    harness.main()
