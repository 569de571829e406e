//! Keeps the layout, the theme and the selection from one start to the next.

use std::path::PathBuf;

use asset_registry::__private::{Durability, write_file};
use asset_registry::{AssetId, Database, FieldPath, Key, Result, Value};
use egui::{Context, Theme};

use super::{Dock, Docks, Editor, TABS};
use crate::session::private_folder;

/// Of a larger selection only so many assets are kept.
const MOST_SELECTED: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Memory {
    file: Option<PathBuf>,
    /// What that file has.
    written: Value,
    /// `None` follows the system.
    pub(super) theme: Option<Theme>,
}

impl Docks {
    pub(super) fn by_name(&mut self) -> [(&'static str, &mut Dock); 4] {
        [
            ("Asset Explorer", &mut self.explorer),
            ("World Explorer", &mut self.world),
            ("Object Editor", &mut self.object),
            ("Problems", &mut self.problems),
        ]
    }
}

impl Editor {
    fn state(&mut self) -> Value {
        let dock = |(name, dock): (&'static str, &mut Dock)| {
            (
                name,
                Value::object([
                    ("hidden", dock.is_hidden.into()),
                    ("size", dock.size.map(Value::from).unwrap_or_default()),
                ]),
            )
        };
        let columns = |(key, paths): (&String, &Vec<FieldPath>)| {
            (Key::new(key), paths.iter().map(ToString::to_string).collect())
        };
        let session = &self.session;
        Value::object([
            (
                "theme",
                self.memory.theme.map(|theme| format!("{theme:?}").into()).unwrap_or_default(),
            ),
            ("tab", format!("{:?}", self.tab).into()),
            ("panels", Value::object(self.docks.by_name().map(dock))),
            (
                "selected",
                session.subject.ids.iter().take(MOST_SELECTED).map(AssetId::as_str).collect(),
            ),
            ("selected_path", session.subject.path.to_string().into()),
            ("scene", session.scene.as_ref().map(|id| id.as_str().into()).unwrap_or_default()),
            ("thumbnails", self.explorer.shows_tiles.into()),
            ("snaps", self.scene.snaps.into()),
            ("snap_step", self.scene.step.into()),
            ("table_type", self.table.type_name.as_str().into()),
            ("table_search", self.table.search.as_str().into()),
            ("charts", self.table.shows_charts.into()),
            ("columns", Value::Object(session.columns.iter().map(columns).collect())),
        ])
    }

    /// A file that is missing or damaged gives the defaults, since it holds no work.
    pub(super) fn recall(&mut self, database: &Database) -> Result<()> {
        if !database.path().is_dir() {
            return Ok(());
        }
        let file = private_folder(database)?.join("layout.json");
        let state: Value = std::fs::read_to_string(&file)
            .ok()
            .and_then(|text| text.parse().ok())
            .unwrap_or_default();
        self.memory.file = Some(file);
        let text = |key: &str| state[key].as_str().unwrap_or_default();
        let flag = |key: &str, usual: bool| state[key].as_bool().unwrap_or(usual);
        let length = |value: &Value| {
            value
                .as_f64()
                .map(|number| number as f32)
                .filter(|number| number.is_normal() && *number > 0.0)
        };
        let existing = |id: &Value| database.info(id.as_str()?).ok().map(|info| info.id);
        self.memory.theme = [Theme::Dark, Theme::Light]
            .into_iter()
            .find(|theme| format!("{theme:?}") == text("theme"));
        self.tab =
            TABS.iter().copied().find(|tab| format!("{tab:?}") == text("tab")).unwrap_or(self.tab);
        for (name, dock) in self.docks.by_name() {
            let own = &state["panels"][name];
            *dock = Dock {
                is_hidden: own["hidden"].as_bool().unwrap_or_default(),
                size: length(&own["size"]),
            };
        }
        self.session.scene = existing(&state["scene"]);
        self.session.inspect(state["selected"].children().filter_map(existing));
        self.session.subject.path = text("selected_path").parse().unwrap_or_default();
        self.session.wanted_row = self.session.subject.ids.first().map(|id| (id.clone(), false));
        self.explorer.shows_tiles = flag("thumbnails", false);
        self.scene.snaps = flag("snaps", self.scene.snaps);
        self.scene.step = length(&state["snap_step"]).unwrap_or(self.scene.step);
        self.table.set_type(text("table_type"));
        self.table.search = text("table_search").to_owned();
        self.table.shows_charts = flag("charts", false);
        for (key, paths) in
            state["columns"].as_object().into_iter().flat_map(|columns| columns.iter())
        {
            let paths = paths.children().filter_map(|path| path.as_str()?.parse().ok()).collect();
            self.session.columns.insert(key.text().unwrap_or_default().to_owned(), paths);
        }
        Ok(())
    }

    pub(super) fn note_down(&mut self, ctx: &Context) {
        let Some(file) =
            self.memory.file.clone().filter(|_| !ctx.input(|input| input.pointer.any_down()))
        else {
            return;
        };
        let state = self.state();
        if state != self.memory.written {
            if let Err(error) =
                write_file(&file, format!("{state:#}\n").as_bytes(), Durability::Loose)
            {
                self.memory.file = None;
                self.session.complain(&error);
            }
            self.memory.written = state;
        }
    }
}
