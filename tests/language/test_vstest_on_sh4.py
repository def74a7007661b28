"""The runs of the .vstest files that a console's numbers can give, as SH4 kernels under MAME."""
import re
import sys
import unittest

import vstest
from harness import SOURCE, CommandTest

sys.path.insert(0, str(SOURCE / 'tests' / 'd3d'))
from d3d_consoles import Job, on_sh4


def suits_a_kernel(run):
    """A kernel's uniforms go by register, not by name."""
    return not run.words and not run.fault and all(re.fullmatch(r'[cib]\d+', key) for key in run.uniforms)


class OnSH4(CommandTest):
    def test_runs(self):
        jobs, runs = [], []
        for number, program in enumerate(vstest.all_programs(SOURCE / 'tests')):
            for run in program.runs:
                if '.vstest' in program.place and suits_a_kernel(run):
                    shader = self.folder / f'expanded{number}.vsh'
                    self.vskit('expand', *program.write(self.folder), '-o', shader)
                    vertex = {f'v{n}': (0, 0, 0, 1) for n in range(16)} | run.inputs
                    jobs.append(Job(shader, run.uniforms, [vertex]))
                    runs.append((program.place, run))
        self.assertTrue(jobs)
        for (place, run), [results] in zip(runs, on_sh4(self.folder, jobs), strict=True):
            with self.subTest(place, run=run.name):
                self.assertEqual(run.mismatches(results, 1e-5), [])


if __name__ == '__main__':
    unittest.main()
