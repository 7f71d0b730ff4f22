"""What a benchmark is written with.

A case is a file cases/NAME.py with a docstring and `def run(bench: Bench) -> Iterator[Result]`.
"""
from .bench import Bench, Result, Unavailable
from .process import Cost, cost_of, output_of

__all__ = ['Bench', 'Cost', 'Result', 'Unavailable', 'cost_of', 'output_of']
