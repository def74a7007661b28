"""What the tests of `run` share."""
import struct

from harness import CommandTest

ENGINES = ['reference', 'simd', 'jit']


def shader(body, declarations='', outputs='.out outPos position'):
    return f'{declarations}\n{outputs}\n.proc main\n{body}\nend\n.end\n'


def rows_of(text):
    return [[float(cell) for cell in line.split(',')] for line in text.splitlines()[1:]]


def single(value):
    return struct.unpack('f', struct.pack('f', value))[0]


class RunTest(CommandTest):
    def rows(self, *words, **options):
        return rows_of(self.vskit('run', *words, **options).stdout)

    def refuses(self, words, *parts, status=1):
        message = self.vskit('run', *words, status=status).stderr
        for part in parts:
            self.assertIn(part, message)
        return message
