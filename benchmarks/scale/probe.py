"""`probe.py MODULE.FUNCTION ARGUMENTS` runs one use of the Python package.

The function is a generator. What it does before its `yield`, such as importing a framework and
reading texts, is set-up, whose CPU time is printed.
"""

import ast
import importlib
import sys
import time

module, _, name = sys.argv[1].partition(".")
function = getattr(importlib.import_module(f"benchmarks.scale.{module}"), name)
steps = function(*ast.literal_eval(sys.argv[2]))
next(steps)
set_up = time.process_time()
next(steps, None)
print(f"\n{set_up}")
