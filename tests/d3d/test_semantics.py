"""What each instruction means, from the reference's formulas: on each engine, and ported."""
import math
import unittest

from d3d_harness import ENGINES, Direct3DTest, lines

INF = math.inf
FLT_MAX = 3.4028234663852886e38
TABLE = {f'c{n}': [n] * 4 for n in range(1, 20)}  # each constant holds its own number
DECLARED = 'vs_2_0 / dcl_position v0'


class Semantics(Direct3DTest):
    def check(self, source, cases, uniforms=None, ports=True):
        """`cases` pairs v0 with the oPos that it must give."""
        shader = self.write('shader.vsh', lines(source))
        vertices = [{'v0': given} for given, _ in cases]
        expected = [{'oPos': wanted} for _, wanted in cases]
        for engine in ENGINES:
            self.assert_close(self.outputs(shader, uniforms or {}, vertices, '--engine', engine),
                              expected, 2e-5)
        if ports:
            self.assert_close(self.ported_outputs(shader, uniforms or {}, vertices, ['oPos']),
                              expected, 2e-4)

    def check_scalar(self, source, cases, uniforms=None, ports=True):
        self.check(source, [([given] * 4, [wanted] * 4) for given, wanted in cases], uniforms, ports)

    def test_mov_to_a0_rounds_down(self):
        self.check_scalar('vs_1_1 / mov a0.x, v0.x / mov oPos, c[a0.x + 10]',
                          [(-2.4, 7), (-1.6, 8), (-0.4, 9), (0.4, 10), (1.6, 11), (2.4, 12)], TABLE)

    def test_mova_rounds_to_the_nearest(self):
        self.check_scalar(f'{DECLARED} / mova a0.z, v0.x / mov oPos, c[a0.z + 10]',
                          [(-2.4, 8), (-1.6, 8), (-0.4, 10), (0.4, 10), (1.6, 12), (2.4, 12)], TABLE)

    def test_each_component_of_a0_indexes(self):
        self.check(f'{DECLARED} / mova a0, v0 / mov oPos.x, c1[a0.w] / mov oPos.y, c1[a0.z] / '
                   'mov oPos.z, c1[a0.y] / mov oPos.w, c1[a0.x]', [([0, 2, 4, 6], [7, 5, 3, 1])], TABLE)

    def test_constants_out_of_range_read_as_zero(self):
        everything = {f'c{n}': [n + 1] * 4 for n in range(256)}
        outside = [-1e9, -522, -512, -267, -266, -256, -11, 246, 255, 256, 502, 512, 1e9, INF, math.nan]
        self.check_scalar('vs_1_1 / mov a0.x, v0.x / mov oPos, c[a0.x + 10]',
                          [(-10, 1), (245, 256), *((x, 0) for x in outside)], everything, ports=False)
        self.check_scalar('vs_1_1 / mov a0.x, v0.x / mov oPos, c[a0.x + 255]',
                          [(-255, 1), (-256, 0), (1, 0)], everything, ports=False)
        self.check('vs_1_1 / mov a0.x, v0.x / m4x4 oPos, v0.y, c[a0.x + 250]',
                   [([4, 0.25, 0, 0], [255, 256, 0, 0])], everything, ports=False)

    def test_a_scalar_source_with_no_swizzle_reads_w(self):
        for name, wanted in dict(rcp=0.25, rsq=0.5, exp=16, log=2, logp=2).items():
            self.check(f'vs_1_1 / {name} oPos, v0', [([1, 2, 3, 4], [wanted] * 4)])
        self.check('vs_1_1 / rcp oPos, v0.xy', [([1, 2, 3, 4], [0.5] * 4)])

    def test_rsq_and_log_take_the_magnitude(self):
        self.check_scalar('vs_1_1 / rsq oPos, v0.x', [(-4, 0.5), (1, 1), (0, INF), (-0.0, INF)])
        self.check_scalar('vs_1_1 / log oPos, v0.x', [(-8, 3), (0.5, -1)])
        self.check_scalar('vs_1_1 / log oPos, v0.x', [(0, -FLT_MAX)], ports=False)

    def test_the_magnitude_is_skipped_only_for_a_square(self):
        for code in ['dp3 r0, v0, v0 / rsq oPos, -r0.y', 'dp3 r0, v0, -v0 / rsq oPos, r0.y',
                     'mul r0, v0.x, v0.w / rsq oPos, r0.y', 'dp3 r0, v0, v0 / mov r0.y, -r0 / rsq oPos, r0.y',
                     'dp3 r0, v0, -v0 / if b0 / dp3 r0, v0, v0 / endif / rsq oPos, r0.y']:
            self.check(f'{DECLARED} / {code}', [([2, 0, 0, -2], [0.5] * 4)])
        self.check(f'{DECLARED} / dp3 r0, v0, v0 / rep i0 / rsq r1, r0.x / mov r0, -r0 / endrep / mov oPos, r1',
                   [([2, 0, 0, -2], [0.5] * 4)], {'i0': [2, 0, 0, 0]})

    def test_expp_splits_its_source_only_in_the_first_versions(self):
        self.check('vs_1_1 / mov r0, v0 / expp r0, r0.y / mov oPos, r0',
                   [([0, 2.5, 0, 0], [4, 0.5, 2 ** 2.5, 1]), ([0, -1.25, 0, 0], [0.25, 0.75, 2 ** -1.25, 1])])
        self.check_scalar(f'{DECLARED} / expp oPos, v0.x', [(2.5, 2 ** 2.5)])

    def test_lit(self):
        self.check('vs_1_1 / mov r0, v0 / lit r0, r0 / mov oPos, r0', [
            ([0.5, 0.25, 9, 2], [1, 0.5, 0.0625, 1]),
            ([-0.5, 0.25, 9, 2], [1, 0, 0, 1]),
            ([0, 0.25, 9, 2], [1, 0, 0, 1]),
            ([0.5, -0.25, 9, 2], [1, 0.5, 0, 1]),
            ([0.5, 0, 9, 0], [1, 0.5, 0, 1]),
            ([0.5, 0, 9, -3], [1, 0.5, 0, 1]),
            ([2, 0.5, 9, 0], [1, 2, 1, 1]),
            ([1, 0.984375, 9, 500], [1, 1, 0.984375 ** 127.9961, 1]),
            ([1, 1.015625, 9, -500], [1, 1, 1.015625 ** -127.9961, 1]),
        ])

    def test_a_masked_macro_reads_only_what_it_needs(self):
        self.write('shader.vsh', lines('vs_1_1 / mov r0.x, v0 / lit r1.y, r0 / mov oPos, r1.y / mov oFog, r0'))
        self.vskit('check', '-Werror', 'shader.vsh')

    def test_dst_and_frc(self):
        self.check('vs_1_1 / dst oPos, v0, c2', [([5, 6, 7, 8], [1, 12, 7, 2])], TABLE)
        self.check('vs_1_1 / mov r0, v0 / frc r0.xy, r0 / mov oPos, r0',
                   [([-0.25, 3.5, 1.5, 2.5], [0.75, 0.5, 1.5, 2.5])])

    def test_a_short_matrix_leaves_the_other_components(self):
        for name, wanted in dict(m4x3=[10, 20, 30, 4], m3x4=[6, 12, 18, 24], m3x3=[6, 12, 18, 4],
                                 m3x2=[6, 12, 3, 4]).items():
            self.check(f'vs_1_1 / mov r0, v0 / {name} r0, v0, c1 / mov oPos, r0',
                       [([1, 2, 3, 4], wanted)], TABLE)

    def test_the_macros_of_vs_2_0(self):
        for code, given, wanted in [
            ('pow r0, v0.x, v0.y', [-2, 3, 0, 0], [8] * 4),
            ('pow r0, v0.x, v0.y', [0, 3, 0, 0], [0] * 4),
            ('pow r0.y, v0.x, v0.y', [4, 0.5, 7, 9], [4, 2, 7, 9]),
            ('crs r0.xyz, v0, c2', [1, 2, 4, 9], [-4, 6, -2, 9]),
            ('sgn r0, r0, r1, r2', [-3, 0, 0.5, -0.0], [-1, 0, 1, 0]),
            ('abs r0, -r0', [-3, 0, 0.5, 2], [3, 0, 0.5, 2]),
            ('nrm r0, v0', [3, 0, -4, 10], [0.6, 0, -0.8, 2]),
            ('nrm r0.xyz, v0', [0, 0, 0, 1], [0, 0, 0, 1]),
            ('lrp r0, r0, c10, v0', [0, 1, 0.5, 2], [0, 10, 5.25, 18]),
        ]:
            with self.subTest(code):
                self.check(f'{DECLARED} / mov r0, v0 / {code} / mov oPos, r0', [(given, wanted)], TABLE)
        self.check(f'{DECLARED} / nrm r0, v0 / mov oPos, r0', [([0, 0, 0, 1], [0, 0, 0, FLT_MAX])], ports=False)

    def test_sincos_over_its_whole_range(self):
        angles = [math.pi * step / 50 for step in range(-50, 51)]
        self.check(f'{DECLARED} / mov r0, v0 / sincos r0.xy, v0.x, c0, c1 / mov oPos, r0.xyww',
                   [([x, 0, 0, 7], [math.cos(x), math.sin(x), 7, 7]) for x in angles])

    def test_a_loop_makes_as_many_passes_as_its_count(self):
        body = 'mov r0, v0 / loop aL, i5 / add r0, r0, c1[aL] / endloop / rep i5 / add r0, r0, c10 / endrep / mov oPos, r0'
        for values, wanted in [([0, 3, 1], 0), ([1, 3, 1], 4 + 10), ([3, 2, 4], 3 + 7 + 11 + 30),
                               ([255, 0, 0], 255 * 11)]:
            self.check_scalar(f'{DECLARED} / {body}', [(0, wanted)], {**TABLE, 'i5': values + [0]})
            self.check_scalar(f'{DECLARED} / defi i5, {str(values)[1:-1]}, 0 / {body}', [(0, wanted)], TABLE)
        self.check_scalar(f'{DECLARED} / defi i5, 3, 9, -4, 0 / {body}', [(0, 10 + 6 + 2 + 30)], TABLE)
        self.check_scalar(f'{DECLARED} / defi i5, 3, 1, -2, 0 / {body}', [(0, 2 + 0 + 0 + 30)], TABLE, ports=False)

    def test_a_subroutine_sees_the_counter(self):
        self.check_scalar(f'{DECLARED} / defi i0, 2, 4, 1, 0 / mov r0, v0 / loop aL, i0 / call l3 / endloop / '
                          'mov oPos, r0 / ret / label l3 / add r0, r0, c[aL] / ret', [(0, 9)], TABLE)

    def test_booleans_choose(self):
        source = (f'{DECLARED} / mov r0, v0 / if !b2 / add r0, r0, c1 / else / add r0, r0, c2 / endif / '
                  'callnz l0, b2 / callnz l1, !b2 / mov oPos, r0 / ret / '
                  'label l0 / add r0, r0, c4 / ret / label l1 / add r0, r0, c8 / ret')
        self.check_scalar(source, [(0, 9)], {**TABLE, 'b2': [0]})
        self.check_scalar(source, [(0, 6)], {**TABLE, 'b2': [1]})

    def test_def_overrides_the_application_and_keeps_single_precision(self):
        self.write('shader.vsh', lines('vs_1_1 / def c1, 16777215, 0, -1.#INF, 1e30f / add oPos, v0, c1'))
        [result] = self.outputs('shader.vsh', TABLE, [{'v0': [0] * 4}])
        self.assertEqual(result['oPos'][:3], [16777215, 0, -INF])
        self.assertAlmostEqual(result['oPos'][3] / 1e30, 1, 6)

    def test_the_float24_model_cuts_a_def(self):
        self.write('shader.vsh', lines('vs_1_1 / def c1, 131073, 0, 0, 0 / mov a0.x, v0 / mov oPos, c1 / mov oPos.y, c[a0.x].x'))
        for engine in ENGINES:
            self.assertEqual(self.outputs('shader.vsh', {}, [{'v0': [1] * 4}], '--engine', engine, '--numeric', 'float24'),
                             [{'oPos': [131072, 131072, 0, 0]}])


if __name__ == '__main__':
    unittest.main()
