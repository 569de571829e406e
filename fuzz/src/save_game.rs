//! Any save game is refused, or gives what survives being saved again in each encoding.
//!
//! A binary input lacks its checksum, which is added here.

use asset_registry::{Database, Encoding, Entity, Instance, reflect};

use crate::garage::{self, Car};
use crate::shown;

const ENCODINGS: [Encoding; 3] = [Encoding::Json, Encoding::Binary, Encoding::Compact];

thread_local!(static DATABASE: Database = {
    let folder = garage::create();
    let db = garage::options().open(&folder).unwrap();
    // This loads every asset, so that the folder may go.
    garage::read_all(&db);
    db
});

fn checksum_size(bytes: &[u8]) -> usize {
    match bytes.first() {
        Some(0x80) => 8,
        Some(0xA0..=0xBF) => 2,
        _ => 0,
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    DATABASE.with(|db| {
        let mut light = db.instantiate::<Car>("rally").unwrap();
        light.mass = 1.5;
        Instance::set(&mut light, "hubs.rear.radius", 3).unwrap();
        let rally = db.decode_instance::<Car>(garage::RALLY.as_bytes()).unwrap();
        let town = db.get::<Entity>("town").unwrap();
        let saves = ENCODINGS.into_iter().flat_map(|it| {
            [
                db.encode_instance(&light, it),
                db.encode_instance(&rally, it),
                db.encode_entity(&town, it),
            ]
        });
        saves.map(Result::unwrap).map(|it| it[..it.len() - checksum_size(&it)].to_vec()).collect()
    })
}

pub fn run(input: &[u8]) {
    let bytes = [input, &blake3::hash(input).as_bytes()[..checksum_size(input)]].concat();
    DATABASE.with(|db| {
        if let Some(car) = shown(db.decode_instance::<Car>(&bytes)) {
            reflect::validate(&*car);
            for saved in ENCODINGS.into_iter().filter_map(|it| shown(db.encode_instance(&car, it)))
            {
                let again = db.decode_instance::<Car>(&saved).unwrap();
                assert_eq!(reflect::to_value(&*again), reflect::to_value(&*car));
            }
        }
        if let Some(entity) = shown(db.decode_entity(&bytes))
            && let Some(saved) = shown(db.encode_entity(&entity, Encoding::Binary))
        {
            let again = db.decode_entity(&saved).unwrap();
            assert_eq!(reflect::to_value(&again), reflect::to_value(&entity));
        }
    });
}
