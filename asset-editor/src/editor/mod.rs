//! All the panels, docked around a toolbar and a status line.

mod bars;
mod memory;

use std::ops::RangeInclusive;

use asset_registry::{Database, Result};
use egui::{CentralPanel, Frame, Panel, RichText, Ui, ViewportCommand};

use crate::parts::{ENTITY, GRAPH};
use crate::viewer::can_view;
use crate::{
    AssetExplorer, AssetTable, AssetViewer, GraphEditor, ObjectEditor, ProblemList, SceneView,
    Session, WorldExplorer, theme,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    Scene,
    Table,
    Viewer,
    Graph,
    #[cfg(feature = "live")]
    Game,
}

const TABS: &[Tab] = &[
    Tab::Scene,
    Tab::Table,
    Tab::Viewer,
    Tab::Graph,
    #[cfg(feature = "live")]
    Tab::Game,
];

/// A panel beside the tabs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Dock {
    is_hidden: bool,
    /// `None` until it has been shown.
    size: Option<f32>,
}

#[derive(Debug, Default)]
struct Docks {
    explorer: Dock,
    world: Dock,
    object: Dock,
    problems: Dock,
}

/// The whole editor, for a window of your own. `run` opens one.
#[derive(Debug)]
pub struct Editor {
    session: Session,
    explorer: AssetExplorer,
    object: ObjectEditor,
    table: AssetTable,
    world: WorldExplorer,
    scene: SceneView,
    viewer: AssetViewer,
    graph: GraphEditor,
    #[cfg(feature = "live")]
    game: crate::GameView,
    problems: ProblemList,
    tab: Tab,
    docks: Docks,
    has_theme: bool,
    memory: memory::Memory,
}

impl Editor {
    /// An editor for this database, which it must always be given.
    pub fn new(database: &mut Database) -> Editor {
        Editor {
            session: Session::new(database),
            explorer: AssetExplorer::default(),
            object: ObjectEditor::default(),
            table: AssetTable::default(),
            world: WorldExplorer::default(),
            scene: SceneView::default(),
            viewer: AssetViewer::default(),
            graph: GraphEditor::default(),
            #[cfg(feature = "live")]
            game: crate::GameView::default(),
            problems: ProblemList::default(),
            tab: Tab::Table,
            docks: Docks::default(),
            has_theme: false,
            memory: memory::Memory::default(),
        }
    }

    /// What its panels share.
    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Takes up the layout, the theme and the selection of the last time, and keeps them from now on
    /// in the project's `.cache/editor`. It also has the session [keep backups](Session::keep_backups).
    pub fn remember(&mut self, database: &Database) -> Result<()> {
        self.session.keep_backups(database)?;
        self.recall(database)
    }

    /// Fills `ui` with one frame. It sets the context's style, and asks before its window closes with unsaved changes.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::install(&ctx);
            self.memory.theme.into_iter().for_each(|theme| ctx.set_theme(theme));
            ui.set_style(ctx.global_style());
            self.docks.problems.is_hidden |=
                self.docks.problems.size.is_none() && ui.available_height() < 700.0;
        }
        if ctx.input(|input| input.viewport().close_requested())
            && !self.session.request_close(database)
        {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        self.shortcuts(&ctx, database);
        self.session.update(&ctx, database);
        self.follow_opened(database);

        let frame = Frame::side_top_panel(ui.style());
        Panel::top("toolbar")
            .frame(frame.inner_margin(6))
            .show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui, database)));
        Panel::bottom("status").show(ui, |ui| ui.horizontal(|ui| self.status(ui, database)));
        self.docks(ui, database);
        CentralPanel::default().frame(frame).show(ui, |ui| self.tabs(ui, database));
        self.note_down(&ctx);
    }

    fn follow_opened(&mut self, database: &Database) {
        let is_opened_fully = std::mem::take(&mut self.session.is_opened_fully);
        let Some(info) = self.session.opened.take().and_then(|id| database.info(id).ok()) else {
            return;
        };
        let is_scene = info.type_name == ENTITY && self.session.scene == Some(info.id);
        self.tab = match self.tab {
            Tab::Viewer if !is_opened_fully && can_view(&info.type_name) => Tab::Viewer,
            _ if info.type_name == GRAPH => Tab::Graph,
            _ if is_scene => Tab::Scene,
            _ if is_opened_fully && can_view(&info.type_name) => Tab::Viewer,
            Tab::Graph | Tab::Viewer => Tab::Table,
            same => same,
        };
    }

    fn docks(&mut self, ui: &mut Ui, database: &mut Database) {
        let Editor { session, docks, .. } = self;
        let size = ui.available_size();
        // So that the middle stays usable when the window shrinks.
        let spare = size - egui::Vec2::splat(300.0);
        let left = Panel::left("explorer");
        let sizes = 170.0..=(0.35 * spare.x).max(170.0);
        docks.explorer.show(ui, left, 0, sizes, (0.21 * size.x).max(190.0), |ui| {
            if self.tab == Tab::Scene && session.scene.is_some() {
                let top = Panel::top("world").resizable(true).frame(Frame::NONE);
                docks.world.show(ui, top, 1, 80.0..=spare.y.max(80.0), 0.4 * size.y, |ui| {
                    heading(ui, "World Explorer");
                    self.world.show(ui, database, session);
                });
            }
            heading(ui, "Asset Explorer");
            self.explorer.show(ui, database, session);
        });
        let right = Panel::right("object");
        let sizes = 250.0..=(0.42 * spare.x).max(250.0);
        docks.object.show(ui, right, 0, sizes, (0.26 * size.x).max(270.0), |ui| {
            heading(ui, "Object Editor");
            self.object.show(ui, database, session);
        });
        let bottom = Panel::bottom("problems").resizable(true);
        docks.problems.show(ui, bottom, 1, 80.0..=(0.6 * spare.y).max(80.0), 130.0, |ui| {
            heading(ui, "Problems");
            self.problems.show(ui, database, session);
        });
    }

    fn tabs(&mut self, ui: &mut Ui, database: &mut Database) {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            for &tab in TABS {
                ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"))
                    .accessible_name(format!("{tab:?} tab"));
            }
        });
        ui.separator();
        let session = &mut self.session;
        match self.tab {
            Tab::Scene => self.scene.show(ui, database, session),
            Tab::Table => self.table.show(ui, database, session),
            Tab::Viewer => return self.viewer.show(ui, database, session),
            Tab::Graph => self.graph.show(ui, database, session),
            #[cfg(feature = "live")]
            Tab::Game => self.game.show(ui, database, session),
        }
        self.viewer.close();
    }
}

impl Dock {
    /// `axis` is 0 if its size is a width, and 1 if a height.
    fn show(
        &mut self,
        ui: &mut Ui,
        panel: Panel,
        axis: usize,
        sizes: RangeInclusive<f32>,
        usual: f32,
        content: impl FnOnce(&mut Ui),
    ) {
        if !self.is_hidden {
            let shown = panel
                .default_size(self.size.unwrap_or(usual).clamp(*sizes.start(), *sizes.end()))
                .size_range(sizes)
                .show(ui, content);
            self.size = Some(shown.response.rect.size()[axis].round());
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text).strong().size(14.0));
    ui.add_space(2.0);
}
