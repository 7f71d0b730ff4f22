"""A small tree for the commands to show."""
import re

import harness

HEADER = 'Family-model,Version,Filename,EventType\n'
TREE = {
    'x86/mapfile.csv': HEADER + 'GenuineIntel-6-55,v3,big,core\nAcme-1-2,v1,small,core\n',
    'x86/big/cache.json': [
        {'EventName': 'L2.MISS', 'EventCode': '0x24', 'UMask': '0x3f', 'Counter': '0,1',
         'BriefDescription': 'Requests that missed the second level',
         'PublicDescription': 'Counts prefetches too. ' * 8 + 'Said at length.',
         'RetirementLatencyMean': 12.5},
        {'EventName': 'L2.HIT', 'EventCode': '0x24', 'UMask': '0x1',
         'BriefDescription': 'Requests that the second level served'},
        {'EventName': 'L2.OLD', 'EventCode': '0x25', 'Deprecated': '1',
         'BriefDescription': 'No longer right'}],
    'x86/big/memory.json': [
        {'EventName': 'UNC_READS', 'EventCode': '0x4', 'UMask': '0x3', 'Unit': 'iMC',
         'PerPkg': '1', 'ScaleUnit': '64Bytes', 'BriefDescription': 'Lines read from memory'},
        {'EventName': 'UNC_GONE', 'EventCode': '0x1', 'Unit': 'GONE',
         'BriefDescription': 'On a unit that the machine lacks'}],
    'x86/big/metrics.json': [
        {'MetricName': 'l2_requests', 'MetricExpr': 'L2.MISS + L2.HIT', 'MetricGroup': 'Cache',
         'BriefDescription': 'All requests'},
        {'MetricName': 'miss_ratio', 'MetricExpr': 'L2.MISS / l2_requests', 'ScaleUnit': '100%',
         'MetricThreshold': 'miss_ratio > 0.5', 'MetricGroup': 'Cache;Summary',
         'BriefDescription': 'Share of requests that missed'}],
    'x86/big/metricgroups.json': {'Cache': 'How well the caches work'},
    'x86/small/pipeline.json': [
        {'EventName': 'SMALL.ONLY', 'EventCode': '0x1', 'BriefDescription': 'Of the other chip'}],
    'arm64/mapfile.csv': HEADER + '0x00000000410fd0c0,v1,acme/core,core\n',
    'arm64/acme/core/bus.json': [
        {'EventName': 'BUS', 'EventCode': '0x19', 'BriefDescription': 'Of the other architecture'}],
}


def commands():
    overview = harness.run('pmutab', '--help').stdout
    return re.findall(r'^  (\w+)', overview.split('Commands:')[1].split('\n\n')[0], re.M)


class Case(harness.Case):
    """Has the tree's image, self.db, and the options of a machine that it describes, self.big."""

    def setUp(self):
        super().setUp()
        self.db = self.compile(TREE)
        self.big = '--db', self.db, *harness.machine('skylakex-2s')

    def text(self, *words, **options):
        return self.succeed('pmutab', *words, **options).stdout

    def refuse(self, status, message, *words, **options):
        done = harness.run('pmutab', *words, **options)
        self.assertEqual((done.returncode, done.stdout), (status, ''), done.stderr)
        self.assertIn(message, done.stderr)
        return done.stderr
