//! The meshes, textures and maps that a painter has read.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use asset_import::graph::Evaluator;
use asset_import::graph::nodes::Shape;
use asset_import::media::mesh::MeshRange;
use asset_import::media::quads::{MapPlan, Quad};
use asset_import::media::scene::Geometry;
use asset_import::media::texture::{Image, PixelFormat, Usage};
use asset_import::media::{Bitmap, TileMap};
use asset_registry::Result;
use asset_registry::pack::Buffer;
use glam::{Mat4, Vec3};

use super::Bounds;
use super::canvas::Texture;

/// Past this many bytes, all is read anew.
const MOST_KEPT: usize = 512 << 20;

pub(super) struct Shaped {
    pub(super) geometry: Geometry,
    pub(super) bounds: Bounds,
}

pub(super) struct LaidOut {
    pub(super) images: Vec<Image>,
    pub(super) quads: Vec<Quad>,
    pub(super) warnings: Vec<String>,
}

pub(super) struct Stock {
    pub(super) data: Evaluator,
    meshes: HashMap<Buffer, Vec<(MeshRange, Rc<Shaped>)>>,
    textures: HashMap<Image, Rc<Texture>>,
    maps: Vec<(Arc<TileMap>, Rc<LaidOut>)>,
    bytes: usize,
}

/// One that is small enough for a preview.
pub(crate) fn level_of(bitmap: &Bitmap) -> Option<Image> {
    let mut levels = bitmap.levels.iter();
    levels.find(|level| level.width.max(level.height) <= 512).or(bitmap.levels.last()).cloned()
}

/// Four bytes for each pixel.
pub(crate) fn decoded(data: &Evaluator, image: &Image, usage: Usage) -> Result<Vec<u8>> {
    let mut bytes = data.read(&image.pixels)?;
    if image.format == PixelFormat::GreyF32 {
        spread(bytes.as_chunks_mut().0);
    }
    image.to_rgba8(&bytes, usage)
}

/// Heights may be in any unit, so they are shown from the lowest to the highest.
fn spread(values: &mut [[u8; 4]]) {
    let heights = || {
        values.iter().map(|bytes| f32::from_le_bytes(*bytes)).filter(|height| height.abs() < 1e30)
    };
    let least = heights().fold(f32::MAX, f32::min);
    let most = heights().fold(f32::MIN, f32::max);
    for bytes in values {
        *bytes = ((f32::from_le_bytes(*bytes) - least) / (most - least)).to_le_bytes();
    }
}

impl Stock {
    pub(super) fn new(data: Evaluator) -> Stock {
        Stock { data, meshes: HashMap::new(), textures: HashMap::new(), maps: Vec::new(), bytes: 0 }
    }

    pub(super) fn evict_if_full(&mut self) {
        if self.bytes > MOST_KEPT {
            self.meshes.clear();
            self.textures.clear();
            self.maps.clear();
            self.bytes = 0;
        }
    }

    /// `None` gives a ball.
    pub(super) fn mesh(&mut self, mesh: Option<&(MeshRange, Buffer)>) -> Result<Rc<Shaped>> {
        let shaped = |geometry: Geometry| {
            let bounds =
                Bounds::around(geometry.positions().iter().map(|point| Vec3::from(*point)));
            Rc::new(Shaped { geometry, bounds })
        };
        let Some((range, buffer)) = mesh else {
            return Ok(shaped(Shape::Sphere.geometry([1.0; 3], 32)));
        };
        let known = self.meshes.entry(buffer.clone()).or_default();
        if let Some((_, found)) = known.iter().find(|(own, _)| own == range) {
            return Ok(Rc::clone(found));
        }
        let made = shaped(range.geometry(&self.data.read(buffer)?)?);
        let numbers: usize =
            made.geometry.attributes.values().map(|attribute| attribute.values.len()).sum();
        self.bytes += 4 * (numbers + made.geometry.indices.len());
        known.push((range.clone(), Rc::clone(&made)));
        Ok(made)
    }

    pub(super) fn texture(&mut self, image: &Image) -> Result<Rc<Texture>> {
        if !self.textures.contains_key(image) {
            let bytes = decoded(&self.data, image, Usage::Colour)?;
            self.bytes += bytes.len();
            let size = [image.width as usize, image.height as usize];
            self.textures.insert(
                image.clone(),
                Rc::new(Texture { size, pixels: bytes.as_chunks().0.to_vec() }),
            );
        }
        Ok(Rc::clone(&self.textures[image]))
    }

    pub(super) fn map(&mut self, map: &Arc<TileMap>) -> Result<Rc<LaidOut>> {
        if let Some((_, found)) =
            self.maps.iter().find(|(own, _)| Arc::ptr_eq(own, map) || own == map)
        {
            return Ok(Rc::clone(found));
        }
        let mut warnings = Vec::new();
        let plan = MapPlan::new(map, |buffer| self.data.read(buffer), &mut warnings)?;
        let mut quads = Vec::new();
        warnings.extend(plan.add_quads(None, &[], 0.0, &mut quads).err());
        self.bytes += size_of_val(&quads[..]);
        let images = plan.images().iter().map(|own| own.image.clone()).collect();
        let made = Rc::new(LaidOut { images, quads, warnings });
        self.maps.push((Arc::clone(map), Rc::clone(&made)));
        Ok(made)
    }

    pub(super) fn matrices(&self, buffer: &Buffer) -> Result<Vec<Mat4>> {
        let bytes = self.data.read(buffer)?;
        let numbers: Vec<f32> =
            bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect();
        Ok(numbers.as_chunks().0.iter().map(Mat4::from_cols_array).collect())
    }
}
