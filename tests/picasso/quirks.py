"""The corners of picasso's dialect, and what vskit makes of each.

A string is the body of `main`, with ` / ` for a line break. A tuple holds whole files.
"""
from typing import Union

from parity import Job

Snippet = Union[str, tuple[str, ...]]
MAIN = '.proc main / end / .end'


def job_of(snippet: Snippet) -> Job:
    files = (f'.proc main / {snippet} / end / .end / ',) if isinstance(snippet, str) else snippet
    return Job(tuple(text.replace(' / ', '\n') for text in files))


def times(count: int, line: str) -> str:
    return ' / '.join(line.format(number) for number in range(count))


# picasso reads these correctly, and vskit gives its bytes.
SAME: list[Snippet] = [
    'mov r0, c0 ; a backslash \\ / mov r1, c1', 'mov r0, c0,', 'MOV r0, c0.XYZW',
    'a: b: nop', 'a:.alias x r0', '$a$: jmpu !b0, $b / nop / $b:',
    '# 50 "name"', '# 50 name', '# 50', '# 50 "name" 2 3', '#',
    '.fvec a,', '.fvec', '.fvec a[ 2 ], b', '.fvec a[010], b', '.fvec a[96]', '.FVEC u',
    '.fvec a$b, _hidden / .ivec i[2] / .bool one, many[3]',
    '.fvec r1 / mov r0, r1', '.constf r1(6, 0, 0, 0) / mov r0, r1',
    '.fvec a0 / mova a0.x, a0 / mov r0, c1[a0.x]', '.alias a1 r0 / mova a1, a1',
    '.fvec aL / mov r0, aL / mov r0, c1[aL]', '.fvec cmp / mov r0, cmp.x / ifc cmp.x / nop / .end',
    '.fvec mov, m4x4[4], inf, defined / mov r0, mov / mov r0, m4x4[1] / mov r0, inf.x',
    '.fvec c, v, r, v2f / mov r0, c[1] / mov r0, r / mov r0, v2f',
    'mov r0, c07', 'mov r0, c0x10', 'mov r0, c1[010]', 'mov r0, c1 [2] .x',
    'mov r0, V15', 'mov O1, V1', 'mov r0, v14[1]', 'mov o1[1], r1[1]',
    times(16, '.in p{}') + ' / mov r0, p15',
    'mov r0, c4[a0] / mov r0, c4[a1+1] / mov r0, c4[a2] / mov r0, c4[lcnt] / mov r0, c4[ AL + 2 ]',
    'mova a0, v0 / nop / mova a1, v0 / nop / mova a01, v0 / nop / mova A0.XY, v0',
    'mov r0, c0.xgp', 'mov r0.xxz, c0', '.alias t c4.y / mov r0, t[1]',
    '.alias d r0.zw / mov d.x, c0 / mov d, c0', '.alias x -c0.wyxz / mov r0, x.xxww / mov r0, -x',
    'madi r0, r1, r2, r3 / dphi r0, r1, r2 / sge r0, r1, c2 / mad r0, r1, r2, c3',
    'for i0.x / nop / .end', 'ifu b0.x / nop / .end', 'ifu b0[2] / nop / .end',
    'ifc !!!cmp.y | cmp.x / nop / .end',
    'setemit 1,', 'setemit 0x1', 'setemit 2, prim invert',
    '.proc inner / nop / .end', 'for i0 / ifu b0 / ifu b1 / mov r0, r1 / .end / .end / .end',
    'ifu b0 / .else / .end', 'for i0 / break / .end', 'for i0 / jmpu b0, a / a: / .end',
    'mov r0.x, r1.yzwx / add r0.x, r1.yyyy, r2.wzyx / rcp r0.x, r1.y / cmp r1.yw, eq, eq, r2.wzyx',
    '.constf k(1.5f, 1., .5e1, 0x1p4)', '.constf k(inf, -INF, infinity, 1e999)',
    '.constf k(0x3f0000, 010, 0.99999999, 0.9999999)', '.constf k(-0.0, 1e-30, 1.6e-19, 0.1)',
    '.constf k(1, 2, 3, 4,)', '.constf 2pi(6, 0, 0, 0) / mov r0, -2pi.x',
    '.consti k(-1, 255, 010, 1.0)', '.constf a(1, 1, 1, 1) / .constf b(1, 1, 1, 1)',
    '.constfa a[3] / .constfa (1, 2, 3, 4) / .end / mov r0, a[2]',
    '.constfa a[] / .constfa (1, 2, 3, 4) / .constf k(1, 1, 1, 1) / nop / .end',
    '.setf c0(1, 2, 3, 4) / .setf c0(2, 2, 3, 4) / .fvec u', '.seti i3(1, 2, 3, 4) / .setb b0 ON',
    '.in p v0.xyz / mov r0, p', '.in p v0 / .in q v0', '.in _p',
    ' / '.join(f'.in p{number} v{number % 3}' for number in range(30)),
    '.out p POS o1.xy / mov p, r0', '.out p position / .out q position', times(16, '.out p{} dummy'),
    '.out - position o0 / .out - color', '.out p tcoord0 o1.xy / .out q tcoord1 p.zw',
    '.entry a / .entry main', '.gsh / .gsh', 'mov o7, r0 / .gsh', '.gsh variable c48 0x10',
    '.fvec _h / .gsh fixed c48 c0 4 / .fvec u',
    times(511, 'nop'), '.gsh point c0 / ' + times(600, 'nop'), f'ifu b0 / {times(300, "nop")} / .end',
    (f'{MAIN} / .proc uncalled / {times(300, "nop")} / .end',),
    (f'.proc empty / .end / {MAIN}',), (MAIN, '.proc library / nop / .end'), (MAIN, '; nothing'),
    ('.alias x o0', MAIN), ('.nodvle / .gsh / .fvec u', f'.fvec w / {MAIN}'),
    (f'.fvec a, b[2] / .constf k(1, 1, 1, 1) / {MAIN}', '.fvec b[2], c / .constf j(2, 2, 2, 2)'),
]

# vskit gives picasso's bytes, and this warning.
WARNED: list[tuple[Snippet, str]] = [
    ('# if the light is off', 'ignored-line'), ('########', 'ignored-line'),
    ('#version 100', 'ignored-line'), ('#pragma optimise', 'unknown-pragma'),
    ('.fvec a[2*2], b', 'size-misread'), ('.constfa a[2+2] / .end', 'size-misread'),
    ('mov r0, o1', 'output-as-input'), ('mov r0.wzyx, c0', 'mask-order'),
    ('.out p position.yx', 'mask-order'), ('cmp v0, eq, eq, v1', 'compare-two-inputs'),
    ('.constf k(4e19, 0, 0, 0)', 'constant-overflow'), ('emit', 'emit-in-vertex-shader'),
    ('mova a0.x, v0 / mova a0.y, v0', 'adjacent-mova'), ('break', 'break-outside-loop'),
    (('.proc main / call f / end / .end', '.nodvle / .constf k(1, 2, 3, 4) / .proc f / mov r0, k / .end'),
     'constant-not-loaded'),
]

# picasso silently misreads the first. vskit says so, and gives picasso's bytes for the second.
MISREAD: list[tuple[Snippet, Snippet]] = [
    ('mov r0, R1', 'mov r0, r1'), ('mov R1, r0', 'mov r1, r0'), ('mov r0, C40', 'mov r0, c40'),
    ('.alias x R1 / mov x, r0', 'mov r1, r0'), ('.setf C40(1, 2, 3, 4)', '.setf c40(1, 2, 3, 4)'),
    ('mov r0, c4[a0.x-1]', 'mov r0, c3[a0.x]'), ('mov r0, c4[a0.x+1+2]', 'mov r0, c7[a0.x]'),
    ('mov r0, c4[a0.r]', 'mov r0, c4[a0.x]'), ('mov r0, c4[0x10]', 'mov r0, c20'),
    ('mov r0, c4[1][2]', 'mov r0, c7'), ('mov r0, c4[2*3]', 'mov r0, c10'),
    ('mov r0, c4.y[1]', 'mov r0, c5.y'), ('.in p v0[2*2]', '.in p v4'),
    ('setemit 1 prim', 'setemit 1, prim'), ('setemit 1+1', 'setemit 2'),
    ('.constf k(1.0/128.0, 0, 0, 0)', '.constf k(0.0078125, 0, 0, 0)'),
    ('.constf k(- 1, (2), 0, 0)', '.constf k(-1, 2, 0, 0)'),
    ('.constf k(1.#INF, 0, 0, 0)', '.constf k(inf, 0, 0, 0)'),
    ('.consti k(0x10, 4-1, 0, 0)', '.consti k(16, 3, 0, 0)'),
]

# picasso refuses or misreads the first. vskit gives picasso's bytes for the second.
EXTENDED: list[tuple[Snippet, Snippet]] = [
    ('mov r0, v15', 'mov r0, V15'), ('.in p v15', '.in p V15'), ('mov r0, - c1', 'mov r0, -c1'),
    ('mov r0, c4[-2]', 'mov r0, c2'), ('mov r0, c4[1+2]', 'mov r0, c7'),
    ('mov r0, c4[2+a0.x]', 'mov r0, c6[a0.x]'), ('mov r0, c[a0.x+4]', 'mov r0, c4[a0.x]'),
    ('nop\rnop', 'nop / nop'), (('\ufeff' + MAIN,), (MAIN,)), ('a : nop', 'nop'),
    ('// note / nop /* note */', 'nop'), ('# 50 "c:/name"', ''),
    ('.constf k(3e19, 0, 0, 0)', '.constf k(inf, 0, 0, 0)'),
    ('.constf k(0f3e0000, 0, 0, 0)', '.constf k(0.5, 0, 0, 0)'),
    ('#define N 3 / .fvec a[N*4], b', '.fvec a[12], b'), ('.fvec a[(3*4)], b', '.fvec a[12], b'),
    ('#define LIGHT r1 / mov r0, LIGHT', 'mov r0, r1'), ('#if 0 / nop / #endif', ''),
    ('.fvec m[4] / m4x4 r0, v0, m',
     '.fvec m[4] / dp4 r0.x, m[0], v0 / dp4 r0.y, m[1], v0 / dp4 r0.z, m[2], v0 / dp4 r0.w, m[3], v0'),
    ('sub r0, r1, c2', 'add r0, -c2, r1'),
    ('.fvec a[2] c4 / mov r0, a[1]', '.fvec _gap[4], a[2] / mov r0, a[1]'),
    ('.fvec _pinned[2] c1, after[2]', '.fvec _gap[3], after[2]'),
]

# picasso accepts these. vskit refuses them, with this error.
REFUSED: list[tuple[Snippet, str]] = [
    (': nop', 'syntax'), ('.fvec a,,b', 'syntax'), ('mov r0, c0.', 'syntax'),
    ('mov r0, c010', 'octal-number'), ('mov r0, c08', 'octal-number'),
    ('.gsh variable c48 010', 'octal-number'),
    ('mov r0, c1foo', 'unknown-name'), ('mov r0, c1 foo', 'trailing-text'),
    ('mov r0, c1[2]foo', 'trailing-text'), ('mov r0, c1+2', 'bad-operand'),
    ('mov v1, r0', 'destination-kind'), ('.out p position v1', 'register-kind'),
    ('.in p o1', 'register-kind'), ('mov r0, r15[1]', 'register-range'),
    ('for i4 / nop / .end', 'register-range'), ('mov r0, c0[a0.x-1]', 'register-range'),
    ('mov -r0, c0', 'negation-forbidden'), ('ifu -b0 / nop / .end', 'negation-forbidden'),
    ('for i0.y / nop / .end', 'swizzle-forbidden'), ('.setf c0.x(1, 2, 3, 4)', 'swizzle-forbidden'),
    ('mov r0, c4[a0.z]', 'bad-index'), ('mov r0, c4[]', 'bad-index'), ('mov r0, c4[r0.x]', 'bad-index'),
    ('mov r0, c4[foo]', 'not-a-number'), ('.alias t r1 / mov r0, t[a0.x]', 'index-forbidden'),
    ('setemit 1, foo', 'bad-operand'), ('.constf k(PI, 0, 0, 0)', 'not-a-number'),
    ('.constf k(1.5x, 0, 0, 0)', 'not-a-number'), ('.consti k(1.5, 0, 0, 0)', 'not-a-number'),
    ('.consti k(256, 0, 0, 0)', 'value-range'), ('.constf k(1,5, 0, 0, 0)', 'operand-count'),
    ('.constf k(1, 2, 3, 4) foo', 'trailing-text'), ('.constf a-b(1, 2, 3, 4)', 'trailing-text'),
    ('.proc a.b / nop / .end', 'bad-declaration'), ('.proc main / nop / .end', 'duplicate-name'),
    ('#include "absent.h"', 'missing-include'), ('#error no', 'user-error'),
    ('# see shaders\\ / nop', 'bad-directive'), ((MAIN + ' / \0 rest',), 'not-source'),
    (times(512, 'nop'), 'too-many-words'),
    (f'ifu b0 / nop / .else / {times(256, "nop")} / .end', 'block-too-long'),
    ((f'.proc main / call f / end / .end / .proc f / {times(256, "nop")} / .end',), 'block-too-long'),
]

# Both refuse these, and vskit with this error.
INVALID: list[tuple[Snippet, str]] = [
    ('frob r0', 'unknown-instruction'), ('.frob', 'unknown-instruction'), ('end foo', 'operand-count'),
    ('mov r0', 'operand-count'), ('1a: nop', 'syntax'), ('a: / a:', 'duplicate-name'),
    ('mov r0, c96', 'register-range'), ('mov r0, c0.xyzwx', 'bad-swizzle'), ('mov r0, c4[1', 'syntax'),
    ('mov r0, r1[a0.x]', 'index-forbidden'), ('mov c0, r0', 'destination-kind'),
    ('add r0, r1, c0', 'constant-second'), ('cmp r0, eq, eq, c1', 'constant-second'),
    ('add r0, v0, v1', 'two-inputs'), ('mad r0, c0, r1, r2', 'source-kind'),
    ('mova a0.z, v0', 'mask-required'), ('for b0 / nop / .end', 'register-kind'),
    ('cmp r0, is, eq, r1', 'bad-condition'), ('ifc cmp.x && cmp.x / nop / .end', 'bad-condition'),
    ('ifc cmp.z / nop / .end', 'bad-condition'), ('ifu !b0 / nop / .end', 'bad-condition'),
    ('setemit 3', 'value-range'), ('.else', 'unbalanced-block'), ('ifu b0', 'unbalanced-block'),
    ('ifu b0 / nop / .else / nop / .else / .end', 'unbalanced-block'),
    (('nop / ' + MAIN,), 'outside-procedure'), ('.alias x c0 / .alias x c1', 'duplicate-name'),
    ('.alias r1 c0', 'bad-declaration'), ('.alias x c0[a0.x]', 'index-forbidden'),
    ('.fvec a[0]', 'value-range'), ('.fvec a[97]', 'out-of-registers'),
    ('.fvec a[96] / .constf k(0, 0, 0, 0)', 'out-of-registers'), (times(17, '.in p{}'), 'out-of-registers'),
    ((f'.fvec a[2] / {MAIN}', '.fvec a[3]'), 'uniform-mismatch'),
    ('.constf k(1, 2, 3)', 'operand-count'), ('.seti i4(1, 2, 3, 4)', 'register-range'),
    ('.setb b0 2', 'not-a-boolean'), ('.constfa a[] / .end', 'bad-declaration'),
    ('.constfa a[1] / .constfa (1, 2, 3, 4) / .constfa (1, 2, 3, 4) / .end', 'bad-declaration'),
    ('.out p texture0', 'unknown-semantic'), ('.out p color o7', 'output-unreachable'),
    ('.out p color o1 / .out q view o1.x', 'output-overlap'), ('.out p position.xy o1', 'bad-declaration'),
    ('.gsh / mov o7, r0', 'output-unreachable'), ('.fvec u / .gsh point c0', 'bad-geometry'),
    ('.gsh fixed c4 c4 1', 'bad-geometry'), ('.gsh point c0 / .bool f[16]', 'out-of-registers'),
    ('call absent', 'undefined-label'), ('.entry absent', 'undefined-label'), ('.nodvle', 'no-entry-point'),
    (('.proc main / a: end / .end', '.proc b / jmpu b0, a / nop / .end'), 'undefined-label'),
    (times(513, 'nop'), 'too-many-words'),
]


def all_snippets() -> list[Snippet]:
    return [*SAME, *(snippet for snippet, _ in WARNED + REFUSED + INVALID),
            *(snippet for pair in MISREAD + EXTENDED for snippet in pair)]
