//! `on_load` computes fields alike, wherever the data comes from.

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Encoding, Entity, ErrorKind, reflect};

use crate::packs::{mount, packed};
use crate::project::{Project, id, json, registry};

#[derive(Asset, Clone, Debug, Default)]
#[asset(on_load = "measure")]
struct Slab {
    side: u32,
    #[asset(skip)]
    area: u32,
}

#[derive(Asset, Clone, Debug, Default)]
#[asset(on_load = "sum_up")]
struct Floor {
    tiles: Vec<Slab>,
    name: String,
    /// It is saved, and doubled each time that `sum_up` runs.
    price: u32,
    #[asset(skip)]
    area: u32,
}

impl Slab {
    fn measure(&mut self) {
        assert_ne!(self.side, 13, "unlucky");
        self.area = self.side * self.side;
    }
}

impl Floor {
    fn sum_up(&mut self) {
        self.area = self.tiles.iter().map(|tile| tile.area).sum();
        self.price *= 2;
    }
}

fn floors() -> Project {
    let project = Project::new(registry![Floor, Entity]);
    project.asset(
        "hall",
        r#""type": "Floor", "data": {"tiles": [{"side": 2}, {"side": 3}], "price": 5}"#,
    );
    project.asset("annex", r#""prototype": "hall", "data": {}"#);
    project
        .asset("house", r#""type": "std.Entity", "data": {"components": {"Slab": {"side": 4}}}"#);
    project
}

#[test]
fn it_runs_once_and_inner_values_first_from_a_folder_and_a_pack() {
    let project = floors();
    let bytes = packed(&project.open(), &PackOptions::default()).unwrap();
    for db in [project.open(), mount(&project.registry, &[&bytes])] {
        let resources = Resources::new(db);
        for id in ["hall", "annex"] {
            let (loaded, live) = (
                resources.load::<Floor>(id).wait().unwrap(),
                resources.instantiate::<Floor>(id).unwrap(),
            );
            assert_eq!([(loaded.area, loaded.price), (live.area, live.price)], [(13, 10); 2]);
        }
        assert_eq!(
            resources.load::<Entity>("house").wait().unwrap().find::<Slab>().unwrap().area,
            16
        );
    }
    assert_eq!(reflect::from_value::<Slab>(&json(r#"{"side": 5}"#)).unwrap().area, 25);
    assert_eq!(crate::bridge::read::<Slab>(r#"{"side": 5}"#).unwrap().area, 25);
}

#[test]
fn what_it_changes_is_no_override_and_follows_an_edit() {
    let project = floors();
    let mut db = project.open();
    db.edit("annex", |floor: &mut Floor| floor.name = "Annex".into()).unwrap();
    db.edit("hall", |floor: &mut Floor| floor.tiles[0].side = 1).unwrap();
    let [hall, annex] = ["hall", "annex"].map(|id| db.get::<Floor>(id).unwrap());
    assert_eq!([(hall.area, hall.price), (annex.area, annex.price)], [(10, 10); 2]);
    db.save().unwrap();
    assert_eq!(
        (project.stored("annex"), &project.stored("hall")["price"]),
        (json(r#"{"name": "Annex"}"#), &5.into())
    );
}

#[test]
fn it_runs_on_save_games_and_on_refreshed_instances() {
    let project = floors();
    let mut db = project.open();
    let mut live = db.instantiate::<Floor>("hall").unwrap();
    live.tiles.pop();
    let loaded =
        db.decode_instance::<Floor>(&db.encode_instance(&live, Encoding::Binary).unwrap()).unwrap();
    assert_eq!((loaded.area, loaded.price), (4, 10));
    db.set("hall", "price", 7).unwrap();
    db.refresh(&mut live).unwrap();
    assert_eq!((live.area, live.price, db.instance_overrides(&live).unwrap().len()), (4, 14, 1));

    let mut entity = Entity::default();
    entity.attach(Slab { side: 6, area: 0 });
    let decoded = db.decode_entity(&db.encode_entity(&entity, Encoding::Json).unwrap()).unwrap();
    assert_eq!(decoded.find::<Slab>().unwrap().area, 36);
}

#[test]
fn a_panic_in_it_is_an_error() {
    let project = floors();
    let mut db = project.open();
    db.add(Slab { side: 13, area: 0 }, id("odd")).unwrap();
    assert_eq!(db.get::<Slab>("odd").unwrap_err().kind(), ErrorKind::Panic);
}
