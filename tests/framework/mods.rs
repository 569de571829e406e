//! Patches, packs as packages, and the order of layers.

use std::collections::BTreeMap;
use std::fs;

use asset_registry::pack::{Pack, PackOptions, SigningKey, in_load_order};
use asset_registry::prelude::*;
use asset_registry::resources::{Event, Resources};
use asset_registry::{Build, ErrorKind, Origin, Search, Severity};
use fastrand::Rng;

use crate::project::{Project, assert_mentions, faults, id, json, lines, registry};
use crate::relative::{BRUTE, Brute};

#[derive(Asset, Clone, Default)]
#[asset(build = "bake")]
struct Loaf {
    size: u32,
}

impl Loaf {
    fn bake(&mut self, _: &Build) -> Result<(), String> {
        self.size *= 2;
        Ok(())
    }
}

fn game() -> Project {
    let project = Project::new(registry![Brute, Loaf]);
    for name in ["orc", "goblin"] {
        project.asset(name, &format!(r#""type": "Brute", "data": {BRUTE}"#));
    }
    project.asset("chief", r#""prototype": "orc", "data": {"speed": 2}"#);
    project.asset("loaf", r#""type": "Loaf", "data": {"size": 1}"#);
    project.open().sync().unwrap();
    ship(&project, "game", PackOptions::default().name("game").version("1.0"));
    project
}

fn ship(project: &Project, name: &str, options: PackOptions) -> Pack {
    let file = project.root().join(name).with_extension("pack");
    project.open().pack(&file, &options).unwrap();
    Pack::open(file).unwrap()
}

/// A modder's project, opened with none of the game's types.
fn modder(game: &Project, name: &str) -> Database {
    let folder = game.root().join(name);
    fs::create_dir_all(folder.join("main/assets")).unwrap();
    let packages = r#"{"packages": [{"name": "game", "pack": "../game.pack"}, {"name": "main"}]}"#;
    fs::write(folder.join("asset-project.json"), packages).unwrap();
    Database::options().registry(Registry::new()).open(folder).unwrap()
}

fn release(db: &mut Database, options: PackOptions) -> Pack {
    db.save().unwrap();
    let file = db.path().with_extension("pack");
    db.pack(&file, &options).unwrap();
    Pack::open(file).unwrap()
}

fn mod_of(game: &Project, name: &str, edits: &[(&str, &str, &str)]) -> Pack {
    let mut db = modder(game, name);
    for (asset, path, value) in edits {
        db.patch(asset).unwrap();
        db.set(asset, *path, json(value)).unwrap();
    }
    release(&mut db, PackOptions::default())
}

fn shipped(game: &Project) -> Pack {
    Pack::open(game.root().join("game.pack")).unwrap()
}

fn play(game: &Project, mods: &[&Pack]) -> Database {
    let layers = [shipped(game)].into_iter().chain(mods.iter().copied().cloned());
    Database::options().registry(game.registry.clone()).open_packs(layers).unwrap()
}

fn health(db: &Database, id: &str) -> u32 {
    db.get::<Brute>(id).unwrap().health
}

fn listed(db: &Database) -> Vec<String> {
    db.search(&Search::all()).iter().map(|asset| asset.id.to_string()).collect()
}

#[test]
fn a_modder_derives_patches_removes_and_packs_only_their_own_work() {
    let game = game();
    let mut db = modder(&game, "hard");
    assert_mentions(db.set("orc", "health", 20).unwrap_err(), &["read-only", "asset patch"]);
    db.derive("orc", id("warlord")).unwrap();
    let patch = db.patch("orc").unwrap();
    assert_eq!(db.patch("orc").unwrap(), patch);
    db.set("orc", "health", 20).unwrap();
    assert!(db.set("orc", "health", 2000).is_err() && db.set("orc", "helth", 1).is_err());
    db.patch_to_remove("goblin").unwrap();
    assert_eq!(db.overrides("orc").unwrap().len(), 1);
    assert_eq!(db.data("warlord").unwrap()["health"], 20.into());
    let hard = release(&mut db, PackOptions::default());
    assert_eq!((hard.info().assets, faults(&modder(&game, "hard"))), (3, String::new()));
    assert!(db.pack(game.root().join("x.pack"), &PackOptions::default().package("game")).is_err());

    let db = play(&game, &[&hard]);
    assert_eq!(["orc", "chief", "warlord"].map(|id| health(&db, id)), [20; 3]);
    assert_mentions(db.data("goblin").unwrap_err(), &["removed by a patch of `hard`"]);
    assert_eq!(db.origin("chief", "health").unwrap(), Origin::Patched("hard".into()));
    assert_eq!(db.layer_at("chief", "speed").unwrap().unwrap(), "game");
    assert_eq!(
        (listed(&db), lines(db.check())),
        (["chief", "loaf", "orc", "warlord"].map(String::from).to_vec(), String::new())
    );
    db.fingerprint().unwrap();

    let resources = Resources::new(play(&game, &[&hard]));
    assert_eq!(resources.load_now::<Brute>("chief").unwrap().get().unwrap().health, 20);
    assert!(resources.load_now::<Brute>("goblin").is_err());
}

#[test]
fn mods_combine_and_only_real_disagreements_are_conflicts() {
    let game = game();
    let first = mod_of(
        &game,
        "first",
        &[("orc", "health", "100"), ("orc", "speed", "3"), ("goblin", "health", r#"{"$add": 5}"#)],
    );
    let second = mod_of(
        &game,
        "second",
        &[
            ("orc", "health", "200"),
            ("orc", "speed", "3"),
            ("goblin", "health", r#"{"$multiply": 2}"#),
        ],
    );
    let db = play(&game, &[&first, &second]);
    assert_eq!([health(&db, "orc"), health(&db, "goblin")], [200, 40]);
    let conflicts = db.patch_conflicts();
    let [conflict] = &conflicts[..] else { panic!("{conflicts:?}") };
    assert_eq!(
        format!("{} {} {:?}", conflict.id, conflict.path, conflict.layers),
        r#"orc health ["first", "second"]"#
    );
    assert_eq!(health(&play(&game, &[&second, &first]), "goblin"), 35);
}

#[test]
fn an_update_is_small_removes_what_is_gone_and_keeps_mods_working() {
    let game = game();
    let modded = mod_of(
        &game,
        "mod",
        &[
            ("orc", "health", r#"{"$add": 1}"#),
            ("orc", "arms.left.damage", "9"),
            ("goblin", "speed", "1"),
        ],
    );
    let mut db = game.open();
    db.set("orc", "health", 50).unwrap();
    db.rename_item("orc", "arms.left", "sword").unwrap();
    db.remove(&["goblin"]).unwrap();
    db.save().unwrap();
    let update = ship(&game, "update", PackOptions::default().since(shipped(&game)).version("1.1"));
    assert_eq!((update.info().assets, update.info().name), (1, "game".to_owned()));
    for layers in [[&update, &modded], [&modded, &update]] {
        let db = play(&game, &layers);
        assert_eq!(
            (health(&db, "chief"), db.get::<Brute>("chief").unwrap().arms[0].damage),
            (51, 9)
        );
        assert_eq!(listed(&db), ["chief", "loaf", "orc"]);
        assert_mentions(lines(db.check()), &["mod.pack", "not applied", "no asset `goblin`"]);
    }
}

#[derive(Asset, Clone, Default)]
struct LaterBrute {
    health: u32,
}

#[test]
fn a_patch_of_a_field_that_is_gone_is_reported_and_the_rest_applies_even_in_a_strict_game() {
    let modded = mod_of(&game(), "mod", &[("orc", "", r#"{"health": 99, "speed": 4}"#)]);
    let later = Project::new(registry![LaterBrute]);
    let mut db = later.open();
    db.add(LaterBrute { health: 1 }, id("orc")).unwrap();
    db.set_strict(true).unwrap();
    db.save().unwrap();
    ship(&later, "game", PackOptions::default());
    let db = play(&later, &[&modded]);
    assert_eq!(db.get::<LaterBrute>("orc").unwrap().health, 99);
    assert_mentions(lines(db.problems()), &["mod.pack", "speed"]);
}

#[test]
fn an_old_mod_does_not_give_a_tool_the_games_old_types() {
    let game = game();
    let modded = mod_of(&game, "mod", &[("orc", "speed", "4")]);
    let types = game.root().join("asset-types.json");
    for file in [types, game.asset_path("orc"), game.asset_path("goblin")] {
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("health", "vigour")).unwrap();
    }
    let tool = || Database::options().registry(Registry::new());
    let file = game.root().join("later.pack");
    let options = PackOptions::default().roots(["orc"]);
    tool().open(game.root()).unwrap().pack(&file, &options).unwrap();
    let db = tool().open_packs([Pack::open(file).unwrap(), modded]).unwrap();
    assert_eq!(db.data("orc").unwrap()["speed"].as_f64(), Some(4.0));
    let problems = lines(db.check());
    assert!(!problems.contains("vigour") && !problems.contains("health"), "{problems}");
}

#[test]
fn a_broken_patch_is_reported_once_and_then_with_each_heir() {
    let game = game();
    let mut db = modder(&game, "mod");
    let patch = db.patch("orc").unwrap();
    db.save().unwrap();
    let file = db.path().join(db.info(&patch).unwrap().file);
    let misfit = format!(
        r#"{{"format": 2, "id": "{patch}", "patch": "orc", "data": {{"health": {{"$add": "x"}}}}}}"#
    );
    for text in [&*misfit, "{"] {
        fs::write(&file, text).unwrap();
        let db = Database::options().registry(Registry::new()).open(db.path()).unwrap();
        let errors: Vec<_> =
            db.check().into_iter().filter(|problem| problem.severity == Severity::Error).collect();
        assert_eq!(errors.len(), 2, "{}", lines(errors));
        assert_mentions(lines(errors), &["the prototype of `chief`"]);
    }
}

#[derive(Asset, Clone, Default)]
#[asset(version = 2, migrate_from(1, "keep"), validate = "is_fine")]
struct MigratedBrute {
    health: u32,
}

impl MigratedBrute {
    fn keep(_: &mut Migration) -> Result<(), String> {
        Ok(())
    }

    fn is_fine(&self) -> Result<(), String> {
        Ok(())
    }
}

#[test]
fn a_modder_is_warned_of_their_own_files_and_not_of_the_games() {
    let game = game();
    mod_of(&game, "mod", &[("orc", "health", "99")]);
    let later = Project::new(registry![MigratedBrute]);
    let mut db = later.open();
    db.add(MigratedBrute { health: 1 }, id("orc")).unwrap();
    db.derive("orc", id("chief")).unwrap();
    db.pack(game.root().join("game.pack"), &PackOptions::default()).unwrap();

    assert_eq!(lines(modder(&game, "empty").check()), "");
    let mut db = modder(&game, "mod");
    let problems = lines(db.check());
    assert_eq!(problems.matches("old version of `MigratedBrute`").count(), 1, "{problems}");
    assert!(!problems.contains("game.pack"), "{problems}");
    db.derive("chief", id("warlord")).unwrap();
    assert_mentions(db.set("warlord", "health", 5).unwrap_err(), &["takes data from `orc-patch"]);
    assert_mentions(lines(db.check_asset("warlord")), &["takes data from `orc-patch"]);
}

#[test]
fn a_patch_and_its_target_are_both_named_if_both_are_old() {
    let project = Project::new(registry![MigratedBrute]);
    project.open().sync().unwrap();
    project.asset("orc", r#""type": "MigratedBrute", "data": {"health": 1}"#);
    project.asset("tougher", r#""patch": "orc", "data": {"health": 2}"#);
    let db = Database::options().registry(Registry::new()).open(project.root()).unwrap();
    let problems = db.check();
    let old = problems.iter().filter(|it| it.error.message().contains("it holds an old version"));
    let holders: Vec<_> = old.map(|it| it.error.asset().unwrap().as_str()).collect();
    assert_eq!(holders, ["orc", "tougher"], "{}", lines(problems.clone()));
}

#[test]
fn a_type_with_a_build_step_is_not_patched_or_built_twice() {
    let game = game();
    let mut db = modder(&game, "mod");
    assert_mentions(db.patch("loaf").unwrap_err(), &["`Loaf` has a build step"]);
    db.derive("loaf", id("bun")).unwrap();
    db.set("bun", "size", 5).unwrap();
    assert_mentions(
        db.pack(game.root().join("x.pack"), &PackOptions::default()).unwrap_err(),
        &["already run on `loaf`"],
    );
}

#[test]
fn a_folder_is_a_layer_over_packs_with_hot_reload() {
    let game = game();
    let other = mod_of(&game, "other", &[("orc", "health", "100")]);
    let mut work = modder(&game, "work");
    let options = Database::options().registry(game.registry.clone());
    let resources = Resources::options()
        .threads(0)
        .start(options.open_over_packs(work.path(), [shipped(&game), other]).unwrap());
    resources.watch().unwrap();
    let [chief, goblin] = ["chief", "goblin"].map(|id| resources.load_now::<Brute>(id).unwrap());
    let wait_for = |expected: [Option<u32>; 2]| {
        let mut events = Vec::new();
        for _ in 0..6000 {
            events.extend(resources.update());
            if [&chief, &goblin].map(|handle| handle.get().map(|brute| brute.health)) == expected {
                return events;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("{expected:?} never came: {events:?}");
    };
    wait_for([Some(100), Some(15)]);
    let patch = work.patch("orc").unwrap();
    work.set("orc", "health", json(r#"{"$add": 1}"#)).unwrap();
    work.save().unwrap();
    assert!(wait_for([Some(101), Some(15)]).contains(&Event::Reloaded("chief".into())));

    let whole = work.path().join("main/assets/goblin.json");
    fs::write(
        &whole,
        format!(r#"{{"id": "goblin", "type": "Brute", "data": {}}}"#, BRUTE.replace("15", "16")),
    )
    .unwrap();
    wait_for([Some(101), Some(16)]);
    fs::remove_file(whole).unwrap();
    work.remove(&[patch]).unwrap();
    work.save().unwrap();
    wait_for([Some(100), Some(15)]);
    work.patch_to_remove("goblin").unwrap();
    work.save().unwrap();
    wait_for([Some(100), None]);
}

#[test]
fn an_edit_beneath_a_patch_takes_none_of_it_into_its_file() {
    let game = game();
    let mut db = game.open();
    db.create_package("dlc", "dlc").unwrap();
    db.set_default_package("dlc").unwrap();
    db.patch("orc").unwrap();
    db.edit("orc", |orc: &mut Brute| orc.health = 90).unwrap();
    db.set_default_package("main").unwrap();
    db.edit("orc", |orc: &mut Brute| orc.speed = 5.0).unwrap();
    db.edit_data("orc", |data| *data.get_mut("tags").unwrap() = json("[]")).unwrap();
    db.save().unwrap();
    let stored = game.stored("orc");
    assert_eq!(
        (&stored["health"], &stored["speed"], health(&db, "chief")),
        (&15.into(), &5.into(), 90)
    );
    ship(&game, "game", PackOptions::default().package("main"));
    assert_eq!(health(&play(&game, &[]), "orc"), 15);
    ship(&game, "game", PackOptions::default().roots(["chief"]));
    assert_eq!(health(&play(&game, &[]), "chief"), 90);
}

#[test]
fn pack_refuses_to_leave_out_what_it_was_asked_for() {
    let game = game();
    let mut db = game.open();
    db.create_package("mod", "mod").unwrap();
    db.add(Brute::default(), id("own").package("mod")).unwrap();
    db.save().unwrap();
    let pack = |options: PackOptions| {
        game.open().pack(game.root().join("x.pack"), &options.package("mod"))
    };
    assert_mentions(
        pack(PackOptions::default().roots(["orc"])).unwrap_err(),
        &["not being packed"],
    );
    fs::copy(game.asset_path("orc"), game.root().join("mod/assets/orc.json")).unwrap();
    assert_eq!(pack(PackOptions::default()).unwrap_err().kind(), ErrorKind::Duplicate);
}

fn names(packs: Vec<Pack>) -> Vec<String> {
    packs
        .iter()
        .map(|pack| format!("{} {}", pack.info().name, pack.info().version).trim().to_owned())
        .collect()
}

#[test]
fn packs_are_ordered_and_what_is_missing_or_circular_is_named() {
    let game = game();
    let named =
        |name: &str, options: PackOptions| release(&mut modder(&game, name), options.name(name));
    let options = PackOptions::default;
    let base = shipped(&game);
    let update = ship(&game, "update", options().since(base.clone()).version("1.10"));
    let hard = named("hard", options().requires("game>=1.2").after("maps").after("absent"));
    let maps = named("maps", options().requires("game"));
    let order = |packs: &[&Pack]| in_load_order(packs.iter().copied().cloned());
    assert_eq!(
        names(order(&[&hard, &maps, &update, &base]).unwrap()),
        ["game 1.0", "game 1.10", "maps", "hard"]
    );
    assert_mentions(order(&[&hard, &base]).unwrap_err(), &["`hard` requires `game>=1.2`", "`1.0`"]);
    assert_mentions(order(&[&maps]).unwrap_err(), &["`maps` requires `game`, which is missing"]);
    assert_mentions(order(&[&update]).unwrap_err(), &["made against is missing"]);
    assert_mentions(lines(play(&game, &[&hard]).problems()), &["`hard` requires"]);
    let ring = [named("a", options().after("b")), named("b", options().after("a"))];
    assert_mentions(order(&[&base, &ring[0], &ring[1]]).unwrap_err(), &["a -> b -> a"]);
    assert!(game.open().pack(game.root().join("x.pack"), &options().version("one")).is_err());
}

#[test]
fn a_mod_borrows_no_trust_from_a_signed_game() {
    let game = game();
    let key = SigningKey::generate().unwrap();
    let reader = Pack::reader().signed_by(key.public_key());
    ship(&game, "game", PackOptions::default().name("game").sign(key));
    let signed = reader.open(game.root().join("game.pack")).unwrap();
    let modded = mod_of(&game, "mod", &[("orc", "health", "1")]);
    let open = |packs: [&Pack; 2]| {
        Database::options()
            .registry(game.registry.clone())
            .open_packs(packs.map(Pack::clone))
            .unwrap()
    };
    let db = open([&signed, &modded]);
    assert_eq!(
        ["orc", "chief", "goblin"].map(|id| db.is_verified(id).unwrap()),
        [false, false, true]
    );
    assert!(!play(&game, &[]).is_verified("goblin").unwrap());
    let forged = ship(&game, "forged", PackOptions::default().since(signed.clone()));
    assert_mentions(in_load_order([signed, forged]).unwrap_err(), &["no checked signature"]);
}

#[test]
fn a_pack_package_that_is_missing_is_an_error() {
    let game = game();
    fs::remove_file(game.root().join("game.pack")).unwrap();
    assert_mentions(lines(modder(&game, "mod").check()), &["game.pack", "cannot read the pack"]);
}

/// Each asset derives from up to two earlier ones, and the model applies all layers in their order.
#[test]
fn many_mods_resolve_as_a_plain_model_says() {
    const ASSETS: usize = 30;
    let mut random = Rng::with_seed(3);
    let game = Project::new(registry![Brute]);
    let mut parents: Vec<Vec<usize>> = vec![Vec::new()];
    game.asset("a0", &format!(r#""type": "Brute", "data": {BRUTE}"#));
    for number in 1..ASSETS {
        let mut own = vec![random.usize(..number), random.usize(..number)];
        own.dedup();
        let ids: Vec<String> = own.iter().map(|parent| format!("a{parent}")).collect();
        game.asset(&format!("a{number}"), &format!(r#""prototype": {ids:?}"#));
        parents.push(own);
    }
    game.open().sync().unwrap();
    ship(&game, "game", PackOptions::default());

    let mut patches = BTreeMap::<usize, Vec<(bool, u32)>>::new();
    let mut make = |number: usize| {
        let mut db = modder(&game, &format!("mod{number}"));
        for target in random.choose_multiple(0..ASSETS, 5) {
            let (is_relative, amount) = (random.u8(..4) > 0, random.u32(1..9));
            let value =
                if is_relative { json(&format!(r#"{{"$add": {amount}}}"#)) } else { amount.into() };
            db.patch(format!("a{target}")).unwrap();
            db.set(format!("a{target}"), "health", value).unwrap();
            patches.entry(target).or_default().push((is_relative, amount));
        }
        release(&mut db, PackOptions::default())
    };
    let mods: Vec<Pack> = (0..12).map(&mut make).collect();
    let db = play(&game, &Vec::from_iter(&mods));

    fn lineage(asset: usize, parents: &[Vec<usize>], order: &mut Vec<usize>) {
        if !order.contains(&asset) {
            parents[asset].iter().rev().for_each(|parent| lineage(*parent, parents, order));
            order.push(asset);
        }
    }
    for asset in 0..ASSETS {
        let mut order = Vec::new();
        lineage(asset, &parents, &mut order);
        let applied = order.iter().filter_map(|asset| patches.get(asset)).flatten();
        let expected = applied.fold(
            15,
            |old, (is_relative, amount)| if *is_relative { old + amount } else { *amount },
        );
        assert_eq!(health(&db, &format!("a{asset}")), expected, "a{asset}");
    }
}
