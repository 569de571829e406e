//! Packs as updates, and packs that are elsewhere.

use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use asset_registry::pack::{Buffer, EncryptionKey, Pack, PackOptions, PackSource, SigningKey};
use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Entity, ErrorKind, Search};
use fastrand::Rng;

use crate::packs::{mount, packed};
use crate::project::{assert_mentions, id, json, registry};

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Parcel {
    weight: u32,
    label: String,
    stamps: std::collections::BTreeMap<String, u16>,
    cargo: Buffer,
    next: Option<AssetRef<Parcel>>,
}

fn types() -> Registry {
    registry![Parcel, Entity]
}

fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn parcels(count: usize) -> Database {
    let mut db = Database::options().registry(types()).open_in_memory().unwrap();
    let mut random = Rng::with_seed(1);
    for number in 0..count {
        let stamps = (0..4).map(|_| (format!("stamp {}", random.u8(..)), random.u16(..))).collect();
        let label = (0..random.usize(10..60)).map(|_| random.alphabetic()).collect();
        let parcel = Parcel { weight: random.u32(..), label, stamps, ..Parcel::default() };
        db.add(parcel, id(&format!("parcel-{number:04}"))).unwrap();
    }
    db
}

fn load_cargo(db: &mut Database, id: &str, bytes: &[u8]) -> Buffer {
    let cargo = db.add_buffer(bytes).unwrap();
    db.set(id, "cargo", cargo.to_string()).unwrap();
    cargo
}

/// The share of `new` that a delta update finds in `old`, in runs of 256 bytes at any offset.
fn surviving(old: &[u8], new: &[u8]) -> f64 {
    let runs: HashSet<&[u8]> = old.chunks_exact(256).collect();
    let (mut place, mut found) = (0, 0);
    while let Some(run) = new.get(place..place + 256) {
        let is_found = runs.contains(run);
        found += usize::from(is_found) * 256;
        place += if is_found { 256 } else { 1 };
    }
    found as f64 / new.len() as f64
}

#[test]
fn nine_tenths_of_a_pack_outlast_an_early_change_and_it_is_little_larger() {
    let mut db = parcels(2000);
    let sealed = PackOptions::default()
        .sign(SigningKey::generate().unwrap())
        .encrypt(EncryptionKey::generate().unwrap());
    let changes: [fn(&mut Database); 4] = [
        |db| {
            db.set(
                "parcel-0001",
                "label",
                "a label that is longer than it was before by a good deal",
            )
            .unwrap()
        },
        |db| db.set("parcel-0002", "stamps", json(r#"{"a key that is new": 1}"#)).unwrap(),
        |db| _ = db.add(Parcel::default(), id("a-newcomer")).unwrap(),
        |db| db.remove(&["parcel-0000"]).unwrap(),
    ];
    let both = |db: &Database| {
        [&PackOptions::default(), &sealed].map(|options| packed(db, options).unwrap())
    };
    let mut old = both(&db);
    let first_format = packed(&db, &PackOptions::default().first_format(true)).unwrap();
    assert!(
        old[0].len() * 10 <= first_format.len() * 11,
        "{} {}",
        old[0].len(),
        first_format.len()
    );
    assert_eq!((old[0][8], first_format[8]), (2, 1));
    for (number, change) in changes.into_iter().enumerate() {
        change(&mut db);
        let new = both(&db);
        for (old, new) in old.iter().zip(&new) {
            assert!(surviving(old, new) >= 0.9, "change {number}: {}", surviving(old, new));
        }
        old = new;
    }
}

#[test]
fn both_layouts_give_every_asset_and_buffer() {
    let mut db = parcels(700);
    let sizes = [0, 1, 100, 4095, 4096, 16 << 10, (16 << 10) + 1, 200_000];
    for (number, size) in sizes.into_iter().cycle().take(40).enumerate() {
        load_cargo(&mut db, &format!("parcel-{number:04}"), &noise(number as u64, size));
    }
    db.set("parcel-0300", "label", "long ".repeat(30_000)).unwrap();
    for is_first_format in [false, true] {
        let bytes = packed(&db, &PackOptions::default().first_format(is_first_format)).unwrap();
        Pack::reader().open_bytes(bytes.clone()).unwrap().verify().unwrap();
        let game = Resources::new(mount(&types(), &[&bytes]));
        let tool = mount(&types(), &[&bytes]);
        for asset in db.search(&Search::all()) {
            let parcel = db.get::<Parcel>(&asset.id).unwrap();
            assert_eq!(*game.load::<Parcel>(&asset.id).wait().unwrap(), *parcel);
            assert_eq!(tool.info(&asset.id).unwrap().package, "main");
            assert_eq!(tool.read_buffer(&parcel.cargo).ok(), db.read_buffer(&parcel.cargo).ok());
        }
        assert_eq!(tool.search(&Search::all()).len(), 700);
        for missing in ["a", "parcel-0300x", "z"] {
            assert_eq!(tool.data(missing).unwrap_err().kind(), ErrorKind::NotFound);
        }
    }
    db.derive("parcel-0001", id("heavier")).unwrap();
    db.set("heavier", "weight", json(r#"{"$multiply": 0.5}"#)).unwrap();
    assert_mentions(
        packed(&db, &PackOptions::default().first_format(true)).unwrap_err(),
        &["heavier", "format 1"],
    );
}

#[test]
fn every_altered_byte_of_a_paged_index_is_refused() {
    let bytes = packed(&parcels(600), &PackOptions::default()).unwrap();
    assert_eq!(bytes[8], 2);
    for place in (0..bytes.len()).step_by(997).chain(bytes.len() - 300..bytes.len()) {
        let mut altered = bytes.clone();
        altered[place] ^= 4;
        assert!(
            Pack::reader().open_bytes(altered).and_then(|pack| pack.verify()).is_err(),
            "{place}"
        );
    }
}

#[derive(Default)]
struct Served {
    bytes: Vec<u8>,
    fetched: u64,
    requests: usize,
    /// With this, a range is given only when it is asked for the second time.
    asked: Option<HashSet<Range<u64>>>,
}

#[derive(Clone)]
struct Server(Arc<Mutex<Served>>);

impl PackSource for Server {
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut served = self.0.lock().unwrap();
        if served.asked.as_mut().is_some_and(|asked| asked.insert(range.clone())) {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let part: Vec<u8> = served
            .bytes
            .iter()
            .copied()
            .take(range.end as usize)
            .skip(range.start as usize)
            .collect();
        served.fetched += part.len() as u64;
        served.requests += 1;
        Ok(part)
    }
}

impl Server {
    fn of(db: &Database) -> Server {
        let bytes = packed(db, &PackOptions::default()).unwrap();
        Server(Arc::new(Mutex::new(Served { bytes, ..Served::default() })))
    }

    fn open(&self, cache: Option<&std::path::Path>) -> asset_registry::Result<Database> {
        let reader =
            cache.into_iter().fold(Pack::reader(), |reader, cache| reader.cache_folder(cache));
        Database::options()
            .registry(types())
            .open_packs([reader.open_source("game", self.clone())?])
    }

    /// The bytes and the requests since the last call.
    fn traffic(&self) -> (u64, usize) {
        let mut served = self.0.lock().unwrap();
        (std::mem::take(&mut served.fetched), std::mem::take(&mut served.requests))
    }
}

#[test]
fn only_the_parts_in_use_are_fetched_and_a_new_version_needs_only_what_changed() {
    let (mut db, cache) = (parcels(2000), tempfile::tempdir().unwrap());
    let server = Server::of(&db);
    let size = server.0.lock().unwrap().bytes.len() as u64;
    let game = server.open(Some(cache.path())).unwrap();
    assert_eq!(game.data("parcel-1000"), db.data("parcel-1000"));
    assert_eq!(game.info("parcel-1000").unwrap().type_name, "Parcel");
    assert!(server.traffic().0 < size / 8);
    assert_eq!(game.search(&Search::all()).len(), 2000);
    assert!(server.traffic().1 <= 4);

    db.set("parcel-0003", "weight", 1).unwrap();
    let newer = Server::of(&db);
    assert_eq!(newer.open(Some(cache.path())).unwrap().check(), []);
    assert!(newer.traffic().0 < size / 10);

    for file in crate::project::files_under(cache.path()).into_iter() {
        std::fs::write(cache.path().join(file.0), vec![0; file.1.len()]).unwrap();
    }
    assert_eq!(
        newer.open(Some(cache.path())).unwrap().get::<Parcel>("parcel-0003").unwrap().weight,
        1
    );
}

#[test]
fn a_pack_that_is_replaced_or_damaged_midway_says_so() {
    let mut db = parcels(1000);
    let server = Server::of(&db);
    let [game, other] = [(); 2].map(|()| server.open(None).unwrap());
    server.0.lock().unwrap().bytes[200] ^= 1;
    assert_eq!(other.data("parcel-0000").unwrap_err().kind(), ErrorKind::Damaged);
    db.set("parcel-0000", "label", "x".repeat(99)).unwrap();
    server.0.lock().unwrap().bytes = packed(&db, &PackOptions::default()).unwrap();
    let error = game.data("parcel-0900").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conflict);
    assert_mentions(error, &["game", "replaced", "open it again"]);
}

#[test]
fn a_download_counts_and_fetches_all_that_assets_use_even_from_a_source_that_cannot_wait() {
    let mut db = parcels(600);
    let art = noise(1, 2_500_000);
    let cargo = load_cargo(&mut db, "parcel-0500", &art);
    load_cargo(&mut db, "parcel-0200", &noise(2, 300_000));
    db.set("parcel-0001", "next", json(r#"{"$asset": "parcel-0500"}"#)).unwrap();
    let server = Server::of(&db);
    server.0.lock().unwrap().asked = Some(HashSet::new());
    fn patiently<T>(mut call: impl FnMut() -> asset_registry::Result<T>) -> T {
        let is_busy = |outcome: &asset_registry::Result<T>| {
            outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Busy)
        };
        (0..20).map(|_| call()).find(|outcome| !is_busy(outcome)).unwrap().unwrap()
    }
    let game = patiently(|| server.open(None));
    let mut download = patiently(|| game.download(["parcel-0001"]));
    assert_eq!(download.total(), art.len() as u64);
    server.traffic();
    let mut remaining = vec![download.remaining()];
    while patiently(|| download.fetch_next()) {
        remaining.push(download.remaining());
    }
    assert!(
        remaining.len() == 3 && remaining.is_sorted_by(|before, after| before > after),
        "{remaining:?}"
    );
    assert_eq!(server.traffic(), (download.total(), 3));

    assert_eq!(game.download(["parcel-0001"]).unwrap().total(), 0);
    assert!(game.get::<Parcel>("parcel-0500").is_ok() && game.read_buffer(&cargo).unwrap() == art);
    assert_eq!(server.traffic(), (0, 0));
    assert_eq!(game.download(["parcel-00010"]).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_scene_is_not_kept_without_a_prefab_that_was_only_out_of_reach() {
    let mut db = parcels(600);
    let mut lamp = Entity::new();
    lamp.attach(Parcel { weight: 7, ..Parcel::default() });
    db.add(lamp, id("z-lamp")).unwrap();
    db.add(Entity::new(), id("a-street")).unwrap();
    db.place("a-street", "", "z-lamp").unwrap();
    let server = Server::of(&db);
    let game = server.open(None).unwrap();
    game.info("a-street").unwrap();
    server.0.lock().unwrap().asked = Some(HashSet::new());
    assert_eq!(game.data("a-street").unwrap_err().kind(), ErrorKind::Busy);
    server.0.lock().unwrap().asked = None;
    assert_eq!(game.data("a-street"), db.data("a-street"));
}

#[test]
fn the_report_has_sizes_that_add_up_and_the_way_to_each_asset() {
    let mut db = parcels(4);
    for (user, used) in [("parcel-0000", "parcel-0001"), ("parcel-0001", "parcel-0002")] {
        db.set(user, "next", json(&format!(r#"{{"$asset": "{used}"}}"#))).unwrap();
        load_cargo(&mut db, used, &noise(1, 100_000));
    }
    let folder = tempfile::tempdir().unwrap();
    let report = db
        .pack(
            folder.path().join("game.pack"),
            &PackOptions::default().roots(["parcel-0000"]).list_assets(true),
        )
        .unwrap();
    let mut rows: Vec<_> = report
        .assets
        .iter()
        .map(|asset| {
            (asset.id.as_str(), asset.buffer_size, asset.used_by.as_ref().map(AssetId::as_str))
        })
        .collect();
    assert_eq!(rows.pop(), Some(("parcel-0000", 0, None)));
    rows.sort();
    assert_eq!(
        rows,
        [
            ("parcel-0001", 50_000, Some("parcel-0000")),
            ("parcel-0002", 50_000, Some("parcel-0001"))
        ]
    );
    let rest = report.info.size - report.assets.iter().map(|asset| asset.size).sum::<u64>();
    assert!((168..2000).contains(&rest), "{rest}");
}
