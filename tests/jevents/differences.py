"""Compares perf's records with ours, allowing only what docs/differences-from-perf.md lists."""
import functools
import importlib.util
import math
import unittest
from collections import defaultdict

NUMBERS = ('retirement_latency_', 'expr.', 'threshold.')


@functools.cache
def formula_module(tree):
    spec = importlib.util.spec_from_file_location('metric',
                                                  tree / 'tools/perf/pmu-events/metric.py')
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@functools.cache
def respelled(tree, formula):
    """A formula as jevents.py would write it."""
    return formula_module(tree).ParsePerfJson(formula).Simplify().ToPerfJson()


def same_number(stock, ours):
    """Absent is zero. jevents.py folds constants, which may round otherwise."""
    stock, ours = float(stock or 0), float(ours or 0)
    return math.isclose(stock, ours, abs_tol=1e-9) or math.isnan(stock) and math.isnan(ours)


def same_field(tree, field, stock, ours):
    if stock == ours:
        return True
    if field.startswith(NUMBERS):
        return same_number(stock, ours)
    if stock is None or ours is None:
        return False
    if field == 'encoding':
        return stock.replace('=None', '=0') == ours
    if field == 'expr':
        return respelled(tree, stock).lower() == respelled(tree, ours).lower()
    return False


def faults_of(tree, stock, ours):
    return [f'{field}: {stock.get(field)!r} in perf, {ours.get(field)!r} here'
            for field in sorted((stock.keys() | ours.keys()) - {'pmu'})
            if not same_field(tree, field, stock.get(field), ours.get(field))]


def by_name(records):
    named = defaultdict(list)
    for record in records:
        pmu = record.get('pmu', '').replace('uncore_cpu_lowpower', 'cpu_lowpower')
        named[record['kind'], pmu, record['name'], record.get('MetricGroup')].append(record)
    return named


def table_faults(tree, stock_records, our_records, ordered):
    stock, ours = by_name(stock_records), by_name(our_records)
    for key in sorted(stock.keys() ^ ours.keys(), key=str):
        yield f'{key} is only {"in perf" if key in stock else "here"}'
    for key in stock.keys() & ours.keys():
        # Linux 6.12 keeps every metric of one name; we keep one of them.
        if len(ours[key]) != len(stock[key]) and (key[0], len(ours[key])) != ('metric', 1):
            yield f'{key} is there {len(ours[key])} times, not {len(stock[key])}'
        for record in ours[key]:
            for fault in min((faults_of(tree, theirs, record) for theirs in stock[key]), key=len):
                yield f'{key}: {fault}'
    if ordered and [key for key in stock if key[1] != 'cpu_lowpower'] != [
            key for key in ours if key[1] != 'cpu_lowpower']:
        yield 'the order differs'


class Comparison(unittest.TestCase):
    """A subclass sets `tree`."""

    def assert_same(self, stock, ours, *, ordered=True):
        """Each side maps a table's name to its records."""
        self.assertCountEqual(stock, ours)
        faults = [f'{table}: {fault}' for table in stock
                  for fault in table_faults(self.tree, stock[table], ours[table], ordered)]
        self.assertEqual(len(faults), 0, '\n' + '\n'.join(faults[:20]))
