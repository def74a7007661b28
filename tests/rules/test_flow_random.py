"""The checks against a model that runs each random program under every setting of its uniforms.

All tests are of booleans, so the checks must be exact: no fault missed, and none invented.
"""
import itertools
import random
import re
import unittest

from harness import CommandTest

BOOLEANS = 3
RULES = {'output-twice', 'output-unwritten', 'adjacent-mova', 'unset-address'}


class Ended(Exception):
    pass


class Program:
    """Statements are (line, kind, operands...). Each block that ends another is followed by a `nop`,
    so that the assembler adds none."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = ['.out pos position']
        self.routines = []
        for name in 'f0', 'f1', 'main':
            self.add(f'.proc {name}')
            body = self.block(2, rng.randint(1, 6 if name == 'main' else 2))
            self.routines.append(body + [(self.add('end'), 'end')] if name == 'main' else body)
            self.add('.end')

    def add(self, line):
        self.lines.append(line)
        return len(self.lines)

    def block(self, depth, length):
        body = [self.statement(depth) for _ in range(length)]
        if body[-1][1] in ('if', 'for', 'call', 'skip'):
            body.append((self.add('nop'), 'nop'))
        return body

    def statement(self, depth):
        rng = self.rng
        kind = rng.choice(['write'] * 4 + ['mova'] * 3 + ['index', 'nop'] + ['end'] * (depth == 0) +
                          ['call'] * 2 * bool(self.routines) + ['if', 'if', 'if', 'skip', 'for'] * depth)
        boolean = rng.randrange(BOOLEANS)
        if kind == 'write':
            mask = rng.choice(['x', 'y', 'zw', 'xy', 'xyzw'])
            return self.add(f'mov pos.{mask}, v0'), kind, set(mask)
        if kind == 'call':
            callee = rng.randrange(len(self.routines))
            return self.add(f'callu b{boolean}, f{callee}'), kind, boolean, self.routines[callee]
        if kind == 'skip':
            value = rng.random() < 0.5
            line = self.add(f'jmpu {"" if value else "!"}b{boolean}, past{len(self.lines)}')
            body = self.block(depth - 1, rng.randint(1, 2))
            self.add(f'past{line - 1}:')
            return line, kind, boolean, value, body
        if kind in ('if', 'for'):
            line = self.add(f'ifu b{boolean}' if kind == 'if' else 'for i0')
            parts = [self.block(depth - 1, rng.randint(1, 2)), []]
            if kind == 'if' and rng.random() < 0.6:
                self.add('.else')
                parts[1] = self.block(depth - 1, rng.randint(1, 2))
            self.add('.end')
            return line, kind, boolean, *parts
        return self.add({'mova': 'mova a0.x, v0', 'index': 'mov r0, c0[a0.x]'}.get(kind, kind)), kind


class Run:
    def __init__(self, booleans, passes, faults):
        self.booleans, self.passes, self.faults = booleans, passes, faults
        self.written = set()
        self.previous = None
        self.has_address = False

    def block(self, body):
        for line, kind, *operands in body:
            if kind == self.previous == 'mova':
                self.faults.add((line, 'adjacent-mova'))
            self.previous = kind
            self.step(line, kind, *operands)

    def step(self, line, kind, first=None, second=None, third=None):
        if kind == 'write':
            if self.written & first:
                self.faults.add((line, 'output-twice'))
            self.written |= first
        elif kind == 'mova':
            self.has_address = True
        elif kind == 'index' and not self.has_address:
            self.faults.add((line, 'unset-address'))
        elif kind == 'end':
            if len(self.written) < 4:
                self.faults.add((line, 'output-unwritten'))
            raise Ended
        elif kind == 'if':
            self.block(second if self.booleans[first] else third)
        elif kind == 'call' and self.booleans[first]:
            self.block(second)
        elif kind == 'skip' and self.booleans[first] != second:
            self.block(third)
        elif kind == 'for':
            self.block(second * self.passes)


def modelled_faults(program):
    faults = set()
    for *booleans, passes in itertools.product(*[(False, True)] * BOOLEANS, (1, 2)):
        try:
            Run(booleans, passes, faults).block(program.routines[-1])
        except Ended:
            pass
    return faults


class Model(CommandTest):
    def test_the_checks_find_what_the_model_does(self):
        seen = []
        for seed in range(400):
            program = Program(random.Random(seed))
            source = '\n'.join(program.lines)
            said = self.vskit('check', '-Wno-error', self.write('a.pica', source)).stderr
            if '[block-depth]' in said:
                continue
            found = {(int(line), name) for line, name in
                     re.findall(r'^a.pica:(\d+):.* \[([a-z-]+)\]$', said, re.M) if name in RULES}
            expected = modelled_faults(program)
            unset = {fault for fault in expected if fault[1] == 'unset-address'}
            # One report stands for all the reads of an unset register.
            self.assertEqual(found - unset, expected - unset, f'seed {seed}\n{source}')
            self.assertEqual(len(found & unset), bool(unset), f'seed {seed}\n{source}')
            seen.append({name for _, name in expected})
        for rule in RULES:
            self.assertGreater(sum(rule in names for names in seen), 30, rule)
            self.assertGreater(sum(rule not in names for names in seen), 30, rule)


if __name__ == '__main__':
    unittest.main()
