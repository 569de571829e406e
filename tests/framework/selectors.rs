use asset_registry::prelude::*;
use asset_registry::{Choices, ErrorKind};

use crate::project::{Project, assert_mentions, registry};

#[asset_trait]
#[asset_selector(name = "Shiny Things")]
trait Shiny {}

#[derive(Asset, Clone, Default, PartialEq, Debug)]
#[asset_selector(name = "Paints")]
struct Paint {
    hue: u16,
}

#[derive(Asset, Clone, Default)]
#[asset(implements(Shiny))]
struct Lacquer {
    #[asset(base)]
    paint: Paint,
    gloss: f32,
}

impl Shiny for Lacquer {}

#[derive(Asset, Clone, Default)]
#[asset_selector(filter = Shiny)]
struct Trim;

#[derive(Asset, Clone, Default)]
struct Bodywork {
    coat: Option<AssetRef<Paint>>,
    stripes: Vec<Paint>,
    finish: Option<Box<dyn Shiny>>,
    #[asset(allowed(Shiny, Trim))]
    badge: AssetId,
    doors: u8,
}

fn garage() -> (Project, Database) {
    let project = Project::new(registry![Bodywork, Lacquer]);
    project.write("1", r#"{"id": "red", "type": "Paint", "data": {"hue": 1}}"#);
    project.write(
        "2",
        r#"{"id": "pearl", "type": "Lacquer", "data": {"paint": {"hue": 2}, "gloss": 0.5}}"#,
    );
    project.write("3", r#"{"id": "any-paint", "type": "Paint", "template": true}"#);
    project.write("4", r#"{"id": "chrome", "type": "Trim"}"#);
    project.write("5", r#"{"id": "body", "type": "Bodywork", "data": {"stripes": [{}]}}"#);
    let db = project.open();
    (project, db)
}

fn listed(choices: Choices) -> String {
    let ids: Vec<&str> = choices.assets.iter().map(|asset| asset.id.as_str()).collect();
    format!("{}: {}", choices.name, ids.join(" "))
}

#[test]
fn lists_follow_the_annotation_and_the_field() {
    let (_project, db) = garage();
    assert_eq!(listed(db.choices::<Paint>()), "Paints: pearl red");
    assert_eq!(listed(db.choices::<Trim>()), "Trim: pearl");
    assert_eq!(listed(db.choices::<dyn Shiny>()), "Shiny Things: pearl");
    assert_eq!(listed(db.choices_at("body", "coat").unwrap()), "Paints: pearl red");
    assert_eq!(listed(db.choices_at("body", "stripes[0]").unwrap()), "Paints: pearl red");
    assert_eq!(listed(db.choices_at("body", "badge").unwrap()), "Asset: chrome pearl");
    assert_mentions(
        db.choices_at("body", "doors").unwrap_err(),
        &["`doors`", "asset_selector", "u8"],
    );
    assert_mentions(db.choices_at("body", "cot").unwrap_err(), &["did you mean `coat`"]);
}

#[test]
fn picking_stores_an_id_in_a_reference_and_a_copy_in_a_value() {
    let (project, mut db) = garage();
    for path in ["coat", "stripes[0]", "finish", "badge"] {
        db.pick("body", path, "pearl").unwrap();
    }
    assert_eq!(db.pick("body", "coat", "chrome").unwrap_err().kind(), ErrorKind::WrongType);
    db.edit("pearl", |paint: &mut Paint| paint.hue = 300).unwrap();
    db.save().unwrap();

    let db = project.open();
    let body = db.get::<Bodywork>("body").unwrap();
    assert_eq!(db.get::<Paint>(body.coat.as_ref().unwrap()).unwrap().hue, 300);
    assert_eq!((&body.stripes[..], body.badge.as_str()), (&[Paint { hue: 2 }][..], "pearl"));
    assert_eq!(
        (body.finish.as_deref().unwrap() as &dyn Asset).cast::<Lacquer>().unwrap().gloss,
        0.5
    );
}
