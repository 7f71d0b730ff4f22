"""Input at a limit is taken, and input past it is refused in so many words."""
import json
import os

from harness import main
from trees import TreeCase, chip, event, metric


class Limits(TreeCase):
    def test_lengths(self):
        for key, most, field in [('EventName', 255, 'name'), ('BriefDescription', 65535, 'desc'),
                                 ('Unit', 248, 'pmu'), ('Filter', 1012, 'encoding')]:
            with self.subTest(key):
                [record] = self.records(chip([{**event(), key: 'x' * most}])).values()
                self.assertTrue(record[field].endswith('x' * most))
                self.assert_fault(chip([{**event(), key: 'x' * (most + 1)}]), 'error', 'limit',
                                  f'"{key}"')

    def test_file_size(self):
        tree = self.tree(chip([]))
        os.truncate(tree / 'acme/chip/core.json', (64 << 20) + 1)
        self.assert_fault(tree, 'error', 'unreadable', None, '64 MiB')

    def test_a_pipe_is_not_waited_for(self):
        tree = self.tree(chip([]))
        os.mkfifo(tree / 'acme/chip/pipe.json')
        self.assert_fault(tree, 'error', 'unreadable', None, 'regular')

    def test_object_size_and_nesting(self):
        self.assert_fault(chip('[{"a": [' + '1,' * (1 << 20) + '1]}]'), 'error', 'limit', '[',
                          '1 MiB')
        self.assert_fault(chip('[' * 100000), 'error', 'json', None, 'depth')
        self.assert_fault(chip([metric('m', '(' * 5000 + '1' + ')' * 5000)]), 'error', 'formula',
                          '(')

    def test_floods_of_faults(self):
        many_keys = json.dumps([event(**{f'k{number}': 0 for number in range(20000)})])
        repeats = '[{"EventName": "A"' + ',"EventCode": 1' * 20000 + '}]'
        for text in ('[' + '1,' * 300000 + '1]', many_keys, repeats):
            found = self.faults(chip(text))
            self.assertLess(len(found), 20001)
            self.assertIn('error', [fault['severity'] for fault in found])

    def test_repeats(self):
        found = self.faults(chip([metric('m', '1')] * 5000))
        self.assertEqual([fault['kind'] for fault in found], ['repeated-metric'] * 2000 + ['limit'])

    def test_totals(self):
        for content, copies, word in [('[' + ' ' * (60 << 20) + ']', 9, '512 MiB'),
                                      (json.dumps([event()] * 100000), 16, '1200000')]:
            tree = self.tree(chip(content))
            for number in range(1, copies):
                (tree / f'acme/chip/{number}.json').symlink_to('core.json')
            self.assertIn(word, self.faults(tree)[0]['message'])

    def test_text_that_standards_multiply(self):
        users = [{'ArchStdEvent': 'S', 'EventName': f'e{number}'} for number in range(1100)]
        found = self.faults(chip(users, std=[event('S', BriefDescription='x' * 65000)]))
        self.assertEqual({fault['kind'] for fault in found}, {'limit'})

    def test_folder_depth(self):
        self.assertEqual(self.faults({**chip([]), 'acme/chip/' + 'a/' * 14 + 'x.json': []}), [])
        self.assert_fault({**chip([]), 'acme/chip/' + 'a/' * 15 + 'x.json': []}, 'error', 'limit',
                          None, '16 levels')

    def test_links_that_multiply_folders(self):
        tree = self.tree(chip([]))
        for level in range(10):
            (tree / f'.{level + 1}').mkdir()
            folder = tree / (f'.{level}' if level else 'acme/chip')
            for name in 'abcdefgh':
                (folder / name).symlink_to(tree / f'.{level + 1}')
        self.assert_fault(tree, 'error', 'limit', None, '200000')

    def test_rows(self):
        rows = ''.join(f'A{number},1,chip,core\n' for number in range(4097))
        self.assert_fault({**chip([]), 'acme/mapfile.csv': rows}, 'error', 'limit', 'A4096')

    def test_long_chains_of_metrics(self):
        chain = [metric(f'm{number}', f'm{number + 1} + m{number + 1}') for number in range(200)]
        chain.append(metric('m200', '1'))
        self.assertEqual(self.faults(chip(chain[1:])), [])
        for order in (chain, chain[::-1]):
            self.assert_fault(chip(order), 'error', 'limit', '"MetricExpr": "m1 +', "'m0'")
        circle = [metric(f'm{number}', f'm{(number + 1) % 30000}') for number in range(30000)]
        self.assert_fault(chip(circle), 'error', 'cycle', 'm0', '...')


if __name__ == '__main__':
    main()
