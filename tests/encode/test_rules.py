"""The PMUs' rules: what the kernel would answer with EINVAL is refused or put right."""
from encoding import EncodingCase, excludes
from harness import main

SKX = 'skylakex-2s'
SPR = 'sapphirerapids'


class Limits(EncodingCase):
    def test_no_exclude_bits_and_no_sampling(self):
        for event in ('uncore_imc_0/cas_count_read', 'msr/tsc', 'power/energy-pkg',
                      'cstate_core/c6-residency'):
            self.assertEqual(excludes(self.attrs(SKX, f'{event}/')[0]), '')
            self.assertEqual(excludes(self.attrs(SKX, f'{event}/ukh')[0]), '')
            for ending in ('/u', '/k', '/G', '/H', '/I', '/p', ',period=1/', ',freq=1/'):
                self.refuse(SKX, event + ending, event + ending, event.split('/')[0])
            self.refuse(SKX, f'{event}/', f'{event}/', 'sample', options=['--sampling'])
        self.refuse(SKX, '{cycles,msr/tsc/}:u', 'msr/tsc/')
        self.refuse('neoverse-n1', 'cycles:I', 'cycles:I', 'idle')

    def test_system_wide(self):
        self.expect(SKX, 'power/energy-pkg/,msr/tsc/', {'system_wide': True}, {'system_wide': None})
        self.expect(SKX, 'msr/tsc/', 0, options=['--per-task'])
        self.refuse(SKX, 'cs,imc/r1/', 'imc/r1/', 'whole system', options=['--per-task'])

    def test_a_later_rule_wins(self):
        image = self.compile({'common/common/rules.json': [
            {'RuleName': '90-mine', 'Pmu': 'uncore_imc_1', 'Rules': {'no-sampling': False}}]})
        where = *self.extend(SKX, {}), '--db', image
        self.expect(where, 'uncore_imc_1/period=5/', {'sample_period': 5})
        self.refuse(where, 'uncore_imc_0/period=5/', 'uncore_imc_0/period=5/')


class Groups(EncodingCase):
    def layout(self, where, event):
        return [(attr['pmu'], int(attr['config'], 16) & 0xffff, attr.get('leader'))
                for attr in self.attrs(where, event)]

    def test_one_group_for_each_pmu(self):
        self.assertEqual(self.layout('alderlake', '{cycles,cs,instructions}'),
                         [('cpu_core', 0, 0), ('software', 3, 0), ('cpu_core', 1, 0),
                          ('cpu_atom', 0, 3), ('cpu_atom', 1, 3)])
        self.assertEqual(self.layout(SKX, '{cha/event=1/,cha/event=2/}'),
                         [('uncore_cha_0', 1, 0), ('uncore_cha_0', 2, 0),
                          ('uncore_cha_1', 1, 2), ('uncore_cha_1', 2, 2)])
        self.assertEqual([attr.get('pinned') for attr in self.attrs('alderlake', '{cycles,r1}:D')],
                         [True, None, True])

    def test_no_group_across_hardware_pmus(self):
        self.refuse(SKX, '{cycles,power/energy-pkg/}', 'power/energy-pkg/', 'cpu', 'span')
        self.refuse('alderlake', '{cpu_core/r1/,cpu_atom/r1/}', 'cpu_atom/r1/', 'cpu_core')
        self.expect(SKX, '{cycles,msr/tsc/,cs}', *[{'leader': 0}] * 3)
        self.expect(SKX, '{cycles,power/energy-pkg/}:W', *[{'leader': None}] * 2)

    def test_slots_leads(self):
        slots, retiring, bad = ('cpu', 0x400, 0), ('cpu', 0x8000, 0), ('cpu', 0x8100, 0)
        self.assertEqual(self.layout(SPR, 'topdown-retiring'), [slots, retiring])
        self.assertEqual(self.layout(SPR, '{cycles,cpu/event=0,umask=0x80/,slots}'),
                         [slots, ('cpu', 0, 0), retiring])
        self.assertEqual(self.layout(SPR, 'topdown-retiring,cs,topdown-bad-spec,slots'),
                         [slots, retiring, bad, ('software', 3, None)])
        self.assertEqual(self.layout(SPR, 'cs,slots'),
                         [('software', 3, None), ('cpu', 0x400, None)])
        self.assertEqual(self.layout('alderlake', 'topdown-retiring'),
                         [('cpu_core', 0x400, 0), ('cpu_core', 0x8000, 0),
                          ('cpu_atom', 0xc2, None)])

    def test_the_added_leader_counts_as_its_members_do(self):
        attrs = self.attrs(SPR, 'topdown-retiring:uD,topdown-retiring:k')
        self.assertEqual([(a['name'][:5], excludes(a), a.get('pinned')) for a in attrs],
                         [('slots', 'khG', True), ('topdo', 'khG', None),
                          ('slots', 'uh', None), ('topdo', 'uh', None)])
        answer = self.answer(SPR, 'topdown-retiring')
        self.assertEqual([len(answer['attrs']), len(answer['added_leaders'])], [1, 1])

    def test_top_down_faults(self):
        for event in ('cpu/topdown-retiring,cmask=1/', 'cpu/slots,edge/', 'cpu/slots,config1=1/',
                      'topdown-retiring/period=5/'):
            self.refuse(SPR, event, event)
        self.refuse(SPR, '{slots/period=5/,topdown-retiring}', 'slots/period=5/', 'sample')
        self.refuse(SPR, '{topdown-retiring,cpu/r8000/}', 'cpu/r8000/', 'same counter')
        self.expect(SKX, 'cpu/event=0,umask=0x80,cmask=1/', 0x1008000)


class QualcommL2(EncodingCase):
    def test_columns(self):
        self.expect('centriq', 'l2cache_0/l2_group=7/,l2cache_0/config=0xfe/', 7, 0xfe)
        for event in ('l2cache_0/l2_group=8/', 'l2cache_0/event=0x1fe/'):
            self.refuse('centriq', event, event, 'l2_group', '0 to 7')
        self.refuse('centriq', 'l2cache_0/config=0x1000/', 'l2cache_0/config=0x1000/', '0xfff')

    def test_one_event_for_each_column(self):
        for first, second in [('dcache-ops', 'ldrex'), ('icache-ops', 'strex'), ('tlbi', 'clrex'),
                              ('cycles', 'config=0xfe')]:
            pair = f'l2cache_0/{first}/,l2cache_0/{second}/'
            self.assertEqual(len(self.attrs('centriq', pair)), 2)
            self.refuse('centriq', f'{{{pair}}}', f'l2cache_0/{second}/', first)
        columns = ','.join(f'l2cache_0/l2_group={column}/' for column in range(8))
        self.expect('centriq', f'{{{columns},l2cache_0/cycles/}}', *range(8), 0xfe)

    def test_one_cpu_for_each_cluster(self):
        self.expect('centriq', 'l2cache_0/tlbi/', {'cpus': '0,2', 'system_wide': True})
        self.expect('centriq', 'l2cache_0/tlbi,cpu=2/', {'cpus': '2'})
        self.refuse('centriq', 'l2cache_0/tlbi,cpu=1/', 'l2cache_0/tlbi,cpu=1/', '0,2')


if __name__ == '__main__':
    main()
