"""Compile and run every complete C program in README.md and docs/*.md.

A ```c block with a main function is built as ./example, without a warning, and must exit with 0.
If the next block is ```console and uses ./example, each of its `$ ` lines is run in a shell instead
and must print the lines below it, stderr included; `...` stands for any text. These commands find
pmutab and pmutab-gen on the PATH and, in their folder, arch/, machines/NAME and linux.pmutab. One
that names linux.pmutab is skipped when there is no Linux tree. `cc` lines are not run.
"""
import os
import re
import subprocess

import harness

FENCE = re.compile(r'^```(\w*)\n(.*?)^```$', re.M | re.S)
PAGES = [harness.SOURCE / 'README.md', *sorted(harness.SOURCE.glob('docs/*.md'))]


def programs(text):
    """Yield (line, source, session or None)."""
    blocks = list(FENCE.finditer(text))
    for block, after in zip(blocks, blocks[1:] + [None]):
        if block[1] == 'c' and re.search(r'\bint main\(', block[2]):
            shown = after and after[1] == 'console' and './example' in after[2]
            yield text.count('\n', 0, block.start(2)) + 1, block[2], after[2] if shown else None


def commands(session):
    """Yield (command, what it prints)."""
    for step in re.split(r'^\$ ', session.replace('\\\n', ''), flags=re.M)[1:]:
        command, _, shown = step.partition('\n')
        if not command.startswith('cc '):
            yield command, shown


def agrees(shown, printed):
    pattern = '.*'.join(map(re.escape, shown.strip('\n').split('...')))
    return re.fullmatch(pattern, printed.strip('\n'), re.S) is not None


class Example(harness.Case):
    def build(self, page, line, source):
        (self.folder / 'example.c').write_text(f'#line {line} "{page.name}"\n{source}')
        compiler = (harness.BUILD / 'tests/docs/compiler.txt').read_text().split('\n')
        library = harness.BUILD / 'lib'
        done = subprocess.run(
            [*filter(None, compiler), '-std=gnu11', '-Werror', f'-I{harness.SOURCE}/include',
             'example.c', '-o', 'example', f'-L{library}', f'-Wl,-rpath,{library}', '-lpmutab',
             '-lm', '-pthread'], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def shell(self, command):
        environment = {key: value for key, value in os.environ.items()
                       if key not in ('PMUTAB_DB', 'PERF_CPUID')}
        environment['PATH'] = f'{harness.BIN}:{os.environ["PATH"]}'
        return subprocess.run(command, shell=True, cwd=self.folder, env=environment, timeout=120,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True)

    def check(self, page, line, source, session):
        self.build(page, line, source)
        (self.folder / 'arch').symlink_to(harness.SOURCE / 'arch')
        (self.folder / 'machines').symlink_to(harness.MACHINES)
        if harness.LINUX_DB:
            (self.folder / 'linux.pmutab').symlink_to(harness.LINUX_DB)
        if session is None:
            done = self.shell('./example')
            self.assertEqual(done.returncode, 0, done.stdout)
        for command, shown in commands(session or ''):
            if 'linux.pmutab' in command and not harness.LINUX_DB:
                self.skipTest('no Linux tree: set PMUTAB_LINUX_TREES')
            done = self.shell(command)
            # A failure may be what the page shows; a crash never is.
            self.assertIn(done.returncode, (0, 1), f'$ {command}\n{done.stdout}')
            self.assertNotIn('Sanitizer', done.stdout)
            self.assertTrue(agrees(shown, done.stdout),
                            f'$ {command}\nprinted:\n{done.stdout}\nthe page shows:\n{shown}')


def add_test(page, line, source, session):
    name = 'test_' + re.sub(r'\W', '_', page.stem) + f'_line_{line}'
    setattr(Example, name, lambda self: self.check(page, line, source, session))


for page in filter(os.path.exists, PAGES):
    for program in programs(page.read_text()):
        add_test(page, *program)

if __name__ == '__main__':
    harness.main()
