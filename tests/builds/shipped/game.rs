//! A game with the media types and no importer. Its arguments are a pack and the ids in it.

use asset_import::media::scene::Geometry;
use asset_import::media::{DccAsset, Sound, Texture};
use asset_registry::resources::Resources;
use asset_registry::{Database, Result};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let resources = Resources::new(Database::open(&arguments[1])?);
    let texture = resources.load::<Texture>(&arguments[2]).wait()?;
    let scene = resources.load::<DccAsset>(&arguments[3]).wait()?;
    let sound = resources.load::<Sound>(&arguments[4]).wait()?;
    let read = |buffer| resources.with_database(|db| db.read_buffer(buffer));
    let mesh = Geometry::read(&scene.meshes[0].primitives[0], &read(&scene.meshes[0].buffer)?)?;
    let (pixels, roughness) = (read(&texture.image.pixels)?, scene.materials[0].surface.roughness);
    println!("{:?} {} {roughness} {}", &pixels[..4], mesh.indices.len(), sound.frames);
    Ok(())
}
