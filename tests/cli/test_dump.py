import harness
import sample


class Dump(sample.Case):
    def dump(self, *words, **options):
        return harness.json_lines(self.text('dump', '--db', self.db, *words, **options))

    def tables(self, *words, **options):
        return {record['table'] for record in self.dump(*words, **options)}

    def test_fields_have_their_types_and_absent_ones_are_left_out(self):
        records = {record['name']: record for record in self.dump()}
        self.assertEqual(records['unc_reads'], {
            'kind': 'event', 'table': 'x86/big', 'pmu': 'uncore_imc', 'name': 'unc_reads',
            'topic': 'memory', 'encoding': 'event=4,umask=3', 'scale_unit': '64Bytes',
            'desc': 'Lines read from memory', 'perpkg': True})
        self.assertEqual(records['miss_ratio'], {
            'kind': 'metric', 'table': 'x86/big', 'pmu': 'default_core', 'name': 'miss_ratio',
            'groups': 'Cache;Summary', 'expr': 'L2.MISS / l2_requests', 'scale_unit': '100%',
            'threshold': 'miss_ratio > 0.5', 'desc': 'Share of requests that missed'})
        self.assertEqual(records['l2.miss']['retirement_latency_mean'], 12.5)
        self.assertIs(records['l2.old']['deprecated'], True)
        self.assertEqual(records['Cache']['desc'], 'How well the caches work')
        self.assertLessEqual({'kind': 'map_row', 'table': 'x86/big', 'version': 'v3'}.items(),
                             records['GenuineIntel-6-55'].items())

    def test_everything_by_default(self):
        everything = {'x86/big', 'x86/small', 'arm64/acme/core'}
        self.assertEqual(self.tables(), everything)
        self.assertEqual(self.tables(env={'PERF_CPUID': 'Acme-1-2'}), everything)
        self.assertEqual(len(self.dump()), 13)
        self.assertEqual(self.dump('--json'), self.dump())

    def test_one_architecture(self):
        self.assertEqual(self.tables('--arch', 'x86'), {'x86/big', 'x86/small'})
        self.refuse(1, "'x8'", 'dump', '--db', self.db, '--arch', 'x8')

    def test_one_table(self):
        self.assertEqual([record['name'] for record in self.dump('--table', 'x86/small')],
                         ['small.only', 'Acme-1-2'])
        self.refuse(1, "'x86/small'", 'dump', '--db', self.db, '--table', 'x86/smal')

    def test_one_machine(self):
        self.assertEqual(self.tables('--arch', 'x86', '--cpuid', 'Acme-1-2'),
                         {'x86/small', 'common/common'})


if __name__ == '__main__':
    harness.main()
