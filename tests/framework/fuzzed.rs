//! Inputs that the readers of packs and save games once let through.

use asset_registry::pack::Pack;
use asset_registry::{Entity, ErrorKind};

use crate::project::{Project, assert_mentions, registry};

/// A pack without assets, whose one shared key has a length that fits a byte.
fn pack_with_shared_key(length: u8) -> Vec<u8> {
    let (facts, keys) = (b"\x0E\x01\x11packages\x0D\x00", [0x0D, 1, 0x0A, length]);
    let index = [&facts[..], &keys, &vec![b'k'; length.into()], &[0; 4]].concat();
    let sizes = [168, index.len() as u64, index.len() as u64].map(u64::to_le_bytes);
    let header = [
        &b"ASSETPAK\x01\0\0\0\0\0\0\0"[..],
        sizes.as_flattened(),
        blake3::hash(&index).as_bytes(),
        &[0; 64],
    ]
    .concat();
    [&header[..], blake3::hash(&header).as_bytes(), &index].concat()
}

#[test]
fn a_pack_cannot_share_a_key_that_is_longer_than_a_writer_would() {
    Pack::reader().open_bytes(pack_with_shared_key(64)).unwrap();
    let error = Pack::reader().open_bytes(pack_with_shared_key(65)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Damaged);
}

#[test]
fn a_marker_cannot_hide_a_childs_missing_prototype() {
    let project = Project::new(registry![Entity]);
    let saved = br#"{"type": "std.Entity", "data": {"children": {"a": {"$prototype": {"$replace": "gone"}}}}}"#;
    let Err(error) = project.open().decode_entity(saved) else { panic!("it was decoded") };
    assert_mentions(error, &["children.a.$prototype", "expected an id"]);
    let escaped =
        br#"{"type": "std.Entity", "data": {"children": {"a": {"$$prototype": "gone"}}}}"#;
    assert_eq!(
        project.open().decode_entity(escaped).unwrap().child("a").unwrap().instance_of(),
        None
    );
}
