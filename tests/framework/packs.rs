//! Writing and mounting packs.

use std::fs;
use std::io::{Read, Seek, SeekFrom};

use asset_registry::pack::{Buffer, Pack, PackOptions};
use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Build, Bytes, Entity, ErrorKind, Result, Search};
use fastrand::Rng;

use crate::garage::{Coupe, Tread, garage, renamed};
use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::specimen::{BeyondJson, Marker, Metres, Tree, any};

pub fn packed(db: &Database, options: &PackOptions) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    db.pack(folder.path().join("x.pack"), options)?;
    Ok(fs::read(folder.path().join("x.pack")).unwrap())
}

pub fn mount(registry: &Registry, layers: &[&[u8]]) -> Database {
    let packs = layers.iter().map(|bytes| Pack::reader().open_bytes(bytes.to_vec()).unwrap());
    Database::options().registry(registry.clone()).open_packs(packs).unwrap()
}

fn whole(project: &Project) -> Vec<u8> {
    packed(&project.open(), &PackOptions::default()).unwrap()
}

fn ids(db: &Database) -> Vec<String> {
    db.search(&Search::all()).iter().map(|it| it.id.to_string()).collect()
}

#[test]
fn the_reading_calls_give_the_same_from_a_pack_with_or_without_the_types() {
    let project = garage();
    let mut db = project.open();
    db.set(
        "rally",
        "",
        json(
            r#"{"price": -9223372036854775808, "tyres": "slick", "top_speed": {"$float": "nan"}}"#,
        ),
    )
    .unwrap();
    db.move_to_folder("rally", "Cars/Fast").unwrap();
    let bytes = packed(&db, &PackOptions::default()).unwrap();
    for registry in [&project.registry, &Registry::new()] {
        let pack = mount(registry, &[&bytes]);
        assert_eq!(
            (pack.data("rally"), pack.overrides("rally")),
            (db.data("rally"), db.overrides("rally"))
        );
        assert_eq!(
            (ids(&pack), pack.groups(), pack.dependents(&["slick"])),
            (ids(&db), db.groups(), db.dependents(&["slick"]))
        );
        assert_eq!(crate::project::faults(&pack), "");
        assert_eq!(pack.data("Rally").unwrap_err(), db.data("Rally").unwrap_err());
    }
    let mut pack = mount(&project.registry, &[&bytes]);
    assert_eq!(
        (
            pack.instantiate::<Coupe>("rally").unwrap().price,
            pack.prototype::<Coupe>().unwrap().mass
        ),
        (i64::MIN, 1000.0)
    );
    assert_eq!(pack.fingerprint(), db.fingerprint());
    for refused in [pack.set("rally", "mass", 5), pack.add_folder("X"), pack.save()] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::ReadOnly);
    }
}

/// Cases 18 to 20.
#[test]
fn any_value_comes_back_and_any_binary_writes_the_same_bytes() {
    let project = Project::new(registry![BeyondJson, Marker, Metres, Tree<u8>, Tread]);
    let mut db = project.open();
    db.add(Tread::default(), id("x")).unwrap();
    let values = (0..60)
        .map(|seed| {
            db.add(any::<BeyondJson>(&mut Rng::with_seed(seed)), id(&format!("value {seed}")))
                .unwrap()
        })
        .collect::<Vec<_>>();
    // Random references lead nowhere, and `pack` would refuse them.
    for value in &values {
        db.edit(value, |it: &mut BeyondJson| {
            (it.exotic.plain.by_id, it.exotic.plain.keyed) = Default::default()
        })
        .unwrap();
    }
    let broken: Vec<AssetId> =
        db.check().iter().filter_map(|it| it.error.asset().cloned()).collect();
    db.remove_forced(&broken).unwrap();
    db.sync().unwrap();
    let bytes = whole(&project);
    let pack = mount(&project.registry, &[&bytes]);
    assert!(ids(&pack).len() > 20 && ids(&pack) == ids(&db));
    ids(&db).iter().for_each(|id| assert_eq!(pack.data(id), db.data(id)));
    let mut more = project.registry.clone();
    more.register::<Coupe>().unwrap();
    for registry in [Registry::new(), more] {
        assert!(packed(&project.open_with(registry), &PackOptions::default()).unwrap() == bytes);
    }
}

#[test]
fn it_holds_everything_or_some_packages_or_what_roots_reach() {
    let project = garage();
    let mut db = project.open();
    db.create_package("dlc", "dlc").unwrap();
    db.derive("base", id("bonus").package("dlc")).unwrap();
    db.derive("base", id("retired")).unwrap();
    db.set("rally", "tyres", "slick").unwrap();
    ["retired", "slick"].iter().for_each(|id| db.exclude(id).unwrap());
    let holds = |options: PackOptions| {
        let pack = mount(&project.registry, &[&packed(&db, &options).unwrap()]);
        ["base", "rally", "slick", "bonus", "retired"].map(|id| pack.info(id).is_ok())
    };
    assert_eq!(holds(PackOptions::default()), [true, true, true, true, false]);
    assert_eq!(holds(PackOptions::default().package("dlc")), [false, false, false, true, false]);
    assert_eq!(holds(PackOptions::default().roots(["bonus"])), [true, false, false, true, false]);
    assert_mentions(
        packed(&db, &PackOptions::default().roots(["bonsu"])).unwrap_err(),
        &["did you mean `bonus`?"],
    );
    assert_mentions(
        packed(&db, &PackOptions::default().package("dcl")).unwrap_err(),
        &["no package `dcl`"],
    );
}

#[test]
fn content_that_fails_the_check_is_refused_and_the_old_pack_stays() {
    let project = garage();
    project.asset("bad", r#""prototype": "base", "data": {"mass": 0, "tyres": "gone"}"#);
    fs::write(project.root().join("x.pack"), "old").unwrap();
    let (db, files) = (project.open(), project.files());
    let error = db.pack(project.root().join("x.pack"), &PackOptions::default()).unwrap_err();
    assert_mentions(format!("{error:?}"), &["`mass`", "`gone`"]);
    assert!(db.pack(project.asset_path("base"), &PackOptions::default().roots(["rally"])).is_err());
    assert_eq!(project.files(), files);
    assert!(packed(&db, &PackOptions::default().roots(["rally"])).is_ok());
}

#[test]
fn a_layer_that_changes_a_prototype_changes_its_descendants() {
    let project = garage();
    let (game, mut db) = (whole(&project), project.open());
    db.create_package("patch", "patch").unwrap();
    db.move_to_package("base", "patch").unwrap();
    db.set("base", "price", 99).unwrap();
    db.derive("rally", id("new").package("patch")).unwrap();
    let patch = packed(&db, &PackOptions::default().package("patch")).unwrap();
    let resources = Resources::new(mount(&project.registry, &[&game, &patch]));
    let new = resources.load::<Coupe>("new").wait().unwrap();
    assert_eq!(
        (new.mass, new.price, resources.instantiate::<Coupe>("rally").unwrap().price),
        (900.0, 99, 99)
    );
    assert_eq!(
        resources.with_database(|db| (ids(db).len(), db.info("base").unwrap().package)),
        (4, "patch".into())
    );
    assert_eq!(mount(&project.registry, &[&patch, &game]).get::<Coupe>("new").unwrap().price, 10);
}

#[test]
fn a_pack_outlives_added_reordered_and_aliased_fields_and_variants() {
    #[derive(Asset, Clone, Default)]
    #[asset(alias = "OldCoupe", version = 2, migrate_from(1, "in_cents"))]
    struct Later {
        #[asset(default = 4)]
        seats: u8,
        motor: Option<LaterMotor>,
        price: i64,
        #[asset(alias = "mass")]
        kilos: f64,
    }
    #[derive(Asset, Clone, Debug, PartialEq)]
    enum LaterMotor {
        Steam,
        #[asset(alias = "Pedals")]
        Legs,
    }
    impl Later {
        fn in_cents(old: &mut asset_registry::Migration) -> std::result::Result<(), String> {
            old.change("price", |price| Some(price.as_integer::<i64>()? * 100))
        }
    }
    let resources =
        Resources::new(mount(&registry![Later], &[&whole(&renamed("OldCoupe", Registry::new()))]));
    for (id, kilos) in [("base", 1000.0), ("rally", 900.0)] {
        let car = resources.load::<Later>(id).wait().unwrap();
        assert_eq!(
            (car.seats, &car.motor, car.price, car.kilos),
            (4, &Some(LaterMotor::Legs), 1000, kilos)
        );
    }
}

#[derive(Asset, Clone, Default)]
#[asset(build = "compile")]
pub struct Shader {
    source: String,
    compiled: String,
    quality: u8,
}

impl Shader {
    fn compile(&mut self, build: &Build) -> std::result::Result<(), String> {
        if self.source == "bad" {
            return Err("it does not compile".into());
        }
        self.compiled += &format!("{}({})", build.platform(), std::mem::take(&mut self.source));
        Ok(())
    }
}

#[test]
fn build_steps_compile_for_the_platform_and_leave_the_project_alone() {
    let project = Project::new(registry![Shader]);
    let mut db = project.open();
    let shader = |source: &str| Shader { source: source.into(), ..Shader::default() };
    db.add(shader("a"), id("z-root")).unwrap();
    ["same", "own"].iter().for_each(|name| drop(db.derive("z-root", id(name)).unwrap()));
    db.set("own", "source", "b").unwrap();
    let (mut lamp, mut scene) = (Entity::new(), Entity::new());
    lamp.attach(shader("c"));
    db.add(lamp, id("lamp")).unwrap();
    scene.add_instance("child", db.instantiate("lamp").unwrap());
    db.add(scene, id("a-scene")).unwrap();
    db.set_package_read_only("main", true).unwrap();
    db.sync().unwrap();

    let bytes = packed(&db, &PackOptions::default().platform("web")).unwrap();
    let pack = mount(&project.registry, &[&bytes]);
    assert_eq!(
        ["z-root", "same", "own"].map(|id| pack.get::<Shader>(id).unwrap().compiled.clone()),
        ["web(a)", "web(a)", "web(b)"]
    );
    assert_eq!(
        pack.data("a-scene").unwrap()["children"]["child"]["components"]["Shader"]["compiled"],
        "web(c)".into()
    );
    assert_eq!(
        (pack.overrides("same").unwrap(), pack.overrides("a-scene").unwrap()),
        (vec![], vec![])
    );
    assert_eq!(Pack::reader().open_bytes(bytes).unwrap().info().platform, "web");
    assert!(!db.has_unsaved_changes() && db.get::<Shader>("own").unwrap().source == "b");

    assert_mentions(
        packed(&project.open_with(Registry::new()), &PackOptions::default()).unwrap_err(),
        &["game's own binary"],
    );
    db.set_package_read_only("main", false).unwrap();
    db.set("lamp", "components.Shader.source", "bad").unwrap();
    assert_mentions(
        packed(&db, &PackOptions::default()).unwrap_err(),
        &["`lamp`", "`components.Shader`", "does not compile"],
    );
}

#[derive(Asset, Clone, Default)]
pub struct Song {
    pub samples: Buffer,
    pub cover: Bytes,
}

#[test]
fn a_large_buffer_streams_from_a_project_and_from_a_pack() {
    let project = Project::new(registry![Song]);
    let (mut db, mut rng) = (project.open(), Rng::with_seed(1));
    let data: Vec<u8> = (0..300_000).map(|_| rng.u8(..)).collect();
    let [samples, empty, _unused] =
        [&data[..], &[], &data[1..]].map(|it| db.add_buffer(it).unwrap());
    db.add(Song { samples: samples.clone(), cover: data[..90_000].into() }, id("song")).unwrap();
    db.add(Song { samples: empty.clone(), ..Song::default() }, id("silence")).unwrap();
    let bytes = packed(&db, &PackOptions::default()).unwrap();
    assert!(bytes.len() < 395_000, "the cover is not base64 there: {}", bytes.len());
    let pack = mount(&project.registry, &[&bytes]);
    assert_eq!(
        (&*pack.get::<Song>("song").unwrap().cover, pack.open_buffer(&empty).unwrap().size()),
        (&data[..90_000], 0)
    );
    for mut stream in [db.open_buffer(&samples).unwrap(), pack.open_buffer(&samples).unwrap()] {
        let (mut all, mut end) = (Vec::new(), Vec::new());
        stream.read_to_end(&mut all).unwrap();
        stream.seek(SeekFrom::End(-20_000)).unwrap();
        stream.read_to_end(&mut end).unwrap();
        assert!(
            all == data
                && end == data[280_000..]
                && stream.seek(SeekFrom::Current(-400_000)).is_err()
        );
    }
    let file = project.root().join("main/buffers").join(samples.to_string().replace("blake3:", ""));
    fs::write(&file, "altered").unwrap();
    assert_eq!(packed(&db, &PackOptions::default()).unwrap_err().kind(), ErrorKind::Damaged);
    fs::remove_file(file).unwrap();
    assert_mentions(lines(db.check()), &["`song`: `samples`: no package has the buffer"]);
}
