use asset_registry::prelude::*;
use asset_registry::{ErrorKind, reflect};

use crate::project::{Project, assert_mentions, json, registry};

#[asset_trait]
#[click_support(action = "toggle", double_click)]
trait Switchable {
    fn toggle(&mut self) -> bool;

    #[action(label = "Flick", game_menu)]
    fn flick(&mut self) {
        self.toggle();
    }
}

#[derive(Asset, Clone, Default)]
#[asset(implements(Switchable))]
#[click_support(action = "count")]
struct Lamp {
    is_on: bool,
    clicks: u32,
}

impl Switchable for Lamp {
    fn toggle(&mut self) -> bool {
        self.is_on = !self.is_on;
        true
    }
}

#[asset_actions]
impl Lamp {
    fn count(&mut self) -> bool {
        self.clicks += 1;
        self.clicks > 1
    }

    /// Forgets the clicks.
    #[action]
    fn reset_count(&mut self) {
        self.clicks = 0;
    }

    #[action(button)]
    fn overload(&mut self) {
        self.clicks = 99;
        panic!("blown");
    }
}

#[derive(Asset, Clone, Default)]
struct StreetLamp {
    #[asset(base)]
    lamp: Lamp,
}

#[asset_actions]
impl StreetLamp {
    #[action(editor_menu, game_menu, button)]
    fn reset_count(&mut self) {
        self.lamp.clicks = 10;
    }
}

#[test]
fn a_click_runs_its_method_and_is_an_ordinary_edit() {
    let project = Project::new(registry![StreetLamp]);
    project.write(
        "base",
        r#"{"id": "base", "type": "StreetLamp", "data": {"lamp": {"is_on": false, "clicks": 0}}}"#,
    );
    project.write("child", r#"{"id": "child", "prototype": "base"}"#);
    let mut db = project.open();
    assert!(!db.click("child", Click::Single).unwrap());
    assert!(db.click("child", Click::Single).unwrap());
    assert!(db.click("base", Click::Double).unwrap());
    assert!(db.get::<Lamp>("child").unwrap().is_on);
    assert_eq!(db.unsaved(), ["base", "child"]);
    db.save().unwrap();
    assert_eq!(json(&project.read("child"))["data"], json(r#"{"lamp": {"clicks": 2}}"#));
}

#[test]
fn actions_are_listed_and_invoked_on_any_live_value() {
    let mut value: Box<dyn Asset> = Box::new(StreetLamp::default());
    let actions = reflect::actions(&value);
    let listed: Vec<_> =
        actions.iter().map(|it| (&*it.label, it.editor_menu, it.game_menu, it.button)).collect();
    assert_eq!(
        listed,
        [
            ("Reset Count", true, true, true),
            ("Overload", false, false, true),
            ("Flick", false, true, false)
        ]
    );
    let own = &reflect::actions(&Lamp::default())[0];
    assert_eq!((own.editor_menu, &*own.help), (true, "Forgets the clicks."));

    reflect::invoke(&mut value, "flick").unwrap();
    reflect::invoke(&mut value, "reset_count").unwrap();
    assert!(reflect::click(&mut value, Click::Single).unwrap());
    assert_eq!(value.cast::<Lamp>().map(|lamp| (lamp.is_on, lamp.clicks)), Some((true, 11)));
    assert_mentions(reflect::invoke(&mut value, "flik").unwrap_err(), &["did you mean `flick`"]);
}

#[test]
fn a_panicking_action_is_reported_and_changes_nothing() {
    let project = Project::new(registry![]);
    let mut db = project.open();
    let id = db.add(StreetLamp::default(), "Lamp").unwrap();
    db.save().unwrap();
    let error = db.invoke(&id, "", "overload").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
    assert_mentions(error, &["`overload`", "`StreetLamp`", "blown", id.as_str()]);
    assert!(db.unsaved().is_empty() && db.get::<Lamp>(&id).unwrap().clicks == 0);
    db.invoke(&id, "", "flick").unwrap();
    assert_eq!(db.unsaved(), [id]);
}
