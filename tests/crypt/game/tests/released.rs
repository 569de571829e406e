//! What released versions have stored must open whole. The files under `format-1` and `format-2` never change.

use std::fs;
use std::path::{Path, PathBuf};

use asset_registry::pack::{Buffer, EncryptionKey, Pack, PublicKey};
use asset_registry::{Database, Entity, Severity, Value, reflect};
use crypt::Health;

use crate::weapon::Weapon;
use crate::workshop::{AFTER, Workshop};

fn stored(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("format-1").join(path)
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        let names = from.read_dir().unwrap().map(|it| it.unwrap().file_name());
        names.for_each(|name| copy(&from.join(&name), &to.join(&name)));
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// A later version may add fields, but must keep every value and every buffer.
fn assert_holds(db: &Database, found: &Value, wanted: &Value, place: &str) {
    match (found, wanted) {
        // No file stores this. It came from the built-in graph, which left phones uncompressed.
        _ if place.ends_with("nodes.compress.platforms") => {}
        (Value::Object(found), Value::Object(wanted)) => {
            for (key, value) in wanted.iter() {
                let place = format!("{place}.{}", key.written());
                assert_holds(db, found.get(key).expect(&place), value, &place);
            }
        }
        (Value::List(found), Value::List(wanted)) => {
            assert_eq!(found.len(), wanted.len(), "{place}");
            found.iter().zip(wanted).for_each(|(found, it)| assert_holds(db, found, it, place));
        }
        _ => assert_eq!(found.to_string(), wanted.to_string(), "{place}"),
    }
    if let Some(hash) = wanted.as_str().and_then(|it| it.strip_prefix("blake3:")) {
        let bytes = db.read_buffer(&reflect::from_value::<Buffer>(wanted).unwrap()).unwrap();
        assert_eq!(blake3::hash(&bytes).to_hex().as_str(), hash, "{place}");
    }
}

/// `listing` is what `asset --json show --all` printed when the files were written.
fn assert_is_whole(db: &Database, listing: &str) {
    let listing = fs::read_to_string(stored(listing)).unwrap();
    assert!(listing.lines().count() > 5);
    for row in listing.lines().map(|it| it.parse::<Value>().unwrap()) {
        let id = row["id"].as_str().unwrap();
        let info = db.info(id).unwrap();
        let header = [info.type_name, info.name, info.group, info.category, info.package];
        let wanted =
            ["type", "name", "group", "category", "package"].map(|it| row[it].as_str().unwrap());
        assert_eq!(
            (header, Some(info.is_template)),
            (wanted.map(String::from), row["template"].as_bool())
        );
        assert_holds(db, &db.data(id).unwrap(), &row["data"], id);
    }
    let errors: Vec<_> =
        db.check().into_iter().filter(|it| it.severity == Severity::Error).collect();
    assert_eq!(errors, []);
    assert_eq!(db.get::<Weapon>("spear").map(|it| (it.damage, it.metres)), Ok((6, 20.0 * 0.3048)));
}

fn assert_saves_load(db: &Database) {
    for file in ["hero.json", "hero.binary", "hero.compact"] {
        let hero =
            db.decode_instance::<Entity>(&fs::read(stored("saves").join(file)).unwrap()).unwrap();
        assert_eq!(hero.find::<Health>().map(|it| (it.now, it.most)), Some((3, 20)), "{file}");
    }
    let party = db.decode_entity(&fs::read(stored("saves/party.binary")).unwrap()).unwrap();
    let leader = party.child("leader").unwrap();
    assert_eq!(
        (leader.instance_of(), leader.find::<Health>().unwrap().now),
        (Some(&"hero".into()), 3)
    );
}

#[test]
fn a_project_in_format_1_opens_whole_and_takes_edits() {
    let shop = Workshop::new();
    copy(&stored("content"), &shop.path("content"));
    let open = || Database::open(shop.path("content")).unwrap();
    assert_is_whole(&open(), "content.jsonl");
    assert_saves_load(&open());
    assert!(open().info("old-hat").unwrap().is_excluded && open().roots() == ["first"]);
    shop.run(AFTER, "check --fix\nsync\nderive spear --id pike\npack game.pack");
    assert_is_whole(&open(), "content.jsonl");
}

#[test]
fn packs_in_format_1_open_whole() {
    let key = EncryptionKey::read(stored("test.key")).unwrap();
    let sealed =
        Pack::reader().signed_by(PublicKey::read(stored("signer.pub")).unwrap()).decrypt(key);
    for pack in [Pack::open(stored("plain.pack")), sealed.open(stored("sealed.pack"))] {
        let pack = pack.unwrap();
        pack.verify().unwrap();
        let db = Database::options().open_packs([pack]).unwrap();
        assert_is_whole(&db, "pack.jsonl");
        assert_saves_load(&db);
    }
}

/// A mod of the pack in format 1, with each thing that format 2 adds.
#[test]
fn a_mod_in_format_2_opens_whole() {
    let base = || Pack::open(stored("plain.pack")).unwrap();
    let layers = [base(), Pack::open(stored("../format-2/mod.pack")).unwrap()];
    let options = || Database::options().create_prototypes(false);
    let packed = options().open_packs(layers).unwrap();
    assert_is_whole(&packed, "../format-2/mod.jsonl");

    // In a folder the pack is one package under another name, so only the data is the same.
    let listing = fs::read_to_string(stored("../format-2/mod.jsonl")).unwrap();
    for db in [
        options().open(stored("../format-2/mod")).unwrap(),
        options().open_over_packs(stored("../format-2/mod"), [base()]).unwrap(),
        packed,
    ] {
        for row in listing.lines().map(|line| line.parse::<Value>().unwrap()) {
            let id = row["id"].as_str().unwrap();
            assert_holds(&db, &db.data(id).unwrap(), &row["data"], id);
        }
        assert!(db.data("lance").is_err());
        let save = fs::read(stored("../format-2/camp.json")).unwrap();
        let camp = db.decode_instance::<Entity>(&save).unwrap();
        assert_eq!(camp.child("captain").unwrap().find::<Health>().unwrap().now, 9);
    }
}

/// It is signed and encrypted, and has several pages.
#[test]
fn a_paged_pack_in_format_2_opens_whole() {
    let reader = Pack::reader()
        .signed_by(PublicKey::read(stored("../format-2/signer.pub")).unwrap())
        .decrypt(EncryptionKey::read(stored("test.key")).unwrap());
    let pack = reader.open(stored("../format-2/paged.pack")).unwrap();
    pack.verify().unwrap();
    let db = Database::options().open_packs([pack]).unwrap();
    for depth in 0..1500 {
        let tomb = db.data(format!("tomb-{depth:04}")).unwrap();
        assert_eq!((&tomb["depth"], &tomb["words"]), (&depth.into(), &"rest ".repeat(10).into()));
    }
    let found = db.query(&"wall".parse().unwrap(), &asset_registry::Search::all()).unwrap();
    let wall = db.data(&found.assets[0].id).unwrap();
    let pixels = db.read_buffer(&reflect::from_value(&wall["image"]["pixels"]).unwrap()).unwrap();
    assert_eq!(pixels, (0..200).collect::<Vec<u8>>().repeat(200));
}
