"""What `pmutab-gen import` does to the tree that it writes."""

import harness
from vendors import Case, core_event, event_list, perfmon, specification


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes()
            for path in folder.rglob('*')}


class Command(Case):
    def test_bad_usage(self):
        for words in [(), ('amd', 'a', '-o', 'b'), ('intel', '-o', 'b'), ('arm', 'a'),
                      ('intel', 'a', 'b', '-o', 'c'), ('arm', 'a', '-o', 'b', '--fast')]:
            done = harness.run('pmutab-gen', 'import', *words, cwd=self.folder)
            self.assertEqual((done.returncode, done.stdout), (2, ''), words)
            self.assertIn('--help', done.stderr)
        self.assertEqual(contents(self.folder), {})
        self.assertIn('intel/perfmon', self.succeed('pmutab-gen', 'import', '--help').stdout)

    def test_two_vendors_share_a_tree_and_bring_their_licences(self):
        self.convert('intel', perfmon() | {'LICENSE': 'Terms one\n'})
        self.convert('arm', {'a.json': event_list(), 'LICENSE.md': 'Terms two\n'}, 'second')
        self.assertEqual(sorted(path.name for path in self.tree.iterdir()), ['arm64', 'x86'])
        self.assertEqual((self.tree / 'x86/LICENSE').read_text(), 'Terms one\n')
        self.assertEqual((self.tree / 'arm64/LICENSE').read_text(), 'Terms two\n')
        self.succeed('pmutab-gen', 'check', '--strict', self.tree)

    def test_files_and_folders_as_sources(self):
        harness.write_files(self.folder, {'one/a.json': event_list(), 'b.json': specification()})
        done = self.succeed('pmutab-gen', 'import', 'arm', 'one', 'b.json', '-o', 'out/',
                            cwd=self.folder)
        self.assertEqual(done.stdout, 'wrote out/arm64: 2 models, 2 events, 0 metrics\n')
        done = harness.run('pmutab-gen', 'import', 'arm', 'one', 'gone', '-o', 'out',
                           cwd=self.folder)
        self.assertEqual(done.returncode, 1)
        self.assertIn('gone', done.stderr)

    def test_a_second_import_replaces_the_first(self):
        self.convert('intel', perfmon())
        first = contents(self.tree)
        self.convert('intel', perfmon(product='otherlake'), 'second')
        self.assertEqual(self.rows(), [('GenuineIntel-6-F0', 'x86/otherlake')])
        self.convert('intel', perfmon())
        self.assertEqual(contents(self.tree), first)

    def test_a_failure_leaves_the_tree_as_it_was(self):
        self.convert('intel', perfmon())
        before = contents(self.tree)
        self.assertEqual(self.attempt('intel', perfmon([core_event('A', 'x')])).returncode, 1)
        harness.write_files(self.folder / 'source', perfmon(core_event(f'E{n}') for n in range(50)))
        done = harness.run('pmutab-gen', 'import', 'intel', self.folder / 'source', '-o', self.tree,
                           **self.full_disk(1000))
        self.assertEqual(done.returncode, 1)
        self.assertIn('cannot write', done.stderr)
        self.assertEqual(contents(self.tree), before)

    def test_a_folder_of_the_users_own_is_not_replaced(self):
        tree = harness.write_files(self.folder / 'tree', {'x86/mine/events.json': []})
        before = contents(tree)
        done = self.attempt('intel', perfmon())
        self.assertEqual(done.returncode, 1)
        self.assertIn('was not written by an import', done.stderr)
        self.assertEqual(contents(tree), before)


if __name__ == '__main__':
    harness.main()
