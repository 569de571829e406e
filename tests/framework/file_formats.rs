//! Types with a file format of their own.

use std::fs;

use asset_registry::merge::Side;
use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::{Event, Resources};

use crate::packs::{mount, packed};
use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::resources::changes;

/// Its format has no room for the title.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(file_format("maze", "read_new", "write"), file_format("maze", "read_old"))]
struct Maze {
    rows: Vec<String>,
    title: String,
}

type Answer<T> = Result<Option<T>, String>;

impl Maze {
    fn of(rows: &[&str]) -> Maze {
        Maze { rows: rows.iter().map(ToString::to_string).collect(), title: String::new() }
    }

    fn read_new(bytes: &[u8]) -> Answer<Maze> {
        let Some(rest) = bytes.strip_prefix(b"MAZE\n") else { return Ok(None) };
        Ok(Some(Maze::of(
            &str::from_utf8(rest).map_err(|_| "it is no text")?.lines().collect::<Vec<_>>(),
        )))
    }

    fn read_old(bytes: &[u8]) -> Answer<Maze> {
        Ok(bytes.strip_prefix(b"old:").map(|row| Maze::of(&[&String::from_utf8_lossy(row)])))
    }

    fn write(&self) -> Answer<Vec<u8>> {
        Ok(Some(format!("MAZE\n{}", self.rows.join("\n")).into()))
    }
}

#[derive(Asset, Clone, Default)]
#[asset(file_format("maze", "read"))]
struct Warren {
    length: usize,
}

impl Warren {
    fn read(bytes: &[u8]) -> Answer<Warren> {
        Ok(bytes.starts_with(b"WARREN").then_some(Warren { length: bytes.len() }))
    }
}

fn mazes() -> (Project, std::path::PathBuf) {
    let project = Project::new(registry![Maze, Warren]);
    let mut db = project.open();
    db.add(Maze::of(&["#.", ".#"]), id("one")).unwrap();
    db.sync().unwrap();
    let file = project.root().join("main/assets/one.maze");
    (project, file)
}

#[test]
fn the_data_is_saved_beside_the_asset_and_what_the_format_lacks_stays_in_it() {
    let (project, file) = mazes();
    assert_eq!(json(&project.read("one"))["data_file"], "one.maze".into());
    let mut db = project.open();
    db.set("one", "", json(r#"{"rows": ["x"], "title": "First"}"#)).unwrap();
    db.duplicate("one", id("two")).unwrap();
    db.derive("one", id("child")).unwrap();
    db.set("two", "rows[0]", "y").unwrap();
    db.save().unwrap();
    assert_eq!(
        (fs::read_to_string(&file).unwrap(), project.stored("one")),
        ("MAZE\nx".into(), json(r#"{"title": "First"}"#))
    );
    let reopened = project.open();
    assert_eq!(
        *reopened.get::<Maze>("child").unwrap(),
        Maze { title: "First".into(), ..Maze::of(&["x"]) }
    );
    assert_eq!(
        (&*reopened.get::<Maze>("two").unwrap().rows[0], lines(reopened.check())),
        ("y", String::new())
    );

    while db.undo().unwrap() {}
    db.save().unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), "MAZE\n#.\n.#");
}

#[test]
fn loaders_are_found_by_type_or_extension_and_the_next_is_tried() {
    let (project, file) = mazes();
    let load = |content: &[u8]| {
        fs::write(&file, content).unwrap();
        project.open().get::<Maze>("one").map(|it| it.rows.clone())
    };
    assert_eq!(load(b"old:abc").unwrap(), ["abc"]);
    assert_mentions(
        load(b"?").unwrap_err(),
        &["one.asset.json", "no `file_format` of `Maze` takes `one.maze`"],
    );
    assert_mentions(
        load(b"MAZE\n\xFF").unwrap_err(),
        &["`one.maze` cannot be loaded: it is no text"],
    );

    let (mut db, outside) = (project.open(), project.root().join("Deep.MAZE"));
    fs::write(&outside, "WARREN!").unwrap();
    db.add_file(&outside, id("deep")).unwrap();
    // Without a saver, an edit is an override of the file.
    db.set("deep", "length", 3).unwrap();
    db.save().unwrap();
    assert_eq!(
        (project.stored("deep"), fs::read(file.with_file_name("deep.MAZE")).unwrap()),
        (json(r#"{"length": 3}"#), b"WARREN!".to_vec())
    );
    assert!(db.add_file(project.root().join("asset-project.json"), "No").is_err());

    fs::remove_file(&file).unwrap();
    assert_mentions(
        project.open().data("one").unwrap_err(),
        &["its data file `one.maze` is missing"],
    );
    project.asset("one", r#""type": "Maze", "data_file": "../../asset-project.maze""#);
    assert_mentions(project.open().data("one").unwrap_err(), &["a file in this folder"]);
}

#[test]
fn a_data_file_that_changed_on_disk_is_merged_or_conflicts() {
    let (project, file) = mazes();
    let mut db = project.open();
    db.rename("one", "Renamed").unwrap();
    fs::write(&file, "MAZE\ntheirs").unwrap();
    db.save().unwrap();
    db.set("one", "rows", json(r#"["ours"]"#)).unwrap();
    assert_mentions(db.save().unwrap_err(), &["`data_file`"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "MAZE\ntheirs");
    db.resolve_conflicts("one", Side::Ours).unwrap();
    db.save().unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "MAZE\nours");
}

#[test]
fn an_asset_moves_to_another_package_and_back_with_its_data_file() {
    let (project, file) = mazes();
    let mut db = project.open();
    db.create_package("other", "other").unwrap();
    db.move_to_package("one", "other").unwrap();
    db.set("one", "rows", json(r#"["moved"]"#)).unwrap();
    db.save().unwrap();
    db.move_to_package("one", "main").unwrap();
    db.save().unwrap();
    assert_eq!(project.open().get::<Maze>("one").unwrap().rows, ["moved"]);
    // The file that stayed behind is nobody's, and may be the user's original.
    assert_eq!(fs::read_to_string(file).unwrap(), "MAZE\n#.\n.#");
}

#[test]
fn it_reloads_and_ships_but_a_tool_without_the_loader_keeps_its_hands_off() {
    let (project, file) = mazes();
    let resources = Resources::new(project.open());
    resources.watch().unwrap();
    let maze = resources.load_now::<Maze>("one").unwrap();
    fs::write(&file, "MAZE\nnew").unwrap();
    let mut updates = (0..6000)
        .map(|_| std::thread::sleep(std::time::Duration::from_millis(10)))
        .flat_map(|()| changes(resources.update()));
    assert_eq!(
        (updates.next(), &*maze.get().unwrap().rows[0]),
        (Some(Event::Reloaded("one".into())), "new")
    );

    let pack =
        mount(&project.registry, &[&packed(&project.open(), &PackOptions::default()).unwrap()]);
    assert_eq!(pack.get::<Maze>("one").unwrap().rows, ["new"]);
    let mut stock = project.open_with(Registry::new());
    assert_eq!(stock.check(), []);
    for refused in
        [stock.set("one", "title", "x"), packed(&stock, &PackOptions::default()).map(drop)]
    {
        assert_mentions(refused.unwrap_err(), &["loader only the game's own binary has"]);
    }
}

#[test]
fn a_file_that_is_already_among_the_assets_is_used_where_it_is() {
    let (project, owned) = mazes();
    let file = project.root().join("main/assets/levels/Cellar 1.maze");
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, "old:#").unwrap();
    let mut db = project.open();
    db.add_file(&file, id("cellar")).unwrap();
    db.add_file(&file, id("second")).unwrap();
    db.add_file(&owned, id("copy")).unwrap();
    db.save().unwrap();
    let mazes: Vec<_> = project
        .files()
        .into_keys()
        .filter(|it| it.extension().is_some_and(|it| it == "maze"))
        .collect();
    let expected = ["copy", "levels/Cellar 1", "one", "second"];
    assert_eq!(
        mazes,
        expected.map(|it| std::path::PathBuf::from(format!("main/assets/{it}.maze")))
    );
    assert_eq!(fs::read(&file).unwrap(), b"old:#");

    fs::write(&file, "old:##").unwrap();
    assert_eq!(project.open().get::<Maze>("cellar").unwrap().rows, ["##"]);
}

#[test]
fn a_file_that_is_used_in_place_can_be_edited_before_the_first_save() {
    let (project, _) = mazes();
    let file = project.root().join("main/assets/attic.maze");
    fs::write(&file, "MAZE\n#").unwrap();
    let mut db = project.open();
    db.add_file(&file, id("attic")).unwrap();
    db.set("attic", "rows[0]", "x").unwrap();
    db.save().unwrap();
    assert_eq!(fs::read(&file).unwrap(), b"MAZE\nx");
}
