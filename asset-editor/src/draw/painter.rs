//! Makes a picture of a stage.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use asset_import::graph::Evaluator;
use asset_import::media::scene::{Attribute, Geometry};
use asset_registry::Result;
use egui::ColorImage;
use glam::{Mat4, Vec2, Vec3, vec2, vec3};

use super::canvas::{Canvas, NOBODY, Texture};
use super::shading::{Layer, Solid, draw};
use super::stage::{Flat, FlatContent, Part, Piece};
use super::stock::{LaidOut, Shaped, Stock};
use super::{Bounds, Camera, Lens, Stage};
use crate::theme::HIGHLIGHT;

/// The mesh and the texture of each part.
type Read = HashMap<*const Part, (Rc<Shaped>, Option<Rc<Texture>>)>;

#[derive(Clone)]
pub(crate) struct Order {
    pub(crate) stage: Arc<Stage>,
    pub(crate) camera: Camera,
    /// Whether the camera only gives the direction, and is moved so that all shows.
    pub(crate) frames_all: bool,
    pub(crate) size: [usize; 2],
    pub(crate) has_grid: bool,
    /// The nodes that are outlined, each with how it is being moved in the world.
    pub(crate) selected: Vec<(usize, Mat4)>,
}

impl Order {
    /// All of a stage, from the direction that suits it.
    pub(crate) fn of_whole(stage: Arc<Stage>, size: [usize; 2]) -> Order {
        let camera = Camera { is_flat: stage.is_flat(), ..Camera::default() };
        Order { stage, camera, frames_all: true, size, has_grid: false, selected: Vec::new() }
    }

    pub(crate) fn is_like(&self, other: &Order) -> bool {
        Arc::ptr_eq(&self.stage, &other.stage)
            && (self.camera, self.frames_all, self.size, self.has_grid)
                == (other.camera, other.frames_all, other.size, other.has_grid)
            && self.selected == other.selected
    }
}

pub(crate) struct Picture {
    pub(crate) stage: Arc<Stage>,
    pub(crate) lens: Lens,
    pub(crate) image: ColorImage,
    owners: Vec<u32>,
    nearness: Vec<f32>,
    /// Of what each node itself shows, in the world.
    bounds: Vec<Bounds>,
    pub(crate) warnings: BTreeSet<String>,
}

impl Picture {
    /// `place` goes from 0 to 1 across the picture.
    fn pixel(&self, place: Vec2) -> [usize; 2] {
        (place * self.lens.size).min(self.lens.size - 1.0).to_array().map(|along| along as usize)
    }

    /// The node that shows at a place, and the point of it.
    pub(crate) fn hit(&self, place: Vec2) -> Option<(usize, Vec3)> {
        let [x, y] = self.pixel(place);
        let pixel = y * self.lens.size.x as usize + x;
        let point = || self.lens.unproject(vec2(x as f32, y as f32) + 0.5, self.nearness[pixel]);
        (self.owners[pixel] != NOBODY).then(|| (self.owners[pixel] as usize, point()))
    }

    /// The nodes that show between two corners.
    pub(crate) fn owners_in(&self, least: Vec2, most: Vec2) -> BTreeSet<usize> {
        let [[left, top], [right, bottom]] = [least, most].map(|corner| self.pixel(corner));
        let mut found = BTreeSet::new();
        for row in self.owners.chunks(self.lens.size.x as usize).take(bottom + 1).skip(top) {
            let runs = row[left..=right].chunk_by(u32::eq).map(|run| run[0]);
            found.extend(runs.filter(|owner| *owner != NOBODY).map(|owner| owner as usize));
        }
        found
    }

    /// Around a node and all below it. What shows nothing counts as a point.
    pub(crate) fn bounds_of(&self, node: usize) -> Bounds {
        let nodes = &self.stage.nodes;
        let shown =
            self.bounds[node..nodes[node].end].iter().fold(Bounds::EMPTY, |all, own| all.and(*own));
        if shown.is_empty() { Bounds::around([nodes[node].world.w_axis.truncate()]) } else { shown }
    }
}

pub(crate) struct Painter(Stock);

impl Painter {
    pub(crate) fn new(data: Evaluator) -> Painter {
        Painter(Stock::new(data))
    }

    pub(crate) fn data(&self) -> &Evaluator {
        &self.0.data
    }

    pub(crate) fn paint(&mut self, order: &Order) -> Picture {
        self.0.evict_if_full();
        let stage = &order.stage;
        let mut moves = vec![None; stage.nodes.len()];
        for (node, moved) in &order.selected {
            moves[*node..stage.nodes[*node].end].fill(Some(*moved));
        }
        let moved = |node: usize| moves[node].unwrap_or(Mat4::IDENTITY);
        let mut warnings = stage.warnings.clone();
        let mut bounds = vec![Bounds::EMPTY; stage.nodes.len()];
        let mut read = HashMap::new();
        let mut solids = Vec::new();
        for piece in &stage.pieces {
            match self.solid(piece, moved(piece.node), &mut read) {
                Ok(solid) => {
                    bounds[piece.node] = bounds[piece.node].and(solid.bounds);
                    solids.push(solid);
                }
                Err(error) => drop(warnings.insert(error.to_string())),
            }
        }
        let mut layers = Vec::new();
        for flat in &stage.flats {
            match self.layer(flat, moved(flat.node)) {
                Ok(layer) => {
                    warnings.extend(layer.laid_out.warnings.iter().cloned());
                    bounds[flat.node] = bounds[flat.node].and(layer.bounds);
                    layers.push(layer);
                }
                Err(error) => drop(warnings.insert(error.to_string())),
            }
        }

        let size = vec2(order.size[0] as f32, order.size[1] as f32);
        let all = bounds.iter().fold(Bounds::EMPTY, |all, own| all.and(*own));
        let camera = if order.frames_all { order.camera.framing(all, size) } else { order.camera };
        let mut canvas = Canvas::new(camera.lens(size));
        draw(&mut canvas, solids, layers, order.has_grid);
        if !order.selected.is_empty() {
            let is_chosen: Vec<bool> = moves.iter().map(Option::is_some).collect();
            canvas.outline(&is_chosen, HIGHLIGHT, order.size[1].div_ceil(500));
        }
        let image = canvas.image();
        let Canvas { lens, owners, nearness, .. } = canvas;
        Picture { stage: Arc::clone(stage), lens, image, owners, nearness, bounds, warnings }
    }

    /// `read` spares the many instances of one part the search for its data.
    fn solid<'a>(&mut self, piece: &'a Piece, moved: Mat4, read: &mut Read) -> Result<Solid<'a>> {
        let part = &piece.part;
        let (shaped, texture) = match read.get(&Arc::as_ptr(part)) {
            Some(known) => known.clone(),
            None => {
                let texture =
                    part.texture.as_ref().map(|(image, _)| self.0.texture(image)).transpose()?;
                read.entry(Arc::as_ptr(part))
                    .or_insert((self.0.mesh(part.mesh.as_ref())?, texture))
                    .clone()
            }
        };
        let matrix = moved * piece.matrix;
        let is_bent = piece.skin.is_some() || piece.weights.iter().any(|weight| *weight != 0.0);
        let bent = is_bent.then(|| self.bend(piece, &shaped.geometry, moved)).transpose()?;
        let bounds = match &bent {
            Some(points) => Bounds::around(points.iter().copied()),
            None => Bounds::around(
                shaped.bounds.corners().map(|corner| matrix.transform_point3(corner)),
            ),
        };
        Ok(Solid { piece, shaped, texture, matrix, bent, bounds })
    }

    fn bend(&self, piece: &Piece, geometry: &Geometry, moved: Mat4) -> Result<Vec<Vec3>> {
        let mut points: Vec<Vec3> =
            geometry.positions().iter().map(|point| Vec3::from(*point)).collect();
        for (target, weight) in geometry.morph_targets.iter().zip(&piece.weights) {
            let shifts = target.get("POSITION").and_then(Attribute::items::<3>).unwrap_or_default();
            points
                .iter_mut()
                .zip(shifts)
                .for_each(|(point, shift)| *point += Vec3::from(*shift) * *weight);
        }
        let fours = |name: &str| geometry.attributes.get(name).and_then(Attribute::items::<4>);
        let Some((skin, (joints, weights))) =
            piece.skin.as_ref().zip(fours("JOINTS_0").zip(fours("WEIGHTS_0")))
        else {
            return Ok(points
                .into_iter()
                .map(|point| (moved * piece.matrix).transform_point3(point))
                .collect());
        };
        let binds = self.0.matrices(&skin.inverse_binds)?;
        let matrices: Vec<Mat4> =
            skin.joints.iter().zip(binds).map(|(joint, bind)| moved * *joint * bind).collect();
        for ((point, joints), weights) in points.iter_mut().zip(joints).zip(weights) {
            let pull = |(joint, weight): (&f32, &f32)| {
                Some(matrices.get(*joint as usize)?.transform_point3(*point) * *weight)
            };
            *point = joints.iter().zip(weights).filter_map(pull).sum::<Vec3>()
                / weights.iter().sum::<f32>();
        }
        Ok(points)
    }

    fn layer(&mut self, flat: &Flat, moved: Mat4) -> Result<Layer> {
        let laid_out = match &flat.content {
            FlatContent::Map(map) => self.0.map(map)?,
            FlatContent::Sprite(image, quad) => Rc::new(LaidOut {
                images: vec![image.clone()],
                quads: vec![*quad],
                warnings: Vec::new(),
            }),
        };
        let textures =
            laid_out.images.iter().map(|image| self.0.texture(image)).collect::<Result<_>>()?;
        let matrix = moved * flat.matrix;
        let own = Bounds::around(
            laid_out.quads.iter().flat_map(|quad| quad.corners).map(|[x, y]| vec3(x, y, 0.0)),
        );
        let bounds = Bounds::around(own.corners().map(|corner| matrix.transform_point3(corner)));
        Ok(Layer { node: flat.node, matrix, laid_out, textures, bounds })
    }
}
