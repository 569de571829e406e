//! From where a scene is seen.

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, vec3};

/// The tangent of half the angle from the bottom of a view to its top.
const SLOPE: f32 = 0.364;

/// It looks at a point, from a direction and a distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub(crate) target: Vec3,
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
    pub(crate) distance: f32,
    /// Orthographic, and looking along negative Z.
    pub(crate) is_flat: bool,
}

impl Default for Camera {
    fn default() -> Camera {
        Camera { target: Vec3::ZERO, yaw: 0.6, pitch: 0.5, distance: 20.0, is_flat: false }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) least: Vec3,
    pub(crate) most: Vec3,
}

impl Bounds {
    pub(crate) const EMPTY: Bounds = Bounds { least: Vec3::INFINITY, most: Vec3::NEG_INFINITY };

    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Bounds {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Bounds::EMPTY, |all, point| all.and(Bounds { least: point, most: point }))
    }

    pub(crate) fn and(self, other: Bounds) -> Bounds {
        Bounds { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.least.x > self.most.x
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let is_high = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            Vec3::select(is_high, self.most, self.least)
        })
    }
}

impl Camera {
    pub(crate) fn rotation(&self) -> Quat {
        if self.is_flat {
            return Quat::IDENTITY;
        }
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    pub(crate) fn at_distance(self, distance: f32) -> Camera {
        Camera { distance: distance.clamp(1e-4, 1e7), ..self }
    }

    /// The same direction, from as near as shows all of `bounds` in a view of this size.
    pub(crate) fn framing(self, bounds: Bounds, size: Vec2) -> Camera {
        if bounds.is_empty() {
            return self;
        }
        let target = bounds.least.midpoint(bounds.most);
        let to_view = self.rotation().inverse();
        let needed = |corner: Vec3| {
            let seen = to_view * (corner - target);
            let reach = (seen.x.abs() * size.y / size.x).max(seen.y.abs());
            1.08 * reach / SLOPE + if self.is_flat { 0.0 } else { seen.z }
        };
        let distance = bounds.corners().into_iter().map(needed).fold(0.0, f32::max);
        Camera { target, ..self }.at_distance(if distance > 0.0 { distance } else { 5.0 })
    }

    pub(crate) fn lens(&self, size: Vec2) -> Lens {
        let eye = self.target + self.rotation() * Vec3::Z * self.distance;
        Lens {
            camera: *self,
            eye,
            to_view: Mat4::from_scale(vec3(1.0, 1.0, -1.0))
                * Mat4::from_rotation_translation(self.rotation(), eye).inverse(),
            focal_length: size.y / 2.0 / SLOPE,
            size,
        }
    }
}

/// A camera with the size of its picture. In its view, Z is the depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub(crate) camera: Camera,
    eye: Vec3,
    pub(crate) to_view: Mat4,
    focal_length: f32,
    pub(crate) size: Vec2,
}

impl Lens {
    /// What is nearer is cut off.
    pub(crate) fn near(&self) -> f32 {
        if self.camera.is_flat { f32::MIN } else { self.camera.distance / 200.0 }
    }

    /// X and Y in the picture, and a nearness that changes evenly across a triangle there.
    pub(crate) fn to_screen(self, seen: Vec3) -> Vec3 {
        let (depth, nearness) = match self.camera.is_flat {
            true => (self.camera.distance, -seen.z),
            false => (seen.z, 1.0 / seen.z),
        };
        let scale = self.focal_length / depth;
        vec3(self.size.x / 2.0 + seen.x * scale, self.size.y / 2.0 - seen.y * scale, nearness)
    }

    /// `None` behind the camera.
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.to_view.transform_point3(point);
        (seen.z > self.near()).then(|| self.to_screen(seen).truncate()).filter(|at| at.is_finite())
    }

    /// The length in the world that one pixel has at a point.
    pub(crate) fn pixel_at(&self, point: Vec3) -> f32 {
        let depth = self.to_view.transform_point3(point).z;
        if self.camera.is_flat { self.camera.distance } else { depth }.abs() / self.focal_length
    }

    /// What a pixel shows at the depth 0, and how that moves with each further unit of depth.
    pub(crate) fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let offset = (pixel - self.size / 2.0) / self.focal_length;
        let across = self.camera.rotation() * vec3(offset.x, -offset.y, 0.0);
        let forward = self.camera.rotation() * Vec3::NEG_Z;
        match self.camera.is_flat {
            true => (self.eye + across * self.camera.distance, forward),
            false => (self.eye, forward + across),
        }
    }

    pub(crate) fn unproject(&self, pixel: Vec2, nearness: f32) -> Vec3 {
        let (start, direction) = self.ray(pixel);
        start + direction * if self.camera.is_flat { -nearness } else { 1.0 / nearness }
    }

    /// Where a pixel's ray meets a plane, unless that is behind the camera or nearly edge-on.
    pub(crate) fn on_plane(&self, pixel: Vec2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let (start, direction) = self.ray(pixel);
        let slope = direction.dot(normal);
        let depth = (point - start).dot(normal) / slope;
        (slope.abs() > 0.02 && depth > self.near()).then(|| start + direction * depth)
    }
}
