"""Direct3D's semantics in ARM60 kernels, under QEMU."""
import unittest

from d3d_consoles import ConsoleTest, on_3do


def fits_fixed(value):
    return abs(value) < 32768


class On3DO(ConsoleTest):
    def test_each_rule(self):
        self.check_rules(on_3do, 2 ** -10, fits_fixed)

    def test_random_shaders(self):
        self.check_random(on_3do, 2 ** -10, fits_fixed)


if __name__ == '__main__':
    unittest.main()
