"""Runs every .vstest file, and the cases, on every engine. support/vstest.py gives the format."""
import csv
import io
import re
import subprocess
import unittest

import vstest
from harness import SOURCE, VSKIT, CommandTest

PROGRAMS = vstest.all_programs(SOURCE / 'tests')
ROUTES = ['--engine reference', '--engine simd', '--engine simd --lanes 4', '--engine jit']
REPORT = re.compile(r'^(\S+):(\d+):(\d+): (error|warning|note): .* \[([a-z0-9-]+)\]$', re.M)


def batches(runs):
    """Runs that differ only in their inputs share a draw, so that lanes diverge."""
    groups = {}
    for run in runs:
        alone = run.name if run.fault or 'todo' in run.words else None
        groups.setdefault((str(run.uniforms), 'float24' in run.words, alone), []).append(run)
    return groups.values()


def read_table(text):
    for row in csv.DictReader(io.StringIO(text)):
        registers = {}
        for column, value in row.items():
            registers.setdefault(column.split('.')[0], []).append(vstest.number(value))
        yield registers


class Language(CommandTest):
    def check(self, arguments):
        done = subprocess.run([VSKIT, 'check', *arguments], cwd=self.folder, capture_output=True,
                              text=True, timeout=60, check=False)
        reports = REPORT.findall(done.stderr)
        self.assertEqual(done.returncode, any(report[3] == 'error' for report in reports), done.stderr)
        self.assertEqual(done.stderr.count('help: '), len(reports), done.stderr)
        self.assertNotIn('Sanitizer', done.stderr)
        return reports, done.stderr

    def write_data(self, runs):
        self.write('uniforms', ''.join(f'{name} {" ".join(f"{x:.9g}" for x in value)}\n'
                                       for name, value in runs[0].uniforms.items()))
        names = sorted({'v0', *(name for run in runs for name in run.inputs)})
        rows = [[f'{name}.{lane}' for name in names for lane in 'xyzw'],
                *([f'{x:.9g}' for name in names for x in run.inputs.get(name, (0, 0, 0, 1))]
                  for run in runs)]
        self.write('inputs.csv', ''.join(','.join(row) + '\n' for row in rows))

    def draw(self, arguments, runs):
        numeric = 'float24' if 'float24' in runs[0].words else 'float32'
        done = self.vskit('run', *arguments, '--uniforms', 'uniforms', '--inputs', 'inputs.csv',
                          '--numeric', numeric, status=int(bool(runs[0].fault)))
        if runs[0].fault:
            self.assertRegex(done.stderr, rf'error: .* \[{runs[0].fault}\]')
            return
        for run, results in zip(runs, read_table(done.stdout), strict=True):
            mismatches = run.mismatches(results)
            self.assertEqual(bool(mismatches), 'todo' in run.words, f'{run.name}: {mismatches}')

    def test_diagnostics(self):
        for program in (each for each in PROGRAMS if '.vstest' in each.place):
            with self.subTest(program.place):
                reports, text = self.check(program.write(self.folder))
                columns = {found[:3] for found in program.diagnostics if found[3]}
                given = [(file, int(line), name, int(column) if (file, int(line), name) in columns else None)
                         for file, line, column, _, name in reports]
                self.assertCountEqual(given, program.diagnostics, text)

    def test_expansions(self):
        for program in (each for each in PROGRAMS if each.expansion is not None):
            with self.subTest(program.place):
                lines = self.vskit('expand', *program.write(self.folder)).stdout.splitlines()
                self.assertEqual([line.strip() for line in lines if line.strip()], program.expansion)

    def test_runs(self):
        self.assertTrue(any(program.runs for program in PROGRAMS))
        for program in PROGRAMS:
            for runs in batches(program.runs):
                arguments = program.write(self.folder)
                self.write_data(runs)
                for route in ROUTES:
                    with self.subTest(program.place, run=runs[0].name, route=route):
                        self.draw([*arguments, *route.split()], runs)

    def test_runs_after_expansion_and_after_optimising(self):
        for program in (each for each in PROGRAMS if each.runs):
            with self.subTest(program.place):
                arguments = program.write(self.folder)
                self.write('expanded.vsh', self.vskit('expand', *arguments).stdout)
                for runs in batches(program.runs):
                    self.write_data(runs)
                    self.draw(['expanded.vsh'], runs)
                    if 'd3d' not in arguments and not runs[0].fault:
                        self.draw([*arguments, '-O'], runs)

    def test_cases_draw_the_stated_report(self):
        cases = [each for each in PROGRAMS if '.vstest' not in each.place]
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case.place):
                stated = re.findall(r'; expect: (error|warning) at line (\d+)', case.files[case.place])
                reports, text = self.check(case.write(self.folder))
                self.assertEqual({(severity, line) for _, line, _, severity, _ in reports},
                                 set(stated), text)


if __name__ == '__main__':
    unittest.main()
