"""Formulas of numbers alone, with every operand in brackets, and their values by Python."""
import math
import operator
import random

NUMBERS = ('0', '1', '2', '3', '7', '2.5', '.5', '4.', '1E1', '2e+1', '25E-1')
BINARY = {
    '+': operator.add, '-': operator.sub, '*': operator.mul, '/': operator.truediv,
    '<': operator.lt, '>': operator.gt,
    '%': lambda a, b: math.fmod(int(a), int(b)),
    '&': lambda a, b: bool(a) & bool(b),
    '|': lambda a, b: bool(a) | bool(b),
    '^': lambda a, b: bool(a) ^ bool(b),
}
FUNCTIONS = {'min': min, 'max': max, 'd_ratio': lambda a, b: a / b if b else 0}


def formula(dice, depth):
    if depth == 0 or dice.random() < 0.15:
        text = dice.choice(NUMBERS)
        return text, float(text)
    (a, x), (b, y) = formula(dice, depth - 1), formula(dice, depth - 1)
    word = dice.choice([*BINARY, *FUNCTIONS, 'if', 'if', 'negate'])
    if word in BINARY:
        return f'({a}){word}({b})', BINARY[word](x, y)
    if word in FUNCTIONS:
        return f'{word}({a},{b})', FUNCTIONS[word](x, y)
    if word == 'negate':
        return f'-({a})', -x
    c, z = formula(dice, depth - 1)
    return f'({a}) if ({b}) else ({c})', x if y else z


def random_formulas(count):
    dice = random.Random(1)
    values = {}
    while len(values) < count:
        try:
            text, value = formula(dice, 3)
            values[text] = float(value)
        except (ZeroDivisionError, ValueError):
            continue
    return values
