use asset_registry::prelude::*;
use asset_registry::{Entity, ErrorKind, Origin, OverrideKind};

use crate::overrides::listed;
use crate::project::{Project, assert_mentions, id, json, lines, registry};

#[asset_trait]
pub trait Glowing {
    fn glow(&self) -> u32;
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(implements(Glowing), alias = "Bulb")]
pub struct Lantern {
    pub lumens: u32,
    pub range: u32,
}

impl Glowing for Lantern {
    fn glow(&self) -> u32 {
        self.lumens
    }
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(on_attach = "meet")]
pub struct Wick {
    pub length: u32,
    #[asset(skip)]
    pub lit_by: Vec<u32>,
}

impl Wick {
    fn meet(&mut self, entity: &Entity) {
        assert!(self.length != 13, "unlucky");
        self.lit_by.push(entity.find::<dyn Glowing>().map_or(0, Glowing::glow));
    }
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Hitpoints(u32);

pub fn torch() -> (Project, Database) {
    let project = Project::new(registry![Lantern, Wick, Hitpoints]);
    let (mut db, mut torch) = (project.open(), Entity::new());
    torch.attach(Lantern { lumens: 100, range: 5 });
    torch.attach(Wick { length: 3, ..Wick::default() });
    db.add(torch, id("torch")).unwrap();
    db.derive("torch", id("spare")).unwrap();
    db.save().unwrap();
    (project, db)
}

fn lantern(entity: &Entity) -> (u32, u32) {
    entity.find::<Lantern>().map(|it| (it.lumens, it.range)).unwrap()
}

#[test]
fn components_are_found_by_type_or_trait_and_hear_of_being_attached() {
    let mut entity = Entity::new();
    entity.attach_as("Back", Box::new(Lantern { lumens: 1, range: 0 }));
    entity.attach(Lantern { lumens: 2, range: 0 });
    entity.attach(Wick::default());
    assert_eq!(entity.find::<Lantern>().unwrap().lumens, 2);
    assert_eq!(entity.find_all::<dyn Glowing>().map(Glowing::glow).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(entity.find::<Wick>().unwrap().lit_by, [1]);
    assert!(entity.detach::<Wick>().is_some() && entity.find::<Wick>().is_none());

    let (project, _) = torch();
    project
        .asset("bad", r#""prototype": "torch", "data": {"components": {"Wick": {"length": 13}}}"#);
    let db = project.open();
    assert_eq!(db.get::<Entity>("spare").unwrap().find::<Wick>().unwrap().lit_by, [100]);
    assert_mentions(db.get::<Entity>("bad").unwrap_err(), &["`on_attach` of `Wick`", "unlucky"]);
}

#[test]
fn a_slot_stands_for_its_type_unless_type_says_otherwise() {
    let (project, mut db) = torch();
    db.edit("torch", |torch: &mut Entity| {
        torch.attach_as("Back", Box::new(Lantern::default()));
        torch.attach(Hitpoints(7));
        torch.detach::<Wick>();
    })
    .unwrap();
    db.save().unwrap();
    let written = r#"{"Back": {"$type": "Lantern", "lumens": 0, "range": 0}, "Hitpoints": {"$value": 7}, "Lantern": {"lumens": 100, "range": 5}}"#;
    assert_eq!(project.stored("torch")["components"], json(written));

    project.asset("by-hand", r#""prototype": "torch", "data": {"components": {"Bulb": {"$type": "Bulb", "range": 9}, "Hitpoints": 8}}"#);
    let entity = db.get::<Entity>("by-hand").unwrap();
    assert_eq!((lantern(&entity), entity.find()), ((100, 9), Some(&Hitpoints(8))));
    db.save().unwrap();
    assert_eq!(lines(db.check()), "");
}

#[test]
fn case_16_an_override_of_a_dropped_component_is_kept_and_reported() {
    let (project, mut db) = torch();
    db.set("spare", "components.Lantern.range", 9).unwrap();
    let old = db.edit("torch", |torch: &mut Entity| torch.detach::<Lantern>()).unwrap();
    db.set("spare", "components.Wick.length", 1).unwrap();
    db.save().unwrap();

    let mut db = project.open();
    assert!(db.get::<Entity>("spare").unwrap().find::<Lantern>().is_none());
    assert_mentions(
        lines(db.problems()),
        &["warning", "spare.asset.json:", "`components.Lantern`", "not applied"],
    );
    db.edit("torch", |torch: &mut Entity| torch.attach_as("Lantern", old.unwrap())).unwrap();
    assert_eq!(lantern(&db.get("spare").unwrap()), (100, 9));
    db.undo().unwrap();
    db.revert("spare", "components.Lantern").unwrap();
    assert_eq!(lines(db.check()), "");
}

#[test]
fn case_17_a_removed_component_shows_and_is_reverted_alone() {
    let (_project, mut db) = torch();
    db.edit("spare", |spare: &mut Entity| {
        spare.detach::<Wick>();
        spare.find_mut::<Lantern>().unwrap().range = 9;
    })
    .unwrap();
    let range = ("components.Lantern.range".to_owned(), OverrideKind::Set);
    assert_eq!(
        listed(&db, "spare"),
        [("components.Wick".to_owned(), OverrideKind::Removed), range.clone()]
    );
    db.revert("spare", "components.Wick").unwrap();
    assert_eq!(listed(&db, "spare"), [range]);
    assert_eq!(db.get::<Entity>("spare").unwrap().find::<Wick>().unwrap().length, 3);
}

fn cave() -> (Project, Database) {
    let (project, mut db) = torch();
    let (mut cave, mut bright) = (Entity::new(), db.instantiate::<Entity>("torch").unwrap());
    bright.find_mut::<Lantern>().unwrap().lumens = 900;
    cave.add_instance("bright", bright);
    cave.add_instance("plain", db.instantiate("torch").unwrap());
    db.add(cave, id("cave")).unwrap();
    db.save().unwrap();
    (project, db)
}

#[test]
fn a_scene_stores_its_children_as_prototypes_and_overrides() {
    let (project, mut db) = cave();
    let children = r#"{"plain": {"$prototype": {"$asset": "torch"}},
        "bright": {"$prototype": {"$asset": "torch"}, "components": {"Lantern": {"$patch": true, "lumens": 900}}}}"#;
    assert_eq!(project.stored("cave")["children"], json(children));
    project.asset(
        "world",
        r#""type": "std.Entity", "data": {"children": {"cave": {"$prototype": "cave"}}}"#,
    );
    db.set("world", "children.cave.children.plain.components.Lantern.range", 1).unwrap();
    db.set("torch", "components.Lantern", json(r#"{"lumens": 7, "range": 8}"#)).unwrap();

    let world = db.get::<Entity>("world").unwrap();
    let torches = ["bright", "plain"].map(|name| world.child("cave").unwrap().child(name).unwrap());
    assert_eq!(torches.map(lantern), [(900, 8), (7, 1)]);
    assert_eq!(torches[0].instance_of().unwrap(), "torch");
    let origin = |field| {
        db.origin("world", format!("children.cave.children.bright.components.Lantern.{field}"))
    };
    assert_eq!(
        ["lumens", "range"].map(|it| origin(it).unwrap()),
        ["cave", "torch"].map(|id| Origin::Inherited(id.into()))
    );
    assert_eq!(db.dependents(&["torch"]), ["cave", "spare"]);
}

#[test]
fn an_override_in_a_scene_is_reverted_or_pushed_to_the_childs_prototype() {
    let (_project, mut db) = cave();
    let path = "children.bright.components.Lantern.lumens";
    assert_eq!(listed(&db, "cave"), [(path.to_owned(), OverrideKind::Set)]);
    db.revert("cave", path).unwrap();
    assert_eq!(lantern(db.get::<Entity>("cave").unwrap().child("bright").unwrap()), (100, 5));
    db.undo().unwrap();
    db.push_up("cave", path).unwrap();
    assert_eq!((lantern(&db.get("spare").unwrap()), listed(&db, "cave")), ((900, 5), vec![]));
}

#[test]
fn a_scene_outlasts_a_missing_or_broken_prototype_with_its_overrides() {
    let (project, _) = cave();
    let torch = project.read("torch");
    project.write("torch", "{ broken");
    let mut db = project.open();
    db.edit("cave", |cave: &mut Entity| cave.child_mut("bright").unwrap().attach(Hitpoints(1)))
        .unwrap();
    assert_mentions(lines(db.problems()), &["`children.bright`", "the link is kept"]);
    db.save().unwrap();
    project.write("torch", torch);
    db.reload().unwrap();
    assert_eq!(lantern(db.get::<Entity>("cave").unwrap().child("bright").unwrap()), (900, 5));
}

#[test]
fn an_entity_that_contains_itself_is_an_error_that_lists_the_loop() {
    let (project, mut db) = cave();
    let error = db.set("torch", "children.home", json(r#"{"$prototype": "cave"}"#)).unwrap_err();
    assert_eq!((error.kind(), db.unsaved()), (ErrorKind::Cycle, vec![]));
    assert_mentions(error, &["contains itself", "torch -> cave -> torch"]);
    project.asset(
        "self",
        r#""type": "std.Entity", "data": {"children": {"me": {"$prototype": "self"}}}"#,
    );
    assert_mentions(db.data("self").unwrap_err(), &["self -> self"]);
}

#[test]
fn reset_gives_a_component_the_values_of_its_own_type() {
    let (_project, mut db) = torch();
    db.reset("torch", "components.Lantern.range").unwrap();
    assert_eq!(lantern(&db.get("torch").unwrap()), (100, 0));
    db.reset("spare", "components.Lantern").unwrap();
    assert_eq!(listed(&db, "spare"), [("components.Lantern.lumens".to_owned(), OverrideKind::Set)]);
}
