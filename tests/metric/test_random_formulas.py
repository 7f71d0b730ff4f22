"""Random trees are worked out here, then written as formulas for pmutab to parse and evaluate."""
import math
import operator
import random

import evaluating
import harness

COUNTS = {'a': 6, 'b.c': -2.5, 'zero': 0, 'x-y': 1e15, 'pmu/e=1,f/k': 7, '9lives': 0.125}
EVENTS = {'a': 'a', 'A': 'a', 'b.c': 'b.c', 'zero': 'zero', r'x\-y': 'x-y', '9lives': '9lives',
          r'pmu@e\=1\,f@k': 'pmu/e=1,f/k'}
CONSTANTS = {'smt_on': 0, 'num_dies': 3}
NUMBERS = ['0', '1', '2', '7', '0.5', '3.', '.25', '1e3', '2.5E-2', '1e+200']
LEVELS = [['|'], ['^'], ['&'], ['<', '>'], ['+', '-'], ['*', '/', '%']]
CONDITIONAL, UNARY, ATOM = -1, len(LEVELS), len(LEVELS) + 1


def remainder(left, right):
    magnitude = abs(int(left)) % abs(int(right))
    return -magnitude if left < 0 else magnitude


OPERATIONS = {
    '|': lambda left, right: bool(left) or bool(right),
    '^': lambda left, right: bool(left) != bool(right),
    '&': lambda left, right: bool(left) and bool(right),
    '<': operator.lt, '>': operator.gt, '+': operator.add, '-': operator.sub, '*': operator.mul,
    '/': operator.truediv, '%': remainder, 'min': min, 'max': max,
    'd_ratio': lambda left, right: left / right if right else 0,
}


def apply(name, left, right):
    if left is None or right is None:
        return None
    try:
        value = float(OPERATIONS[name](left, right))
    except ZeroDivisionError:
        return None
    return value if math.isfinite(value) else None


class Formulas:
    """Each method gives (text, level of its loosest operator, value or None)."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.metrics = {}

    def leaf(self):
        pick = self.random.choice
        kind = self.random.random()
        if kind < 0.02:
            return pick(['absent', '#slots', 'NaN', 'source_count(absent)']), ATOM, None
        if kind < 0.12:
            text, value = pick([('#SMT_on', 0), ('#num_dies', 3), ('has_event(a)', 1),
                                ('has_event(absent)', 0), ('source_count(a)', 1),
                                ('aggr_nr(a)', 1)])
        elif kind < 0.3 and self.metrics:
            text = pick(list(self.metrics)[-20:])
            return text, ATOM, self.metrics[text]
        elif kind < 0.6:
            text = pick(NUMBERS)
            value = text
        else:
            text = pick(list(EVENTS))
            value = COUNTS[EVENTS[text]]
        return text, ATOM, float(value)

    def operand(self, depth, least):
        text, level, value = self.tree(depth - 1)
        return f'({text})' if level < least or self.random.random() < 0.05 else text, value

    def tree(self, depth):
        kind = self.random.random()
        if depth <= 0 or kind < 0.15:
            return self.leaf()
        if kind < 0.22:
            text, value = self.operand(depth, UNARY)
            return f'-{text}', UNARY, None if value is None else -value
        if kind < 0.36:
            parts = [self.operand(depth, least) for least in (0, 0, CONDITIONAL)]
            (yes, if_yes), (test, holds), (no, if_no) = parts
            value = None if holds is None else if_yes if holds else if_no
            return f'{yes} if {test} else {no}', CONDITIONAL, value
        if kind < 0.48:
            name = self.random.choice(['min', 'max', 'd_ratio'])
            (left, a), (right, b) = (self.operand(depth, CONDITIONAL) for _ in range(2))
            return f'{name}({left}, {right})', ATOM, apply(name, a, b)
        level = self.random.choices(range(len(LEVELS)), weights=[1, 1, 1, 2, 8, 8])[0]
        name = self.random.choice(LEVELS[level])
        (left, a), (right, b) = self.operand(depth, level), self.operand(depth, level + 1)
        space = self.random.choice(['', ' ', ' '])
        return f'{left}{space}{name}{space}{right}', level, apply(name, a, b)

    def definitions(self, count):
        for number in range(count):
            text, _, value = self.tree(self.random.randint(1, 5))
            # Few of those without a value are used again, or soon none would have one.
            if value is not None or self.random.random() < 0.1:
                self.metrics[f'm{number}'] = value
            yield f'm{number} = {text}', value


class RandomFormulas(evaluating.Case):
    def test_they_agree_with_an_independent_evaluator(self):
        settings = [f'--set={name}={value}' for name, value in CONSTANTS.items()]
        seen = []
        for seed in range(60):
            cases = list(Formulas(seed).definitions(200))
            got = self.values(COUNTS, *settings, *(text for text, _ in cases),
                              on=evaluating.DESCRIBED)
            self.assertEqual(len(got), len(cases))
            for (text, wanted), value in zip(cases, got):
                self.assertEqual(value, wanted, f'seed {seed}: {text}')
            seen += got
        self.assertGreater(len(set(seen)), 1000)
        self.assertGreater(seen.count(None), 1000)


if __name__ == '__main__':
    harness.main()
