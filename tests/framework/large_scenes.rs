//! A large scene takes short cuts, and gives what a small one gives.

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::{ErrorKind, FieldPath, Migration, Result, TableOptions, Value};

use crate::project::{Project, assert_mentions, json, lines, registry};
use crate::tables::import_as;

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(validate = "is_sane")]
struct Sentry {
    #[asset(range = 0..=100, on_change = "count")]
    health: u32,
    changes: u32,
    route: Vec<u32>,
    ally: Option<AssetId>,
}

impl Sentry {
    fn count(&mut self) {
        self.changes += 1;
    }

    fn is_sane(&self) -> Result<(), String> {
        if self.health == 13 { Err("an unlucky health".into()) } else { Ok(()) }
    }
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(version = 2, migrate_from(1, "rename"))]
struct Pennant {
    height: u32,
    width: u32,
}

impl Pennant {
    fn rename(old: &mut Migration) -> Result<(), String> {
        old.rename("tallness", "height")
    }
}

fn instances(prototype: &str, count: usize) -> String {
    let instance = |number| format!(r#""c{number}": {{"$prototype": "{prototype}"}}"#);
    (0..count).map(instance).collect::<Vec<_>>().join(", ")
}

fn entity(project: &Project, id: &str, header: &str, data: &str) {
    project.asset(id, &format!(r#""type": "std.Entity", {header} "data": {data}"#));
}

/// A scene with `others` instances beside `hero`, and as many beside `camp`'s `cook`.
fn scene(others: usize, has_old_pennant: bool) -> Project {
    let project = Project::new(registry![Sentry, Pennant]);
    let guard = r#"{"components": {"Sentry": {"health": 50, "changes": 0, "route": [1, 2], "ally": null}}, "children": {"hat": {}}}"#;
    entity(&project, "guard", "", guard);
    entity(&project, "post", "", "{}");
    let others = instances("guard", others);
    let pennant = if has_old_pennant { r#""Pennant": {"tallness": 3, "width": 1}"# } else { "" };
    let data = format!(
        r#"{{"children": {{
            // The first to arrive.
            "hero": {{"$prototype": "guard", "components": {{"Sentry": {{"health": 70}}}}}},
            "flag": {{"components": {{{pennant}}}}},
            "camp": {{"children": {{"cook": {{"$prototype": "guard"}}, {others}}}}},
            {others}
        }}}}"#
    );
    entity(&project, "level", "", &data);
    project.asset("hard-level", r#""prototype": "level""#);
    project
}

fn without_others(value: &Value) -> Value {
    let Some(entries) = value.as_object() else { return value.clone() };
    let is_other = |name: &str| name.strip_prefix('c').is_some_and(|n| n.parse::<u32>().is_ok());
    let kept = entries.iter().filter(|(key, _)| !key.text().is_some_and(is_other));
    Value::object(kept.map(|(key, value)| (key, without_others(value))))
}

type Edit = fn(&mut Database) -> Result<()>;

const EDITS: [Edit; 19] = [
    |db| db.set("level", "children.hero.components.Sentry.health", json(r#"{"$add": 1}"#)),
    |db| db.set("level", "children.hero.$prototype", "post"),
    |db| db.set("level", "children.hero.children.boot", json("{}")),
    |db| db.set("level", "children.hero.components.Sentry.health", 80),
    |db| db.set("level", "children.hero.components.Sentry.health", 101),
    |db| db.set("level", "children.hero.components.Sentry.health", "many"),
    |db| db.set("level", "children.hero.components.Sentry.route[2]", 3),
    |db| db.set("level", "children.hero.components.Sentry.ally", "nobody"),
    |db| db.set("level", "children.heroine.components.Sentry.health", 1),
    |db| db.set("level", "children.camp.children.cook.components.Sentry.health", 5),
    |db| {
        db.set(
            "level",
            "children.hero.children.hat.components.Pennant",
            json(r#"{"height": 2, "width": 2}"#),
        )
    },
    |db| db.set("level", "children.flag.components.Pennant.width", 9),
    |db| db.set("level", "children.hero", json(r#"{"$prototype": "post"}"#)),
    |db| db.set("level", "children.hero", json(r#"{"$prototype": "hard-level"}"#)),
    |db| db.set("level", "children.hero.children", json(r#"{"$remove": ["hat"]}"#)),
    |db| db.replace("level", "children.hero.components.Sentry.route", json("[9]")),
    |db| db.reset("level", "children.hero.components.Sentry"),
    |db| db.revert("level", "children.hero.components.Sentry.health"),
    |db| db.revert("level", "children.hero"),
];

/// All that an edit comes to, apart from the other instances.
fn effects(others: usize, has_old_pennant: bool, edit: Edit) -> String {
    let project = scene(others, has_old_pennant);
    let mut db = project.open();
    let before = db.data("hard-level").unwrap();
    let changes = db.observe();
    let outcome = edit(&mut db).map_err(|error| (error.kind(), error.path().clone()));
    let told: Vec<_> = changes.try_iter().flatten().collect();
    let inherited = db.data("hard-level").unwrap();
    db.save().unwrap();
    assert_eq!(project.open().data("hard-level").unwrap(), inherited);
    let text = project.read("level");
    assert!(text.contains("The first to arrive"));
    let could_undo = db.undo().unwrap();
    assert_eq!(db.data("hard-level").unwrap(), before);
    let [file, inherited] = [&json(&text), &inherited].map(without_others);
    if has_old_pennant {
        // A large file is migrated only by an edit that needs it.
        return format!("{outcome:?} {could_undo}\n{inherited}");
    }
    format!("{outcome:?} {told:?} {could_undo}\n{file}\n{inherited}")
}

#[test]
fn an_edit_in_a_large_scene_does_what_it_does_in_a_small_one() {
    for has_old_pennant in [false, true] {
        for (number, edit) in EDITS.into_iter().enumerate() {
            let [small, large] = [1, 70].map(|others| effects(others, has_old_pennant, edit));
            assert_eq!(large, small, "edit {number}");
        }
    }
}

#[test]
fn validation_after_an_edit_finds_the_faults_of_that_entity() {
    let project = scene(70, false);
    let mut db = project.open();
    let [hero, other]: [FieldPath; 2] = ["hero", "c3"]
        .map(|name| format!("children.{name}.components.Sentry.health").parse().unwrap());
    db.set("level", &hero, 13).unwrap();
    let complaints = |path| db.validate_at("level", path);
    assert_mentions(&complaints(&hero)[0], &["an unlucky health", "children.hero"]);
    assert_eq!(complaints(&other), []);
    assert_eq!(complaints(&FieldPath::default()), complaints(&hero));
}

/// `e0`, and `count` more entities that each hold ten of the one before.
fn exploding(count: usize, header: &str, health: u32) -> Project {
    let project = Project::new(registry![Sentry]);
    let sentry = format!(r#"{{"health": {health}, "changes": 0, "route": [], "ally": null}}"#);
    entity(&project, "e0", header, &format!(r#"{{"components": {{"Sentry": {sentry}}}}}"#));
    for number in 1..=count {
        let children = instances(&format!("e{}", number - 1), 10);
        let header = if number < count { header } else { "" };
        entity(
            &project,
            &format!("e{number}"),
            header,
            &format!(r#"{{"children": {{{children}}}}}"#),
        );
    }
    project.open().sync().unwrap();
    project
}

#[test]
fn instances_that_multiply_are_checked_and_packed_by_their_files() {
    let project = exploding(6, "", 1);
    let mut db = project.open();
    assert_eq!(lines(db.check()), "");
    db.pack(project.root().join("game.pack"), &PackOptions::default()).unwrap();

    let deep = r#"{"children": {"c1": {"children": {"c2": {"children": {"c3": {"children": {"c4":
        {"components": {"Sentry": {"health": 13, "ally": "nobody"}}}}}}}}}}}"#;
    project.asset("changed", &format!(r#""prototype": "e4", "data": {deep}"#));
    db.sync().unwrap();
    assert_mentions(lines(db.check()), &["an unlucky health", "nobody", "children.c1.children.c2"]);

    let too_many = exploding(9, "", 1).open().data("e9").unwrap_err();
    assert_eq!(too_many.kind(), ErrorKind::Limit);
}

#[test]
fn a_fault_that_only_templates_hold_is_found_in_the_large_scene_that_uses_them() {
    let project = exploding(4, r#""template": true,"#, 13);
    assert_mentions(lines(project.open().check()), &["e4", "an unlucky health"]);
}

#[derive(Asset, Clone, Default)]
struct Score {
    name: String,
    points: u32,
}

#[derive(Asset, Clone, Default)]
struct Scoreboard {
    #[asset(key = "name")]
    scores: Vec<Score>,
}

#[test]
fn a_table_may_bring_thousands_of_new_columns() {
    let project = Project::new(registry![Scoreboard]);
    project.asset("board", r#""type": "Scoreboard", "data": {"scores": []}"#);
    let headings: String = (0..3000).map(|number| format!(",scores.s{number}.points")).collect();
    let cells: String = (0..3000).map(|number| format!(",{number}")).collect();
    let mut db = project.open();
    let table = format!("id{headings}\nboard{cells}\n");
    import_as(&mut db, "Scoreboard", table, &TableOptions::default()).unwrap();
    let board = db.get::<Scoreboard>("board").unwrap();
    assert_eq!(board.scores.len(), 3000);
    assert!(board.scores.iter().all(|score| score.name == format!("s{}", score.points)));
}
