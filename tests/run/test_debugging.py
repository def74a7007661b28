"""Traces, slices, stops and expected outputs."""
import re
import unittest

from harness import EXAMPLES
from tables import RunTest, rows_of

SHADER = '''.fvec table[2], after
.in inPos v0
.out outPos position
.alias scaled r1
.proc main
    mova a0.x, inPos.w
    mul scaled, table[a0.x], inPos
    mov scaled.y, after.x
    rsq r2.x, inPos.z
    mov outPos.xy, scaled
    mov outPos.zw, r2.x
    end
.end
'''
UNIFORMS = 'table 2 2 2 2  3 3 3 3\nafter 7 7 7 7\n'
GOOD = ['1,1,4,0', '5,6,16,1']


def lines_in(trace):
    return [int(line) for line in re.findall(r'^ *(\d+) \| \S', trace, re.M)]


class Debugging(RunTest):
    def words(self, *more_rows, path='s.pica'):
        self.write('s.pica', SHADER)
        return [path, '--uniforms', self.write('u', UNIFORMS), '--inputs',
                self.write('in.csv', '\n'.join(['v0.x,v0.y,v0.z,v0.w', *GOOD, *more_rows]))]

    def trace(self, *options):
        return self.vskit('run', *self.words(), *options).stderr

    def test_a_trace_shows_each_line_with_names_and_values(self):
        done = self.vskit('run', *self.words(), '--trace', '--vertex', 1)
        self.assertEqual(lines_in(done.stderr), list(range(6, 13)))
        self.assertRegex(done.stderr, r'table\[a0.x\] +c1 +3 3 3 3\n.* inPos +v0 +5 6 16 1\n'
                                      r'.*=> scaled +r1 +15 18 48 3\n')
        self.assertEqual(rows_of(done.stdout), [[2, 7, 0.5, 0.5], [15, 7, 0.25, 0.25]])

    def test_a_binary_is_traced_by_address(self):
        words = self.words(path='s.shbin')
        self.vskit('asm', 's.pica', '-o', 's.shbin')
        self.assertRegex(self.vskit('run', *words, '--trace').stderr,
                         r'0x001 \| mul .*\n.* table\[0\] +c0 +2 2 2 2\n')

    def test_a_macro_shows_its_instructions(self):
        trace = self.vskit('run', EXAMPLES / 'quickstart.vsh', '--inputs',
                           EXAMPLES / 'quickstart.csv', '--slice', 'position.z').stderr
        self.assertEqual(re.findall(r'm4x4.*|dp4.*', trace), ['m4x4 o0, v0, c0', 'dp4 o0.z, v0, c2'])

    def test_a_slice_keeps_only_what_fed_the_component(self):
        for output, lines in [('outPos.x', [6, 7, 10]), ('o0.y', [8, 10]), ('position.w', [9, 11]),
                              ('outPos', [6, 7, 8, 9, 10, 11]), ('r1.z', [6, 7])]:
            with self.subTest(output):
                self.assertEqual(lines_in(self.trace('--slice', output)), lines)

    def test_a_slice_keeps_the_test_that_chose_the_path(self):
        self.write('b.pica', '.out outPos position\n.proc main\nmov r0, v0\nmov r1, c1\n'
                   'cmp c0, lt, lt, r0\nifc cmp.x\nmov r1.x, r0.y\n.end\nmov outPos, r1\nend\n.end\n')
        words = ['run', 'b.pica', '--inputs', self.write('in.csv', 'v0.x\n1\n'), '--slice']
        self.assertEqual(lines_in(self.vskit(*words, 'o0.x').stderr), [3, 5, 6, 7, 9])
        self.assertEqual(lines_in(self.vskit(*words, 'o0.y').stderr), [4, 9])

    def test_each_stop_finds_its_own_kind(self):
        rows = ['1,1,0,0', '1,1,-1,0', '1,1,1,2']
        for stop, *parts in [('inf', 's.pica:9:', 'vertex 2 computes infinity in `r2.x`'),
                             ('nan', 's.pica:9:', 'vertex 3 computes NaN'),
                             ('index', 's.pica:7:', 'vertex 4 reads element 2 of `table`'),
                             ('any', 'vertex 2')]:
            with self.subTest(stop):
                self.refuses([*self.words(*rows), '--stop', stop], *parts)
        self.refuses([*self.words('nan,1,1,0'), '--stop', 'nan'], 'reads NaN from `v0.x`')
        self.assertEqual(len(self.rows(*self.words(), '--stop', 'any')), 2)
        self.assertEqual(len(self.rows(*self.words(*rows), '--stop', 'any', '--vertex', 1)), 5)

    def test_a_stop_with_a_trace_follows_the_vertex_that_stopped(self):
        message = self.refuses([*self.words('1,1,-1,0'), '--stop', 'nan', '--trace'], '[first-nan]')
        self.assertTrue(message.startswith('vertex 2\n'))
        self.assertEqual(lines_in(message.split('error:')[0]), [6, 7, 8, 9])

    def test_what_does_not_exist_cannot_be_followed(self):
        self.refuses([*self.words(), '--vertex', 2], 'there is no vertex 2')
        self.refuses([*self.words(), '--slice', 'outPso.x'], '`outPos.x`')

    def expecting(self, table, *more_rows):
        return [*self.words(*more_rows), '--expect', self.write('want.csv', table)]

    def test_expected_outputs_may_be_any_of_the_columns(self):
        done = self.vskit('run', *self.expecting('outPos.z;o0.x\n0,5;2\n0,25;15\n'))
        self.assertEqual(done.stdout, '2 vertices match; the largest difference is 0\n')

    def test_the_tolerance_is_absolute_up_to_1_and_relative_above(self):
        for table in ['o0.x\n2\n15.15\n', 'o0.z\n0.5\n0.26\n']:
            self.vskit('run', *self.expecting(table), '--tolerance', 0.011)
            self.refuses([*self.expecting(table), '--tolerance', 0.009], 'want.csv:3:1', 'vertex 1')

    def test_a_special_value_matches_only_itself(self):
        rows = ['1,1,0,0', '1,1,-1,0']
        self.vskit('run', *self.expecting('o0.z\n0.5\n0.25\ninf\nnan\n', *rows))
        for ending in ['-inf\nnan', 'inf\n0', 'nan\nnan']:
            self.refuses([*self.expecting(f'o0.z\n0.5\n0.25\n{ending}\n', *rows), '--tolerance', 1e30],
                         '1 of 4 vertices differ')

    def test_a_table_of_another_shape_fails(self):
        self.refuses(self.expecting('o0.x\n2\n'), 'has 1 row,', 'gave 2')
        self.refuses(self.expecting('o0.x\n2\n15\n0\n'), 'has 3 rows')
        self.refuses(self.expecting('o1.x\n2\n15\n'), '[unknown-data-name]')
        self.refuses([*self.words(), '--tolerance', 1], 'needs --expect', status=2)

    def test_a_difference_with_a_trace_is_sliced(self):
        message = self.refuses([*self.expecting('o0.x,o0.z\n2,0.5\n15,9\n'), '--trace'], 'not 9')
        self.assertEqual(lines_in(message.split('\nvertex 1\n')[1]), [9, 11])


if __name__ == '__main__':
    unittest.main()
