"""What show tells of a metric."""
import evaluating
import harness


class Show(evaluating.Case):
    def test_text(self):
        shown = self.succeed('pmutab', 'show', *evaluating.SERVER, 'rate').stdout
        self.assertIn('WORK / core_clocks', shown)
        self.assertIn("""\
  Metrics under it:
    core_clocks = CLOCKS.ANY / 2 if #smt_on else CLOCKS
  Events:
    WORK
    CLOCKS.ANY
  Further events for the threshold:
    STALLS.BACK
    CLOCKS
  To count them:
    perf stat -x ';' -e 'WORK,CLOCKS.ANY,STALLS.BACK,CLOCKS' -- COMMAND
""", shown)

    def test_json(self):
        shown, = self.ask('show', *evaluating.DESCRIBED, 'everything')
        self.assertEqual(shown['uses'], ['compute', 'back', 'core_clocks'])
        self.assertEqual([(metric['name'], metric['uses']) for metric in shown['metrics']],
                         [('compute', ['back', 'memory']), ('back', []), ('memory', []),
                          ('core_clocks', [])])
        self.assertEqual(shown['events'], ['STALLS.BACK', 'CLOCKS', 'STALLS.MEMORY', 'CLOCKS.ANY'])
        self.assertEqual(shown['constants'], ['#smt_on'])

    def test_uncore_events_are_counted_system_wide(self):
        shown = self.succeed('pmutab', 'show', *evaluating.SERVER, 'uncore_hertz').stdout
        self.assertIn("-a -e 'UNC_TICKS,duration_time'", shown)

    def test_top_down_events_are_grouped_under_their_leader(self):
        shown, = self.ask('show', *evaluating.HYBRID, 'retiring')
        self.assertEqual(shown['event_list'], '{cpu_core/slots/,cpu_core/topdown-retiring/,'
                                              'cpu_core/topdown-be-bound/},cpu_core/WORK/')

    def test_a_chain_that_doubles_is_shown_and_evaluated_at_once(self):
        chain = [{'MetricName': f'm{n}', 'MetricExpr': f'm{n + 1} + m{n + 1}' if n < 59 else 'a'}
                 for n in range(60)]
        on = '--db', self.compile({'acme/mapfile.csv': 'acme,v1,chip,core\n',
                                   'acme/chip/metrics.json': chain}), '--table', 'acme/chip'
        self.assertEqual(self.values({'a': 1}, 'm0', on=on), [2 ** 59])
        self.assertEqual(self.succeed('pmutab', 'show', *on, 'm0').stdout.count('m59 = a'), 1)


if __name__ == '__main__':
    harness.main()
