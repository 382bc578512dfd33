"""Writes the two task sets beside this file. Every expected answer is computed."""

import csv
import datetime
import json
import math
import pathlib
import random

HERE = pathlib.Path(__file__).parent
draw = random.Random(1).randint


def arithmetic(number):
    a, b, c = draw(102, 999), draw(12, 99), draw(102, 999)
    return [
        (f"What is {a} * {b}?", a * b),
        (f"What is {a} + {c}?", a + c),
        (f"A box holds {b} screws. How many screws are in {a} boxes?", a * b),
        (f"What is {a} * {c} - {b}?", a * c - b),
    ][number % 4]


def puzzle(number):
    limit, a, b = draw(200, 900), draw(3, 7), draw(8, 15)
    start = datetime.date(2027, 1, 1) + datetime.timedelta(draw(0, 300))
    days = [start + datetime.timedelta(offset) for offset in range(draw(30, 90))]
    numbers = range(1, limit + 1)
    return [
        (f"How many whole numbers from 1 to {limit} are divisible by {a} or {b}, but not by both?", sum((n % a == 0) != (n % b == 0) for n in numbers)),
        (f"How often is the digit {a} written in the numbers from 1 to {limit}?", sum(str(n).count(str(a)) for n in numbers)),
        (f"How many days from {days[0]} to {days[-1]}, both included, are neither a Saturday nor a Sunday?", sum(day.weekday() < 5 for day in days)),
        (f"In how many ways can {b} identical coins be shared among {a} people, if each gets at least one?", math.comb(b - 1, a - 1)),
    ][number % 4]


with open(HERE / "arithmetic.jsonl", "w") as file:
    for problem, expected in map(arithmetic, range(20)):
        print(json.dumps({"problem": problem, "expected": expected}), file=file)

with open(HERE / "puzzles.csv", "w", newline="") as file:
    csv.writer(file, lineterminator="\n").writerows([("problem", "expected"), *map(puzzle, range(20))])
