import harness
import sample


class Show(sample.Case):
    def modifiers(self, *words):
        [event] = self.ask('show', *self.big, *words)
        return {modifier['name']: modifier for modifier in event['modifiers']}

    def test_an_event(self):
        text = self.text('show', *self.big, 'L2.Miss', env={'COLUMNS': '100'})
        self.assertTrue(text.startswith('event l2.miss\n'), text)
        for line in (r'table +x86/big', r'encoding +event=0x24,umask=0x3f', r'counters +0,1',
                     r'mean latency +12\.5', r'  cmask +0\.\.255 +.*config:24-31.*',
                     r'  :p +0\.\.3 .*'):
            self.assertRegex(text, f'\n  {line}\n')

    def test_modifiers_follow_the_pmu(self):
        core, uncore = self.modifiers('l2.miss'), self.modifiers('unc_reads')
        self.assertLessEqual({'bits': 'config:8-15', 'min': '0x0', 'max': '0xff',
                              'value': '0x3f'}.items(), core['umask'].items())
        self.assertIs(core['u']['letter'], True)
        self.assertIn('thresh', uncore)
        self.assertFalse({'u', 'cmask'} & set(uncore))

    def test_modifiers_follow_the_syntax(self):
        self.assertEqual(self.modifiers('--syntax', 'pfm', 'l2.miss')['c']['max'], '0xff')
        self.assertNotIn('c', self.modifiers('l2.miss'))
        self.refuse(2, 'perf or pfm', 'show', '--syntax', 'papi', 'cycles')

    def test_an_event_whose_pmu_is_absent_is_still_described(self):
        [event] = self.ask('show', *self.big, 'unc_gone')
        self.assertEqual(event['desc'], 'On a unit that the machine lacks')
        self.assertIn('uncore_gone', event['problem'])

    def test_an_event_string(self):
        self.assertEqual(self.modifiers('cpu/event=0x3c,cmask=2/')['cmask']['value'], '0x2')
        self.refuse(1, '255', 'show', *self.big, 'cpu/event=0x3c,cmask=256/')

    def test_a_kernel_event_of_many_pmus_is_shown_once(self):
        [event] = self.ask('show', *self.big, 'cas_count_read')
        self.assertIn('uncore_imc_0', event['pmus'])
        self.assertIn('uncore_imc_1', event['pmus'])

    def test_a_metric(self):
        text = self.text('show', *self.big, 'miss_ratio')
        self.assertRegex(text, r'\n  formula +L2.MISS / l2_requests\n')
        self.assertRegex(text, r'\n  threshold +miss_ratio > 0.5\n')
        self.assertRegex(text, r'(?i)-e .*l2\.hit')
        [metric] = self.ask('show', *self.big, 'miss_ratio')
        self.assertIn('l2.hit', str(metric).lower())

    def test_a_metric_of_each_model_of_a_big_little_chip(self):
        tree = {'arm64/mapfile.csv': sample.HEADER + '0x00000000410fd050,v1,little,core\n'
                                                     '0x00000000410fd0b0,v1,big,core\n'}
        for model in ('little', 'big'):
            tree[f'arm64/{model}/general.json'] = [
                {'EventName': f'{model}_event', 'EventCode': '0x8', 'BriefDescription': 'Counts'},
                {'MetricName': 'rate', 'MetricExpr': f'2 * {model}_event'}]
        shown = self.ask('show', '--db', self.compile(tree, name='two'),
                         *harness.machine('biglittle'), 'rate')
        self.assertEqual(sorted(entry['table'] for entry in shown), ['arm64/big', 'arm64/little'])
        for entry in shown:
            self.assertIn(entry['table'].removeprefix('arm64/') + '_event', entry['event_list'])

    def test_a_group(self):
        self.assertEqual(self.text('show', *self.big, 'cache'), '''\
group Cache
  description     How well the caches work
  metrics         l2_requests, miss_ratio
''')

    def test_near_names_are_suggested(self):
        for typed, meant in (('l2.mis', 'l2.miss'), ('miss_raito', 'miss_ratio'),
                             ('Sumary', 'Summary'), ('task-clok', 'task-clock')):
            self.refuse(1, f"'{meant}'", 'show', *self.big, typed)
        self.refuse(1, 'pmutab list', 'show', *self.big, 'zzzzzzzzzz')
        self.refuse(1, 'x86/small', 'show', *self.big, 'small.only')
        self.refuse(2, 'name an event', 'show')

    def test_one_unknown_name_does_not_hide_the_others(self):
        done = harness.run('pmutab', 'show', '--json', *self.big, 'zzzz', 'l2.hit')
        self.assertEqual(done.returncode, 1)
        self.assertEqual([event['name'] for event in harness.json_lines(done.stdout)], ['l2.hit'])

    @harness.needs_linux
    def test_each_core_type_has_its_own_entry(self):
        hybrid = 'show', '--db', harness.LINUX_DB, *harness.machine('alderlake')
        atom, core = self.ask(*hybrid, 'inst_retired.any_p')
        self.assertEqual((atom['pmu'], core['pmu']), ('cpu_atom', 'cpu_core'))
        self.assertEqual(['frontend' in str(event['modifiers']) for event in (atom, core)],
                         [False, True])
        self.assertEqual(self.ask(*hybrid, '--pmu', 'cpu_atom', 'inst_retired.any_p'), [atom])
        self.refuse(1, "'cpu_big'", *hybrid, '--pmu', 'cpu_big', 'inst_retired.any_p')

    @harness.needs_linux
    def test_every_metric_of_linux_is_explained(self):
        for name in ('alderlake', 'biglittle', 'hip08', 'power10', 's390-z16', 'zen4'):
            machine = '--db', harness.LINUX_DB, *harness.machine(name)
            names = self.text('list', *machine, '--metrics', '--names').splitlines()
            shown = self.ask('show', *machine, *names)
            self.assertEqual([entry for entry in shown
                              if entry['kind'] == 'metric' and 'problem' in entry], [])
            self.assertLessEqual(set(names), {entry['name'] for entry in shown})


if __name__ == '__main__':
    harness.main()
