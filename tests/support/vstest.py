"""Reads .vstest files. Each holds programs, and each program starts with a `[source]` section.

    [source DIALECT OPTION...]   the text. A line may end in `; expect: NAME at COLUMN, NAME`;
                                 `vskit check` must report just those. DIALECT may be `auto`
    [link]                       a further source file of the program
    [include NAME]               a file for it to include
    [expands]                    the lines of `vskit expand`, but for blanks
    [run NAME WORD...]           one vertex:
        set c0..c1 = (1 0 0 0) (0 1 0 0)      uniforms and inputs; `set b0 = true`
        expect o0 = (1 0 nan 0) exact         or `within 1e-4`
        fault NAME                            the diagnostic that stops it

A run's words are `float24`, for that model; `host`, if no console kernel can give it;
and `todo`, if it must still fail. Lines that start with `//` are comments.
"""
import math
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional

Vector = tuple[float, ...]
EXPECTATION = re.compile(r'\s*; expect: (.*)')


@dataclass
class Run:
    name: str
    words: list[str] = field(default_factory=list)
    uniforms: dict[str, Vector] = field(default_factory=dict)
    inputs: dict[str, Vector] = field(default_factory=dict)
    outputs: dict[str, tuple[Vector, float]] = field(default_factory=dict)  # with the tolerance
    fault: Optional[str] = None

    def set(self, register: str, value: Vector) -> None:
        (self.inputs if register[0] == 'v' else self.uniforms)[register] = value

    def mismatches(self, results: dict[str, Vector], least_tolerance: float = 0) -> list[str]:
        return [f'{name} is {results.get(name)}, not {value}'
                for name, (value, tolerance) in self.outputs.items()
                if name not in results or not all(
                    agree(*pair, max(tolerance, least_tolerance)) for pair in zip(results[name], value))]


@dataclass
class Program:
    place: str
    options: list[str]
    files: dict[str, str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    diagnostics: list[tuple[str, int, str, Optional[int]]] = field(default_factory=list)
    expansion: Optional[list[str]] = None
    runs: list[Run] = field(default_factory=list)

    def write(self, folder: Path) -> list[str]:
        """Gives the arguments that load it."""
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        return [*self.sources, *self.options]

    def add_file(self, name: str, lines: list[str]) -> None:
        for number, line in enumerate(lines, 1):
            for item in ', '.join(EXPECTATION.findall(line)).split(', '):
                rule, _, column = item.partition(' at ')
                if rule:
                    self.diagnostics.append((name, number, rule, int(column) if column else None))
        self.files[name] = ''.join(EXPECTATION.sub('', line) + '\n' for line in lines)


def agree(result: float, expected: float, tolerance: float) -> bool:
    if math.isnan(expected):
        return math.isnan(result)
    return math.isclose(result, expected, rel_tol=tolerance, abs_tol=tolerance)


def number(text: str) -> float:
    value = float.fromhex(text) if 'x' in text else float(text)
    return struct.unpack('f', struct.pack('f', value))[0]


def assignments(text: str) -> Iterator[tuple[str, Vector]]:
    names, _, values = text.partition(' = ')
    vectors = [tuple(map(number, group.split())) for group in re.findall(r'\((.*?)\)', values)]
    span = re.fullmatch(r'(\D+)(\d+)\.\.\1(\d+)', names)
    registers = [f'{span[1]}{i}' for i in range(int(span[2]), int(span[3]) + 1)] if span else [names]
    return zip(registers, vectors or [{'false': (0,), 'true': (1,)}[values]], strict=True)


def read_run(words: list[str], lines: list[str]) -> Run:
    run = Run(words[0], words[1:])
    for verb, rest in (line.split(' ', 1) for line in lines):
        if verb == 'set':
            for register, value in assignments(rest):
                run.set(register, value)
        elif verb == 'fault':
            run.fault = rest
        elif verb == 'expect' and (match := re.fullmatch(r'(.*\)) (?:exact|within (\S+))', rest)):
            run.outputs |= {name: (value, float(match[2] or 0)) for name, value in assignments(match[1])}
        else:
            raise ValueError(f'cannot read `{verb} {rest}`')
    if not (run.outputs or run.fault) or set(run.words) - {'float24', 'host', 'todo'}:
        raise ValueError(f'the run {run.name} expects nothing, or has an unknown word')
    return run


def read(path: Path) -> list[Program]:
    text = path.read_text()
    programs: list[Program] = []
    for section in re.finditer(r'^\[(.*)\]\n((?:(?!\[).*\n)*)', text, re.M):
        kind, *words = section[1].split()
        lines = section[2].splitlines()
        content = [line.strip() for line in lines if line.strip() and not line.startswith('//')]
        if kind == 'source':
            line = text.count('\n', 0, section.start()) + 1
            programs.append(Program(f'{path.name}:{line}', ['--dialect', *words]))
        program = programs[-1]
        if kind in ('source', 'link'):
            program.sources.append(f'{len(program.sources)}.vsh')
            program.add_file(program.sources[-1], lines)
        elif kind == 'include':
            program.add_file(words[0], lines)
        elif kind == 'expands':
            program.expansion = content
        elif kind == 'run':
            program.runs.append(read_run(words, content))
        else:
            raise ValueError(f'{program.place}: no section is called {kind}')
    return programs


def read_case(path: Path) -> Program:
    """A whole source file whose first comments give inputs and outputs, as in language/cases/."""
    text = path.read_text()
    run = Run(path.name)
    for verb, name, values in re.findall(r'; (input|uniform|expect): (\w+) = (.*)', text):
        value = tuple(map(number, values.split()))
        if verb == 'expect':
            run.outputs[name] = (value, 0)
        else:
            run.set(name, value)
    return Program(path.name, [], {path.name: text}, [path.name], runs=[run] if run.outputs else [])


def all_programs(tests: Path) -> list[Program]:
    return [*(program for path in sorted(tests.rglob('*.vstest')) for program in read(path)),
            *map(read_case, sorted(tests.glob('language/cases/*.pica')))]
