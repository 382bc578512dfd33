
assert median([3, 1, 2]) == 2, "the median of 3, 1, 2 is 2"
assert median([4, 1, 3, 2]) == 2.5, "the median of 4, 1, 3, 2 is 2.5"
