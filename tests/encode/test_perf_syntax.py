"""perf's syntax. The numbers are from the kernel's headers and the machines' format files."""
from encoding import DEVICES, EncodingCase, excludes
from harness import LINUX_DB, main, needs_linux

SKX = 'skylakex-2s'


class Names(EncodingCase):
    def test_generic_software_and_tool_events(self):
        self.expect(SKX, 'Cycles,branch-misses', {'type': 0, 'config': 0, 'pmu': 'cpu'}, 5)
        self.expect(SKX, 'task-clock', {'type': 1, 'config': 1, 'scale': 1e-6, 'unit': 'msec'})
        self.expect(SKX, 'software/config=2/,software/cs/', {'type': 1, 'config': 2}, 3)
        self.expect(SKX, 'duration_time', {'tool': True, 'type': None})

    def test_cache_spellings(self):
        for name, config in {'L1-dcache-load-misses': 0x10000, 'l1d-read-miss': 0x10000,
                             'L1-data-misses': 0x10000, 'LLC': 2, 'd-tlb-write-refs': 0x103,
                             'node-speculative-read-miss': 0x10206, 'btb-miss': 0x10005,
                             'LLC-miss-store': 0x10102}.items():
            self.expect(SKX, name, {'type': 3, 'config': config})
        self.refuse(SKX, 'L1-icache-stores', 'L1-icache-stores', 'unknown event')

    def test_generic_name_on_a_pmu_prefers_its_own_code(self):
        self.expect(SKX, 'cpu/instructions/', {'type': 4, 'config': 0xc0})
        self.expect(SKX, 'cpu/cycles/', {'type': 0, 'config': 0})
        self.expect('power10', 'cpu/llc-loads/', {'type': 4})
        self.expect('centriq', 'cycles,l2cache_0/cycles/', {'type': 0}, 0xfe)

    def test_each_kind_of_core(self):
        self.expect('alderlake', 'LLC-loads', {'type': 3, 'config': 0x400000002, 'cpus': '0-3'},
                    {'type': 3, 'config': 0xa00000002, 'cpus': '4-7'})
        self.expect('alderlake', 'cpu_atom/cycles/', {'type': 0, 'config': 0xa00000000})
        self.expect('biglittle', 'instructions', 0xa00000001, 0xb00000001)
        self.refuse('alderlake', 'cpu/cycles/', 'cpu', 'cpu_core and cpu_atom')

    def test_no_core_pmu(self):
        bare = '--arch', 'x86', '--sysroot', self.folder
        (self.folder / DEVICES).mkdir(parents=True)
        self.expect(bare, '{cycles,r1a8}', {'type': 0, 'config': 0}, {'type': 4, 'config': 0x1a8})
        self.refuse(bare, 'cpu/r1/', 'cpu', 'absent')

    def test_uncore_instances(self):
        read = {'config': 0x304, 'scale': 6.103515625e-5, 'unit': 'MiB', 'cpus': '0,2'}
        for event in ('cas_count_read', 'imc/cas_count_read/', 'uncore_i*/cas_count_read/'):
            self.expect(SKX, event, *({**read, 'type': 10 + n} for n in range(6)))
        self.expect('sapphirerapids', 'uncore_type_6_0/cas_count_read/', {'pmu': 'uncore_imc_0'})
        self.expect(SKX, 'msr/cpu_thermal_margin/', {'snapshot': True, 'unit': 'C'})

    def test_raw_codes_and_numbers(self):
        self.expect(SKX, 'r1a8,r0x1a8:u,cpu/r1a8,cmask=1/', 0x1a8, 0x1a8, 0x10001a8)
        self.expect('neoverse-n1', 'r11', {'type': 4, 'config': 0x11})
        self.expect(SKX, '1:2,35:0x4,99:1', {'type': 1, 'config': 2}, {'pmu': 'msr'}, {'type': 99})
        self.expect('imx8mm', 'imx8_ddr0/read/', 0x35)
        self.refuse(SKX, 'r1a8/instructions/', 'instructions')

    def test_tracepoints(self):
        events = 'sys/kernel/tracing/events'
        where = self.extend(SKX, {f'{events}/sched/sched_switch/id': '316\n',
                                  f'{events}/sched/sched_wakeup/id': '318\n'})
        self.expect(where, 'sched:sched_switch', {'type': 2, 'config': 316})
        self.expect(where, 'sched:*:k', {'name': 'sched:sched_switch:k', 'exclude_user': True}, 318)
        self.expect(where, 'sched:sched_wakeup/period=5/', {'sample_period': 5})
        self.refuse(where, 'sched:nonesuch', 'sched:nonesuch', 'tracepoint')
        self.refuse(SKX, 'sched:sched_switch', 'sched:sched_switch', 'sys/kernel/tracing')

    def test_breakpoints(self):
        self.expect(SKX, 'mem:0x1000', {'type': 5, 'config1': 0x1000, 'config2': 4, 'bp_type': 3})
        self.expect(SKX, 'mem:0x1000/2:w:u', {'config2': 2, 'bp_type': 2, 'exclude_kernel': True})
        self.expect(SKX, 'mem:16:x/name=here/', {'config2': 8, 'bp_type': 4, 'name': 'here'})
        self.refuse(SKX, 'mem:16:wx', 'wx')

    @needs_linux
    def test_table_events(self):
        self.expect(SKX, 'INST_RETIRED.ANY_P', {'config': 0xc0, 'sample_period': None})
        self.expect(SKX, 'inst_retired.any_p', {'sample_period': 2000003}, options=['--sampling'])
        self.expect(SKX, 'inst_retired.any_p/period=7/', {'sample_period': 7},
                    options=['--sampling'])
        self.expect('alderlake', 'baclears.any', 0x160, 0x1e6)
        self.expect('imx8mm', 'imx8mm_ddr.read_cycles', {'pmu': 'imx8_ddr0', 'config': 0x2a})
        self.assertTrue(self.attrs(SKX, 'unc_m_cas_count.rd')[0]['per_package'])

    @needs_linux
    def test_cpuid_alone(self):
        zen4 = '--db', LINUX_DB, '--arch', 'x86', '--cpuid', 'AuthenticAMD-25-11-1'
        self.expect(zen4, 'ex_ret_fused_instr', {'type': 4, 'config': 0x1000000d0})
        self.refuse(zen4, 'umc_pchg_cmd.wr', 'umc_pchg_cmd.wr', 'amd_umc', 'sysroot')


class Terms(EncodingCase):
    def test_fields(self):
        self.expect(SKX, 'cpu/ event = 0x3C , edge,cmask=010 /', 0xa04003c)
        self.expect('zen4', 'cpu/event=0xfff/', 0xf000000ff)
        self.expect(SKX, 'cpu/config1=1,config2=2,config3=3,config4=0xffffffffffffffff/',
                    {'config1': 1, 'config2': 2, 'config3': 3, 'config4': 2**64 - 1})
        self.expect(SKX, 'cpu//', 0)

    def test_typed_terms_replace(self):
        self.expect(SKX, 'cpu/topdown-recovery-bubbles,cmask=2,any=0/', 0x200010d)
        self.expect(SKX, 'cpu/cmask=2,event=topdown-recovery-bubbles/', 0x220010d)
        self.expect(SKX, 'mem-loads/ldlat=64/', {'config': 0x1cd, 'config1': 64})
        self.expect(SKX, 'cpu/mem-loads,config1=8/', {'config': 0x1cd, 'config1': 8})
        self.expect(SKX, 'cpu/cmask=1,cmask=2/', 0x2000000)
        self.expect('centriq', 'l2cache_0/l2_group=1,event=0x400/', 0x401)
        self.expect('centriq', 'l2cache_0/event=0x402,l2_group=1/', 0x401)

    def test_terms_of_every_pmu(self):
        self.expect(SKX, "cpu/r1,name='a,b/c',period=9,percore/",
                    {'name': 'a,b/c', 'sample_period': 9, 'per_core': True})
        self.expect(SKX, 'cycles/period=9,freq=99/', {'sample_freq': 99, 'freq': True})
        self.expect(SKX, 'cs/inherit,overwrite,time,max-stack=3,metric-id=x,cpu=2/',
                    {'inherit': True, 'write_backward': True, 'sample_type': 4,
                     'sample_max_stack': 3, 'cpus': '2'})
        self.refuse(SKX, 'cycles/call-graph=fp/', 'call-graph', 'perf record')
        self.expect('alderlake', 'msr/tsc,cpu=cpu_atom,cpu=1-3/', {'cpus': '1-7'})
        self.refuse('alderlake', 'cpu_atom/cycles,cpu=1/', 'cpu_atom/cycles,cpu=1/', '4-7')
        self.refuse(SKX, 'msr/tsc,cpu=cpu_atom/', 'cpu=cpu_atom', 'PMU')

    def test_parameters(self):
        where = self.extend(SKX, {f'{DEVICES}/cpu/events/open': 'event=1,umask=?,cmask=?\n'})
        self.expect(where, 'cpu/open,umask=2,cmask=3/', 0x3000201)
        self.expect(where, 'cpu/open,umask=2/', 0x4000201, options=['--parameters', 'cmask=4'])
        self.expect(where, 'open', 0x5000701, options=['--parameters', '5,umask=7'])
        self.expect(where, 'cpu/event=?/', 9, options=['--parameters', '9'])
        self.refuse(where, 'cpu/open,cmask=1/', 'open', 'umask=N')
        self.refuse(where, 'open', 'open', '256', options=['--parameters', '256'])

    def test_no_bit_is_dropped(self):
        self.refuse(SKX, 'cpu/event=0x100/', '0x100', 'event', '0 to 255')
        self.refuse(SKX, 'cpu/edge=2/', '2', '0 to 1')
        self.refuse(SKX, 'cpu/config=0x10000000000000000/', '0x10000000000000000')
        self.refuse(SKX, 'cpu/umask/', 'umask', 'needs a value')
        self.refuse(SKX, 'cpu/umask=1x/', '1x')
        self.refuse(SKX, 'cpu/cmsk=0/', 'cmsk', "'cmask'")
        self.refuse(SKX, 'cpu/instructions,egde/', 'egde', "'edge'")
        self.refuse(SKX, 'cpu/zzzzzz=1/', 'zzzzzz', 'offcore_rsp')
        self.refuse(SKX, 'cpu/instructions,cpu-cycles/', 'cpu-cycles', 'second event')
        self.refuse(SKX, 'cycles/cmask=1/', 'cmask', 'generic')

    def test_table_value_too_wide(self):
        image = self.compile({'x86/mapfile.csv': 'GenuineIntel-6-55,v1,chip,core\n',
                              'x86/chip/a.json': [{'EventName': 'wide', 'EventCode': '1',
                                                   'UMask': '0x1004', 'BriefDescription': 'x'}]})
        where = *self.extend(SKX, {}), '--db', image
        self.refuse(where, 'cs,wide', 'wide', 'umask', '0x1004', '0 to 255')
        self.expect(where, 'wide/umask=4/', 0x401)


class Modifiers(EncodingCase):
    def test_exclude_bits(self):
        for written, bits in {'': 'G', ':u': 'khG', ':k': 'uh', ':uk': 'hG', ':h': 'uk', ':G': 'H',
                              ':H': 'G', ':p': 'G', ':GH': '', ':D': '', ':uG': 'khH', ':I': 'I',
                              '//u': 'khG', '//:k': 'uh'}.items():
            self.assertEqual(excludes(self.attrs(SKX, 'cycles' + written)[0]), bits, written)

    def test_others(self):
        self.expect(SKX, 'cycles:ppDeSbR', {'precise_ip': 2, 'pinned': True, 'exclusive': True,
                                            'sample_type': 16, 'bpf': True, 'retire_latency': True})
        self.expect(SKX, 'cycles:P', {'precise_ip': 3, 'precise_max': True})

    def test_groups(self):
        first, second, third = self.attrs(SKX, '{cycles:kp, cpu/r1/}:upDW,cs')
        self.assertEqual([excludes(first), excludes(second)], ['hG', 'khG'])
        self.assertEqual([first['name'], second['name']], ['cycles:kpup', 'cpu/r1/up'])
        self.assertEqual([first['precise_ip'], second['precise_ip']], [2, 1])
        self.assertEqual([first.get('pinned'), second.get('pinned')], [True, None])
        self.assertEqual([first['leader'], second['leader'], third.get('leader')], [0, 0, None])
        self.assertTrue(second['weak'])
        self.expect(SKX, 'pair{cs,duration_time,faults}', {'leader': 0},
                    {'leader': 0, 'config': 2}, {'tool': True, 'leader': None})

    def test_faults(self):
        self.refuse(SKX, 'cycles:uu', 'u', 'twice')
        self.refuse(SKX, 'cycles:pppp', 'p')
        self.refuse(SKX, '{cycles:pp}:pp', 'pp')
        self.refuse(SKX, 'cycles:W', 'W', 'group')
        self.refuse(SKX, 'cycles:ux', 'ux', 'modifier')
        self.refuse(SKX, 'cpu/r1/z', 'z', 'modifier')


class Faults(EncodingCase):
    def test_syntax(self):
        for event, word in {'': '', 'cs,': ',', ',cs': ',', 'cs faults': 'faults', '{cs': 's',
                            '{}': '}', 'cs}': '}', '{cs,{faults}}': '{', 'cpu/r1': '/',
                            'cpu/r1,/': ',', 'cpu/event=/': '/', "cpu/name='x/": '/',
                            '{cs}:': ':'}.items():
            self.refuse(SKX, event, word)

    def test_nearest_names(self):
        self.refuse(SKX, 'cs,cylces:u', 'cylces', "'cycles'")
        self.refuse(SKX, 'msr/tcs/', 'tcs', "'tsc'")
        self.refuse(SKX, 'uncore_imx/event=1/', 'uncore_imx', "'uncore_imc'")
        self.refuse(SKX, 'cpu/tsc/', 'tsc', 'an event of msr')

    @needs_linux
    def test_what_the_name_is_elsewhere(self):
        self.refuse(SKX, 'inst_retired.anny', 'inst_retired.anny', "'inst_retired.any'")
        self.refuse(SKX, 'ex_ret_instr', 'ex_ret_instr', 'another CPU', 'x86/amdzen')
        self.refuse('sapphirerapids', 'unc_m2hbm_clockticks', 'unc_m2hbm_clockticks',
                    'uncore_m2hbm', 'absent')
        self.refuse('alderlake', 'cpu_atom/xq.full_cycles/', 'xq.full_cycles', 'cpu_core')
        self.refuse(SKX, 'tma_retiring', 'tma_retiring', 'metric')
        self.refuse(SKX, 'INST_RETIRED:ANY_P', 'INST_RETIRED:ANY_P', 'libpfm4')


if __name__ == '__main__':
    main()
