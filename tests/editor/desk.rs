//! An editor on a small project, and a user's hands.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use asset_editor::Editor;
use asset_editor::egui::{
    self, ColorImage, Event, ImageData, Key, Modifiers, PointerButton, Pos2, TextureId,
    TexturesDelta, Vec2,
};
use asset_registry::{AssetInfo, Database, Registry, Search};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node, TestRenderer};
use serde_json::Value;

pub struct Desk {
    pub harness: Harness<'static, (Database, Editor)>,
    folder: tempfile::TempDir,
    uploads: Uploads,
}

type Upload = (TextureId, Arc<ColorImage>);

/// Stands in for the graphics card, and keeps the images that it is sent.
#[derive(Clone, Default)]
struct Uploads(Rc<RefCell<Vec<Upload>>>);

impl TestRenderer for Uploads {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        let mut images = self.0.borrow_mut();
        for (id, mut changes) in delta.set.drain() {
            let ImageData::Color(image) = changes.remove(0).image;
            images.push((id, image));
        }
        images.retain(|(id, _)| !delta.free.contains(id));
        delta.free.clear();
    }
}

impl Desk {
    pub fn new() -> Desk {
        Desk::with(|_| {})
    }

    pub fn with(prepare: impl FnOnce(&mut Database)) -> Desk {
        Desk::of(Registry::linked().unwrap(), prepare)
    }

    /// The project is written by the game, and opened by a program with these types.
    pub fn of(registry: Registry, prepare: impl FnOnce(&mut Database)) -> Desk {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("content");
        let mut db = Database::open_or_create(&root).unwrap();
        crate::game::fill(&mut db);
        prepare(&mut db);
        db.save().unwrap();
        let mut db = Database::options()
            .registry(registry)
            .cache_folder(root.join(".cache"))
            .open(root)
            .unwrap();
        let editor = Editor::new(&mut db);
        let uploads = Uploads::default();
        let builder = Harness::builder()
            .with_size([1500.0, 1100.0])
            .with_step_dt(0.07)
            .renderer(uploads.clone());
        let mut desk = Desk {
            harness: builder.build_ui_state(|ui, (db, editor)| editor.show(ui, db), (db, editor)),
            folder,
            uploads,
        };
        desk.settle();
        desk
    }

    /// Ends the editor without a word, and starts one that remembers. As after a kill, the old one
    /// still holds its files while the new one starts.
    pub fn restart(&mut self) -> &mut Desk {
        let root = self.path("content");
        let mut db = Database::options().cache_folder(root.join(".cache")).open(root).unwrap();
        let mut editor = Editor::new(&mut db);
        editor.remember(&db).unwrap();
        *self.harness.state_mut() = (db, editor);
        self.harness.ctx.memory_mut(|memory| *memory = Default::default());
        self.settle()
    }

    pub fn watch(&mut self) -> &mut Desk {
        let (db, editor) = self.harness.state_mut();
        editor.session_mut().watch(db).unwrap();
        self.settle()
    }

    pub fn db(&mut self) -> &mut Database {
        &mut self.harness.state_mut().0
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn settle(&mut self) -> &mut Desk {
        self.harness.run_steps(3);
        self.until(|it| !it.harness.state_mut().1.session_mut().is_busy());
        self.harness.run_steps(2);
        self
    }

    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&mut Desk) -> bool) -> &mut Desk {
        let start = Instant::now();
        while !is_done(self) {
            assert!(
                start.elapsed() < Duration::from_secs(30),
                "it did not happen: {:?}",
                self.labels()
            );
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
        self
    }

    /// The name or the text of all that is shown.
    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|it| it.accesskit_node());
        nodes
            .filter(|it| it.role() != egui::Role::TextRun)
            .filter_map(|it| it.label().or(it.value()))
            .collect()
    }

    pub fn has(&self, label: &str) -> bool {
        self.labels().iter().any(|it| it == label)
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.labels().iter().any(|it| it.contains(text))
    }

    /// Of several, one that can be used comes before a mere label, and the last is on top.
    #[track_caller]
    pub fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        let found = self
            .harness
            .query_all_by_label(label)
            .max_by_key(|it| it.accesskit_node().role() != egui::Role::Label);
        found.unwrap_or_else(|| panic!("no `{label}` among {:?}", self.labels()))
    }

    /// The latest image of the texture with this name.
    #[track_caller]
    pub fn image(&self, name: &str) -> Arc<ColorImage> {
        let textures = self.harness.ctx.tex_manager();
        let is_named =
            |id: &TextureId| textures.read().meta(*id).is_some_and(|meta| meta.name == name);
        self.uploads.0.borrow().iter().rfind(|(id, _)| is_named(id)).unwrap().1.clone()
    }

    pub fn places_of(&self, label: &str) -> Vec<egui::Rect> {
        self.harness.query_all_by_label(label).map(|node| node.rect()).collect()
    }

    #[track_caller]
    pub fn is_enabled(&self, label: &str) -> bool {
        !self.node(label).accesskit_node().is_disabled()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Desk {
        self.node(label).click();
        self.settle()
    }

    #[track_caller]
    pub fn click_with(&mut self, modifiers: Modifiers, label: &str) -> &mut Desk {
        self.node(label).click_modifiers(modifiers);
        self.settle()
    }

    #[track_caller]
    pub fn double_click(&mut self, label: &str) -> &mut Desk {
        let pos = self.node(label).rect().center();
        self.harness.run_steps(5);
        self.harness.hover_at(pos);
        [true, false, true, false].into_iter().for_each(|it| self.button(pos, it));
        self.settle()
    }

    /// Chooses from the context menu of `label`, and then from its submenus.
    #[track_caller]
    pub fn menu(&mut self, label: &str, items: &[&str]) -> &mut Desk {
        self.node(label).click_secondary();
        self.settle();
        for item in items {
            self.click(item);
        }
        self
    }

    fn button(&self, pos: Pos2, pressed: bool) {
        self.any_button(PointerButton::Primary, pos, pressed);
    }

    fn any_button(&self, button: PointerButton, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    #[track_caller]
    pub fn drag(&mut self, from: &str, to: &str) -> &mut Desk {
        let way = self.node(to).rect().center() - self.node(from).rect().center();
        self.drag_by(from, way)
    }

    #[track_caller]
    pub fn drag_by(&mut self, from: &str, way: impl Into<Vec2>) -> &mut Desk {
        let start = self.node(from).rect().center();
        self.drag_between(start, start + way.into())
    }

    pub fn click_at(&mut self, pos: Pos2) -> &mut Desk {
        self.harness.run_steps(5);
        self.harness.hover_at(pos);
        [true, false].into_iter().for_each(|it| self.button(pos, it));
        self.settle()
    }

    pub fn drag_between(&mut self, start: Pos2, end: Pos2) -> &mut Desk {
        self.drag_with(PointerButton::Primary, start, end)
    }

    pub fn drag_with(&mut self, button: PointerButton, start: Pos2, end: Pos2) -> &mut Desk {
        let way = end - start;
        self.harness.hover_at(start);
        self.any_button(button, start, true);
        (1..=4).for_each(|it| self.harness.hover_at(start + way * it as f32 / 4.0));
        self.any_button(button, start + way, false);
        self.settle()
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Desk {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn key(&mut self, key: Key) -> &mut Desk {
        self.press(Modifiers::NONE, key)
    }

    pub fn write(&mut self, text: &str) -> &mut Desk {
        self.harness.event(Event::Text(text.into()));
        self.settle()
    }

    /// Presses Ctrl+C, and gives what the clipboard gets.
    #[track_caller]
    pub fn copy(&mut self) -> String {
        self.harness.event(Event::Copy);
        self.harness.step();
        let commands = &self.harness.output().platform_output.commands;
        let text = commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        self.settle();
        text.expect("nothing was copied")
    }

    pub fn paste(&mut self, text: &str) -> &mut Desk {
        self.harness.event(Event::Paste(text.into()));
        self.settle()
    }

    /// Types over a cell of the table, and over all that are selected with it.
    #[track_caller]
    pub fn fill(&mut self, cell: &str, text: &str) -> &mut Desk {
        self.click(cell).write(text).key(Key::Enter)
    }

    /// Replaces a field's text, without leaving it.
    #[track_caller]
    pub fn start_typing(&mut self, label: &str, text: &str) -> &mut Desk {
        self.click(label).harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.write(text)
    }

    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) -> &mut Desk {
        self.start_typing(label, text).key(Key::Enter)
    }

    pub fn save(&mut self) -> &mut Desk {
        self.press(Modifiers::COMMAND, Key::S)
    }

    pub fn undo(&mut self) -> &mut Desk {
        self.press(Modifiers::COMMAND, Key::Z)
    }

    pub fn on_disk(&self) -> Database {
        Database::open(self.path("content")).unwrap()
    }

    /// The saved asset with this name.
    #[track_caller]
    pub fn named(&self, name: &str) -> AssetInfo {
        let all = self.on_disk().search(&Search::all());
        all.iter()
            .find(|it| it.name == name)
            .unwrap_or_else(|| panic!("no {name} in {all:?}"))
            .clone()
    }

    pub fn file_of(&self, id: &str) -> PathBuf {
        self.path("content").join(self.on_disk().info(id).unwrap().file)
    }

    #[track_caller]
    pub fn file(&self, id: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.file_of(id)).unwrap()).unwrap()
    }

    /// Saves, and gives what the asset's file has under `data`.
    #[track_caller]
    pub fn saved(&mut self, id: &str) -> Value {
        assert!(!self.save().db().has_unsaved_changes(), "{:?}", self.labels());
        self.file(id)["data"].take()
    }

    pub fn change_on_disk(&self, change: impl FnOnce(&mut Database) -> asset_registry::Result<()>) {
        let mut other = self.on_disk();
        change(&mut other).and_then(|()| other.save()).unwrap();
    }
}
