"""Which table a machine takes a record from, and which PMUs the record is for."""
import harness
from fixtures import DEVICES, altered
from harness import MACHINES, run

HEADER = 'Family-model,Version,Filename,EventType\n'


def event(name, code, **more):
    return {'EventName': name, 'EventCode': str(code), 'BriefDescription': name, **more}


def metric(name, formula, **more):
    return {'MetricName': name, 'MetricExpr': formula, 'BriefDescription': name, **more}


def ddr(name, code, compat):
    return event(name, code, Unit='imx8_ddr', Compat=compat)


TREE = {
    'arm64/mapfile.csv': HEADER + '0x00000000410fd050,v1,little,core\n'
                                  '0x00000000410fd0b0,v1,big,core\n'
                                  '0x00000000410fd030,v1,little,core\n',
    'arm64/little/a.json': [event('both', 1), event('small', 2), metric('Rate', '1')],
    'arm64/big/a.json': [event('both', 3), event('instructions', 4)],
    'arm64/mini/sys/a.json': [ddr('reads', 5, 'i.MX8M[MN]'), ddr('prefix', 6, 'i.MX8M'),
                              metric('any_unit', '4', Compat='i.MX8MM')],
    'arm64/mini/sys/metricgroups.json': {'mini': 'Of the mini'},
    'arm64/a-plus/sys/a.json': [ddr('reads', 7, 'i.MX8MP')],
    'arm64/a-plus/sys/metricgroups.json': {'plus': 'Of the plus'},
    'common/common/a.json': [event('small', 8), event('shared', 9), metric('rate', '2')],
    'x86/mapfile.csv': HEADER + 'GenuineIntel-6-(8F|F),v1,big,core\n',
    'x86/big/a.json': [event('by_alias', 1, Unit='type_6')],
}


class Tables(harness.Case):
    def setUp(self):
        super().setUp()
        self.db = self.compile(TREE)

    def records(self, *words):
        found = self.ask('dump', '--db', self.db, *words)
        return [(record['table'], record['name']) for record in found]

    def tables_of(self, name, *words):
        return [table for table, own in self.records(*words) if own == name]

    def attrs(self, root, name, *words):
        [found] = self.ask('encode', '--db', self.db, '--sysroot', root, *words, name)
        return [(attr['pmu'], int(attr['config'], 16)) for attr in found['attrs']]

    def test_each_kind_of_core_uses_its_own_table(self):
        root = MACHINES / 'biglittle'
        self.assertEqual(self.tables_of('both', '--sysroot', root), ['arm64/little', 'arm64/big'])
        self.assertEqual(self.attrs(root, 'both'),
                         [('armv8_cortex_a55', 1), ('armv8_cortex_a76', 3)])

    def test_a_given_id_stands_for_every_core(self):
        self.assertEqual(self.attrs(MACHINES / 'biglittle', 'both', '--cpuid', '0x410fd0b0'),
                         [('armv8_cortex_a55', 3), ('armv8_cortex_a76', 3)])

    def test_earlier_tables_hide_later_ones(self):
        little = '--cpuid', '0x00000000410fd050'
        big = '--cpuid', '0x00000000410fd0b0'
        self.assertEqual(self.tables_of('small', *little), ['arm64/little'])
        self.assertEqual(self.tables_of('small', *big), ['common/common'])
        self.assertEqual(self.tables_of('instructions', *big), ['arm64/big'])

    def test_generic_events_come_with_any_image(self):
        self.assertEqual(self.attrs(MACHINES / 'zen4', 'task-clock'), [('software', 1)])

    def test_metrics_that_differ_in_case_are_both_there(self):
        words = '--cpuid', '0x00000000410fd050'
        self.assertEqual(self.tables_of('Rate', *words), ['arm64/little'])
        self.assertEqual(self.tables_of('rate', *words), ['common/common'])

    def test_compat_covers_the_whole_identifier(self):
        root = MACHINES / 'imx8mm'
        self.assertEqual([pair for pair in self.records('--sysroot', root) if '/sys' in pair[0]],
                         [('arm64/mini/sys', name) for name in ('reads', 'any_unit', 'mini')])
        self.assertEqual(self.attrs(root, 'reads'), [('imx8_ddr0', 5)])
        plus = altered(self.folder / 'plus', 'imx8mm',
                       {DEVICES + 'imx8_ddr0/identifier': 'i.MX8MP'})
        self.assertEqual(self.attrs(plus, 'reads'), [('imx8_ddr0', 7)])

    def test_a_forced_table_ignores_compat(self):
        self.assertEqual(self.attrs(MACHINES / 'imx8mm', 'reads', '--table', 'a-plus/sys'),
                         [('imx8_ddr0', 7)])

    def test_a_unit_may_name_a_pmus_alias(self):
        self.assertEqual(self.attrs(MACHINES / 'sapphirerapids', 'by_alias'),
                         [('uncore_imc_0', 1), ('uncore_imc_1', 1)])

    def test_a_table_by_its_last_folder(self):
        [info] = self.ask('info', '--db', self.db, '--table', 'Little')
        self.assertEqual((info['arch'], info['tables']), ('arm64', ['arm64/little']))
        for table, message in ('big', "'arm64/big' and 'x86/big'"), ('litle', "mean 'little'"):
            done = run('pmutab', 'info', '--db', self.db, '--table', table)
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr)

    def test_an_x86_id_as_people_type_it(self):
        for typed, meant in (('6-8f-8', '6-8F-8'), ('06-0F', '6-F'), ('6-0x8f-00', '6-8F-0')):
            [info] = self.ask('info', '--db', self.db, '--cpuid', 'GenuineIntel-' + typed)
            self.assertEqual((info['cpuid'], info['tables']),
                             ('GenuineIntel-' + meant, ['x86/big']))


if __name__ == '__main__':
    harness.main()
