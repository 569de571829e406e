//! Queries, pictures, and children that keep their place.

use std::fs;

use serde_json::json;

use crate::modding::run;
use crate::{asset, data, ids, project};

#[test]
fn a_query_narrows_a_list_and_an_export() {
    let top = project();
    let top = top.path();
    for line in ["new std.Light --id torch", "derive torch --id flare", "set flare intensity 9"] {
        run(top, line);
    }
    assert_eq!(ids(top, &["list", "--where", "from:torch intensity>5"]), ["flare"]);
    run(top, "table export std.Light bright.csv --where intensity>5");
    let table = fs::read_to_string(top.join("bright.csv")).unwrap();
    assert!(table.lines().count() == 2 && table.contains("\nflare,"), "{table}");
    let (status, _, errors) = asset(top, &["list", "--where", "from:trch"]);
    assert!(status == 1 && errors.contains("torch"), "{errors}");
}

#[test]
fn render_draws_a_scene_as_it_stands() {
    let top = project();
    let top = top.path();
    fs::write(top.join("sail.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let sail = run(top, "import sail.obj")[0]["entity"].take();
    run(top, &format!("derive {} --id boat", sail.as_str().unwrap()));
    let picture = || {
        run(top, "render boat boat.png --width 48 --height 32 --orthographic");
        fs::read(top.join("boat.png")).unwrap()
    };
    let upright = picture();
    assert_eq!(upright[16..24], [0, 0, 0, 48, 0, 0, 0, 32]);
    run(top, r#"set boat components["std.Link"].pose.rotation [0,0,1,0]"#);
    assert_ne!(picture(), upright);
    let (status, _, errors) = asset(top, &["render", "boat", "boat.png", "--width", "99999"]);
    assert!(status == 1 && errors.contains("4096"), "{errors}");
}

#[test]
fn a_child_moves_in_place() {
    let top = project();
    let top = top.path();
    run(top, "new std.Entity --id street");
    let at = |x: f32| json!({"components": {"std.Link": {"pose": {"translation": [x, 0, 0]}}}});
    run(top, &format!("set street children {}", json!({"post": at(5.0), "wall": at(2.0)})));
    run(top, "derive street --id lane");
    run(top, r#"set lane children.post.components["std.Link"].pose.translation [6,0,0]"#);
    let (status, _, errors) =
        asset(top, &["child", "move", "street", "children.post", "children.wall", "--in-place"]);
    assert!(status == 0 && errors.contains("lane") && errors.contains("new parent"), "{errors}");
    let post = data(top, "street")["children"]["wall"]["children"]["post"].take();
    assert_eq!(post["components"]["std.Link"]["pose"]["translation"][0], 3.0);
}

#[test]
fn a_blank_cell_takes_back_a_patched_value() {
    let top = project();
    let top = top.path();
    run(top, "new std.Light --id torch");
    run(top, "pack game.pack --name game --version 1");
    let packages = json!([{"name": "game", "pack": "../game.pack"}, {"name": "main"}]);
    let folder = top.join("mod");
    fs::create_dir_all(folder.join("main/assets")).unwrap();
    fs::write(folder.join("asset-project.json"), json!({"packages": packages}).to_string())
        .unwrap();
    fs::write(folder.join("lights.csv"), "id,intensity\ntorch,\n").unwrap();
    for line in ["patch torch", "set torch intensity 9", "table import std.Light lights.csv"] {
        run(&folder, line);
    }
    assert_eq!(data(&folder, "torch")["intensity"], 1.0);
}
