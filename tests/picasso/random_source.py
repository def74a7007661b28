"""Seeded random programs in picasso's dialect, which picasso reads correctly or refuses."""
import random

from parity import Job

UNARY = 'mov flr rcp rsq ex2 lg2 litp'.split()
BINARY = 'add mul dp3 dp4 min max'.split()
INVERTIBLE = 'dph dst sge slt dphi dsti sgei slti'.split()
OUTPUT_TYPES = ('position pos normalquat nquat color clr texcoord0 tcoord0 texcoord0w tcoord0w '
                'texcoord1 tcoord1 texcoord2 tcoord2 view dummy').split()
SHARED_UNIFORMS = [('.fvec', 'mvp', 4), ('.fvec', 'tint', 1), ('.fvec', '_hidden', 2),
                   ('.fvec', 'light$dir', 1), ('.fvec', 'bones', 9), ('.ivec', 'counts', 1),
                   ('.bool', 'flags', 3), ('.bool', 'fog', 1)]
BANKS = {'.fvec': 'c', '.ivec': 'i', '.bool': 'b'}


class Source:
    """One file, written from the top. `names` holds the aliases of each register bank so far."""

    def __init__(self, rng: random.Random, procedures: list[str], swizzles: list[str]) -> None:
        self.rng = rng
        self.procedures = procedures
        self.swizzles = swizzles
        self.lines: list[str] = []
        self.names: dict[str, list[str]] = {bank: [] for bank in 'vrcoib'}
        self.labels: list[str] = []
        self.serial = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f'{stem}_{self.serial}'

    def emit(self, word: str, *operands: str, between: str = ', ') -> None:
        if between == ', ':
            between = self.rng.choice([', ', ', ', ',', ' , ', ',\t'])
        line = (word.upper() if self.chance(0.05) else word) + ' ' + between.join(operands)
        self.lines.append('\t' + line + (" ; it's: a /* comment" if self.chance(0.05) else ''))

    def real(self) -> str:
        if self.chance(0.3):
            return self.rng.choice(['0', '-0.0', '1.', '.5', '+2', '1.5f', '0x10', '0x1.8p-3', 'inf',
                                    '-inf', '0.99999999', '1e-30', '1.5e-19', '2e-19', '1e30'])
        return f'{self.rng.uniform(-2, 2) * 10 ** self.rng.randint(-22, 18):.9g}'

    def reals(self) -> str:
        return '(' + ', '.join(self.real() for _ in range(4)) + ')'

    def integers(self) -> str:
        return '(' + ', '.join(str(self.rng.randint(-128, 255)) for _ in range(4)) + ')'

    def register(self, bank: str) -> str:
        if self.names[bank] and self.chance(0.5):
            return self.rng.choice(self.names[bank])
        return bank + str(self.rng.randrange(dict(v=15, r=16, c=96, o=7, i=4, b=16)[bank]))

    def swizzle(self) -> str:
        letters = self.rng.choice(self.swizzles)
        alphabet = self.rng.choice(['xyzw'] * 6 + ['rgba', 'stpq', 'XYZW'])
        return letters.translate(str.maketrans('xyzw', alphabet))

    def mask(self) -> str:
        return self.rng.choice(['', '', '', '.x', '.y', '.xy', '.zw', '.xyz', '.w', '.zx', '.xxz'])

    def source(self, register: str, indexable: bool = False) -> str:
        if indexable and self.chance(0.3):
            index = self.rng.choice(['a0.x', 'a0.y', 'aL', 'a0', 'a1', 'a2', 'lcnt', 'A0.X'])
            register = f'c{self.rng.randrange(90)}' + self.rng.choice(
                [f'[{index}]', f'[{index}+2]', f'[ {index} + 3 ]', '[5]'])
        return ('-' if self.chance(0.1) else '') + register + self.swizzle()

    def arithmetic(self) -> None:
        one_input = self.register('v')
        bank = self.rng.choice('ccrv')
        wide = self.source(one_input if bank == 'v' else self.register(bank), bank == 'c')
        narrow = [self.source(self.rng.choice([one_input, self.register('r')])) for _ in range(2)]
        dst = self.rng.choice([self.register('o'), f'r{self.rng.randrange(16)}']) + self.mask()
        kind = self.rng.randrange(12)
        if kind < 3:
            self.emit(self.rng.choice(UNARY), dst, wide)
        elif kind < 6:
            self.emit(self.rng.choice(BINARY), dst, wide, narrow[0])
        elif kind < 8:
            self.emit(self.rng.choice(INVERTIBLE), dst, *self.rng.sample([wide, narrow[0]], 2))
        elif kind < 10:
            self.emit(self.rng.choice(['mad', 'madi']), dst, narrow[0],
                      *self.rng.sample([wide, narrow[1]], 2))
        elif kind < 11:
            self.emit('cmp', wide, *self.rng.choices('eq ne lt le gt GE'.split(), k=2), narrow[0])
        else:
            self.emit('mova', self.rng.choice('a0.x a0.y a0.xy a0 a1 a01'.split()), wide)

    def condition(self) -> str:
        flags = ['!' * self.rng.randrange(3) + flag
                 for flag in self.rng.sample(['cmp.x', 'cmp.y'], self.rng.randint(1, 2))]
        return self.rng.choice([' && ', ' || ', '&', ' | ']).join(flags)

    def transfer(self) -> None:
        procedure = self.rng.choice(self.procedures)
        label = self.fresh('place')
        word, *operands = self.rng.choice([
            ['call', procedure], ['callc', self.condition(), procedure],
            ['callu', self.register('b'), procedure], ['jmpc', self.condition(), label],
            ['jmpu', self.rng.choice(['', '!']) + self.register('b'), label],
            ['break'], ['breakc', self.condition()], ['nop'], ['end'], ['emit']])
        self.labels.append(label)
        self.emit(word, *operands)

    def block(self, depth: int) -> None:
        word, operand = self.rng.choice(
            [('ifu', self.register('b')), ('ifc', self.condition()), ('for', self.register('i'))])
        self.emit(word, operand)
        self.body(self.rng.randrange(4), depth + 1)
        if word != 'for' and self.chance(0.5):
            self.emit('.else')
            self.body(self.rng.randrange(3), depth + 1)
        self.emit('.end')

    def body(self, length: int, depth: int = 0) -> None:
        for _ in range(length):
            kind = self.rng.random()
            if kind < 0.12 and depth < 4:
                self.block(depth)
            elif kind < 0.27:
                self.transfer()
            elif kind < 0.31:
                self.declaration()
            elif kind < 0.315:
                flags = self.rng.choice(['', ', prim', ', inv', ', invert primitive'])
                self.emit('setemit', f'{self.rng.randrange(3)}{flags}')
            else:
                self.arithmetic()
            if self.labels and self.chance(0.4):
                self.lines.append(self.labels.pop() + ':')

    def constant_array(self, name: str) -> None:
        rows = self.rng.randint(1, 3)
        self.emit('.constfa', f'{name}[{self.rng.choice(["", rows, rows + 1])}]')
        for _ in range(rows):
            self.emit('.constfa', self.reals())
        self.emit('.end')

    def declaration(self) -> None:
        name = self.fresh(self.rng.choice(['name', '_name', 'n$']))
        kind = self.rng.randrange(9)
        bank = 'c'
        if kind < 2:
            self.emit('.constf', name + self.rng.choice(['', ' ']) + self.reals())
        elif kind == 2:
            self.constant_array(name)
        elif kind == 3 and len(self.names['i']) < 2:
            bank = 'i'
            self.emit('.consti', name + self.integers())
        elif kind == 4:
            bank = 'v'
            self.emit('.in', name, self.rng.choice(['', f'v{self.rng.randrange(15)}']), between=' ')
        elif kind == 5:
            self.emit(*self.rng.choice([
                ('.setf', f'c{self.rng.randrange(96)}{self.reals()}'),
                ('.seti', f'i{self.rng.randrange(4)}{self.integers()}'),
                ('.setb', self.register('b') + self.rng.choice([' true', ' OFF', ' 1']))]))
            return
        else:
            bank = self.rng.choice('vrc')
            self.emit('.alias', name, self.source(self.register(bank)), between=' ')
        self.names[bank].append(name)

    def interface(self) -> None:
        for word, name, size in self.rng.sample(SHARED_UNIFORMS, self.rng.randrange(6)):
            self.emit(word, name if size == 1 else f'{name}[{size}]')
            self.names[BANKS[word]].append(name)
        for number in self.rng.sample(range(4, 7), self.rng.randrange(3)):
            self.emit('.out', '-', self.rng.choice(OUTPUT_TYPES), f'o{number}.xy', between=' ')
            self.emit('.out', '-', self.rng.choice(OUTPUT_TYPES), f'o{number}.w', between=' ')
        for _ in range(self.rng.randrange(4)):
            self.names['o'].append(self.fresh('out'))
            self.emit('.out', self.names['o'][-1], self.rng.choice(OUTPUT_TYPES) + self.mask(),
                      between=' ')

    def crowd_table(self) -> None:
        """Enough names on one register for picasso's unstable sort to show."""
        for _ in range(self.rng.randrange(10, 40)):
            self.emit(*self.rng.choice([('.in', self.fresh('in'), f'v{self.rng.randrange(4)}')] * 3
                                       + [('.fvec', self.fresh(f'crowd{self.rng.randrange(9999)}'))]),
                      between=' ')

    def write(self, own: list[str], length: int) -> str:
        if self.chance(0.25):
            self.emit('.gsh', self.rng.choice(['', 'point c3', 'variable c48 3', 'subdivision c8 2',
                                               'fixed c24 c4 4', 'particle c9 c0 1']))
        if self.chance(0.4):
            self.emit(*self.rng.choice([('.entry', self.rng.choice(self.procedures))] * 2
                                       + [('.nodvle',)]))
        self.interface()
        if self.chance(0.1):
            self.crowd_table()
        for _ in range(self.rng.randrange(6)):
            self.declaration()
        for name in own:
            self.emit('.proc', name)
            self.body(self.rng.randrange(length))
            self.emit('.end')
        self.lines += [label + ':' for label in self.labels]
        return self.rng.choice(['\n', '\r\n']).join(self.lines)


def random_job(seed: int) -> Job:
    rng = random.Random(seed)
    count = rng.choice([1, 1, 2, 3])
    procedures = ['main'] + [f'part{i}' for i in range(rng.randrange(4))]
    swizzles = [''] + ['.' + ''.join(rng.choices('xyzw', k=rng.randint(1, 4)))
                       for _ in range(rng.choice([1, 3, 20]))]
    texts = [Source(rng, procedures, swizzles).write(procedures[i::count], rng.choice([6, 20, 50]))
             for i in range(count)]
    return Job(tuple(texts), ('-n',) if rng.random() < 0.1 else ())
