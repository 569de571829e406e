//! What `check` says of a rig, and the edits that it refuses.

use asset_import::Import;
use asset_import::media::Model;
use asset_registry::{Database, ErrorKind};

use crate::rigging::{painted, result};
use crate::samples::{Gltf, model};
use crate::studio::{assert_mentions, json};

fn complaints(db: &Database) -> Vec<String> {
    [Import::changed().rebuild(db).unwrap(), db.check()]
        .concat()
        .iter()
        .map(|it| it.error.to_string())
        .collect()
}

#[test]
fn check_tells_of_what_would_go_wrong_with_a_rig() {
    type Spoil = fn(&mut Database, &dyn Fn(&str) -> String) -> asset_registry::Result<()>;
    let cases: [(Spoil, &str); 7] = [
        (|db, id| db.set(id(""), "settings.rig.mode", "Whole"), "since it was rigged"),
        (
            |db, _| db.set_rig_graph("texture", Some(&"std.mesh".into())),
            "asset-project.json: `rig.texture`: the graph for each texture",
        ),
        (
            |db, id| db.set(id(""), "settings.rig.mesh", "std.skin"),
            "needs an input `source` that is a `std.Mesh`",
        ),
        (
            |db, id| {
                std::fs::remove_file(db.path().join(db.info(id(""))?.file)).unwrap();
                db.reload()
            },
            "is gone",
        ),
        (|db, id| db.set(id("/mesh/Body"), "outputs.model", "quantise"), "takes a `std.Model`"),
        (
            |db, id| {
                db.set(id("/mesh/Body"), "nodes.draw.material", id("/texture/texture"))
                    .and(Import::changed().run(db).map(drop))
            },
            "takes a `std.Material`",
        ),
        (
            |db, id| db.derive(id(""), "Big").and_then(|it| db.set(it, "settings.scale", 9)),
            "its settings do nothing",
        ),
    ];
    for (spoil, message) in cases {
        let (mut studio, scene) = painted();
        assert_eq!(complaints(&studio.db), [""; 0]);
        spoil(&mut studio.db, &|rest| format!("{scene}{rest}")).unwrap();
        assert_mentions(complaints(&studio.db).join("\n"), &[message]);
    }
}

#[test]
fn a_duplicate_outlives_its_source_and_a_result_cannot_be_overridden() {
    let (mut studio, scene) = painted();
    let mesh = format!("{scene}/mesh/Body");
    assert_eq!(
        studio.db.set(&mesh, "results.model.mesh.weights", json("[1]")).unwrap_err().kind(),
        ErrorKind::ReadOnly
    );
    let copy = studio.db.duplicate(&mesh, "Old Body").unwrap();
    studio.write("art/hero.gltf", Gltf::of(|file| _ = file.triangle("Body", 5.0, None)).text());
    studio.reimport();
    studio.remove("content/.cache");
    assert_eq!(complaints(&studio.db), [""; 0]);
    assert_eq!(
        [copy.as_str(), &mesh].map(|it| result::<Model>(&studio.db, it).calls[0].bounds[1][0]),
        [1.0, 5.0]
    );
}

#[test]
fn a_resource_follows_its_parts_name_and_a_misspelt_node_gets_a_hint() {
    let (mut studio, scene) = painted();
    studio.write("art/hero.gltf", model("skin.png").text().replace("Body", "Torso"));
    studio.reimport();
    let mesh = studio.db.info(format!("{scene}/mesh/Body")).unwrap();
    assert_eq!(mesh.name, "Torso (mesh)");
    let file = format!("content/{}", mesh.file.display());
    studio.write(
        &file,
        String::from_utf8(studio.read(&file)).unwrap().replacen(
            r#""data": {}"#,
            r#""data": {"nodes": {"simplfy": {"ratio": 0.5}}}"#,
            1,
        ),
    );
    studio.reopen();
    assert_mentions(
        &studio.reimport()[0].graph_errors[0],
        &["`simplfy`", "did you mean `simplify`"],
    );
}
