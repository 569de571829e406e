//! Authoring, a change of types, a merge, hot reload, a save game and a pack, one after another.

use std::time::{Duration, Instant};

use asset_import::components::Render;
use asset_import::media::{Model, Texture};
use asset_registry::prelude::*;
use asset_registry::resources::{Event, Resources};
use asset_registry::{Encoding, Entity};
use crypt::{Health, Inventory, Item, Loot, Potion};
use crypt_engine::{Behaviour, Level, Position, Sprite};

use crate::weapon::Weapon;
use crate::workshop::{AFTER, BEFORE, Workshop};

const HERO: &str = "content/main/assets/hero.asset.json";

#[test]
fn a_game_goes_from_its_first_asset_to_a_pack() {
    let shop = Workshop::new();
    author(&shop);
    change_the_types_while_a_colleague_edits(&shop);
    let saved = play_while_files_change(&shop);
    shop.run(AFTER, "set hero components.Health.most 40\ncheck --deny-warnings\npack game.pack");
    ["content", "art"].iter().for_each(|it| std::fs::remove_dir_all(shop.path(it)).unwrap());
    play_the_pack(&Database::open(shop.path("game.pack")).unwrap(), &saved);
}

fn author(shop: &Workshop) {
    shop.write("Cargo.toml", "");
    shop.run(
        "git",
        "init --initial-branch main\nconfig user.name test\nconfig user.email test@example.invalid",
    );
    shop.run(BEFORE, "init\ninstall-git");
    shop.paint(10);
    shop.write("art/altar.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let (texture, _) = (shop.import("art/hero.png"), shop.import("art/altar.obj"));
    let altar = shop.run(BEFORE, "list --type std.Entity");
    let altar = altar.split_whitespace().next().unwrap();
    shop.run(BEFORE, &format!(
        r#"new Weapon --id sword
        set sword item {{"title":"Sword","icon":"{texture}"}}
        set sword power 5
        set sword feet 10
        derive sword --id spear
        set spear feet 20
        set spear power 6
        new Potion --id tonic
        set tonic effects[0] {{"$type":"Heal","amount":4}}
        set tonic effects[1] {{"$type":"Ward","$value":"Fire"}}
        new Loot --id chest
        set chest finds.1 {{"item":"sword"}}
        set chest finds.6 {{"item":"tonic"}}
        set chest finds {{"$remove":[1]}}
        new std.Entity --id hero
        set hero components.Position {{}}
        set hero components.Patrol {{"speed":2}}
        set hero components.Health {{"now":20,"most":20}}
        set hero components.Sprite {{"texture":"{texture}"}}
        set hero components.Collider {{"shape":{{"$variant":"Circle","radius":1}},"surface":"Surface"}}
        set hero components.Inventory {{}}
        set hero components.Inventory.stacks.spear {{"count":1}}
        new std.Entity --id crypt
        set crypt children.player {{"$prototype":"hero"}}
        set crypt children.altar {{"$prototype":"{altar}"}}
        new Level --id first
        set first scene "crypt"
        check --deny-warnings"#
    ));
    let slips = [
        ("new Entity", "`std.Entity`"),
        (r#"set sword title "x""#, "`item.title`"),
        (r#"set crypt children.rat {"prototype":"hero"}"#, "`$prototype`"),
        (r#"set chest finds.2 {"roll":3}"#, "needs that as its `roll`"),
        ("set tonic effects[5] {}", "below 2"),
        ("--project gone.pack list", "does not exist"),
    ];
    for (line, advice) in slips {
        let (succeeded, printed) = shop.attempt(BEFORE, line);
        assert!(!succeeded && printed.contains(advice), "{line}: {printed}");
    }
    let warned =
        shop.run(BEFORE, "set hero components.Health.now 99\nset hero components.Health.now 20");
    assert_eq!(warned.matches("more than its most").count(), 1);
    shop.commit();
}

fn change_the_types_while_a_colleague_edits(shop: &Workshop) {
    shop.run("git", "checkout -b colleague");
    shop.run(BEFORE, "set sword feet 5\nset spear feet 30\nset hero components.Patrol.speed 3");
    shop.commit();

    shop.run("git", "checkout main");
    assert!(shop.attempt(AFTER, "check --deny-warnings").1.contains("the types have changed"));
    shop.run(AFTER, "check --fix --deny-warnings\ninstall-git\nset sword damage 7");
    assert!(!shop.read("content/main/assets/spear.asset.json").contains("power"));
    shop.commit();

    // A root asset is migrated as it is merged. An override needs its prototype for that.
    let (succeeded, printed) = shop.attempt("git", "merge colleague");
    assert!(
        !succeeded && printed.contains("run `asset check --fix` on the older branch"),
        "{printed}"
    );
    assert_eq!(
        shop.run("git", "diff --name-only --diff-filter=U"),
        "content/main/assets/spear.asset.json\n"
    );
    shop.run("git", "merge --abort\ncheckout colleague");
    shop.run(AFTER, "check --fix");
    shop.commit();
    shop.run("git", "checkout main\nmerge colleague --no-edit");
    shop.run(AFTER, "check --deny-warnings");
}

/// Updates until an event passes the test.
#[track_caller]
fn wait_for(resources: &Resources, is_it: impl Fn(&Event) -> bool) {
    let start = Instant::now();
    while !resources.update().iter().any(&is_it) {
        assert!(start.elapsed() < Duration::from_secs(60), "it did not happen");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn health(scene: &Entity) -> (u32, u32) {
    scene.child("player").and_then(Entity::find::<Health>).map(|it| (it.now, it.most)).unwrap()
}

/// Returns a save game.
fn play_while_files_change(shop: &Workshop) -> Vec<u8> {
    let resources = Resources::new(Database::open(shop.path("content")).unwrap());
    resources.watch().unwrap();
    let level = resources.load::<Level>("first");
    let scene = resources.load_now(&level.wait().unwrap().scene).unwrap();
    let mut live = resources.instantiate::<Entity>(scene.id()).unwrap();
    let player = live.child_mut("player").unwrap();
    let mut position = Position::default();
    player.find::<dyn Behaviour>().unwrap().tick(&mut position);
    player.attach(position);
    player.find_all_mut::<Health>().for_each(|it| it.now = 1);
    let texture = resources.load_now(&player.find::<Sprite>().unwrap().texture).unwrap();

    let good = shop.read(HERO);
    shop.write(HERO, &good[..good.len() / 2]);
    wait_for(&resources, |it| matches!(it, Event::Failed(id, _) if id == "crypt"));
    assert!(resources.with_database(|db| db.refresh(&mut live)).is_err());
    assert!(Database::open(shop.path("content")).unwrap().instantiate::<Entity>("crypt").is_err());
    assert_eq!((health(&scene.get().unwrap()), health(&live)), ((20, 20), (1, 20)));

    shop.write(HERO, good.replace(r#""most": 20"#, r#""most": 30"#));
    wait_for(&resources, |it| *it == Event::Reloaded("crypt".into()));
    resources.with_database(|db| db.refresh(&mut live)).unwrap();
    assert_eq!(health(&live), (1, 30));

    shop.paint(200);
    shop.run(AFTER, "reimport");
    wait_for(&resources, |it| *it == Event::Reloaded(texture.id().clone()));
    resources.with_database(|db| db.encode_instance(&live, Encoding::Binary)).unwrap()
}

fn play_the_pack(db: &Database, saved: &[u8]) {
    let mut scene = db.decode_instance::<Entity>(saved).unwrap();
    let player = scene.child_mut("player").unwrap();
    let finds = &db.get::<Loot>("chest").unwrap().finds;
    assert_eq!(finds.iter().map(|it| it.roll).collect::<Vec<_>>(), [6]);
    for effect in &db.get(finds[0].item.cast::<Potion>()).unwrap().effects {
        effect.apply(player.find_mut().unwrap());
    }
    assert_eq!(
        (player.find::<Position>().unwrap().at.x, player.find::<Health>().unwrap().resists.len()),
        (3.0, 1)
    );

    let carried: Shared<Item> =
        db.get(&player.find::<Inventory>().unwrap().stacks[0].item).unwrap();
    let icon: &Texture = &db.get(&carried.icon).unwrap();
    assert_eq!(db.read_buffer(&icon.image.pixels).unwrap()[..4], [200, 200, 200, 255]);
    let weapons =
        ["sword", "spear"].map(|id| db.get::<Weapon>(id).map(|it| (it.damage, it.metres)).unwrap());
    assert_eq!((weapons, health(&scene)), ([(7, 5.0 * 0.3048), (6, 30.0 * 0.3048)], (5, 40)));

    let (_, part) = scene.child("altar").unwrap().children().next().unwrap();
    let graph = db.get(&part.find::<Render>().unwrap().model).unwrap();
    assert_eq!(graph.result::<Model>().unwrap().mesh.ranges[0].indices.count, 3);
}
