//! The main job, through the linked registry and with nothing but the prelude.

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
struct Rubber {
    grip: f32,
}

/// Doc comments become help text.
#[derive(Asset, Clone, Default)]
#[component_type(name = "Race Kart", group = "Physics", category = "Entities", init = "tune")]
#[click_support(action = "honk", double_click)]
#[asset_selector]
struct Kart {
    #[asset(range = 1.0..=50_000.0, unit = "kg", alias = "weight")]
    mass: f32,
    #[asset(load = "preload")]
    tyres: Option<AssetRef<Rubber>>,
    #[asset(skip)]
    honks: u32,
}

impl Kart {
    fn tune(&mut self) {
        self.mass = 120.0;
    }

    fn honk(&mut self) -> bool {
        self.honks += 1;
        true
    }
}

#[test]
fn an_annotated_struct_is_in_the_database() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let mut db = Database::open_or_create(folder.path())?;
    assert!(db.created().contains(&"Kart".into()));
    let mut own = db.instantiate::<Kart>("Kart")?;
    own.mass += 1.0;
    let shared = db.get::<Kart>("Kart")?;
    assert_eq!((own.mass, shared.mass), (121.0, 120.0));
    assert!(std::ptr::eq(&*shared, &*db.prototype::<Kart>()?));

    let id = db.add(Kart { tyres: Some("slick".into()), ..Kart::default() }, "Rally Kart")?;
    assert!(db.click(&id, Click::Double)? && !db.click(&id, Click::Single)?);
    assert_eq!(db.get::<Kart>(&id)?.honks, 1);
    db.save()?;

    let db = Database::open(folder.path())?;
    assert!(db.created().is_empty());
    let text = serde_json::to_string(&*db.get::<Kart>(&id)? as &dyn Reflect)?;
    assert_eq!(text, r#"{"mass":0.0,"tyres":"slick"}"#);
    let read: Kart = asset_registry::deserialize(&mut serde_json::Deserializer::from_str(&text))?;
    assert_eq!((read.tyres, read.honks), (Some("slick".into()), 0));
    Ok(())
}
