"""CPack's source archive, put under git and built by FetchContent."""
import shutil

import harness
from outside import CONSUMER, CMakeConsumer, Outside, call, commit


class FetchContent(CMakeConsumer, Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        call('cpack', '--config', harness.BUILD / 'CPackSourceConfig.cmake', '-B', cls.folder)
        [archive] = cls.folder.glob('pmutab-*.tar.xz')
        call('tar', '--extract', '--file', archive, '--directory', cls.folder)
        cls.unpacked = cls.folder / archive.name.removesuffix('.tar.xz')
        cls.archived = {str(path.relative_to(cls.unpacked)) for path in cls.unpacked.rglob('*')
                        if not path.is_dir()}

        cls.tree = shutil.copytree(CONSUMER / 'events', cls.folder / 'tree')
        (cls.tree / 'x86/mychip/architectural.json').write_text(
            '[{"EventName": "INST_RETIRED.ANY_P", "EventCode": "0xc0"}]')
        cls.build_consumer(f'-DPMUTAB_URL={commit(cls.unpacked)}', f'-DPMUTAB_TREES={cls.tree}')

    def test_the_archive_holds_the_project_and_no_more(self):
        if not (harness.SOURCE / '.git').exists():
            self.skipTest('this is not a git checkout')
        git = 'git', '-C', harness.SOURCE, 'ls-files', '-z'
        tracked = set(call(*git).split('\0')[:-1]) - set(call(*git, '--deleted').split('\0'))
        new = set(call(*git, '--others', '--exclude-standard').split('\0'))
        self.assertEqual(self.archived - new, tracked)

    def test_the_builtin_tables_are_rebuilt(self):
        self.check_rebuilds(self.build / 'builtin-c', self.tree / 'x86/mychip')

    def test_it_adds_nothing_to_the_project_s_install(self):
        call('cmake', '--install', self.build, '--prefix', self.folder / 'prefix')
        self.assertFalse((self.folder / 'prefix').exists())


if __name__ == '__main__':
    harness.main()
