//! Wrong content never loads as a plausible zero.

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::{Event, Resources};

use crate::packs::{mount, packed};
use crate::project::{Project, assert_mentions, id, lines, registry};
use crate::resources::changes;

#[derive(Asset, Clone, Debug, Default, PartialEq)]
enum Element {
    #[default]
    Fire,
    Ice,
}

#[derive(Asset, Clone, Debug, PartialEq)]
struct Wand {
    damage: u32,
    element: Element,
    #[asset(default = 3)]
    charges: u8,
    motto: Option<String>,
}

#[derive(Asset, Clone, Default)]
struct Vitals {
    #[asset(required)]
    health: u32,
    mana: u32,
}

#[derive(Asset, Clone, Default)]
#[asset(validate = "is_sane")]
struct Wizard {
    vitals: Vitals,
    #[asset(required)]
    wand: AssetRef<Wand>,
    familiars: Vec<Vitals>,
}

impl Wizard {
    fn is_sane(&self) -> Result<(), String> {
        Ok(())
    }
}

const GOOD_WAND: &str = r#""type": "Wand", "data": {"damage": 5, "element": "Ice"}"#;
const FLAWED_WANDS: [(&str, &str); 3] = [
    (r#""type": "Wand", "data": {"element": "Ice"}"#, "`damage`: no file gives this field"),
    (
        r#""type": "Wand", "data": {"damage": 5, "element": "Ice", "chargse": 1}"#,
        "did you mean `charges`",
    ),
    (r#""type": "Wand", "data": {"damage": 5, "element": "Ise"}"#, "did you mean `Ice`"),
];

fn wands(is_strict: bool) -> Project {
    let project = Project::new(registry![Wizard]);
    project.asset("oak", GOOD_WAND);
    let mut db = project.open();
    db.set_strict(is_strict).unwrap();
    db.sync().unwrap();
    project
}

/// The outcome of each way to load an asset, from the folder.
fn loads<T: Asset>(project: &Project, id: &str) -> [Result<(), String>; 3] {
    let (db, resources) = (project.open(), Resources::new(project.open()));
    [
        db.get::<T>(id).map(drop),
        db.instantiate::<T>(id).map(drop),
        resources.load_now::<T>(id).map(drop),
    ]
    .map(|it| it.map_err(|error| error.to_string()))
}

#[test]
fn a_required_field_must_come_from_some_file() {
    let project = wands(false);
    project
        .asset("base", r#""type": "Wizard", "template": true, "data": {"vitals": {"health": 9}}"#);
    for (rest, cause) in [
        (r#""prototype": "base", "data": {}"#, "`wand`: this field is required"),
        (r#""prototype": "base", "data": {"wand": ""}"#, "`wand`: this reference is required"),
        (r#""type": "Wizard", "data": {"wand": "oak"}"#, "`vitals.health`: this field is required"),
        (
            r#""prototype": "base", "data": {"wand": "oak", "familiars": [{"mana": 1}]}"#,
            "`familiars[0].health`",
        ),
    ] {
        project.asset("merlin", rest);
        loads::<Wizard>(&project, "merlin")
            .into_iter()
            .for_each(|it| assert_mentions(it.unwrap_err(), &["merlin", cause]));
        for db in [project.open(), project.open_with(Registry::new())] {
            assert_mentions(packed(&db, &PackOptions::default()).unwrap_err(), &[cause]);
        }
    }
    project.asset("merlin", r#""prototype": "base", "data": {"wand": "oak"}"#);
    assert_eq!(loads::<Wizard>(&project, "merlin"), [Ok(()), Ok(()), Ok(())]);
    assert!(project.open().get::<Wizard>("base").is_ok());
}

#[test]
fn an_asset_that_lacks_a_required_field_can_be_repaired() {
    let project = wands(true);
    let mut db = project.open();
    db.add_new("Wizard", id("merlin")).unwrap();
    assert!(db.get::<Wizard>("merlin").is_err());
    db.edit("merlin", |it: &mut Wizard| it.wand = AssetRef::new("oak")).unwrap();
    assert!(db.get::<Wizard>("merlin").is_ok());
}

#[test]
fn a_lenient_project_loads_as_before_and_everyone_is_told() {
    for (rest, cause) in FLAWED_WANDS {
        let project = wands(false);
        let resources = Resources::new(project.open());
        let _held = resources.load_now::<Wand>("oak").unwrap();
        assert_eq!(changes(resources.update()), []);
        project.asset("oak", rest);
        let is_told = |events: Vec<Event>| {
            events.iter().any(|it| matches!(it, Event::Warning(id, warning) if id.as_str() == "oak" && warning.to_string().contains(cause)))
        };
        assert!(is_told(changes(resources.reload())), "{cause}");
        assert_eq!(changes(resources.reload()), []);

        let (db, file) = (project.open(), project.root().join("game.pack"));
        assert_mentions(lines(db.check()), &["warning", cause]);
        assert_mentions(lines(db.pack(&file, &PackOptions::default()).unwrap().warnings), &[cause]);
        let resources = Resources::new(mount(&project.registry, &[&std::fs::read(file).unwrap()]));
        let _held = resources.load_now::<Wand>("oak").unwrap();
        assert!(is_told(changes(resources.update())), "{cause}");
    }
}

#[test]
fn a_strict_project_refuses_and_the_last_good_value_stays() {
    for (rest, cause) in FLAWED_WANDS {
        let project = wands(true);
        assert_eq!(lines(project.open().check()), "");
        let resources = Resources::new(project.open());
        let held = resources.load_now::<Wand>("oak").unwrap();
        project.asset("oak", rest);
        assert!(
            matches!(&changes(resources.reload())[..], [Event::Failed(_, error)] if error.to_string().contains(cause))
        );
        assert_eq!(
            *held.get().unwrap(),
            Wand { damage: 5, element: Element::Ice, charges: 3, motto: None }
        );
        loads::<Wand>(&project, "oak")
            .into_iter()
            .for_each(|it| assert_mentions(it.unwrap_err(), &[cause]));
        assert_mentions(lines(project.open_with(Registry::new()).check()), &["error", cause]);
    }
}

#[test]
fn a_pack_remembers_that_it_is_strict() {
    #[derive(Asset, Clone)]
    struct Staff {
        length: u8,
    }
    for is_strict in [false, true] {
        let project = wands(is_strict);
        project.asset("rod", r#""type": "Staff", "data": {"width": 1}"#);
        let bytes = packed(&project.open(), &PackOptions::default()).unwrap();
        let resources = Resources::new(mount(&registry![Staff], &[&bytes]));
        assert_eq!(resources.load_now::<Staff>("rod").is_err(), is_strict);
    }
}

#[test]
fn check_says_which_validation_it_could_not_run() {
    let project = wands(false);
    project
        .asset("merlin", r#""type": "Wizard", "data": {"wand": "oak", "vitals": {"health": 1}}"#);
    project.open().sync().unwrap();
    assert_eq!(lines(project.open().check()), "");
    assert_mentions(
        lines(project.open_with(Registry::new()).check()),
        &["warning", "`Wizard` is not linked", "its validation could not run"],
    );
}
