"""scripts/fetch-events and scripts/fetch-linux."""
import shutil
import unittest
from pathlib import Path

import harness
from outside import attempt, call, commit
from sources import EVENTS_IN_LINUX, distribution, event_tree, linux_tree


class Fetching(harness.Case):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / 'the cache/pmutab'
        self.env = {'XDG_CACHE_HOME': self.cache.parent}

    def script(self, name, *words):
        return attempt('bash', harness.SOURCE / 'scripts' / name, *words, env=self.env,
                       cwd=self.folder)

    def fetch(self, *words, script='fetch-events'):
        done = self.script(script, *words)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.fetched_anew = done.stderr != ''
        return Path(done.stdout.removesuffix('\n'))

    def check_tree(self, tree, name='VENDOR.EVENT'):
        self.assertIn(name, (tree / 'x86/chip/cache.json').read_text())

    def check_refusal(self, done, words, status=1):
        self.assertEqual((done.returncode, done.stdout), (status, ''))
        self.assertIn(words, done.stderr)
        self.assertEqual(list(self.cache.glob('*')), [])

    def tarball(self, name, files):
        source = harness.write_files(self.folder / f'{name}.files', files)
        call('tar', '--force-local', '-caf', self.folder / name, '-C', source, '.')
        return self.folder / name


class Events(Fetching):
    def test_folders_are_used_in_place(self):
        linux = harness.write_files(self.folder.resolve() / 'my linux', linux_tree())
        events = linux / EVENTS_IN_LINUX
        for folder in (linux, 'my linux/', linux / 'tools/perf', events.parent, events):
            self.assertEqual(self.fetch(folder), events)

    def test_a_tarball_of_linux_is_unpacked_once_and_in_part(self):
        self.tarball('a: b.tar.xz', {f'linux-9.9/{path}': text
                                     for path, text in linux_tree().items()})
        self.check_tree(self.fetch('a: b.tar.xz'))
        self.assertTrue(self.fetched_anew)
        self.assertEqual(list(self.cache.rglob('big.c')), [])
        self.check_tree(self.fetch('a: b.tar.xz'))
        self.assertFalse(self.fetched_anew)

    def test_a_changed_tarball_is_unpacked_again(self):
        for name in ('FIRST', 'SECOND'):
            self.check_tree(self.fetch(self.tarball('events.tgz', event_tree(name))), name)

    def test_a_clone_is_shallow_sparse_and_cached(self):
        linux = harness.write_files(self.folder / 'linux', linux_tree('FIRST'))
        commit(linux)
        call('git', '-C', linux, 'tag', 'v1')
        url = commit(harness.write_files(linux, linux_tree('SECOND')))
        tree = self.fetch(url)
        self.check_tree(tree, 'SECOND')
        self.assertEqual(call('git', '-C', tree, 'rev-list', '--count', 'HEAD'), '1\n')
        self.assertEqual(list(self.cache.rglob('big.c')), [])
        self.check_tree(self.fetch('--ref', 'v1', url), 'FIRST')

        commit(harness.write_files(linux, linux_tree('THIRD')))
        self.check_tree(self.fetch(url), 'SECOND')
        self.check_tree(self.fetch('--refresh', url), 'THIRD')
        shutil.rmtree(linux)
        self.assertEqual(self.script('fetch-events', '--refresh', url).returncode, 1)
        self.check_tree(self.fetch(url), 'THIRD')

    def test_a_repository_of_events_alone(self):
        self.check_tree(self.fetch(commit(harness.write_files(self.folder / 'e', event_tree()))))

    def test_refusals_name_the_cause_and_cache_nothing(self):
        whole = self.tarball('whole.tar.gz', linux_tree()).read_bytes()
        harness.write_files(self.folder, {'cut.tar.gz': whole[:len(whole) // 2], 'empty/a': ''})
        self.tarball('other.tar', {'README': ''})
        for source, words in (('cut.tar.gz', 'not a whole tarball'), ('empty', 'no event tree'),
                              ('other.tar', 'no event tree'), ('nowhere', 'is not a folder'),
                              (f'file://{self.folder}/nowhere', 'could not clone')):
            self.check_refusal(self.script('fetch-events', source), words)
        self.check_refusal(self.script('fetch-events', '--ref', 'v1', 'empty'), 'git URL', 2)
        self.check_refusal(self.script('fetch-events'), 'SOURCE is missing', 2)


@unittest.skipUnless(shutil.which('apt-get'), 'this system has no apt')
class Linux(Fetching):
    def test_the_newest_is_the_default_and_is_cached(self):
        self.env |= distribution(self.folder / 'apt', ['9.2', '9.10'])
        linux = self.fetch(script='fetch-linux')
        self.check_tree(linux / EVENTS_IN_LINUX, 'LINUX_9_10')
        self.check_tree(self.fetch('9.2', script='fetch-linux') / EVENTS_IN_LINUX, 'LINUX_9_2')
        shutil.rmtree(self.folder / 'apt/packages')
        self.assertEqual(self.fetch(script='fetch-linux'), linux)
        self.assertFalse(self.fetched_anew)

    def test_none_on_offer(self):
        self.env |= distribution(self.folder / 'apt', [])
        self.check_refusal(self.script('fetch-linux'), 'no linux-source package')
        self.check_refusal(self.script('fetch-linux', '9.9'), 'could not download linux-source-9.9')


if __name__ == '__main__':
    harness.main()
