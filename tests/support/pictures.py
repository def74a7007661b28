"""Just enough PNG for the tests: 8-bit RGBA, as rows of (red, green, blue, alpha)."""
import struct
import zlib


def encode_png(rows):
    def chunk(tag, body):
        return struct.pack('>I', len(body)) + tag + body + struct.pack('>I', zlib.crc32(tag + body))

    header = struct.pack('>IIBBBBB', len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    data = b''.join(b'\0' + bytes(part for pixel in row for part in pixel) for row in rows)
    return (b'\x89PNG\r\n\x1a\n' + chunk(b'IHDR', header) + chunk(b'IDAT', zlib.compress(data)) +
            chunk(b'IEND', b''))


def decode_png(png):
    width, height, depth, kind = struct.unpack('>IIBB', png[16:26])
    assert (depth, kind) == (8, 6)
    data, at = b'', 8
    while at < len(png):
        size, tag = struct.unpack('>I4s', png[at:at + 8])
        data += png[at + 8:at + 8 + size] if tag == b'IDAT' else b''
        at += size + 12
    data, rows, above = zlib.decompress(data), [], bytes(4 * width + 4)
    for start in range(0, height * (4 * width + 1), 4 * width + 1):
        row = bytearray(4) + data[start + 1:start + 1 + 4 * width]
        for i in range(4, len(row) if data[start] else 0):
            left, up, corner = row[i - 4], above[i], above[i - 4]
            paeth = min(left, up, corner, key=lambda near: abs(left + up - corner - near))
            row[i] = (row[i] + (left, up, (left + up) // 2, paeth)[data[start] - 1]) % 256
        rows.append([tuple(row[i:i + 4]) for i in range(4, len(row), 4)])
        above = row
    return rows
