import unittest

from median import median


class Median(unittest.TestCase):
    def test_unsorted_numbers(self):
        self.assertEqual(median([3, 1, 2]), 2)

    def test_an_even_count(self):
        self.assertEqual(median([4, 1, 3, 2]), 2.5)
