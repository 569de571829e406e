//! Frames of the whole editor, in a large project or scene and in a small one.

pub mod balancing;
mod dragging;

use std::cell::RefCell;
use std::path::Path;
use std::time::Instant;

use asset_editor::egui::{self, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use asset_editor::{Editor, Session};
use asset_registry::{Database, FieldPath};

use crate::Outcome;
use crate::database::{FAMILY, fill, id};
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, row};
use crate::timing::{contender, race};

struct Window {
    context: egui::Context,
    database: Database,
    editor: Editor,
    frames: u32,
    _folder: Box<dyn AsRef<Path>>,
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        pressed,
        button: PointerButton::Primary,
        modifiers: Modifiers::NONE,
    }
}

impl Window {
    /// The explorer and the table list every asset, and the Object Editor shows one.
    fn open(count: usize) -> Outcome<Window> {
        let folder = tempfile::tempdir()?;
        fill(folder.path(), count, FAMILY)?;
        eprint!("{count} assets: ");
        Window::on(folder, |session| session.reveal(&id(400).into(), &FieldPath::default()))
    }

    fn on(
        folder: impl AsRef<Path> + 'static,
        prepare: impl FnOnce(&mut Session),
    ) -> Outcome<Window> {
        let start = Instant::now();
        let mut database = Database::open(folder.as_ref())?;
        let mut editor = Editor::new(&mut database);
        editor.session_mut().watch(&mut database)?;
        prepare(editor.session_mut());
        let mut window = Window {
            context: egui::Context::default(),
            database,
            editor,
            frames: 0,
            _folder: Box::new(folder),
        };
        window.frame(Vec::new());
        let first = start.elapsed();
        window.settle();
        eprintln!("first frame after {first:.2?}, all checked after {:.2?}", start.elapsed());
        Ok(window)
    }

    fn settle(&mut self) {
        self.frame(Vec::new());
        while self.editor.session_mut().is_busy() {
            self.frame(Vec::new());
        }
    }

    /// All but the graphics card's part.
    fn frame(&mut self, events: Vec<Event>) -> usize {
        let output = self.lay_out(events);
        self.context.tessellate(output.shapes, output.pixels_per_point).len()
    }

    fn lay_out(&mut self, events: Vec<Event>) -> egui::FullOutput {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1440.0, 900.0)));
        let input = RawInput {
            screen_rect,
            events,
            time: Some(f64::from(self.frames) / 60.0),
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui, &mut self.database));
        output.textures_delta.clear();
        output
    }

    fn place_of(&mut self, label: &str) -> Outcome<Pos2> {
        self.context.enable_accesskit();
        let tree = self.lay_out(Vec::new()).platform_output.accesskit_update;
        self.context.disable_accesskit();
        let mut nodes = tree.into_iter().flat_map(|tree| tree.nodes);
        let bounds =
            nodes.find_map(|(_, node)| node.bounds().filter(|_| node.label() == Some(label)));
        let bounds = bounds.ok_or_else(|| format!("the window has no `{label}`"))?;
        Ok(pos2((bounds.x0 + bounds.x1) as f32 / 2.0, (bounds.y0 + bounds.y1) as f32 / 2.0))
    }

    fn click(&mut self, label: &str) -> Outcome {
        let place = self.place_of(label)?;
        self.frame(vec![Event::PointerMoved(place)]);
        self.frame(vec![button(place, true), button(place, false)]);
        self.settle();
        Ok(())
    }

    fn scrolling(&mut self) -> usize {
        let delta = vec2(0.0, if self.frames % 100 < 50 { -60.0 } else { 60.0 });
        let wheel = Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta,
            modifiers: Default::default(),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Trackpad,
        };
        self.frame(vec![
            Event::PointerMoved(pos2(if self.frames % 200 < 100 { 150.0 } else { 400.0 }, 400.0)),
            wheel,
        ])
    }

    fn editing(&mut self) -> usize {
        self.database.set(id(400), "price", self.frames).expect("the asset has a price");
        self.frame(Vec::new())
    }
}

pub fn run() -> Outcome {
    header(&[Ours, Floor]);
    let (large, small) = (RefCell::new(Window::open(100_000)?), RefCell::new(Window::open(1000)?));
    type Job = fn(&mut Window) -> usize;
    let jobs: [(&str, Job); 3] = [
        ("at rest", |it| it.frame(Vec::new())),
        ("with an edit", Window::editing),
        ("scrolling", Window::scrolling),
    ];
    for (title, job) in jobs {
        let times = race(&[
            contender(Ours, || job(&mut large.borrow_mut())),
            contender(Floor, || job(&mut small.borrow_mut())),
        ]);
        let times: Vec<_> = times.into_iter().map(|(peer, time)| (peer, time / 1e3)).collect();
        row(
            &format!("A frame {title} with 100,000 assets, and with 1,000 (µs)"),
            &times,
            &[(Floor, 2.0)],
        );
    }
    dragging::run()
}
