"""The orchard, as a map for Tiled."""

# A hedge, water, a path, flowers, a tree, two kinds of apple and the start.
PLAN = [
    "##############################",
    "#............,.........,.....#",
    "#..T...T...T.......~~~~~..T..#",
    "#.a...,.a...a.....~~~~~~~..a.#",
    "#.................~~~~~~~~...#",
    "#..====S=========..~~~~~~..g.#",
    "#..=....,.......=....~~......#",
    "#..=..T....T....=.,..........#",
    "#,.=.a.....,a...==========...#",
    "#..=............=........=.T.#",
    "#..=...######...=..T..T..=a..#",
    "#..=...#,.g.,...=.a....,.=...#",
    "#..=...######...=........=...#",
    "#..==============...,.T......#",
    "#.....,...............a....,.#",
    "##############################",
]
SIDE = 16
GRASS, FLOWERS, PATH, HEDGE, WATER, RIPPLES, TRUNK, CROWN = range(1, 9)
FRUIT = {"a": "apple", "g": "golden-apple"}


def layer(number: int, name: str, tiles: dict[str, int], usual: int = 0, offset: int = 0) -> str:
    rows = ",\n".join(",".join(str(tiles.get(letter, usual)) for letter in row) for row in PLAN)
    size = f'width="{len(PLAN[0])}" height="{len(PLAN)}"'
    data = f'<data encoding="csv">\n{rows}\n</data>'
    return f' <layer id="{number}" name="{name}" {size} offsety="{offset}">\n  {data}\n </layer>'


def objects() -> list[str]:
    lines: list[str] = []
    for y, row in enumerate(PLAN):
        for x, letter in enumerate(row):
            if letter == "S" or letter in FRUIT:
                kind = 'name="start"' if letter == "S" else f'type="{FRUIT[letter]}"'
                place = f'x="{x * SIDE + 8}" y="{y * SIDE + 12}"'
                lines.append(f'  <object id="{len(lines) + 1}" {kind} {place}><point/></object>')
    return lines


def tiled_map() -> str:
    tile_size = f'tilewidth="{SIDE}" tileheight="{SIDE}"'
    size = f'width="{len(PLAN[0])}" height="{len(PLAN)}" {tile_size}'
    next_ids = f'nextlayerid="5" nextobjectid="{len(objects()) + 1}"'
    frames = "".join(f'<frame tileid="{tile - 1}" duration="450"/>' for tile in (WATER, RIPPLES))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.10" orientation="orthogonal" renderorder="right-down" {size} {next_ids}>',
        f' <tileset firstgid="1" name="tiles" {tile_size} tilecount="{CROWN}" columns="{CROWN}">',
        f'  <image source="tiles.png" width="{CROWN * SIDE}" height="{SIDE}"/>',
        f'  <tile id="{WATER - 1}"><animation>{frames}</animation></tile>',
        " </tileset>",
        layer(1, "ground", {",": FLOWERS, "=": PATH, "S": PATH}, GRASS),
        layer(2, "walls", {"#": HEDGE, "~": WATER, "T": TRUNK}),
        ' <objectgroup id="3" name="things">',
        *objects(),
        " </objectgroup>",
        layer(4, "treetops", {"T": CROWN}, offset=-10),
        "</map>\n",
    ]
    return "\n".join(lines)
