"""Grades an answer by the tests in its HumanEval row. It executes the answer."""

import json
import os
import subprocess
import sys

PASSED = "all tests have run"

with open(os.environ["REASONING_ROW_FILE"], encoding="utf-8") as file:
    row = json.load(file)

# The answer follows the prompt, and so has its imports and helpers.
program = "\n".join([row["prompt"], sys.stdin.read(), row["test"], f"check({row['entry_point']})", f"print({PASSED!r})"])
ran = subprocess.run([sys.executable, "-"], input=program, stdout=subprocess.PIPE, encoding="utf-8")

# An answer could exit with 0 before the tests.
sys.exit(0 if ran.stdout.endswith(PASSED + "\n") else 1)
