//! Any paged and encrypted pack is refused or can be read, and a signed one that was altered is refused.
//!
//! An input is the pieces in order, with the index last. A mark in one stands for the size or the
//! hash of an earlier one, as no mutation would get past those. An input of one part is a signed pack.

use std::io;
use std::ops::Range;
use std::sync::LazyLock;

use asset_registry::pack::{EncryptionKey, Pack, PackOptions, PackSource, SigningKey};
use chacha20poly1305::aead::Aead;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};

use crate::pack::{HEADER, header, natural, read_all};
use crate::{garage, joined, parts, shown};

const SECRET: [u8; 32] = [0x77; 32];
const PAGED_AND_ENCRYPTED: u32 = 6;
/// Each is followed by the number of a piece.
const SIZES_AND_HASH: &[u8] = b"\xFE\xFE";
const STORED_SIZE: &[u8] = b"\xFE\xFD";

static SIGNED: LazyLock<Vec<u8>> =
    LazyLock::new(|| paged(&PackOptions::default().sign(signing_key()).encrypt(encryption_key())));

fn signing_key() -> SigningKey {
    format!("asset-signing-key:{}", "77".repeat(32)).parse().unwrap()
}

fn encryption_key() -> EncryptionKey {
    format!("asset-encryption-key:{}", "77".repeat(32)).parse().unwrap()
}

/// Only a pack of some size has pages.
fn paged(options: &PackOptions) -> Vec<u8> {
    let folder = garage::create();
    let mut db = garage::options().open(&folder).unwrap();
    let manual = db.add_buffer(&[0; 80 << 10][..]).unwrap();
    db.set("base", "manual", manual.to_string()).and_then(|()| db.save()).unwrap();
    std::fs::read(garage::packed(folder.path(), options)).unwrap()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).unwrap()
    }

    fn natural(&mut self) -> usize {
        let byte = usize::from(self.take(1)[0]);
        if byte < 0x80 { byte } else { byte - 0x80 + (self.natural() << 7) }
    }

    /// The piece at the start of `file` whose sizes and hash come next.
    fn piece(&mut self, file: &mut Reader<'_>) -> Vec<u8> {
        let (stored, size) = (file.take(self.natural()), self.natural());
        self.take(32);
        unpacked(stored, size)
    }
}

fn unpacked(stored: &[u8], size: usize) -> Vec<u8> {
    if stored.len() == size {
        return stored.to_vec();
    }
    lz4_flex::block::decompress(stored, size).unwrap()
}

/// The first seed has a real pack's page of assets, and a smaller page with its buffer.
pub fn seeds() -> Vec<Vec<u8>> {
    let pack = paged(&PackOptions::default());
    let number = |bytes: &[u8]| u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    let index = unpacked(&pack[number(&pack[16..])..], number(&pack[32..]));
    let mut index = Reader(&index);
    assert_eq!(index.natural(), 2, "it has two pages");
    let mut tables_start = HEADER;
    let [_, hash] = [(); 2].map(|()| {
        let length = index.natural();
        let first = index.take(length);
        let _counts = [(); 3].map(|()| index.natural());
        tables_start += number(index.take(8));
        first
    });
    let mut file = Reader(&pack[tables_start..]);
    let [table, _, keys, facts] = [(); 4].map(|()| index.piece(&mut file));
    let (mut table, mut file) = (Reader(&table), Reader(&pack[HEADER..]));
    let assets: Vec<u8> = (0..table.natural()).flat_map(|_| table.piece(&mut file)).collect();

    let asset_table = [&[1], SIZES_AND_HASH, &[0], table.0].concat();
    let buffer_table = [&[1], SIZES_AND_HASH, &[1, 0, 0, 1], hash, &4_u64.to_le_bytes()].concat();
    let pages =
        [b"\x02\x04base\x04\x00\x01", STORED_SIZE, &[0, 32], hash, &[0, 1, 1], STORED_SIZE, &[1]];
    let pieces = (2..6).flat_map(|piece| [SIZES_AND_HASH, &[piece]].concat());
    let index: Vec<u8> = pages.concat().into_iter().chain(pieces).collect();
    let seed = joined(&[&assets, b"turn", &asset_table, &buffer_table, &keys, &facts, &index]);
    let reader = Pack::reader().decrypt(encryption_key());
    reader.open_bytes(sealed(&parts(&seed))).unwrap().verify().unwrap();
    vec![seed, SIGNED.clone()]
}

pub fn run(input: &[u8]) {
    let reader = Pack::reader().decrypt(encryption_key());
    let pieces = parts(input);
    if pieces.len() == 1 {
        let pack = reader.signed_by(signing_key().public_key()).open_bytes(input.to_vec());
        let is_taken = shown(pack.and_then(|pack| pack.verify())).is_some();
        return assert_eq!(is_taken, input == *SIGNED);
    }
    if let Some(pack) = shown(reader.open_source("game", Elsewhere(sealed(&pieces)))) {
        read_all(&pack);
    }
}

struct Elsewhere(Vec<u8>);

impl PackSource for Elsewhere {
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let bytes = self.0.get(range.start as usize..range.end as usize);
        bytes.map(<[u8]>::to_vec).ok_or(io::ErrorKind::UnexpectedEof.into())
    }
}

struct Piece {
    stored: Vec<u8>,
    size: usize,
}

fn sealed(parts: &[&[u8]]) -> Vec<u8> {
    let key = blake3::derive_key("asset-registry pack 1 cipher", &SECRET);
    let mut pieces: Vec<Piece> = Vec::new();
    for part in parts {
        let plain = without_marks(part, &pieces);
        let nonce = [0; 24];
        let secret = XChaCha20Poly1305::new(&key.into()).encrypt(&nonce.into(), &*plain).unwrap();
        pieces.push(Piece { stored: [&nonce, &*secret].concat(), size: plain.len() });
    }
    let index = pieces.pop().unwrap();
    let body: Vec<u8> = pieces.into_iter().flat_map(|piece| piece.stored).collect();
    let header = header(2, PAGED_AND_ENCRYPTED, body.len(), &index.stored, index.size);
    [header, body, index.stored].concat()
}

fn without_marks(mut part: &[u8], earlier: &[Piece]) -> Vec<u8> {
    let mut bytes = Vec::new();
    while !part.is_empty() {
        let piece = part.get(2).and_then(|number| earlier.get(usize::from(*number)));
        let (taken, meaning) = match piece {
            Some(Piece { stored, size }) if part.starts_with(SIZES_AND_HASH) => {
                let hash = blake3::hash(stored).as_bytes().to_vec();
                (3, [natural(stored.len()), natural(*size), hash].concat())
            }
            Some(Piece { stored, .. }) if part.starts_with(STORED_SIZE) => {
                (3, (stored.len() as u64).to_le_bytes().to_vec())
            }
            _ => (1, vec![part[0]]),
        };
        bytes.extend(meaning);
        part = &part[taken..];
    }
    bytes
}
