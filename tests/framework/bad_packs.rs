//! Packs that are damaged, forged or locked.

use asset_registry::pack::{EncryptionKey, Pack, PackOptions, PackReader, SigningKey};
use asset_registry::resources::Resources;
use asset_registry::{Asset, Database, ErrorKind, Result};
use fastrand::Rng;

use crate::garage::{Coupe, garage};
use crate::packs::packed;
use crate::project::assert_mentions;

fn verified(reader: &PackReader, bytes: &[u8]) -> Result<()> {
    reader.open_bytes(bytes.to_vec())?.verify()
}

#[test]
fn every_altered_byte_and_every_cut_is_refused() {
    let (signing, secret) = (SigningKey::generate().unwrap(), EncryptionKey::generate().unwrap());
    let sealed = PackOptions::default().sign(signing.clone()).encrypt(secret.clone());
    let db = garage();
    for (options, reader) in
        [(PackOptions::default(), Pack::reader()), (sealed, Pack::reader().decrypt(secret))]
    {
        let bytes = packed(&db.open(), &options).unwrap();
        verified(&reader, &bytes).unwrap();
        for place in 0..bytes.len() {
            let mut altered = bytes.clone();
            altered[place] ^= 1 << (place % 8);
            assert!(verified(&reader, &altered).is_err(), "byte {place}");
            assert_eq!(
                reader.open_bytes(bytes[..place].to_vec()).unwrap_err().kind(),
                ErrorKind::Damaged
            );
        }
        assert_mentions(
            verified(&reader, &[&bytes[..], b"x"].concat()).unwrap_err(),
            &["appended"],
        );
    }
}

#[test]
fn an_altered_block_is_an_error_for_whoever_reads_from_it() {
    let project = garage();
    let mut bytes = packed(&project.open(), &PackOptions::default()).unwrap();
    bytes[HEADER + 5] ^= 1;
    let open = || {
        Database::options()
            .registry(project.registry.clone())
            .open_packs(Pack::reader().open_bytes(bytes.clone()))
            .unwrap()
    };
    assert_eq!(open().get::<Coupe>("base").unwrap_err().kind(), ErrorKind::Damaged);
    assert_eq!(
        Resources::new(open()).load_now::<Coupe>("base").unwrap_err().kind(),
        ErrorKind::Damaged
    );
    assert_eq!(open().check().len(), 1);
}

#[test]
fn keys_must_fit_and_a_sealed_pack_is_reproducible_and_shows_nothing() {
    let [signing, stranger] = [(); 2].map(|()| SigningKey::generate().unwrap());
    let [secret, other] = [(); 2].map(|()| EncryptionKey::generate().unwrap());
    let (project, options) =
        (garage(), PackOptions::default().sign(signing.clone()).encrypt(secret.clone()));
    let [plain, sealed, again] = [&PackOptions::default(), &options, &options]
        .map(|it| packed(&project.open(), it).unwrap());
    let shows = |bytes: &[u8]| bytes.windows(5).any(|it| it == b"rally");
    assert!(sealed == again && shows(&plain) && !shows(&sealed));

    let public = || signing.public_key().to_text().parse().unwrap();
    verified(
        &Pack::reader().signed_by(public()).decrypt(secret.to_text().parse().unwrap()),
        &sealed,
    )
    .unwrap();
    let refusals = [
        (
            Pack::reader().signed_by(stranger.public_key()).decrypt(secret.clone()),
            &sealed,
            "signed with another key",
        ),
        (Pack::reader().decrypt(other), &sealed, "encrypted with another key"),
        (Pack::reader(), &sealed, "no key was given"),
        (Pack::reader().signed_by(public()), &plain, "should be signed"),
        (Pack::reader().decrypt(secret.clone()), &plain, "should be encrypted"),
        (
            Pack::reader().signed_by(public()).decrypt(secret.clone()),
            &resealed(&sealed, |bytes| bytes[32] ^= 1),
            "was altered",
        ),
    ];
    refusals.iter().for_each(|(reader, bytes, cause)| {
        assert_mentions(verified(reader, bytes).unwrap_err(), &[cause])
    });
    assert!(!format!("{options:?}").contains(&secret.to_text()[30..]));
}

/// The header is magic, format, flags, the index's offset, stored size, size and hash, the
/// signature, and its own hash.
const HEADER: usize = 168;

/// A pack that someone has changed and then given the right header hash.
fn resealed(pack: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = pack.to_vec();
    change(&mut bytes);
    let hash = blake3::hash(&bytes[..HEADER - 32]);
    bytes[HEADER - 32..HEADER].copy_from_slice(hash.as_bytes());
    bytes
}

fn number_at(bytes: &[u8], place: usize) -> usize {
    u64::from_le_bytes(bytes[place..place + 8].try_into().unwrap()) as usize
}

#[test]
fn absurd_claims_are_refused() {
    let bytes = packed(&garage().open(), &PackOptions::default()).unwrap();
    for (place, claim) in [16, 24, 32]
        .into_iter()
        .flat_map(|place| [0, 100 << 20, 1 << 40, u64::MAX].map(|it| (place, it)))
    {
        let forged =
            resealed(&bytes, |bytes| bytes[place..place + 8].copy_from_slice(&claim.to_le_bytes()));
        assert!(Pack::reader().open_bytes(forged).is_err(), "{place} {claim}");
    }
    let newer = verified(&Pack::reader(), &resealed(&bytes, |bytes| bytes[8] = 3));
    assert_eq!(newer.unwrap_err().kind(), ErrorKind::NewerFormat);
}

/// Hashes stop accidents, but anyone can write an unsigned pack.
#[test]
fn a_forged_index_or_block_with_the_right_hashes_never_panics() {
    let project = garage();
    let (pack, mut rng) =
        (packed(&project.open(), &PackOptions::default()).unwrap(), Rng::with_seed(4));
    let offset = number_at(&pack, 16);
    let index = lz4_flex::block::decompress(&pack[offset..], number_at(&pack, 32)).unwrap();
    let block_hash = index
        .windows(32)
        .position(|it| it == blake3::hash(&pack[HEADER..offset]).as_bytes())
        .unwrap();
    let mut opened = 0;
    for round in 0..1500 {
        let (mut index, mut start) = (index.clone(), pack[..offset].to_vec());
        let byte = [0, 1, 13, 14, 0x7F, 0x80, 0xFF, rng.u8(..)][rng.usize(..8)];
        match round % 3 {
            0 => *rng.choice(&mut start[HEADER..]).unwrap() = byte,
            1 => *rng.choice(&mut index[block_hash - 4..]).unwrap() = byte,
            _ => *rng.choice(&mut index[..]).unwrap() = byte,
        }
        index[block_hash..][..32].copy_from_slice(blake3::hash(&start[HEADER..]).as_bytes());
        let forged = resealed(&start, |bytes| {
            bytes[24..32].copy_from_slice(&(index.len() as u64).to_le_bytes());
            bytes[40..72].copy_from_slice(blake3::hash(&index).as_bytes());
            bytes.extend(&index);
        });
        let registry = if round % 2 == 0 { project.registry.clone() } else { Default::default() };
        let Ok(db) = Pack::reader()
            .open_bytes(forged)
            .and_then(|it| Database::options().registry(registry).open_packs([it]))
        else {
            continue;
        };
        opened += 1;
        db.check();
        let outcome = Resources::options().threads(0).start(db).load_now::<dyn Asset>("base");
        assert!(
            outcome.err().is_none_or(|error| error.kind() != ErrorKind::Panic),
            "round {round}"
        );
    }
    assert!((500..1400).contains(&opened), "{opened}");
}
