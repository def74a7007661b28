"""Geometry shaders: the input modes, the slots and the state that lasts between primitives."""
import json
import unittest

from harness import EXAMPLES
from tables import RunTest, shader

PASS = shader('mov outPos, v0\nmov outClr, -v0', outputs='.out outPos position\n.out outClr color')


def emit(source, slot):
    return f'setemit {slot}\nmov outPos, {source}\nemit\n'


def triangle(first, second, third):
    return emit(first, 0) + emit(second, 1) + emit(third, '2, prim')


class Geometry(RunTest):
    def words(self, mode, body, values, paired=True):
        """A vertex has its value in the first attribute, and the negative in the second."""
        geometry = self.write('g.pica', shader(body, f'.gsh {mode}\n.entry emitter')
                              .replace('main', 'emitter'))
        table = self.write('in.csv', ''.join(f'{value}\n' for value in ['v0.x', *values]))
        stages = [self.write('v.pica', PASS), geometry, '--geometry', 1] if paired else [geometry]
        return [*stages, '--inputs', table]

    def emitted(self, mode, body, values, *options, paired=True):
        return [row[0] for row in self.rows(*self.words(mode, body, values, paired), *options)]

    def test_point_mode_fills_the_inputs_vertex_after_vertex(self):
        self.assertEqual(self.emitted('point c0', triangle('v4', 'v3', 'v0'), range(1, 7)),
                         [3, -2, 1, 6, -5, 4])

    def test_fixed_mode_fills_its_array(self):
        self.assertEqual(self.emitted('fixed c20 c10 2', triangle('c13', 'c12', 'c10'), range(1, 5)),
                         [-2, 2, 1, -4, 4, 3])

    def test_variable_mode_gives_the_count_then_whole_vertices_then_positions(self):
        body = triangle('c0', 'c1', 'c2') + triangle('c3', 'c4', 'c0.w')
        self.assertEqual(self.emitted('variable c20 1', body, [5, 6, 7], '--primitive', 3),
                         [3, 5, -5, 6, 7, 3])

    def test_slots_are_kept_and_inv_exchanges_the_first_two(self):
        body = triangle('v0', 'v2', 'v4') + emit('v1', '0, prim inv')
        self.assertEqual(self.emitted('point c0', body, [1, 2, 3]), [1, 2, 3, 2, -1, 3])

    def test_an_unwritten_output_is_that_of_two_emits_ago(self):
        body = emit('v0', 0) + emit('v1', 1) + 'setemit 2, prim\nemit'
        self.assertEqual(self.emitted('point c0', body, [4], '-Wno-error'), [4, -4, 4])

    def test_b15_and_temporaries_last_between_primitives(self):
        body = 'ifu b15\nadd r0, v0, r0\n.else\nmov r0, v0\n.end\n' + triangle('r0', 'r0', 'r0')
        self.assertEqual(self.emitted('point c0', body, [1, 10, 100], paired=False)[::3],
                         [1, 11, 111])

    def test_each_stage_has_its_own_uniforms(self):
        self.write('v.uniforms', 'mvp 2 0 0 0  0 2 0 0  0 0 1 0  0 0 0 1\n')
        self.vskit('asm', EXAMPLES / 'transform.pica', EXAMPLES / 'sprites.pica', '-o', 'both.shbin')
        rows = self.rows('both.shbin', '--geometry', 1, '--uniforms', 'v.uniforms',
                         '--geometry-uniforms', self.write('g.uniforms', 'halfSize 1 0.5 0 0\n'),
                         '--inputs', self.write('in.csv', 'inPos.x,inPos.y\n3,4\n'))
        self.assertEqual([row[:2] for row in rows],
                         [[5, 8.5], [5, 7.5], [7, 8.5], [5, 7.5], [7, 7.5], [7, 8.5]])

    def test_a_trace_follows_a_primitive(self):
        trace = self.vskit('run', *self.words('point c0', triangle('v0', 'v1', 'v0'), [1, 2]),
                           '--vertex', 1).stderr
        self.assertRegex(trace, r'(?s)^primitive 1\n.* -2 .*into slot 2, which completes a triangle')

    def test_a_primitive_is_timed_along_its_own_path(self):
        body = 'mov r0, c1\ncmp c0, gt, gt, r0\nifc cmp.x\n' + emit('c1', '0, prim') + '.end'
        for first, emits in [(1, 1), (9, 0)]:
            report = self.vskit('time', *self.words('variable c20 1', body, [first, 0], False),
                                '--primitive', 2, '--json').stdout
            texts = [row['text'] for row in json.loads(report)['instructions']]
            self.assertEqual(texts.count('emit'), emits)

    def test_vertices_that_make_no_primitive_are_refused(self):
        body = triangle('c1', 'c1', 'c1')
        self.refuses(self.words('fixed c20 c1 2', body, [1, 2, 3]), '1 of its 2 vertices')
        self.refuses([*self.words('fixed c20 c1 2', body, [1]), '--primitive', 1], 'takes 2 vertices')
        self.refuses(self.words('variable c20 1', body, [1]), 'needs --primitive', status=2)
        self.refuses([*self.words('variable c20 1', body, range(99)), '--primitive', 99], 'past `c95`')
        self.refuses(['v.pica', '--inputs', 'in.csv', '--geometry', 0], 'not a geometry', status=2)
        self.refuses(['v.pica', '--inputs', 'in.csv', '--primitive', 3], '--primitive', status=2)


if __name__ == '__main__':
    unittest.main()
