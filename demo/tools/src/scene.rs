//! A race as a tree of entities, and that tree in an ECS.

use asset_registry::prelude::*;
use asset_registry::{Entity, NewAsset, Result};
use demo::physics::BulletVehicle;
use demo::pickups::Nitro;
use hecs::{EntityBuilder, World};

/// The id of the scene.
pub const RACE: &str = "race";

/// Where an entity stands on the track.
#[derive(Asset, Clone, Default)]
pub struct Position {
    #[asset(unit = "m")]
    pub metres: f32,
}

/// An entity's path in its scene.
pub struct Name(pub String);

/// Adds a scene with two instances of one car, unless the project has it.
pub fn add_race(db: &mut Database) -> Result<()> {
    if db.info(RACE).is_ok() {
        return Ok(());
    }
    let mut car = Entity::new();
    car.attach(BulletVehicle::clone(&*db.prototype()?));
    car.attach(Position::default());
    db.add(car, NewAsset::named("Car").id("car"))?;
    let (mut race, mut pickup) = (Entity::new(), Entity::new());
    race.add_instance("player", db.instantiate("car")?);
    race.add_instance("rival", db.instantiate("car")?);
    pickup.attach(Nitro::default());
    pickup.attach(Position { metres: 400.0 });
    race.add_child("nitro", pickup);
    db.add(race, NewAsset::named("Race").id(RACE))?;
    db.set(RACE, "children.rival.components.Position.metres", 8)?;
    db.save()
}

/// Spawns an entity's children, and theirs, each with the components that the game uses.
pub fn spawn(world: &mut World, parent: &Entity, path: &str) {
    for (name, entity) in parent.children() {
        let (path, mut builder) = (format!("{path}/{name}"), EntityBuilder::new());
        add::<Position>(&mut builder, entity);
        add::<BulletVehicle>(&mut builder, entity);
        add::<Nitro>(&mut builder, entity);
        world.spawn(builder.add(Name(path.clone())).build());
        spawn(world, entity, &path);
    }
}

fn add<T: Asset + Clone>(builder: &mut EntityBuilder, entity: &Entity) {
    if let Some(component) = entity.find::<T>() {
        builder.add(component.clone());
    }
}
