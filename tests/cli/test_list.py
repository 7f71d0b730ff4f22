import harness
import sample


class List(sample.Case):
    def names(self, *words):
        return self.text('list', '--names', *self.big, *words).split()

    def test_tables_generic_events_and_the_kernel_s_are_listed(self):
        names = self.names()
        self.assertLessEqual({'l2.hit', 'unc_reads', 'miss_ratio', 'task-clock', 'cas_count_read'},
                             set(names))
        self.assertFalse({'small.only', 'bus', 'l2.old', 'Cache'} & set(names))
        self.assertEqual(names, sorted(set(names), key=str.lower))

    def test_patterns(self):
        self.assertEqual(self.names('L2.*'), ['l2.hit', 'l2.miss'])
        self.assertEqual(self.names('2.H'), ['l2.hit'])
        self.assertEqual(self.names('l2.h?t', 'unc_r*'), ['l2.hit', 'unc_reads'])
        self.refuse(1, 'nothing matches', 'list', *self.big, '2.h*')

    def test_words_in_descriptions(self):
        self.assertEqual(self.names('--search', 'SECOND requests'), ['l2.hit', 'l2.miss'])
        self.assertEqual(self.names('-s', 'second prefetches'), ['l2.miss'])

    def test_pmu_and_topic(self):
        self.assertEqual(self.names('--pmu', 'uncore_imc', 'unc*', 'l2*'), ['unc_reads'])
        self.assertEqual(self.names('--pmu', 'uncore_imc_1', 'unc*', 'l2*'), ['unc_reads'])
        self.assertEqual(self.names('--pmu', 'cpu', 'unc*', 'l2.*'), ['l2.hit', 'l2.miss'])
        self.assertIn('cas_count_read', self.names('--pmu', 'uncore_imc'))
        self.assertEqual(self.names('--topic', 'Memory'), ['unc_gone', 'unc_reads'])
        self.assertEqual(self.names('--topic', 'memory', '--topic', 'cache', '*i?'), ['l2.hit'])

    def test_metrics_and_groups(self):
        self.assertEqual(self.names('--metrics', 'l2*'), ['l2_requests'])
        self.assertEqual(self.names('--events', 'l2*'), ['l2.hit', 'l2.miss'])
        self.assertEqual(self.names('--group', 'summary'), ['miss_ratio'])
        self.assertEqual(self.ask('list', *self.big, '--groups', 'cache', 'summary'), [
            {'kind': 'group', 'name': 'Cache', 'desc': 'How well the caches work',
             'metrics': ['l2_requests', 'miss_ratio']},
            {'kind': 'group', 'name': 'Summary', 'metrics': ['miss_ratio']}])

    def test_deprecated_events_come_on_request(self):
        self.refuse(1, '--deprecated', 'list', *self.big, 'l2.old')
        self.assertIn('l2.old  [deprecated]', self.text('list', *self.big, '--deprecated', 'l2.'))

    def test_layout(self):
        self.assertEqual(self.text('list', *self.big, 'l2.hit', 'unc_*', 'miss_ratio'), '''\
Events: cache
  l2.hit
      Requests that the second level served

Events: memory
  unc_gone  [uncore_gone, PMU absent]
      On a unit that the machine lacks
  unc_reads  [uncore_imc]
      Lines read from memory

Metrics
  miss_ratio
      Share of requests that missed
''')

    def test_long_form_is_wrapped_to_the_width(self):
        for width in (30, 57, 120):
            text = self.text('list', *self.big, '--long', 'l2.miss', env={'COLUMNS': str(width)})
            self.assertIn(max(map(len, text.split('\n'))), range(width - 11, width + 1))
            self.assertIn('too. Said at length event=0x24,umask=0x3f', ' '.join(text.split()))

    def test_json_names_the_pmus(self):
        [event] = self.ask('list', *self.big, 'l2.hit')
        self.assertEqual((event['encoding'], event['pmus']), ('event=0x24,umask=1', ['cpu']))

    def test_tables(self):
        self.assertEqual(self.names('--tables', 'x86'), ['x86/big', 'x86/small'])

    def test_an_unknown_cpu_is_named_and_has_the_generic_events(self):
        done = self.succeed('pmutab', 'list', '--db', self.db, '--arch', 'x86', '--cpuid', 'New-9')
        self.assertIn('task-clock', done.stdout)
        self.assertIn("'New-9'", done.stderr)

    @harness.needs_linux
    def test_an_event_of_both_core_types_is_one_entry(self):
        text = self.text('list', '--db', harness.LINUX_DB, *harness.machine('alderlake'),
                         '--names', 'inst_retired.any_p')
        self.assertEqual(text, 'inst_retired.any_p\n')
        events = self.ask('list', '--db', harness.LINUX_DB, *harness.machine('alderlake'),
                          'inst_retired.any_p')
        self.assertEqual([event['pmus'] for event in events], [['cpu_atom'], ['cpu_core']])


if __name__ == '__main__':
    harness.main()
