"""What each instruction means, from the reference's formulas. Every engine and backend runs these."""
import math
from typing import NamedTuple

INF = math.inf
FLT_MAX = 3.4028234663852886e38
TABLE = {f'c{n}': [n] * 4 for n in range(1, 20)}  # each constant holds its own number
DECLARED = 'vs_2_0 / dcl_position v0'
RULES = {}


class Case(NamedTuple):
    source: str
    pairs: list  # v0, and the oPos that it must give
    uniforms: dict = {}
    ports: bool = True  # the PICA200 can give the same


def scalar(source, pairs, uniforms=(), ports=True):
    return Case(source, [([given] * 4, [wanted] * 4) for given, wanted in pairs], dict(uniforms), ports)


def rule(cases):
    RULES[cases.__name__] = list(cases())


@rule
def mov_to_a0_rounds_down():
    yield scalar('vs_1_1 / mov a0.x, v0.x / mov oPos, c[a0.x + 10]',
                 [(-2.4, 7), (-1.6, 8), (-0.4, 9), (0.4, 10), (1.6, 11), (2.4, 12)], TABLE)


@rule
def mova_rounds_to_the_nearest():
    yield scalar(f'{DECLARED} / mova a0.z, v0.x / mov oPos, c[a0.z + 10]',
                 [(-2.4, 8), (-1.6, 8), (-0.4, 10), (0.4, 10), (1.6, 12), (2.4, 12)], TABLE)


@rule
def each_component_of_a0_indexes():
    yield Case(f'{DECLARED} / mova a0, v0 / mov oPos.x, c1[a0.w] / mov oPos.y, c1[a0.z] / '
               'mov oPos.z, c1[a0.y] / mov oPos.w, c1[a0.x]', [([0, 2, 4, 6], [7, 5, 3, 1])], TABLE)


@rule
def constants_out_of_range_read_as_zero():
    everything = {f'c{n}': [n + 1] * 4 for n in range(256)}
    outside = [-1e9, -522, -512, -267, -266, -256, -11, 246, 255, 256, 502, 512, 1e9, INF, math.nan]
    yield scalar('vs_1_1 / mov a0.x, v0.x / mov oPos, c[a0.x + 10]',
                 [(-10, 1), (245, 256), *((x, 0) for x in outside)], everything, ports=False)
    yield scalar('vs_1_1 / mov a0.x, v0.x / mov oPos, c[a0.x + 255]',
                 [(-255, 1), (-256, 0), (1, 0)], everything, ports=False)
    yield Case('vs_1_1 / mov a0.x, v0.x / m4x4 oPos, v0.y, c[a0.x + 250]',
               [([4, 0.25, 0, 0], [255, 256, 0, 0])], everything, ports=False)


@rule
def a_scalar_source_with_no_swizzle_reads_w():
    for name, wanted in dict(rcp=0.25, rsq=0.5, exp=16, log=2, logp=2).items():
        yield Case(f'vs_1_1 / {name} oPos, v0', [([1, 2, 3, 4], [wanted] * 4)])
    yield Case('vs_1_1 / rcp oPos, v0.xy', [([1, 2, 3, 4], [0.5] * 4)])


@rule
def rsq_and_log_take_the_magnitude():
    yield scalar('vs_1_1 / rsq oPos, v0.x', [(-4, 0.5), (1, 1), (0, INF), (-0.0, INF)])
    yield scalar('vs_1_1 / log oPos, v0.x', [(-8, 3), (0.5, -1)])
    yield scalar('vs_1_1 / log oPos, v0.x', [(0, -FLT_MAX)], ports=False)


@rule
def the_magnitude_is_skipped_only_for_a_square():
    for code in ['dp3 r0, v0, v0 / rsq oPos, -r0.y', 'dp3 r0, v0, -v0 / rsq oPos, r0.y',
                 'mul r0, v0.x, v0.w / rsq oPos, r0.y', 'dp3 r0, v0, v0 / mov r0.y, -r0 / rsq oPos, r0.y',
                 'dp3 r0, v0, -v0 / if b0 / dp3 r0, v0, v0 / endif / rsq oPos, r0.y']:
        yield Case(f'{DECLARED} / {code}', [([2, 0, 0, -2], [0.5] * 4)])
    yield Case(f'{DECLARED} / dp3 r0, v0, v0 / rep i0 / rsq r1, r0.x / mov r0, -r0 / endrep / mov oPos, r1',
               [([2, 0, 0, -2], [0.5] * 4)], {'i0': [2, 0, 0, 0]})


@rule
def expp_splits_its_source_only_in_the_first_versions():
    yield Case('vs_1_1 / mov r0, v0 / expp r0, r0.y / mov oPos, r0',
               [([0, 2.5, 0, 0], [4, 0.5, 2 ** 2.5, 1]), ([0, -1.25, 0, 0], [0.25, 0.75, 2 ** -1.25, 1])])
    yield scalar(f'{DECLARED} / expp oPos, v0.x', [(2.5, 2 ** 2.5)])


@rule
def lit():
    yield Case('vs_1_1 / mov r0, v0 / lit r0, r0 / mov oPos, r0', [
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


@rule
def dst_and_frc():
    yield Case('vs_1_1 / dst oPos, v0, c2', [([5, 6, 7, 8], [1, 12, 7, 2])], TABLE)
    yield Case('vs_1_1 / mov r0, v0 / frc r0.xy, r0 / mov oPos, r0',
               [([-0.25, 3.5, 1.5, 2.5], [0.75, 0.5, 1.5, 2.5])])


@rule
def a_short_matrix_leaves_the_other_components():
    for name, wanted in dict(m4x3=[10, 20, 30, 4], m3x4=[6, 12, 18, 24], m3x3=[6, 12, 18, 4],
                             m3x2=[6, 12, 3, 4]).items():
        yield Case(f'vs_1_1 / mov r0, v0 / {name} r0, v0, c1 / mov oPos, r0',
                   [([1, 2, 3, 4], wanted)], TABLE)


@rule
def the_macros_of_vs_2_0():
    for code, given, wanted in [
        ('pow r0, v0.x, v0.y', [-2, 3, 0, 0], [8] * 4),
        ('pow r0, v0.x, v0.y', [0, 3, 0, 0], [0] * 4),
        ('pow r0, v0.x, v0.y', [0, 0, 0, 0], [1] * 4),
        ('pow r0, v0.x, v0.y', [0, 64, 0, 0], [0] * 4),
        ('pow r0, v0.x, v0.y', [0, 0.125, 0, 0], [0] * 4),
        ('pow r0.y, v0.x, v0.y', [4, 0.5, 7, 9], [4, 2, 7, 9]),
        ('crs r0.xyz, v0, c2', [1, 2, 4, 9], [-4, 6, -2, 9]),
        ('sgn r0, r0, r1, r2', [-3, 0, 0.5, -0.0], [-1, 0, 1, 0]),
        ('abs r0, -r0', [-3, 0, 0.5, 2], [3, 0, 0.5, 2]),
        ('nrm r0, v0', [3, 0, -4, 10], [0.6, 0, -0.8, 2]),
        ('nrm r0.xyz, v0', [0, 0, 0, 1], [0, 0, 0, 1]),
        ('lrp r0, r0, c10, v0', [0, 1, 0.5, 2], [0, 10, 5.25, 18]),
    ]:
        yield Case(f'{DECLARED} / mov r0, v0 / {code} / mov oPos, r0', [(given, wanted)], TABLE)
    yield Case(f'{DECLARED} / nrm r0, v0 / mov oPos, r0', [([0, 0, 0, 1], [0, 0, 0, FLT_MAX])], ports=False)


@rule
def sincos_over_its_whole_range():
    angles = [math.pi * step / 50 for step in range(-50, 51)]
    yield Case(f'{DECLARED} / mov r0, v0 / sincos r0.xy, v0.x, c0, c1 / mov oPos, r0.xyww',
               [([x, 0, 0, 7], [math.cos(x), math.sin(x), 7, 7]) for x in angles])


@rule
def a_loop_makes_as_many_passes_as_its_count():
    body = 'mov r0, v0 / loop aL, i5 / add r0, r0, c1[aL] / endloop / rep i5 / add r0, r0, c10 / endrep / mov oPos, r0'
    for values, wanted in [([0, 3, 1], 0), ([1, 3, 1], 4 + 10), ([3, 2, 4], 3 + 7 + 11 + 30),
                           ([255, 0, 0], 255 * 11)]:
        yield scalar(f'{DECLARED} / {body}', [(0, wanted)], {**TABLE, 'i5': values + [0]})
        yield scalar(f'{DECLARED} / defi i5, {str(values)[1:-1]}, 0 / {body}', [(0, wanted)], TABLE)
    yield scalar(f'{DECLARED} / defi i5, 3, 9, -4, 0 / {body}', [(0, 10 + 6 + 2 + 30)], TABLE)
    yield scalar(f'{DECLARED} / defi i5, 3, 1, -2, 0 / {body}', [(0, 2 + 0 + 0 + 30)], TABLE, ports=False)


@rule
def a_subroutine_sees_the_counter():
    yield scalar(f'{DECLARED} / defi i0, 2, 4, 1, 0 / mov r0, v0 / loop aL, i0 / call l3 / endloop / '
                 'mov oPos, r0 / ret / label l3 / add r0, r0, c[aL] / ret', [(0, 9)], TABLE)


@rule
def booleans_choose():
    source = (f'{DECLARED} / mov r0, v0 / if !b2 / add r0, r0, c1 / else / add r0, r0, c2 / endif / '
              'callnz l0, b2 / callnz l1, !b2 / mov oPos, r0 / ret / '
              'label l0 / add r0, r0, c4 / ret / label l1 / add r0, r0, c8 / ret')
    yield scalar(source, [(0, 9)], {**TABLE, 'b2': [0]})
    yield scalar(source, [(0, 6)], {**TABLE, 'b2': [1]})
