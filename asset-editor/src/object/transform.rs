//! The position, the rotation and the scale of an entity, at the top of the Object Editor.

use asset_import::components::{Placement, set_pose};
use asset_import::media::scene::Pose;
use asset_registry::metadata::Shape;
use asset_registry::{AssetId, Database, Error, ErrorKind, FieldPath, Number, Override, reflect};
use egui::{Align2, Context, Id, Sense, Ui, vec2};
use glam::{EulerRot, Quat, Vec4};

use crate::Session;
use crate::grid::number_box::{NumberBox, NumberEdit, Scale};
use crate::parts::is_within;
use crate::place::Place;
use crate::rows::paint_text;
use crate::theme::accent;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Position,
    Rotation,
    Scale,
}

/// Each with its label and its field in a pose.
const PARTS: [(Part, &str, &str); 3] = [
    (Part::Position, "Position", "translation"),
    (Part::Rotation, "Rotation", "rotation"),
    (Part::Scale, "Scale", "scale"),
];

pub(super) fn show(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    scene: &AssetId,
    entity: &Place<'_>,
    overrides: &[Override],
) {
    let stored = reflect::from_value::<Pose>(&entity.value["components"]["std.Link"]["pose"]);
    let pose = session.dragged_pose.unwrap_or(stored.unwrap_or_default());
    let picked = Some(session.picked_children()).filter(|picked| picked.contains(&entity.path));
    let targets = picked.unwrap_or_else(|| vec![entity.path.clone()]);
    if targets.len() > 1 {
        ui.weak(format!("These three rows set all {} selected entities.", targets.len()));
    }
    for (part, label, field) in PARTS {
        let path = entity.path.join("components").join("std.Link").join("pose").join(field);
        let is_overridden = overrides.iter().any(|found| is_within(&found.path, &path));
        ui.horizontal(|ui| {
            if entity.is_read_only {
                ui.disable();
            }
            ui.spacing_mut().item_spacing.x = 3.0;
            let (rect, _) = ui.allocate_exact_size(vec2(78.0, 20.0), Sense::hover());
            let colour = if is_overridden { accent(ui) } else { ui.visuals().text_color() };
            paint_text(ui, rect.with_min_x(rect.left() + 19.0), label, colour, Align2::LEFT_CENTER);
            let width = (ui.available_width() - 8.0) / 3.0;
            let numbers = read(ui.ctx(), pose, part);
            for (axis, prefix) in ["x", "y", "z"].into_iter().enumerate() {
                let value = Number::from(numbers[axis]);
                let scale = Scale::of(&Shape::F32, None, &value);
                let number_box = NumberBox {
                    id: ui.scope_id().with((scene, &entity.path, label, axis)),
                    name: &format!("{label} {prefix}"),
                    label: &format!("Set {label}"),
                    prefix,
                    unit: if part == Part::Rotation { "°" } else { "" },
                    scale: if part == Part::Rotation { scale.in_steps(1.0) } else { scale },
                    value,
                    is_mixed: false,
                    width,
                };
                let ctx = ui.ctx().clone();
                let store = || {
                    let edited =
                        Edited { ctx, scene: scene.clone(), entities: targets.clone(), part, axis };
                    move |database: &mut Database, edit: NumberEdit<'_>| {
                        edited.store(database, edit)
                    }
                };
                number_box.show(ui, database, session, store);
            }
        });
    }
    ui.separator();
}

struct Edited {
    ctx: Context,
    scene: AssetId,
    entities: Vec<FieldPath>,
    part: Part,
    axis: usize,
}

impl Edited {
    fn store(&self, database: &mut Database, edit: NumberEdit<'_>) -> asset_registry::Result<()> {
        // All are read first, since each edit makes the scene load anew.
        let pose_of = |path: &FieldPath| {
            Placement::of(database, &self.scene, path).map(|placement| placement.pose)
        };
        let poses: Vec<Pose> = self.entities.iter().map(pose_of).collect::<Result<_, _>>()?;
        for (path, old) in self.entities.iter().zip(poses) {
            let mut numbers = read(&self.ctx, old, self.part);
            let typed = edit(&numbers[self.axis].into())?.as_f64().map(|number| number as f32);
            let endless = || Error::new(ErrorKind::Invalid, "this needs a finite number");
            numbers[self.axis] = typed.filter(|number| number.is_finite()).ok_or_else(endless)?;
            let new = match self.part {
                Part::Position => Pose { translation: numbers, ..old },
                Part::Scale => Pose { scale: numbers, ..old },
                Part::Rotation => {
                    self.ctx.data_mut(|data| data.insert_temp(last_angles(), numbers));
                    Pose { rotation: rotation_of(numbers).into(), ..old }
                }
            };
            set_pose(database, &self.scene, path, old, new)?;
        }
        Ok(())
    }
}

fn last_angles() -> Id {
    Id::unique("asset angles")
}

/// Around Z, then X, then Y.
fn rotation_of(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}

fn read(ctx: &Context, pose: Pose, part: Part) -> [f32; 3] {
    let rotation = match part {
        Part::Position => return pose.translation,
        Part::Scale => return pose.scale,
        Part::Rotation => {
            Vec4::from(pose.rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
        }
    };
    // Several angles give one rotation, and those that were typed should not jump to others.
    let typed = ctx.data(|data| data.get_temp::<[f32; 3]>(last_angles()));
    typed.filter(|angles| rotation_of(*angles).abs_diff_eq(rotation, 1e-6)).unwrap_or_else(|| {
        let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
        // Adding zero turns a negative one into a plain one.
        [x, y, z].map(|radians| (radians.to_degrees() * 100.0).round() / 100.0 + 0.0)
    })
}
