"""Checking a tree against the PMUs of a machine."""
from harness import MACHINES, main
from trees import TreeCase, chip, event, metric


def on(name):
    return '--sysroot', MACHINES / name


class Machine(TreeCase):
    def test_uncore_fields(self):
        files = chip([event(Unit='IIO', UMask='0x100'), event('B', Unit='CHA', UMask='0x100')],
                     'x86')
        self.assertEqual(self.faults(files), [])
        self.assert_fault(files, 'error', 'too-wide', '"UMask"', 'uncore_iio', 'config:8-15',
                          options=on('sapphirerapids'))

    def test_a_field_that_the_pmu_lacks(self):
        self.assert_fault(chip([event(AnyThread=1, SampleAfterValue=9)], 'x86'), 'warning',
                          'unknown-term', '"AnyThread"', "'any'", options=on('sapphirerapids'))

    def test_the_machine_s_events_are_known_names(self):
        files = chip([metric('m', 'cas_count_read')], 'x86')
        self.assert_fault(files, 'warning', 'unknown-name', 'cas_count_read')
        self.assertEqual(self.faults(files, *on('sapphirerapids')), [])

    def test_another_cpu_s_table_is_left_alone(self):
        self.assert_fault(chip([event(Unit='IIO', UMask='0x100')], 'x86'), 'warning', 'sysroot',
                          None, 'GenuineIntel-6-55', options=on('skylakex-2s'))

    def test_each_kind_of_core_has_its_table(self):
        files = {'arm64/mapfile.csv': '0x410fd050,1,little,core\n0x410fd0b0,1,big,core',
                 'arm64/little/a.json': [event(UMask=1)], 'arm64/big/a.json': [event(UMask=1)]}
        big, little = self.faults(files, *on('biglittle'))
        self.assertIn('a76', big['message'])
        self.assertIn('a55', little['message'])

    def test_sys_tables_go_by_compat(self):
        events = [event(name, Unit='imx8_ddr', Compat=compat, EventCode='0x100')
                  for name, compat in [('other', 'i.MX8MP'), ('this', 'i.MX8MM')]]
        files = {**chip([], 'arm64', soc__sys__ddr=events),
                 'arm64/mapfile.csv': '0x410fd030,1,chip,core'}
        fault = self.assert_fault(files, 'error', 'too-wide', '"EventCode"', options=on('imx8mm'))
        self.assertGreater(fault['line'], 7)

    def test_a_folder_that_is_no_machine(self):
        for folder in (self.folder, self.folder / 'gone'):
            self.assert_fault(chip([]), 'error', 'sysroot', None, options=['--sysroot', folder])


if __name__ == '__main__':
    main()
