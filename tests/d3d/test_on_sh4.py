"""Direct3D's semantics in SH4 kernels, under MAME."""
import unittest

from d3d_consoles import ConsoleTest, on_sh4


class OnSH4(ConsoleTest):
    def test_each_rule(self):
        self.check_rules(on_sh4, 1e-4)

    def test_random_shaders(self):
        self.check_random(on_sh4, 1e-4)


if __name__ == '__main__':
    unittest.main()
