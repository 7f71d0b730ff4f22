"""`pmutab-gen import arm`."""
import harness
from vendors import Case, event_list, specification


class EventLists(Case):
    def test_events(self):
        self.convert('arm', {'pmu/a1.json': event_list([
            {'code': 0, 'name': 'SW_INCR', 'description': 'By hand. Not these: +//0 A. +//0 B'},
            {'code': 0x4005, 'name': 'STALL_BACKEND_MEM', 'description': 'Waiting'},
            {'code': 0x400d, 'name': 'PMU_OVFS'}, {'code': 0x400f, 'name': 'PMU_HOVFS'},
            {'code': 0x1e, 'name': 'CHAIN'}, {'code': 0xc0}, {'name': 'TRACE_ONLY'}])})
        self.assertEqual(self.encodings(), {'sw_incr': ('default_core', {}), 'stall_backend_mem':
                                            ('default_core', {'event': 0x4005})})
        event = self.named('event')['sw_incr']
        self.assertEqual((event['desc'], event['long_desc']),
                         ('By hand', 'By hand. Not these:\nA.\nB'))
        self.assertEqual(self.named('event')['stall_backend_mem']['topic'], 'stall')
        self.assertEqual(self.rows(), [('0x00000000410ff010', 'arm64/arm/made-a1')])
        self.assertIn('skipped 2: events with no name or no code', self.done.stdout)
        self.assertIn('skipped 1: CHAIN', self.done.stdout)
        self.assertIn('skipped 2: events that only the trace unit sees', self.done.stdout)

    def test_files_that_are_not_armv8_cores_are_named(self):
        self.convert('arm', {'a1.json': event_list(), 'index.json': {'cpus': []},
                             'old.json': event_list(cpuid='0x41c09', architecture='armv7-a'),
                             'common.json': {'events': [{'code': 1, 'name': 'A'}]}})
        self.assertEqual(len(self.rows()), 1)
        for what in ('JSON files that describe no core', 'cores from before', 'lists of events'):
            self.assertIn(f'skipped 1: {what}', self.done.stdout)

    def test_names_stay_inside_the_tree_and_apart(self):
        self.convert('arm', {'a.json': event_list(cpu='../../Up'),
                             'b.json': event_list(cpu='up', cpuid='0x41f00'),
                             'c.json': event_list(cpu='sys', cpuid='0x41e00')})
        self.assertEqual([table for _, table in self.rows()],
                         ['arm64/arm/up', 'arm64/arm/up_410ff000', 'arm64/arm/sys_410fe000'])

    def test_faults(self):
        for content, message in [
                (event_list(cpuid='0x141f01'), r'a.json:3:2: error: cpuid must be at most'),
                (event_list([{'code': 'x', 'name': 'A'}]), r'a.json:7:4: error: code must be'),
                (specification(major_revision='16'), 'major_revision must be at most'),
                ('{"events": ', r'a.json:1:\d+: error'), ({}, 'found no events')]:
            with self.subTest(message):
                self.refused('arm', {'a.json': content}, message)


class Telemetry(Case):
    def setUp(self):
        super().setUp()
        self.files = {'b2.json': specification(
            events={'CPU_CYCLES': {'code': '0x0011', 'title': 'Cycles', 'description': 'Ticks'},
                    'STALL_SLOT': {'code': '0x003F', 'title': 'Idle', 'accesses': ['PMU', 'ETE']},
                    'TRACED': {'code': '0x4000', 'title': 'Traced', 'accesses': ['ETE']},
                    'IMP_USED': {'code': '0x0100', 'title': 'Used'},
                    'IMP_SPARE': {'code': '0x0101', 'title': 'Spare'}},
            metrics={'idle': {'title': 'Idle', 'description': 'Empty slots',
                              'formula': '100 * STALL_SLOT / (4 * CPU_CYCLES)',
                              'units': 'percent of slots'},
                     'lines': {'title': 'Lines', 'formula': 'IMP_USED', 'units': '64B lines'}},
            groups={'function': {'Pipeline Stall': {'events': ['STALL_SLOT']}},
                    'metrics': {'Topdown_L1': {'description': 'First', 'metrics': ['idle']},
                                'All': {'title': 'Everything', 'metrics': ['idle', 'lines']}}})}

    def test_events(self):
        self.convert('arm', self.files)
        self.assertEqual({name: terms['event'] for name, (_, terms) in self.encodings().items()},
                         {'cpu_cycles': 0x11, 'stall_slot': 0x3f, 'imp_used': 0x100})
        events = self.named('event')
        self.assertEqual((events['cpu_cycles']['desc'], events['cpu_cycles']['long_desc'],
                          events['stall_slot']['topic']), ('Cycles', 'Ticks', 'pipeline stall'))

    def test_metrics_and_groups(self):
        self.convert('arm', self.files)
        self.assertEqual({name: (metric['groups'], metric['scale_unit'])
                          for name, metric in self.named('metric').items()},
                         {'idle': ('TopdownL1;All', '1percent of slots'),
                          'lines': ('All', '1 64B lines')})
        self.assertEqual({name: group['desc'] for name, group in self.named('group').items()},
                         {'TopdownL1': 'First', 'All': 'Everything'})
        harness.write_files(self.folder, {'counts.json': {'stall_slot': 100, 'cpu_cycles': 50}})
        results = self.ask('eval', '--db', self.image, '--arch', 'arm64', '--cpuid',
                           '0x00000000410ff020', '--counts', self.folder / 'counts.json',
                           'TopdownL1')
        self.assertEqual([(result['name'], result['value']) for result in results], [('idle', 50)])

    def test_a_cpu_gets_the_newest_revision_that_it_has_reached(self):
        self.convert('arm', {'a.json': specification(minor_revision='1'),
                             'b.json': specification(major_revision='1', minor_revision='2'),
                             'c.json': specification(minor_revision='3'),
                             'copy.json': specification(minor_revision='3'),
                             'list.json': event_list(cpuid='0x41f02')})
        for midr, suffix in [(0x410ff020, ''), (0x410ff022, ''), (0x410ff023, '-r0p3'),
                             (0x411ff021, '-r0p3'), (0x411ff022, '-r1p2'), (0x412ff020, '-r1p2')]:
            [info] = self.ask('info', '--db', self.image, '--arch', 'arm64', '--cpuid',
                              f'{midr:#018x}')
            self.assertEqual(info['tables'], [f'arm64/arm/made-b2{suffix}'], hex(midr))
        self.assertIn('skipped 1: files that repeat', self.done.stdout)
        self.assertIn('skipped 1: event lists of cores that have a specification', self.done.stdout)


if __name__ == '__main__':
    harness.main()
