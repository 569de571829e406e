"""A TrueType font of capitals that are five pixels high. It is sharp at sizes that are multiples of 8."""

from struct import pack, unpack

# Each glyph is five rows from the top, as one octal digit for the three pixels of each.
GLYPHS = {
    "?": "61202", " ": "00000", "!": "22202", ",": "00024", "-": "00700", ".": "00002", "/": "11244", ":": "02020",
    "0": "75557", "1": "26227", "2": "61247", "3": "61216", "4": "55711", "5": "74616", "6": "34757", "7": "71222",
    "8": "75757", "9": "75716", "A": "25755", "B": "65656", "C": "34443", "D": "65556", "E": "74647", "F": "74644",
    "G": "34553", "H": "55755", "I": "72227", "J": "11152", "K": "55655", "L": "44447", "M": "57755", "N": "65555",
    "O": "25552", "P": "65644", "Q": "25563", "R": "65655", "S": "34216", "T": "72222", "U": "55557", "V": "55552",
    "W": "55775", "X": "55255", "Y": "55222", "Z": "71247",
}  # fmt: skip
PIXEL = 128
EM = 8 * PIXEL
BOUNDS = (0, 0, 3 * PIXEL, 5 * PIXEL)
ADVANCE = 4 * PIXEL


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def checksum(data: bytes) -> int:
    total: int = sum(unpack(f">{len(padded(data)) // 4}I", padded(data)))
    return total % 2**32


def outline(rows: str) -> bytes:
    """A square for each pixel."""
    lit = [(x, 4 - y) for y, row in enumerate(rows) for x in range(3) if int(row) & 4 >> x]
    if not lit:
        return b""
    points = [(x + across, y + up) for x, y in lit for across, up in [(0, 0), (0, 1), (1, 1), (1, 0)]]
    data = pack(f">5h{len(lit)}HH", len(lit), *BOUNDS, *range(3, len(points), 4), 0)
    on_curve = b"\1"
    data += on_curve * len(points)
    for axis in range(2):
        steps = [point[axis] - before[axis] for before, point in zip([(0, 0), *points], points, strict=False)]
        data += pack(f">{len(steps)}h", *(step * PIXEL for step in steps))
    return padded(data)


def characters() -> bytes:
    """Small letters show as capitals, and whatever else is missing as the first glyph."""
    places = {letter: place for place, letter in enumerate(GLYPHS)}
    glyphs = [places.get(chr(code).upper(), 0) for code in range(32, 127)]
    return pack(f">4HI5H{len(glyphs)}H", 0, 1, 0, 3, 12, 6, 10 + 2 * len(glyphs), 0, 32, len(glyphs), *glyphs)


def names() -> bytes:
    texts = {1: "Orchard Pixel", 2: "Regular", 4: "Orchard Pixel", 6: "OrchardPixel"}
    records = b""
    strings = b""
    for number, text in texts.items():
        records += pack(">6H", 3, 1, 0x409, number, 2 * len(text), len(strings))
        strings += text.encode("utf-16-be")
    return pack(">3H", 0, len(texts), 6 + len(records)) + records + strings


def tables() -> dict[bytes, bytes]:
    outlines = [outline(rows) for rows in GLYPHS.values()]
    count = len(outlines)
    starts = [sum(map(len, outlines[:place])) for place in range(count + 1)]
    metrics = (6 * PIXEL, -2 * PIXEL, 0, ADVANCE, 0, PIXEL, BOUNDS[2], 1)
    return {
        b"cmap": characters(),
        b"glyf": b"".join(outlines),
        b"head": pack(">4I2H16x4h2H3h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 1, EM, *BOUNDS, 0, 8, 2, 1, 0),
        b"hhea": pack(">I8h14xH", 1 << 16, *metrics, count),
        b"hmtx": pack(">Hh", ADVANCE, 0) * count,
        b"loca": pack(f">{count + 1}I", *starts),
        b"maxp": pack(">I6H16x", 1 << 16, count, 60, 15, 0, 0, 2),
        b"name": names(),
        b"post": pack(">I28x", 3 << 16),
    }


def truetype() -> bytes:
    parts = tables()
    directory = pack(">I4H", 1 << 16, len(parts), 128, 3, 16 * len(parts) - 128)
    body = b""
    starts = {}
    for tag, data in parts.items():
        starts[tag] = 12 + 16 * len(parts) + len(body)
        directory += pack(">4s3I", tag, checksum(data), starts[tag], len(data))
        body += padded(data)
    file = bytearray(directory + body)
    # The whole file must add up to this number.
    place = starts[b"head"] + 8
    file[place : place + 4] = pack(">I", (0xB1B0AFBA - checksum(bytes(file))) % 2**32)
    return bytes(file)
