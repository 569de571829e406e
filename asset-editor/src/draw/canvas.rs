//! Fills triangles and lines, and remembers how near each pixel is and whose.

use egui::{Color32, ColorImage};
use glam::{Vec2, Vec3};

use super::Lens;

/// The owner of a pixel that shows no entity.
pub(super) const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// In the lens's view.
    pub(super) seen: Vec3,
    pub(super) uv: Vec2,
    /// As sRGB, since that is what a texture's bytes are multiplied with.
    pub(super) colour: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Brush<'a> {
    /// With straight alpha.
    pub(super) texture: Option<&'a Texture>,
    pub(super) opacity: f32,
    pub(super) coat: Coat,
    pub(super) owner: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coat {
    /// What has less alpha than this is left out, and the rest covers.
    Solid(f32),
    /// It lets through what lies behind, and covers what is as near as itself.
    Blended,
}

pub(super) struct Texture {
    pub(super) size: [usize; 2],
    pub(super) pixels: Vec<[u8; 4]>,
}

pub(super) struct Canvas {
    pub(super) lens: Lens,
    pub(super) size: [usize; 2],
    /// Multiplied by alpha.
    colours: Vec<[u8; 4]>,
    pub(super) nearness: Vec<f32>,
    pub(super) owners: Vec<u32>,
}

/// What changes evenly across a triangle: nearness, the divisor of the next two, U, V, red, green and blue.
type Shading = [f32; 7];

impl Canvas {
    pub(super) fn new(lens: Lens) -> Canvas {
        let size = [lens.size.x as usize, lens.size.y as usize];
        let count = size[0] * size[1];
        Canvas {
            lens,
            size,
            colours: vec![[0; 4]; count],
            nearness: vec![f32::NEG_INFINITY; count],
            owners: vec![NOBODY; count],
        }
    }

    pub(super) fn image(&self) -> ColorImage {
        ColorImage::from_rgba_premultiplied(self.size, self.colours.as_flattened())
    }

    pub(super) fn triangle(&mut self, corners: [Vertex; 3], brush: Brush<'_>) {
        let near = self.lens.near();
        if corners[0].seen.z > near && corners[1].seen.z > near && corners[2].seen.z > near {
            return self.fill(corners, brush);
        }
        let mut kept = Vec::new();
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
            if from.seen.z > near {
                kept.push(from);
            }
            if (from.seen.z > near) != (to.seen.z > near) {
                let part = (near - from.seen.z) / (to.seen.z - from.seen.z);
                kept.push(Vertex {
                    seen: from.seen.lerp(to.seen, part),
                    uv: from.uv.lerp(to.uv, part),
                    colour: from.colour.lerp(to.colour, part),
                });
            }
        }
        for last in 2..kept.len() {
            self.fill([kept[0], kept[last - 1], kept[last]], brush);
        }
    }

    /// A pixel belongs to the triangle that has its centre, so neighbours neither overlap nor gape.
    fn fill(&mut self, corners: [Vertex; 3], brush: Brush<'_>) {
        let points = corners.map(|corner| self.lens.to_screen(corner.seen));
        let [a, b, c] = points;
        let rows = pixels_between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), self.size[1]);
        let area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
        if rows.is_empty() || !area.is_normal() {
            return;
        }
        let shading = |corner: usize| -> Shading {
            let Vertex { uv, colour, .. } = corners[corner];
            let nearness = points[corner].z;
            let weight = if self.lens.camera.is_flat { 1.0 } else { nearness };
            [nearness, weight, uv.x * weight, uv.y * weight, colour.x, colour.y, colour.z]
        };
        let [first, second, third] = [shading(0), shading(1), shading(2)];
        let mut across: Shading = [0.0; 7];
        let mut down: Shading = [0.0; 7];
        for part in 0..7 {
            let [to_b, to_c] = [second[part] - first[part], third[part] - first[part]];
            across[part] = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) / area;
            down[part] = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / area;
        }
        let edges = [[a, b], [b, c], [c, a]].map(|[p, q]| if p.y < q.y { [p, q] } else { [q, p] });
        for row in rows {
            let y = row as f32 + 0.5;
            let mut left = f32::INFINITY;
            let mut right = f32::NEG_INFINITY;
            for [top, bottom] in edges.iter().filter(|[top, bottom]| top.y <= y && y < bottom.y) {
                let x = top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
                left = left.min(x);
                right = right.max(x);
            }
            let columns = pixels_between(left, right, self.size[0]);
            let x = columns.start as f32 + 0.5;
            let start = std::array::from_fn(|part| {
                first[part] + across[part] * (x - a.x) + down[part] * (y - a.y)
            });
            self.span(row * self.size[0] + columns.start, columns.len(), &start, &across, brush);
        }
    }

    fn span(
        &mut self,
        first: usize,
        length: usize,
        start: &Shading,
        step: &Shading,
        brush: Brush<'_>,
    ) {
        // Layers in one plane must cover each other in order, however the numbers round.
        let slack = if brush.coat == Coat::Blended { 1e-4 * start[0].abs() } else { 0.0 };
        for offset in 0..length {
            let pixel = first + offset;
            let steps = offset as f32;
            let nearness = start[0] + step[0] * steps;
            if nearness + slack < self.nearness[pixel] {
                continue;
            }
            let texel = match brush.texture {
                Some(texture) => {
                    let weight = start[1] + step[1] * steps;
                    texture.at(
                        (start[2] + step[2] * steps) / weight,
                        (start[3] + step[3] * steps) / weight,
                    )
                }
                None => [255; 4],
            };
            let colour = [
                texel[0] as f32 * (start[4] + step[4] * steps),
                texel[1] as f32 * (start[5] + step[5] * steps),
                texel[2] as f32 * (start[6] + step[6] * steps),
            ];
            let alpha = texel[3] as f32 / 255.0 * brush.opacity;
            match brush.coat {
                Coat::Solid(cutoff) if alpha < cutoff => continue,
                Coat::Blended if alpha < 1.0 => self.blend(pixel, colour, alpha),
                _ => self.colours[pixel] = [colour[0] as u8, colour[1] as u8, colour[2] as u8, 255],
            }
            if brush.coat != Coat::Blended || alpha > 0.25 {
                self.nearness[pixel] = nearness;
                self.owners[pixel] = brush.owner;
            }
        }
    }

    fn blend(&mut self, pixel: usize, [red, green, blue]: [f32; 3], alpha: f32) {
        let old = self.colours[pixel];
        let mixed = |new: f32, old: u8| (new * alpha + old as f32 * (1.0 - alpha) + 0.5) as u8;
        self.colours[pixel] =
            [mixed(red, old[0]), mixed(green, old[1]), mixed(blue, old[2]), mixed(255.0, old[3])];
    }

    /// A line between two points of the world, behind whatever is nearer.
    pub(super) fn line(&mut self, ends: [Vec3; 2], colour: Color32, alpha: f32) {
        let near = self.lens.near();
        let [mut from, mut to] = ends.map(|end| self.lens.to_view.transform_point3(end));
        if from.z > to.z {
            std::mem::swap(&mut from, &mut to);
        }
        if to.z <= near {
            return;
        } else if from.z <= near {
            from = from.lerp(to, (near - from.z) / (to.z - from.z));
        }
        let [from, to] = [from, to].map(|end| self.lens.to_screen(end));
        let way = to - from;
        let axis = usize::from(way.y.abs() > way.x.abs());
        let colour = [colour.r(), colour.g(), colour.b()].map(f32::from);
        let slope = way / way[axis];
        for along in
            pixels_between(from[axis].min(to[axis]), from[axis].max(to[axis]), self.size[axis])
        {
            let point = from + slope * (along as f32 + 0.5 - from[axis]);
            if point.x >= 0.0
                && point.y >= 0.0
                && point.x < self.lens.size.x
                && point.y < self.lens.size.y
            {
                let pixel = point.y as usize * self.size[0] + point.x as usize;
                if point.z > self.nearness[pixel] {
                    self.blend(pixel, colour, alpha);
                }
            }
        }
    }

    /// Marks the edge of all that the chosen owners show.
    pub(super) fn outline(&mut self, is_chosen: &[bool], colour: Color32, thickness: usize) {
        let width = self.size[0];
        let chosen: Vec<bool> = (self.owners.iter())
            .map(|owner| *owner != NOBODY && is_chosen[*owner as usize])
            .collect();
        for pixel in (0..chosen.len()).filter(|pixel| chosen[*pixel]) {
            let is_outside = |other: usize| chosen.get(other) == Some(&false);
            let is_edge = [thickness, thickness * width]
                .into_iter()
                .any(|reach| is_outside(pixel.wrapping_sub(reach)) || is_outside(pixel + reach));
            if is_edge {
                self.colours[pixel] = colour.to_array();
            }
        }
    }
}

/// Those whose centres lie from `start` up to `end`.
fn pixels_between(start: f32, end: f32, count: usize) -> std::ops::Range<usize> {
    let first_from = |place: f32| ((place - 0.5).ceil() as usize).min(count);
    first_from(start)..first_from(end)
}

impl Texture {
    /// It repeats.
    fn at(&self, u: f32, v: f32) -> [u8; 4] {
        let [width, height] = self.size;
        let x = ((u - u.floor()) * width as f32) as usize;
        let y = ((v - v.floor()) * height as f32) as usize;
        self.pixels[if y < height { y } else { height - 1 } * width
            + if x < width { x } else { width - 1 }]
    }
}
