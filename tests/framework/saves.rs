//! Save games, messages and fingerprints.

use asset_registry::prelude::*;
use asset_registry::{Encoding, Entity, ErrorKind, Fingerprint, Value, reflect};
use fastrand::Rng;

use crate::garage::{Coupe, Hub, Motor, Tread, garage, renamed};
use crate::project::{Project, assert_mentions, id, registry};
use crate::specimen::{BeyondJson, Marker, Metres, Tree, any};

const ENCODINGS: [Encoding; 3] = [Encoding::Json, Encoding::Binary, Encoding::Compact];

#[derive(Asset, Clone, Default)]
#[asset(version = 3)]
struct Odometer {
    a_very_long_name_for_a_rather_wide_number: u128,
    nested: Option<Option<i128>>,
}

/// The garage, with a `scene` that has an instance of the entity `car` two levels down.
fn with_scene() -> Project {
    let mut project = garage();
    project.registry.register::<Odometer>().unwrap();
    project.registry.register::<Metres>().unwrap();
    let mut db = project.open();
    let [mut car, mut team, mut scene] = [(); 3].map(|()| Entity::new());
    car.attach(Coupe { motor: Motor::Petrol { power: 1, litres: 1.0 }, ..Coupe::default() });
    car.attach(Odometer::default());
    car.attach(Metres(Some(1.0)));
    db.add(car, id("car")).unwrap();
    team.add_instance("the first driver", db.instantiate("car").unwrap());
    scene.add_child("the red team", team);
    db.add(scene, id("scene")).unwrap();
    db.save().unwrap();
    project
}

#[test]
fn one_changed_number_takes_at_most_24_bytes_beyond_the_id_wherever_it_lies() {
    let project = with_scene();
    let (here, there) = (project.open(), project.open());
    let changes: [(&str, Value); 9] = [
        ("Coupe.mass", 951.25.into()),
        ("Coupe.mass", 1000.into()),
        ("Coupe.top_speed", (1.0 / 3.0).into()),
        ("Coupe.price", i64::MIN.into()),
        ("Coupe.hubs[\"front left\"].radius", 0.7.into()),
        ("Coupe.gears[1]", 2.5.into()),
        ("Coupe.motor.power", 60_000.into()),
        ("Odometer.a_very_long_name_for_a_rather_wide_number", u128::MAX.into()),
        ("Odometer.nested", i128::MIN.into()),
    ];
    for (path, value) in changes {
        let mut scene = here.instantiate::<Entity>("scene").unwrap();
        Instance::set(
            &mut scene,
            format!("children[\"the red team\"].children[\"the first driver\"].components.{path}"),
            value,
        )
        .unwrap();
        let bytes = here.encode_instance(&scene, Encoding::Compact).unwrap();
        assert!(bytes.len() <= "scene".len() + 24, "{path}: {}", bytes.len());
        let decoded = there.decode_instance::<Entity>(&bytes).unwrap();
        assert!(reflect::equal(&*decoded, &*scene));
        assert_eq!(there.instance_overrides(&decoded), here.instance_overrides(&scene), "{path}");
    }
    let mut car = here.instantiate::<Entity>("car").unwrap();
    car.find_mut::<Metres>().unwrap().0 = Some(2.5);
    let bytes = here.encode_instance(&car, Encoding::Compact).unwrap();
    assert!(
        bytes.len() <= 24
            && there.decode_instance::<Entity>(&bytes).unwrap().find() == Some(&Metres(Some(2.5)))
    );
}

#[test]
fn any_instance_comes_back_in_every_encoding() {
    let project = Project::new(registry![BeyondJson, Marker, Metres, Tree<u8>]);
    let mut db = project.open();
    db.add(any::<BeyondJson>(&mut Rng::with_seed(0)), id("root")).unwrap();
    for seed in 0..30 {
        let (mut instance, other) = (
            db.instantiate::<BeyondJson>("root").unwrap(),
            any::<BeyondJson>(&mut Rng::with_seed(seed)),
        );
        match seed % 3 {
            0 => *instance = other,
            1 => instance.exotic.plain.signed = other.exotic.plain.signed,
            _ => {
                (instance.exotic.plain.maths, instance.exotic.plain.duration) =
                    (other.exotic.plain.maths, other.exotic.plain.duration)
            }
        }
        for encoding in ENCODINGS {
            let decoded = db
                .decode_instance::<BeyondJson>(&db.encode_instance(&instance, encoding).unwrap())
                .unwrap();
            assert!(reflect::equal(&*decoded, &*instance), "seed {seed}, {encoding:?}");
        }
    }
}

#[test]
fn a_tree_of_entities_is_its_prototypes_and_overrides_on_another_machine() {
    let project = with_scene();
    let (here, mut there) = (project.open(), project.open());
    let (mut world, mut car) = (Entity::new(), here.instantiate::<Entity>("car").unwrap());
    car.find_mut::<Coupe>().unwrap().tyres = Some(AssetRef::new("slick"));
    world.add_instance("player", car);
    world.attach(Hub::default());
    there.set("car", "components.Coupe.price", 77).unwrap();
    for encoding in ENCODINGS {
        let bytes = here.encode_entity(&world, encoding).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("price"));
        let decoded = there.decode_entity(&bytes).unwrap();
        let car = decoded.child("player").unwrap().find::<Coupe>().unwrap();
        assert!(
            car.price == 77
                && there.get::<Tread>(car.tyres.as_ref().unwrap()).is_ok()
                && decoded.find::<Hub>().is_some()
        );
        assert_mentions(
            garage().open().decode_entity(&bytes).unwrap_err(),
            &["no asset has the id `car`"],
        );
    }
}

#[test]
fn saves_outlive_changed_types_and_a_message_is_never_misread() {
    #[derive(Asset, Clone, Default)]
    struct Aliased {
        seats: u8,
        #[asset(alias = "price")]
        cost: i64,
    }
    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "in_cents"))]
    struct Migrated {
        price: i64,
    }
    impl Migrated {
        fn in_cents(old: &mut asset_registry::Migration) -> Result<(), String> {
            old.change("price", |price| Some(price.as_integer::<i64>()? * 100))
        }
    }
    let project = garage();
    let db = project.open();
    let mut car = db.instantiate::<Coupe>("rally").unwrap();
    car.price = 7;
    let (aliased, migrated) =
        (renamed("Aliased", registry![Aliased]), renamed("Migrated", registry![Migrated]));
    let (aliased, migrated) = (aliased.open(), migrated.open());
    for encoding in ENCODINGS {
        let bytes = db.encode_instance(&car, encoding).unwrap();
        assert_eq!(aliased.decode_instance::<Aliased>(&bytes).unwrap().cost, 7);
        let price = migrated.decode_instance::<Migrated>(&bytes).ok().map(|it| it.price);
        assert_eq!(price, (encoding != Encoding::Compact).then_some(700));
    }
}

#[test]
fn bad_bytes_are_an_error() {
    let project = with_scene();
    let (db, mut rng) = (project.open(), Rng::with_seed(8));
    let mut car = db.instantiate::<Entity>("car").unwrap();
    car.find_mut::<Coupe>().unwrap().gears[0] = 9.0;
    for encoding in ENCODINGS {
        let bytes = db.encode_instance(&car, encoding).unwrap();
        (0..bytes.len())
            .for_each(|end| assert!(db.decode_instance::<Entity>(&bytes[..end]).is_err()));
        assert_eq!(db.decode_instance::<Coupe>(&bytes).unwrap_err().kind(), ErrorKind::WrongType);
        let checksum = if encoding == Encoding::Binary { 8 } else { 2 };
        for _ in 0..600 {
            let (mut altered, place) = (bytes.clone(), rng.usize(..bytes.len()));
            altered[place] ^= rng.u8(1..);
            assert!(db.decode_instance::<Entity>(&altered).is_err() || encoding == Encoding::Json);
            // A forger gets the checksum right.
            let end = altered.len() - checksum;
            let hash = blake3::hash(&altered[..end]);
            altered[end..].copy_from_slice(&hash.as_bytes()[..checksum]);
            drop((db.decode_instance::<Entity>(&altered), db.decode_entity(&altered)));
        }
    }
}

#[test]
fn a_fingerprint_follows_types_and_values_but_not_names_or_layout() {
    let (project, twin) = (garage(), garage());
    let ours = project.open().fingerprint().unwrap();
    twin.write(
        "base",
        twin.read("base")
            .replace("1000.0", "1e3 // kg\n")
            .replace("\"name\": \"base\"", "\"name\": \"x\""),
    );
    assert_eq!(twin.open().fingerprint(), Ok(Fingerprint::from_bytes(ours.to_bytes())));
    let agreement = |db: Database| {
        db.fingerprint().map(|it| (it.types == ours.types, it.content == ours.content)).unwrap()
    };
    assert_eq!(agreement(twin.open_with(registry![Coupe, Odometer])), (false, true));
    twin.write("rally", twin.read("rally").replace("900", "900.01"));
    assert_eq!(agreement(twin.open()), (true, false));
}
