//! Writes small files in Aseprite's format.

type Chunk = Vec<u8>;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// As one block that is not compressed.
fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut sums = [1_u32, 0];
    for byte in bytes {
        sums[0] = (sums[0] + u32::from(*byte)) % 65_521;
        sums[1] = (sums[1] + sums[0]) % 65_521;
    }
    let length = bytes.len() as u16;
    let checksum = (sums[1] << 16 | sums[0]).to_be_bytes();
    [&[0x78, 1, 1][..], &words(&[length, !length]), bytes, &checksum].concat()
}

fn chunk(kind: u16, parts: &[&[u8]]) -> Chunk {
    let body = parts.concat();
    [longs(&[body.len() as u32 + 6]), words(&[kind]), body].concat()
}

pub struct Aseprite {
    pub size: [u16; 2],
    pub depth: u16,
    pub flags: u32,
    pub frames: Vec<Vec<u8>>,
}

impl Aseprite {
    pub fn new(size: [u16; 2]) -> Aseprite {
        Aseprite { size, depth: 32, flags: 1, frames: Vec::new() }
    }

    pub fn frame(mut self, milliseconds: u16, chunks: Vec<Chunk>) -> Aseprite {
        let body = chunks.concat();
        let head = words(&[0xF1FA, chunks.len() as u16, milliseconds, 0, 0, 0]);
        self.frames.push([longs(&[body.len() as u32 + 16]), head, body].concat());
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let body = self.frames.concat();
        let [width, height] = self.size;
        let facts = words(&[0xA5E0, self.frames.len() as u16, width, height, self.depth]);
        let mut header = [longs(&[body.len() as u32 + 128]), facts, longs(&[self.flags])].concat();
        header.resize(128, 0);
        [header, body].concat()
    }
}

pub struct Layer {
    pub name: &'static str,
    pub flags: u16,
    pub kind: u16,
    pub depth: u16,
    pub mode: u16,
    pub opacity: u8,
}

impl Layer {
    pub fn named(name: &'static str) -> Layer {
        Layer { name, flags: 3, kind: 0, depth: 0, mode: 0, opacity: 255 }
    }

    pub fn chunk(self) -> Chunk {
        let head = words(&[self.flags, self.kind, self.depth, 0, 0, self.mode]);
        let tileset = if self.kind == 2 { longs(&[0]) } else { Vec::new() };
        chunk(0x2004, &[&head, &[self.opacity, 0, 0, 0], &text(self.name), &tileset])
    }
}

pub struct Cel {
    pub layer: u16,
    pub position: [i16; 2],
    pub opacity: u8,
    pub z_index: i16,
}

impl Cel {
    pub fn on(layer: u16) -> Cel {
        Cel { layer, position: [0; 2], opacity: 255, z_index: 0 }
    }

    fn chunk(self, kind: u16, content: &[&[u8]]) -> Chunk {
        let place = words(&[self.layer, self.position[0] as u16, self.position[1] as u16]);
        let order = words(&[kind, self.z_index as u16]);
        chunk(0x2005, &[&place, &[self.opacity], &order, &[0; 5], &content.concat()])
    }

    pub fn image(self, size: [u16; 2], pixels: &[u8]) -> Chunk {
        self.chunk(2, &[&words(&size), &zlib(pixels)])
    }

    pub fn link(self, frame: u16) -> Chunk {
        self.chunk(1, &[&words(&[frame])])
    }

    pub fn tilemap(self, size: [u16; 2], tiles: &[u32]) -> Chunk {
        let masks = longs(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(3, &[&words(&size), &words(&[32]), &masks, &[0; 10], &zlib(&longs(tiles))])
    }
}

pub fn tileset(size: [u16; 2], rgba: &[u8]) -> Chunk {
    let count = rgba.len() as u32 / 4 / u32::from(size[0] * size[1]);
    let packed = zlib(rgba);
    let length = longs(&[packed.len() as u32]);
    chunk(
        0x2023,
        &[&longs(&[0, 6, count]), &words(&size), &[0; 16], &text("set"), &length, &packed],
    )
}

/// `colours` replace those from `first` on, in a palette of `size`.
pub fn palette(size: u32, first: u32, colours: &[[u8; 4]]) -> Chunk {
    let entries: Vec<_> = colours.iter().map(|colour| [&[0, 0][..], colour].concat()).collect();
    chunk(
        0x2019,
        &[&longs(&[size, first, first + colours.len() as u32 - 1, 0, 0]), &entries.concat()],
    )
}

/// Each has a name, its first and last frame, a direction and a number of repeats.
pub fn tags(all: &[(&str, [u16; 2], u8, u16)]) -> Chunk {
    let mut body = words(&[all.len() as u16, 0, 0, 0, 0]);
    for (name, span, direction, repeats) in all {
        body.extend(
            [words(span), vec![*direction], words(&[*repeats]), vec![0; 10], text(name)].concat(),
        );
    }
    chunk(0x2018, &[&body])
}

/// Each key has a frame, bounds, a centre and a pivot.
pub fn slice(name: &str, keys: &[[u32; 11]]) -> Chunk {
    chunk(0x2022, &[&longs(&[keys.len() as u32, 3, 0]), &text(name), &longs(keys.as_flattened())])
}

pub fn user_data(note: &str) -> Chunk {
    chunk(0x2020, &[&longs(&[1]), &text(note)])
}
