"""Linux's own metrics: the events that show lists are just what eval needs."""
import re
import zlib

import evaluating
import harness


@harness.needs_linux
class Vendors(evaluating.Case):
    def round_trip(self, machine, *metrics):
        on = '--db', harness.LINUX_DB, *harness.machine(machine)
        for shown in self.ask('show', *on, *metrics):
            with self.subTest(f'{machine} {shown["pmu"]} {shown["name"]}'):
                self.succeed('pmutab', 'encode', *on, shown['event_list'])
                events = re.findall(r'[^,{}/]+(?:/[^/]*/\w*)?', shown['event_list'])
                text = evaluating.rows(*((zlib.crc32(event.encode()), event) for event in events))
                results = self.evaluate(text, '--set=core_wide=1', shown['name'], on=on)
                result, = (r for r in results if r['pmu'] == shown['pmu'])
                self.assertIsNotNone(result['value'], result)
                self.assertIsNotNone(result.get('threshold', 'it has none'), result)

    def test_intel(self):
        self.round_trip('sapphirerapids', 'tma_memory_bound', 'tma_retiring', 'cpi')
        self.round_trip('skylakex-2s', 'tma_frontend_bound', 'uncore_frequency')
        self.round_trip('alderlake', 'tma_backend_bound', 'tma_info_system_kernel_utilization')

    def test_others(self):
        self.round_trip('zen4', 'backend_bound_memory')
        self.round_trip('neoverse-n1', 'l1d_cache_mpki')
        self.round_trip('imx8mm', 'imx8mm_ddr_read.all')
        self.round_trip('s390-z16', 'cpi')

    def test_without_smt_its_events_are_not_needed(self):
        on = '--db', harness.LINUX_DB, '--table', 'x86/skylakex'
        counts = {'IDQ_UOPS_NOT_DELIVERED.CORE': 100, 'CPU_CLK_UNHALTED.THREAD': 50}
        self.assertEqual(self.values(counts, '--set=smt_on=0', 'tma_frontend_bound', on=on), [0.5])
        self.assertIn('THREAD_ANY', self.reason(counts, '--set=smt_on=1', '--set=core_wide=1',
                                                'tma_frontend_bound', on=on))

    def test_the_whole_top_down_tree_hangs_together(self):
        on = '--db', harness.LINUX_DB, *harness.machine('sapphirerapids')
        table = self.printed({}, *(f'TopdownL{level}' for level in range(1, 7)), on=on).stdout
        self.assertEqual(re.findall(r'^  (\w+)', table, re.M),
                         ['tma_backend_bound', 'tma_bad_speculation', 'tma_frontend_bound',
                          'tma_retiring'])
        self.assertIn('\n        tma_dtlb_load ', table)


if __name__ == '__main__':
    harness.main()
