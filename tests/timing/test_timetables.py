"""The vendor's nine timetables, the examples that follow from its rules, and the probes."""
import json
import re
import unittest

from harness import EXAMPLES, SOURCE, CommandTest

BADLY_ORDERED = ['mul r6, r13, r14', 'mad r13, r6, r2, r3', 'add r11, r4, r5', 'mad r4, r11, r5, r15',
                 'add r10, c40, r1']
DOT = 'read MUL ADD ADD post write'

# The source, and for each instruction the clock at which its row starts, with the row.
VENDOR = [
    (['m4x4 r7, r3, c16'], [(1, DOT), (2, DOT), (3, DOT), (4, DOT)], 9),
    (['m4x3 r7.xyz, r3, c16'], [(1, DOT), (2, DOT), (3, DOT)], 8),
    (['m3x3 r7.xyz, r3, c16'], [(1, DOT), (2, DOT), (3, DOT)], 8),
    (BADLY_ORDERED, [(1, 'read MUL post write'), (2, '-- -- read MUL ADD post write'),
                     (5, 'read -- ADD post write'), (7, '-- -- read MUL ADD post write'),
                     (10, 'read -- ADD post write')], 14),
    ([BADLY_ORDERED[n] for n in (0, 2, 4, 1, 3)],
     [(1, 'read MUL post write'), (2, 'read ADD post write'), (3, 'read ADD post write'),
      (4, 'read MUL ADD post write'), (5, 'read MUL ADD post write')], 9),
    (['crs r9.xyz, c30, v5'], [(1, 'read MUL post write'), (2, '-- -- read MUL ADD post write')], 8),
    (['lrp r9, v4, c30, r12'], [(1, 'read ADD post write'), (2, '-- -- read MUL ADD post write')], 8),
    (['frc r9, v6'], [(1, 'read FLOOR write'), (2, '-- read ADD post write')], 6),
    (['sgn r9, v6, r10, r11'],
     [(1, 'read SLT write'), (2, 'read SLT write'), (3, '-- read ADD post write')], 7),
    (['pow r9, r4.w, r5.z'], [(1, 'read LOG LOG post write'), (2, '-- -- -- read MUL post write'),
                              (6, '-- -- read EXP EXP post write')], 12),
]

# The source, the clocks of issue and the total.
DERIVED = [
    (['m4x4 r7, v2, c16', 'm4x4 o3, r7, c24'], [1, 2, 3, 4, 9, 10, 11, 12], 17),
    (['dp3 r0.x, r1, r1', 'rsq r0.x, r0.x', 'mul r2, r1, r0.x'], [1, 6, 10], 13),
    (['exp r0, r1.x', 'mul r2, r3, r3'], [1, 2], 6),
    (['dp4 r0, r1, r1', 'add r2, r3, r3'], [1, 2], 7),
    (['mova a0.x, r1.x', 'mov r2, r3'], [1, 5], 7),
    (['sub r0, r1, r2'], [1], 4),
]


class Timetables(CommandTest):
    def time(self, lines, *words):
        name = self.write('t.vsh', '\n'.join(lines))
        return json.loads(self.vskit('time', name, '--json', *words).stdout)

    def rules(self, **values):
        rows = ''.join(f'<rule name="{name.replace("_", "-")}" value="{value}" source="assumed"/>'
                       for name, value in values.items())
        return '--spec', self.write('rules.xml', f'<timing>{rows}</timing>')

    def test_the_vendors_tables(self):
        for lines, rows, total in VENDOR:
            with self.subTest(lines[0]):
                report = self.time(lines)
                self.assertEqual(report['clocks'], total)
                for (start, row), found in zip(rows, report['instructions'], strict=True):
                    cells = list(enumerate(row.split(), start))
                    self.assertEqual([(stage['clock'], stage['name']) for stage in found['stages']],
                                     [cell for cell in cells if cell[1] != '--'])
                    self.assertEqual(found['stall'], row.count('--'))
                    self.assertEqual(found['cause'] is None, '--' not in row)

    def test_a_stall_names_the_line_that_it_waits_for(self):
        rows = self.time(BADLY_ORDERED)['instructions']
        self.assertEqual([row['waits_for_line'] for row in rows], [None, 1, 2, 3, 4])

    def test_what_follows_from_the_rules(self):
        for lines, issues, total in DERIVED:
            with self.subTest(lines[0]):
                report = self.time(lines)
                self.assertEqual(([row['issue'] for row in report['instructions']], report['clocks']),
                                 (issues, total))

    def test_skipping_one_instruction_saves_nothing(self):
        lines = ['ifb b5', 'add r0, r1, r1', 'endif', 'mul r2, r1, r1', 'mul r3, r1, r1']
        for value, issues in (1, [1, 2, 3, 4]), (0, [1, 3, 4]):
            report = self.time(lines, '--uniforms', self.write('u', f'b5 {value}'))
            self.assertEqual(([row['issue'] for row in report['instructions']], report['clocks']),
                             (issues, 7))

    def test_either_conflict_explains_the_badly_ordered_table(self):
        for adder, write, totals in (1, 0, [14, 5, 7]), (0, 1, [14, 6, 6]), (0, 0, [12, 5, 6]):
            rules = self.rules(adder_conflict=adder, write_conflict=write)
            self.assertEqual([self.time(lines, *rules)['clocks']
                              for lines in (BADLY_ORDERED, DERIVED[2][0], DERIVED[3][0])], totals)

    def test_each_assumed_rule_has_probes_that_tell_its_readings_apart(self):
        assumed = re.findall(r'<rule name="(\S+)" value="1" source="assumed"',
                             (SOURCE / 'spec' / 'timing.xml').read_text())
        page = (SOURCE / 'docs' / 'measuring.md').read_text()
        self.assertTrue(assumed)
        for name in assumed:
            stem = EXAMPLES / 'probes' / name
            control, other_control, probe, other_probe = (
                json.loads(self.vskit('time', f'{stem}.{kind}.pica', '--json', '-Werror', *spec).stdout)['clocks']
                for kind in ('control', 'probe') for spec in ([], ['--spec', f'{stem}.xml']))
            self.assertEqual(control, other_control, name)
            self.assertGreaterEqual(abs(probe - other_probe), 256, name)
            self.assertRegex(page, rf'\| `{name}` \|.*\| {control} \| {probe} \| {other_probe} \|')


if __name__ == '__main__':
    unittest.main()
