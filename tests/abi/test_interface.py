"""The header, the version script and the library agree, and every recorded release still fits."""
import os
import platform
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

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


def abidiff(baseline):
    return subprocess.run(['abidiff', '--no-added-syms', '--suppressions',
                           HERE / 'growing-structs.txt', baseline, LIBRARY],
                          capture_output=True, text=True)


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
        symbols = output_of('objdump', '--syms', harness.BUILD / 'lib/libpmutab.a')
        if os.environ['PMUTAB_SANITIZE'] or '__gcov' in symbols:
            self.skipTest('instrumentation adds some')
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
            baseline = release / 'libpmutab.abi'
            done = abidiff(baseline)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            # Some of abidiff's options make it pass over every struct.
            altered = self.folder / 'altered.abi'
            altered.write_text(re.sub(r"(name='pmutab_record' size-in-bits=')", r'\g<1>1',
                                      baseline.read_text()))
            self.assertIn('pmutab_record', abidiff(altered).stdout)

    def layout(self, include, members):
        lines = ''.join(f'printf("{struct}.{member} %zu %zu\\n", offsetof({struct}, {member}), '
                        f'sizeof (({struct} *)0)->{member});\n' for struct, member in members)
        output_of('cc', '-I', include, '-x', 'c', '-', '-o', self.folder / 'layout',
                  input=f'#include <pmutab.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}')
        return output_of(self.folder / 'layout').splitlines()

    def test_members_keep_their_places_and_sizes(self):
        """abidiff, told that a struct may grow, also accepts a member that changes in place."""
        for release in RELEASES:
            members = [(struct.get('name'), member.get('name'))
                       for struct in ElementTree.parse(release / 'libpmutab.abi').iter('class-decl')
                       for member in struct.iter('var-decl')
                       if struct.get('name').startswith('pmutab_')]
            self.assertIn(('pmutab_encode_options', 'flags'), members)
            self.assertEqual(self.layout(harness.SOURCE / 'include', members),
                             self.layout(release, members))

    def test_the_image_of_format_1_opens_whole(self):
        kept = harness.json_lines((HERE / 'format-1.jsonl').read_text())
        dumped = self.ask('dump', '--db', HERE / 'format-1.pmutab')
        self.assertEqual(len(dumped), len(kept))
        for old, new in zip(kept, dumped):
            self.assertEqual({key: new.get(key) for key in old}, old)


if __name__ == '__main__':
    harness.main()
