//! Spawns the demo's scene into an ECS, and again whenever its files change, until Enter is pressed.
//!
//! The content is `demo/content`, or the project or the pack that is given as the only argument.

#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};
use std::time::Duration;

use asset_registry::resources::{Event, Resources};
use asset_registry::{Database, Entity, Result};
use demo::physics::BulletVehicle;
use demo_tools::scene::{self, Name, Position, RACE};
use hecs::World;

const FRAME: Duration = Duration::from_millis(16);

fn main() -> Result<()> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("content");
    let mut db =
        Database::open_or_create(std::env::args_os().nth(1).map_or_else(default, PathBuf::from))?;
    scene::add_race(&mut db)?;

    let resources = Resources::new(db);
    resources.watch()?;
    let (race, mut world) = (resources.load_now::<Entity>(RACE)?, World::new());
    respawn(&mut world, &*race.wait()?);
    println!("Edit car.asset.json or race.asset.json, or press Enter to stop.");

    let enter = std::thread::spawn(|| std::io::stdin().read_line(&mut String::new()));
    while !enter.is_finished() {
        for event in resources.update() {
            match (event, race.get()) {
                (Event::Reloaded(id), Some(scene)) if id == RACE => respawn(&mut world, &scene),
                (Event::Failed(_, error) | Event::Problem(error), _) => println!("{error:#}"),
                _ => {}
            }
        }
        std::thread::sleep(FRAME);
    }
    Ok(())
}

fn respawn(world: &mut World, scene: &Entity) {
    world.clear();
    scene::spawn(world, scene, RACE);
    println!("Spawned {} entities.", world.len());
    for (Name(name), position, car) in
        world.query_mut::<(&Name, &Position, Option<&BulletVehicle>)>()
    {
        let mass = car.map(|car| format!(", {} kg", car.body.mass)).unwrap_or_default();
        println!("  {name} at {} m{mass}", position.metres);
    }
}
