//! Many features on one value.

use std::fs;
use std::path::Path;

use asset_registry::pack::{EncryptionKey, Pack, PublicKey, in_load_order};
use asset_registry::resources::Resources;
use asset_registry::{Asset, Database, Encoding, Migration};
use serde::{Deserialize, Serialize};

use crate::git::git;
use crate::server::Server;
use crate::{asset, draw};

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Archer {
    attack: Attack,
}

/// The files are from when `metres` was `feet`.
#[derive(Asset, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(tag = "kind")]
#[asset(version = 2, migrate_from(1, "to_metres"))]
enum Attack {
    #[default]
    Punch,
    Shoot {
        metres: f64,
        damage: u32,
        cries: Vec<String>,
    },
}

impl Attack {
    fn to_metres(old: &mut Migration) -> Result<(), String> {
        old.rename("feet", "metres")?;
        old.change("metres", |feet| Some(feet.as_f64()? * 0.25))
    }
}

const ARCHER: &str = r#"{"id": "archer", "type": "Archer", "data": {
  "attack": {"$variant": "Shoot", "feet": 40.0, "damage": 10, "cries": ["ha"]}
}}"#;
const MOD: &str = r#"{"packages": [{"name": "game", "pack": "../plain.pack"}, {"name": "mod"}]}"#;

fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// The tool lacks the types, and warns of that.
fn tool(folder: &Path, line: &str) {
    let (status, _, errors) = asset(folder, &line.split(' ').collect::<Vec<_>>());
    assert_eq!(status, 0, "{line}: {errors}");
}

#[test]
fn a_relative_patch_of_a_tagged_enum_is_merged_sealed_served_migrated_tuned_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (root, workshop) = (folder.path(), &folder.path().join("workshop"));
    tool(root, "--project content init");
    write(&root.join("content/main/assets/archer.asset.json"), ARCHER);
    draw(root, "wall.tga", 255, 1);
    for line in [
        "import art",
        "derive archer --id chief",
        r#"set chief attack.damage {"$add":1}"#,
        "keygen sign sign.key",
        "keygen encrypt secret.key",
        "pack plain.pack --name game --version 1",
        "pack game.pack --name game --version 1 --sign sign.key --encrypt secret.key",
    ] {
        tool(root, line);
    }

    write(&workshop.join("asset-project.json"), MOD);
    fs::create_dir_all(workshop.join("mod/assets")).unwrap();
    git(workshop, &["init", "--initial-branch", "ours"]);
    let commit = |lines: &[&str]| {
        lines.iter().for_each(|line| tool(workshop, line));
        git(workshop, &["add", "--all"]);
        git(workshop, &["commit", "--message", "work"]);
    };
    commit(&["install-git", "patch archer"]);
    git(workshop, &["checkout", "-b", "theirs"]);
    commit(&[
        r#"set archer attack.feet {"$add":8}"#,
        r#"set archer attack.cries {"$append":["ho"]}"#,
    ]);
    git(workshop, &["checkout", "ours"]);
    commit(&[r#"set archer attack.damage {"$multiply":1.5}"#]);
    git(workshop, &["merge", "theirs"]);
    tool(
        workshop,
        "pack ../mod.pack --name mod --requires game --sign ../sign.key --encrypt ../secret.key",
    );

    let server = Server::start();
    let reader = Pack::reader()
        .signed_by(PublicKey::read(root.join("sign.key.pub")).unwrap())
        .decrypt(EncryptionKey::read(root.join("secret.key")).unwrap());
    let packs = ["mod.pack", "game.pack"].map(|name| {
        server.state().files.insert(format!("/{name}"), fs::read(root.join(name)).unwrap());
        reader.open_url(&format!("{}/{name}", server.url)).unwrap()
    });
    let packs = in_load_order(packs).unwrap();
    let open = || Database::options().open_packs(packs.clone()).unwrap();
    let shoot =
        |metres, damage| Attack::Shoot { metres, damage, cries: vec!["ha".into(), "ho".into()] };
    assert_eq!(open().get::<Archer>("chief").unwrap().attack, shoot(12.0, 16));
    assert!(open().is_verified("chief").unwrap());

    let resources = Resources::new(open());
    let chief = resources.load_now::<Archer>("chief").unwrap();
    assert_eq!(chief.wait().unwrap().attack, shoot(12.0, 16));
    let listener = resources.listen("127.0.0.1:0").unwrap();
    let mut game = asset_registry::live::Game::connect(listener.url()).unwrap();
    game.set("chief", "attack.metres", 20.0).unwrap();
    resources.update();
    assert_eq!(chief.wait().unwrap().attack, shoot(20.0, 16));

    let mut player = open().instantiate::<Archer>("chief").unwrap();
    player.attack = shoot(12.0, 3);
    let save = open().encode_instance(&player, Encoding::Binary).unwrap();
    let loaded = resources.with_database(|db| db.decode_instance::<Archer>(&save)).unwrap();
    assert_eq!(loaded.attack, shoot(20.0, 3));
    assert!(server.state().bytes_sent < 255 * 255, "the wall is not fetched");
}
