"""Source in each dialect, as editors save it."""
import unittest

from harness import EXAMPLES, CommandTest

SOURCES = {'quickstart.vsh': b'//', 'lit.pica': b';', 'cloth.vsh': b';'}
ENDS_IN_A_BACKSLASH = '\u8868'.encode('shift_jis')


def forms_of(clean, comment):
    return {
        'CRLF': clean.replace(b'\n', b'\r\n'),
        'CR': clean.replace(b'\n', b'\r'),
        'byte order mark': b'\xef\xbb\xbf' + clean,
        'no last newline': clean.rstrip(),
        'DOS end of file': clean + b'\x1a',
        'tabs': clean.replace(b' ', b'\t'),
        'Latin-1 comments': clean.replace(b'\n', b' ' + comment + b' gr\xf6\xdfer\n'),
        'Shift-JIS comments': clean.replace(b'\n', b' ' + comment + ENDS_IN_A_BACKSLASH + b'\n'),
    }


class SavedSources(CommandTest):
    def binary(self, source):
        self.vskit('asm', self.write('shader.vsh', source), '-o', 'out')
        return self.read('out')

    def test_each_form_gives_the_clean_binary(self):
        self.assertEqual(ENDS_IN_A_BACKSLASH[-1:], b'\\')
        for name, comment in SOURCES.items():
            clean = (EXAMPLES / name).read_bytes()
            expected = self.binary(clean)
            for form, source in forms_of(clean, comment).items():
                with self.subTest(name, form=form):
                    self.assertEqual(self.binary(source), expected)

    def test_an_error_keeps_its_line(self):
        for form, source in forms_of(b'nop\n\nfrob r0\n', b'//').items():
            with self.subTest(form):
                self.assertRegex(self.vskit('check', self.write('s.vsh', source), status=1).stderr,
                                 r'\As.vsh:3:1: error: `frob`')

    def test_utf_16_is_named(self):
        for encoding in 'utf-16', 'utf-16-le', 'utf-16-be':
            with self.subTest(encoding):
                name = self.write('wide.vsh', (EXAMPLES / 'lit.pica').read_text().encode(encoding))
                self.assertIn('UTF-16', self.vskit('check', name, status=1).stderr)


if __name__ == '__main__':
    unittest.main()
