//! Patches, updates and the verbs for children.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{asset, data, project, rows};

pub fn run(folder: &Path, line: &str) -> Vec<Value> {
    rows(folder, &Vec::from_iter(line.split(' ')))
}

#[test]
fn two_mods_combine_and_outlast_an_update() {
    let top = project();
    let top = top.path();
    run(top, "new std.Light --id torch");
    run(top, "new std.Light --id candle");
    run(top, "pack game.pack --name game --version 1");
    for (name, intensity, range) in
        [("warm", "4", r#"{"$add":1}"#), ("cold", "5", r#"{"$multiply":2}"#)]
    {
        let folder = top.join(name);
        fs::create_dir_all(folder.join("mod/assets")).unwrap();
        let packages =
            json!({"packages": [{"name": "game", "pack": "../game.pack"}, {"name": "mod"}]});
        fs::write(folder.join("asset-project.json"), packages.to_string()).unwrap();
        assert_eq!(run(&folder, "patch torch")[0]["patch"], "torch");
        assert!(
            run(&folder, &format!("set torch intensity {intensity}"))[0]["file"]
                .as_str()
                .unwrap()
                .starts_with("mod/")
        );
        run(&folder, &format!("set torch colour[0] {range}"));
        run(&folder, "patch candle --remove");
        assert_eq!(run(&folder, "list --patches").len(), 2);
        assert_eq!(
            run(&folder, &format!("pack ../{name}.pack --name {name} --requires game>=1"))[0]["assets"],
            2
        );
    }
    run(top, "set torch colour[0] 0.25");
    assert_eq!(run(top, "pack update.pack --since game.pack")[0]["assets"], 1);

    let play = |verb: &str| {
        run(
            top,
            &format!(
                "--pack game.pack --pack update.pack --pack warm.pack --pack cold.pack {verb}"
            ),
        )
    };
    assert_eq!(play("show torch")[0]["data"]["colour"][0], 2.5);
    assert_eq!(play("origin torch intensity"), [json!({"origin": "patched", "layer": "cold"})]);
    assert!(
        play("conflicts")
            .contains(&json!({"id": "torch", "path": "intensity", "layers": ["warm", "cold"]}))
    );
    assert!(play("list").iter().all(|row| row["id"] != "candle"));
}

#[test]
fn the_verbs_for_children_carry_overrides() {
    let folder = project();
    let folder = folder.path();
    for line in [
        "new std.Entity --id lamp",
        r#"set lamp components {"std.Light":{}}"#,
        "derive lamp --id big-lamp",
        "new std.Entity --id street",
        r#"set street children {"post":{"$prototype":"lamp"},"wall":{}}"#,
        "derive street --id avenue",
        r#"set avenue children.post.components["std.Light"].intensity 5"#,
        "child replace street children.post big-lamp",
        "replace-references big-lamp lamp",
        "child unpack street children.post",
        "child rename street children.post pole",
        "child move street children.pole children.wall",
    ] {
        run(folder, line);
    }
    let copied = run(folder, "child duplicate street children.wall");
    assert_eq!(
        (&copied[0]["path"], &copied[0]["changed"]),
        (&json!(r#"children["wall 2"]"#), &json!(["avenue", "street"]))
    );
    assert_eq!(
        data(folder, "avenue")["children"]["wall 2"]["children"]["pole"]["components"]["std.Light"]
            ["intensity"],
        5
    );
    assert_eq!(asset(folder, &["child", "unpack", "street", "children.wall"]).0, 1);
}
