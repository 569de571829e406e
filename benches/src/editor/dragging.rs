//! A drag of the move gizmo among 10,000 instances, beside one among 100.

use asset_editor::egui::{Event, vec2};
use asset_import::components::{Light, place_at};
use asset_registry::{Database, Entity, FieldPath, Key, NewAsset, Object, Value};

use super::{Window, button};
use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{median, row};
use crate::timing::milliseconds;

const ROUNDS: usize = 11;
/// A second's worth.
const FRAMES: u8 = 60;

#[derive(Default)]
struct Times {
    frames: Vec<f64>,
    releases: Vec<f64>,
    wholes: Vec<f64>,
}

/// The first instance is selected.
fn level(instances: usize) -> Outcome<Window> {
    let folder = tempfile::tempdir()?;
    let mut database = Database::open_or_create(folder.path())?;
    let mut lamp = Entity::new();
    lamp.attach(Light::default());
    let lamp = database.add(lamp, NewAsset::named("Lamp"))?;
    let level = database.add(Entity::new(), NewAsset::named("Level"))?;
    place_at(&mut database, &level, FieldPath::default(), &lamp, [1.0, 0.0, 0.0])?;
    let first = database.data(&level)?["children"]["Lamp"].clone();
    let copies = (0..instances).map(|number| (Key::new(&format!("lamp{number}")), first.clone()));
    database.replace(&level, "children", Value::from(copies.collect::<Object>()))?;
    database.save()?;
    eprint!("{instances} instances: ");
    let mut window = Window::on(folder, |session| session.open_scene(&level))?;
    window.click("World children.lamp0")?;
    Ok(window)
}

impl Window {
    fn drag(&mut self, times: &mut Times) -> Outcome {
        let start = self.place_of("Move Y")?;
        let after = |frames: u8| start - vec2(0.0, 3.0 * f32::from(frames));
        self.frame(vec![Event::PointerMoved(start)]);
        self.frame(vec![button(start, true)]);
        let frames = (1..=FRAMES)
            .map(|frame| milliseconds(|| Ok(self.frame(vec![Event::PointerMoved(after(frame))]))))
            .collect::<Outcome<Vec<f64>>>()?;
        // The edit is made in one frame, and the panels take it in with the next.
        let release = milliseconds(|| {
            Ok(self.frame(vec![button(after(FRAMES), false)]) + self.frame(Vec::new()))
        })?;
        times.wholes.push(frames.iter().sum::<f64>() + release);
        times.frames.extend(frames);
        times.releases.push(release);
        if self.database.undo_label() != Some("Move") {
            return Err("the drag has moved nothing".into());
        }
        self.database.undo()?;
        self.settle();
        Ok(())
    }
}

pub fn run() -> Outcome {
    let mut windows = [level(10_000)?, level(100)?];
    let mut times = [Times::default(), Times::default()];
    for _ in 0..ROUNDS {
        windows.iter_mut().zip(&mut times).try_for_each(|(window, times)| window.drag(times))?;
    }
    let [large, small] = times;
    for (title, large, small) in [
        ("A frame of a drag", large.frames, small.frames),
        ("Its release", large.releases, small.releases),
        ("All 60 frames and the release", large.wholes, small.wholes),
    ] {
        row(
            &format!("{title} among 10,000 instances, and among 100 (ms)"),
            &[(Ours, median(large)), (Floor, median(small))],
            &[(Floor, 3.0)],
        );
    }
    Ok(())
}
