//! Natively, writes the pack that is named on the command line. Built for wasm with that file in
//! `WEB_PACK`, it plays from the pack, and a failure there is a trap.

use asset_registry::pack::{Pack, PackOptions};
use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Encoding, NewAsset, Result};
use web_types::{Car, Engine};

const HORN: &[u8] = b"beep beep";
/// It fits neither a `usize` of wasm32 nor a JavaScript number.
const SERIAL: u64 = u64::MAX - 1;

#[cfg(target_family = "wasm")]
fn main() -> Result<()> {
    play(include_bytes!(env!("WEB_PACK")).to_vec())
}

#[cfg(not(target_family = "wasm"))]
fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let file = std::path::PathBuf::from(std::env::args_os().nth(1).ok_or("name the pack")?);
    write(&file)?;
    Ok(play(std::fs::read(file)?)?)
}

#[cfg_attr(target_family = "wasm", expect(dead_code))]
fn write(file: &std::path::Path) -> Result<()> {
    let mut db = Database::open_or_create(file.with_extension("content"))?;
    let engine = db.add(Engine { cylinders: 6 }, NewAsset::named("V6").id("v6"))?;
    let horn = db.add_buffer(HORN)?;
    let coupe = Car { mass: 1200.0, serial: SERIAL, engine: Some(engine.into()), horn };
    db.add(coupe, NewAsset::named("Coupe").id("coupe"))?;
    db.derive("coupe", NewAsset::named("Rally").id("rally"))?;
    db.set("rally", "mass", 950.0)?;
    db.pack(file, &PackOptions::default()).map(drop)
}

fn play(pack: Vec<u8>) -> Result<()> {
    let registry = Registry::linked()?;
    assert!(["Car", "Engine", "Spoiler"].iter().all(|it| registry.is_linked(it)));

    let pack = Pack::reader().open_bytes(pack)?;
    pack.verify()?;
    let db = Database::options().open_packs([pack])?;
    let mut car = db.instantiate::<Car>("rally")?;
    assert_eq!((car.mass, car.serial), (950.0, SERIAL));
    assert_eq!(db.read_buffer(&car.horn)?, HORN);
    assert!(db.get::<Car>("nothing").is_err());

    car.mass = 900.0;
    let saved = db.encode_instance(&car, Encoding::Binary)?;
    assert_eq!(db.decode_instance::<Car>(&saved)?.mass, 900.0);

    let resources = Resources::options().threads(0).start(db);
    let engine = resources.load::<Engine>(car.engine.as_ref().expect("it is inherited").id());
    resources.update();
    assert_eq!(engine.get().map(|it| it.cylinders), Some(6));
    assert_eq!(resources.load_now::<Car>("coupe")?.wait()?.mass, 1200.0);
    Ok(())
}
