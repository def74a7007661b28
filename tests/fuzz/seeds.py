"""Usage: seeds.py VSKIT FOLDER

Writes a folder of starting inputs for each reader, from the examples, the tests and the tables.
"""
import hashlib
import re
import subprocess
import sys
import xml.etree.ElementTree as xml
from pathlib import Path
from textwrap import dedent
from typing import Iterator

from pictures import encode_png

ROOT = Path(__file__).resolve().parents[2]
NAMED_DATA = {
    'uniforms': b'projection[1] = (1, 2, 3, 4)\nbones[2..3] 0,5 1 2 3 4 5 6 7\ncount 3 0 1\nlit true\n',
    'table': b'\xef\xbb\xbfTitle\r\n\r\n"position.x";normal.y\r\n1,5;-inf\r\n',
}


def sources() -> Iterator[bytes]:
    for pattern in '*.pica', '*.vsh':
        for folder in 'examples', 'tests':
            yield from (path.read_bytes() for path in (ROOT / folder).rglob(pattern))
    for path in ROOT.glob('tests/**/*.vstest'):
        yield from re.findall(rb'^\[source.*\n((?:[^[\n].*\n|\n)*)', path.read_bytes(), re.M)
    for path in ROOT.glob('spec/diagnostics/*.xml'):
        yield from (dedent(element.text or '').encode() for element in xml.parse(path).iter()
                    if element.tag in ('wrong', 'right'))


def dialect_of(source: bytes) -> str:
    if re.search(rb'^\s*vs[._]\d', source, re.M | re.I):
        return 'd3d'
    return 'picasso' if re.search(rb'^\s*\.proc', source, re.M) else 'vendor'


def seeds(vskit: str) -> Iterator[tuple[str, bytes]]:
    def output(*words: str, given: bytes = b'') -> bytes:
        return subprocess.run([vskit, *words, '-o', '-'], input=given, capture_output=True).stdout

    for source in sources():
        dialect = dialect_of(source)
        yield dialect, source
        yield 'bytecode' if dialect == 'd3d' else 'shbin', output('asm', '-Wno-error', '-', given=source)
    for reader, pattern in ('uniforms', '*.uniforms'), ('table', '*.csv'):
        yield reader, NAMED_DATA[reader]
        yield from ((reader, path.read_bytes()[:1000]) for path in ROOT.glob(f'examples/{pattern}'))
    picture = encode_png([[(40 * x, 60 * y, 0, 255) for x in range(6)] for y in range(4)])
    for options in [], ['--keep=windows'], ['--keep=palette-loads', '--keep=repeated-loads']:
        memory = output('cel', 'build', '-', '--tile=4x2', *options, given=picture)
        yield 'cel', memory
    yield 'cel', (b'CCB \0\0\0\x50\0\0\0\0' + memory[:68] + b'PDAT\0\0\0\x28' + memory[-32:] +
                  b'PLUT\0\0\0\x10\0\0\0\x02\x7f\xff\x03\xe0')


def main(vskit: str, folder: str) -> None:
    for reader, seed in seeds(vskit):
        Path(folder, reader).mkdir(parents=True, exist_ok=True)
        Path(folder, reader, hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == '__main__':
    main(*sys.argv[1:])
