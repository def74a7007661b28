"""`vskit picasso` against the recorded results of picasso 2.7.1."""
import re
import unittest

import parity
import quirks
from harness import VSKIT
from random_source import random_job

RECORD = parity.read_record()


def theirs(snippet):
    return RECORD[quirks.job_of(snippet).key()]


def ours(snippet):
    return parity.assemble([VSKIT, 'picasso'], quirks.job_of(snippet))


def names(outcome, severity):
    return set(re.findall(rf'{severity}: .*\[([a-z-]+)\]$', outcome.messages, re.M))


class Parity(unittest.TestCase):
    def assert_assembles_as(self, snippet, plain):
        outcome = ours(snippet)
        self.assertNotEqual(outcome.result, parity.REFUSED, outcome.messages)
        self.assertEqual(outcome.result, theirs(plain))
        return outcome

    def test_random_programs(self):
        for seed in parity.RECORDED_SEEDS:
            with self.subTest(seed=seed):
                job = random_job(seed)
                self.assertEqual(parity.assemble([VSKIT, 'picasso'], job).result, RECORD[job.key()])

    def test_what_picasso_reads_correctly_is_unchanged(self):
        for snippet in quirks.SAME:
            with self.subTest(snippet):
                self.assertEqual(names(self.assert_assembles_as(snippet, snippet), 'note'), set())

    def test_doubtful_lines_keep_their_bytes_and_warn(self):
        for snippet, warning in quirks.WARNED:
            with self.subTest(snippet):
                self.assertIn(warning, names(self.assert_assembles_as(snippet, snippet), 'warning'))

    def test_what_picasso_misreads_means_what_it_says(self):
        for snippet, plain in quirks.MISREAD:
            with self.subTest(snippet):
                self.assertNotIn(theirs(snippet), [parity.REFUSED, theirs(plain)])
                self.assertIn('picasso-differs', names(self.assert_assembles_as(snippet, plain), 'note'))

    def test_extensions_take_over_nothing_that_picasso_reads_correctly(self):
        for snippet, plain in quirks.EXTENDED:
            with self.subTest(snippet):
                self.assertNotEqual(theirs(snippet), theirs(plain))
                self.assert_assembles_as(snippet, plain)

    def test_errors(self):
        for table, picasso_refuses in (quirks.REFUSED, False), (quirks.INVALID, True):
            for snippet, error in table:
                with self.subTest(snippet):
                    outcome = ours(snippet)
                    self.assertEqual(theirs(snippet) == parity.REFUSED, picasso_refuses)
                    self.assertEqual(outcome.result, parity.REFUSED)
                    self.assertEqual(names(outcome, 'error'), {error})


if __name__ == '__main__':
    unittest.main()
