"""Text from files and arguments cannot drive a terminal or a spreadsheet."""
import csv
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

import harness
import sample

RUDE = 'rude\x1b]0;title\x07\x9b2J\x7f\b\u202e'
CONTROL = re.compile('[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]')
RUDE_TREE = sample.TREE | {
    'x86/big/rude.json': [
        {'EventName': 'RUDE.EVENT', 'EventCode': '0x77', 'BriefDescription': RUDE,
         'PublicDescription': RUDE * 2, 'ScaleUnit': f'2{RUDE}'},
        {'MetricName': 'rude_metric', 'MetricExpr': 'RUDE.EVENT', 'BriefDescription': RUDE,
         'MetricGroup': f'Rude;{RUDE}', 'ScaleUnit': f'2{RUDE}'},
        {'MetricName': 'formula_unit', 'MetricExpr': 'RUDE.EVENT', 'ScaleUnit': '1=1+1'}],
    'x86/big/metricgroups.json': {'Rude': RUDE},
}


def on_terminal(*words, columns=80, **env):
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack('HHHH', 24, columns, 0, 0))
    kept = {key: value for key, value in os.environ.items() if key not in ('COLUMNS', 'NO_COLOR')}
    with subprocess.Popen([harness.BIN / 'pmutab', *words], stdout=slave,
                          env=kept | {'TERM': 'xterm'} | env), open(master, 'rb', 0) as screen:
        os.close(slave)
        shown = b''
        try:
            while part := screen.read(4096):
                shown += part
        except OSError:  # how Linux reports that the other end has closed
            pass
    return shown.decode().replace('\r\n', '\n')


class Terminal(sample.Case):
    def setUp(self):
        super().setUp()
        self.rude_db = self.compile(RUDE_TREE, name='rude')
        self.rude = '--db', self.rude_db, *harness.machine('skylakex-2s')
        self.counts = harness.write_files(self.folder, {'n.json': {'rude.event': 1}}) / 'n.json'

    def check_tame(self, *words, status=None):
        for form in ([], ['--json']):
            done = harness.run('pmutab', words[0], *form, *words[1:], cwd=self.folder,
                               stdin=subprocess.DEVNULL)
            self.assertIn(done.returncode, range(128) if status is None else [status], done.stderr)
            self.assertIsNone(CONTROL.search(done.stdout + done.stderr), (words, done))

    def test_text_from_an_image(self):
        for words in (['list', '--long'], ['list', '--groups'], ['dump'], ['info'],
                      ['show', 'rude.event', 'rude_metric', 'Rude'], ['encode', 'rude.event'],
                      ['decode', '0x77'], ['eval', '--counts', self.counts, 'rude_metric']):
            self.check_tame(*words, *self.rude, status=0)
        self.check_tame('diff', self.db, self.rude_db)
        self.assertIn(r'rude\x1b]0;title\x07', self.text('list', *self.rude, 'rude.event'))
        self.assertEqual(self.ask('list', *self.rude, 'rude.event')[0]['desc'], RUDE)

    def test_text_from_arguments(self):
        self.check_tame(RUDE, status=2)
        for command in sample.commands():
            self.check_tame(command, f'--{RUDE}', status=2)
            self.check_tame(command, '--db', self.db, RUDE)
        for option in ('--db', '--sysroot', '--arch', '--cpuid', '--table'):
            self.check_tame('info', option, RUDE)
            self.check_tame('list', option, RUDE)
        self.check_tame('eval', '--counts', RUDE, status=1)
        self.check_tame('stat', '-e', RUDE, 'true')

    def test_no_formula_reaches_csv(self):
        evaluated = self.text('eval', *self.rude, '--counts', self.counts, '-x,', 'formula_unit')
        counted = self.succeed('pmutab', 'stat', '-x', ',', '-e', "task-clock/name='@SUM(A1)'/",
                               'true').stderr
        for text, wanted in ((evaluated, "'=1+1"), (counted, "'@SUM(A1)")):
            fields = [field for row in csv.reader(text.splitlines()) for field in row]
            self.assertIn(wanted, fields)
            self.assertEqual([field for field in fields if re.match('[=+@]', field)], [])

    def test_colour_is_for_terminals_that_want_it(self):
        words = 'list', *self.big, 'l2.hit'
        self.assertIn('\x1b[1mEvents: cache\x1b[0m', on_terminal(*words))
        plain = self.text(*words, env={'TERM': 'xterm'})
        self.assertNotIn('\x1b', plain)
        self.assertEqual(on_terminal(*words, NO_COLOR='1'), plain)
        self.assertEqual(on_terminal(*words, TERM='dumb'), plain)

    def test_text_is_wrapped_to_the_window(self):
        text = on_terminal('list', *self.big, '--long', 'l2.miss', columns=45, NO_COLOR='1')
        self.assertIn(max(map(len, text.split('\n'))), range(35, 46))


if __name__ == '__main__':
    harness.main()
