"""Which rows a formula's event stands for, and in what unit."""
import shutil

import evaluating
import harness
from evaluating import DESCRIBED, HYBRID, rows


class Spellings(evaluating.Case):
    def test_other_spellings_of_one_event(self):
        cases = [
            ('WORK', 'work'), ('WORK', 'cpu/work/'), ('cpu@WORK@', 'WORK'), ('WORK', 'WORK:ppP'),
            ('WORK', 'cpu/event=0x10/'), ('WORK', 'r10'), ('WORK:uk', 'cpu/WORK/ku'),
            ('cpu@WORK,cmask=16,inv@', 'cpu/inv=1,cmask=0x10,WORK,period=9/'),
            ('WORK@cmask=2@', 'cpu/WORK,cmask=2/'), ('cpu@event=0x77,name=mine@', 'mine'),
            (r'cpu\-cycles', 'cycles'), (r'context\-switches', 'cs'), ('TSC', 'msr/tsc/'),
            ('msr@tsc@', 'tsc'), ('cha_0@event=1@', 'uncore_cha_0/event=0x1/'),
            ('sched:sched_switch', 'sched:sched_switch'),
        ]
        for written, counted in cases:
            with self.subTest(f'{written} as {counted}'):
                self.assertEqual(self.values(rows((7, counted)), f'm = {written}'), [7])

    def test_different_events_are_not_confused(self):
        cases = [
            ('WORK', 'cpu/WORK,cmask=1/'), ('WORK:k', 'WORK'), ('WORK:k', 'WORK:u'),
            ('WORK:h', 'WORK:H'), ('WORK', 'WORK:R'), ('cycles', 'l2cache_0/cycles/'),
            ('l2cache_0@cycles@', 'cycles'), ('cha_1@event=1@', 'uncore_cha_12/event=1/'),
            ('uncore_imc@x@', 'uncore_imc_free_running_0/x/'), ('sched', 'sched:sched_switch'),
        ]
        for written, counted in cases:
            with self.subTest(f'{written} as {counted}'):
                reason = self.reason(rows((7, counted)), f'm = {written}')
                self.assertIn('not in the counts', reason)

    def test_modifiers_that_the_whole_file_has_stand_in(self):
        text = rows((6, 'WORK:u'), (2, 'cpu/CLOCKS/u'))
        self.assertEqual(self.values(text, 'm = WORK / CLOCKS', 'n = WORK / CLOCKS:u'), [3, 3])
        self.assertIn("using 'WORK:u' for 'WORK'", self.printed(text, 'm = WORK').stderr)
        self.assertIn('only with modifiers', self.reason(text, 'm = WORK:u / WORK'))
        self.assertEqual(self.values(text + rows((9, 'WORK')), 'm = WORK:u / WORK'), [6 / 9])
        self.assertEqual(self.values(text + rows((1, 'WORK:k')), 'm = WORK'), [None])

    def test_an_event_that_was_not_counted_is_not_zero(self):
        self.assertIn('cycles-t is not in the counts', self.reason(rows((4, 'CLOCKS')), 'aborts'))
        self.assertEqual(self.values({'CLOCKS': 4}, 'aborts'), [0])

    def test_a_measured_latency_replaces_the_stored_one(self):
        self.assertEqual(self.values(rows((2, 'LOADS')), 'load_cycles'), [25])
        self.assertEqual(self.values(rows((2, 'LOADS'), (7, 'LOADS:R')), 'load_cycles'), [14])
        self.assertEqual(self.values({'loads': 2, 'loads:r': 7}, 'load_cycles'), [14])


class SeveralPmus(evaluating.Case):
    SUMS = 'sum = UNC_TICKS', 'pmus = source_count(UNC_TICKS)', 'counters = aggr_nr(UNC_TICKS)'

    def test_unmerged_instances_are_summed(self):
        for pattern in ('uncore_cha_%d/unc_ticks/', 'UNC_TICKS [uncore_cha_%d]'):
            text = rows(*((10 + n, pattern % n) for n in range(3)))
            self.assertEqual(self.values(text, *self.SUMS[:2], on=DESCRIBED), [33, 3])
            self.assertEqual(self.values(text, 'm = cha@UNC_TICKS@', 'n = cha_1@UNC_TICKS@'),
                             [33, 11])
            lost = text + rows(('<not counted>', pattern % 3))
            self.assertEqual(self.reason(lost, self.SUMS[0]), 'UNC_TICKS is not counted')

    def test_a_sum_is_not_added_to_its_parts(self):
        text = rows((5, 'uncore_cha/unc_ticks/'), (2, 'uncore_cha_0/unc_ticks/'),
                    (3, 'uncore_cha_1/unc_ticks/'))
        self.assertEqual(self.values(text, self.SUMS[0]), [5])

    def test_a_merged_count_takes_its_sources_from_the_machine(self):
        text = rows((40, 'UNC_TICKS'))
        self.assertEqual(self.values(text, *self.SUMS), [40, 2, 4])
        self.assertEqual(self.values('S0;2;40;;UNC_TICKS\n', *self.SUMS), [40, 2, 2])
        self.assertEqual(self.values(text, *self.SUMS, on=DESCRIBED), [40, None, None])
        self.assertEqual(self.values(text, '--set=source_count=28', '--set=aggr_nr=56', *self.SUMS,
                                     on=DESCRIBED), [40, 28, 56])
        self.assertEqual(self.values({'unc_ticks': 40}, *self.SUMS), [40, 1, 1])

    def test_hybrid_cores(self):
        text = rows((8, 'cpu_core/WORK/'), (3, 'cpu_atom/WORK/'), (2, 'cpu_core/cycles/'),
                    (6, 'cpu_atom/cycles/'))
        results = self.evaluate(text, 'rate', r'm = cpu\-cycles', on=HYBRID)
        self.assertEqual([(r['pmu'], r['value']) for r in results],
                         [('cpu_atom', 1), ('cpu_core', 4), ('default_core', 8)])
        self.assertEqual(self.values(text, '--pmu', 'cpu_atom', 'm = WORK', on=HYBRID), [3])

    def test_a_core_type_that_the_task_never_ran_on(self):
        text = rows((8, 'cpu_core/WORK:u/'), ('<not counted>', 'cpu_atom/WORK:u/'),
                    (2, 'cpu_core/cycles:u/'), ('<not counted>', 'cpu_atom/cycles:u/'))
        self.assertEqual(self.values(text, 'rate', 'm = WORK', on=HYBRID), [None, 4, 8])

    def test_one_core_type_does_not_borrow_from_the_other(self):
        text = rows((8, 'cpu_core/WORK/'), (2, 'cpu_core/cycles/'))
        self.assertEqual(self.values(text, 'rate', on=HYBRID), [None, 4])

    def test_numbered_chips(self):
        text = rows((6, 'hv_24x7/PM_LINK,chip=0/'), (9, 'hv_24x7/PM_LINK,chip=3/'), (3, 'cycles'),
                    separator=',')
        results = self.evaluate(text, 'link', on=(*evaluating.DB, '--table', 'powerpc/power'))
        self.assertEqual([(r['parameter'], r['value']) for r in results], [(0, 2), (3, 3)])

    def test_without_counts_the_hypervisor_tells_how_many_chips_there_are(self):
        root = shutil.copytree(harness.MACHINES / 'power10', self.folder / 'root')
        harness.write_files(root, {'sys/bus/event_source/devices/hv_24x7/interface/sockets': '3\n'})
        results = self.evaluate({}, 'link', on=(*evaluating.DB, '--sysroot', root))
        self.assertEqual([r['parameter'] for r in results], [0, 1, 2])


class Units(evaluating.Case):
    def test_a_formula_sees_the_count_before_its_scale(self):
        for on in (evaluating.SERVER, DESCRIBED):
            text = rows(('1.50', 'msec', 'task-clock'), ('2.00', 'Joules', 'power/energy-pkg/'),
                        (640, 'Bytes', 'UNC_LINES'))
            self.assertEqual(self.values(text, r'a = task\-clock', r'b = power@energy\-pkg@',
                                         'c = UNC_LINES', on=on), [1500000, 2 ** 33, 10])

    def test_a_scale_that_only_sysfs_has(self):
        text = rows(('2.00', 'MiB', 'uncore_imc/cas_count_read/'))
        count, in_unit = 'm = imc@cas_count_read@', 'n = in_unit(imc@cas_count_read@)'
        self.assertEqual(self.values(text, count, in_unit), [2 * 2 ** 20 / 64, 2])
        self.assertEqual(self.values(text, in_unit, on=DESCRIBED), [2])
        self.assertIn('give --sysroot', self.reason(text, count, on=DESCRIBED))

    def test_a_unit_is_that_of_the_formulas_event_whatever_the_row_is_called(self):
        in_unit = 'm = in_unit(imc@cas_count_read@)'
        for counts in (rows((2 ** 20, 'Bytes', 'UNC_LINES')), {'imc/cas_count_read/': 2 ** 14},
                       rows((2 ** 14, 'uncore_imc/event=4,umask=3/'))):
            self.assertEqual(self.values(counts, in_unit), [1])
        self.assertIn('give --sysroot',
                      self.reason({'imc/cas_count_read/': 1}, in_unit, on=DESCRIBED))

    def test_rows_may_differ_in_letter_case(self):
        text = 'CPU0;1;msec;task-clock\nCPU1;2;MSEC;Task-Clock\n'
        self.assertEqual(self.values(text, r'm = task\-clock'), [1e6, 2e6])


if __name__ == '__main__':
    harness.main()
