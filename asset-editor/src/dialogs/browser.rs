//! Picks files and folders, also where the system has no dialog for that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use asset_registry::Database;
use egui::{Key, TextEdit, Ui, vec2};

use super::{Dialog, buttons, list_height, title};
use crate::Session;
use crate::rows::{Icon, Row, list, placeholder};
use crate::theme::ROW;

#[derive(Clone, PartialEq)]
pub(crate) enum Wanted {
    Files,
    Folders,
    /// With the name that is offered.
    NewFile(String),
}

/// It says whether it has succeeded.
type Action = Box<dyn Fn(&mut Database, &mut Session, Vec<PathBuf>) -> bool>;

pub(crate) struct Browser {
    wanted: Wanted,
    action: Action,
    folder: PathBuf,
    /// The folder, as it is being typed.
    typed: String,
    /// Each with whether it is a folder. Those come first.
    entries: Result<Vec<(bool, String)>, String>,
    chosen: BTreeSet<usize>,
}

pub(crate) fn browse(
    database: &mut Database,
    session: &mut Session,
    wanted: Wanted,
    action: impl Fn(&mut Database, &mut Session, Vec<PathBuf>) -> bool + 'static,
) {
    session.message = None;
    match session.has_system_dialogs.then(|| ask_the_system(&wanted)).flatten() {
        Some(paths) if paths.is_empty() => {}
        Some(paths) => _ = action(database, session, paths),
        None => {
            let mut browser = Browser {
                wanted,
                action: Box::new(action),
                folder: PathBuf::new(),
                typed: String::new(),
                entries: Ok(Vec::new()),
                chosen: BTreeSet::new(),
            };
            let project = std::path::absolute(database.path()).unwrap_or_default();
            browser.enter(project.parent().unwrap_or(&project));
            session.dialogs.push(Dialog::Browse(browser));
        }
    }
}

/// `None` if it has shown no dialog. That looks like a cancelled one, but nobody cancels so quickly.
#[cfg(feature = "window")]
fn ask_the_system(wanted: &Wanted) -> Option<Vec<PathBuf>> {
    let start = std::time::Instant::now();
    let dialog = rfd::FileDialog::new();
    let chosen = match wanted {
        Wanted::Files => dialog.pick_files(),
        Wanted::Folders => dialog.pick_folders(),
        Wanted::NewFile(name) => dialog.set_file_name(name).save_file().map(|file| vec![file]),
    };
    chosen.or_else(|| (start.elapsed().as_millis() > 700).then(Vec::new))
}

#[cfg(not(feature = "window"))]
fn ask_the_system(_: &Wanted) -> Option<Vec<PathBuf>> {
    None
}

impl Browser {
    fn enter(&mut self, folder: &Path) {
        self.folder = folder.to_owned();
        self.typed = folder.display().to_string();
        self.chosen.clear();
        self.entries = std::fs::read_dir(folder)
            .map_err(|cause| format!("It cannot be read: {cause}"))
            .map(|entries| {
                let named = entries.flatten().filter_map(|entry| {
                    Some((entry.path().is_dir(), entry.file_name().into_string().ok()?))
                });
                let is_shown = |(is_folder, name): &(bool, String)| {
                    !name.starts_with('.') && (*is_folder || self.wanted != Wanted::Folders)
                };
                let mut entries: Vec<_> = named.filter(is_shown).collect();
                entries.sort_by_cached_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
                entries
            });
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        let (heading, verb) = match self.wanted {
            Wanted::Files => ("Choose Files", "Choose"),
            Wanted::Folders => ("Choose Folders", "Choose"),
            Wanted::NewFile(_) => ("Write a File", "Write"),
        };
        title(ui, heading);
        let mut next = None;
        ui.horizontal(|ui| {
            if ui.button("Up").clicked() {
                next = self.folder.parent().map(Path::to_owned);
            }
            let typed =
                ui.add(TextEdit::singleline(&mut self.typed).desired_width(ui.available_width()));
            if typed.accessible_name("Folder").lost_focus()
                && ui.input(|input| input.key_pressed(Key::Enter))
            {
                next = Some(self.typed.trim().trim_matches('"').into());
            }
        });
        ui.allocate_ui(vec2(ui.available_width(), list_height(ui)), |ui| {
            self.entries(ui, &mut next)
        });
        let mut verb = verb;
        let paths: Vec<PathBuf> = match (&mut self.wanted, &self.entries) {
            (Wanted::NewFile(name), _) => {
                ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY))
                    .accessible_name("File name");
                let file = Some(self.folder.join(name.trim())).filter(|file| !file.is_dir());
                verb =
                    if file.as_ref().is_some_and(|file| file.exists()) { "Replace" } else { verb };
                file.into_iter().collect()
            }
            (_, Err(_)) => Vec::new(),
            (Wanted::Folders, _) if self.chosen.is_empty() => vec![self.folder.clone()],
            (_, Ok(entries)) => {
                self.chosen.iter().map(|place| self.folder.join(&entries[*place].1)).collect()
            }
        };
        if let Some(folder) = next {
            self.enter(&folder);
        }
        match buttons(ui, session, &[verb, "Cancel"], !paths.is_empty()) {
            Some("Cancel") => true,
            Some(_) => (self.action)(database, session, paths),
            None => false,
        }
    }

    fn entries(&mut self, ui: &mut Ui, next: &mut Option<PathBuf>) {
        let entries = match &self.entries {
            Ok(entries) => &entries[..],
            Err(cause) => {
                placeholder(ui, cause);
                &[]
            }
        };
        list(ui, ROW, entries.len(), None, |ui, place| {
            let (is_folder, name) = &entries[place];
            let icon = Icon::Glyph(if *is_folder { "🗀" } else { "🗋" });
            let row = Row {
                label: name,
                icon,
                is_selected: self.chosen.contains(&place),
                height: Some(ROW),
                ..Row::default()
            };
            let response = row
                .show(ui, ui.scope_id().with(place))
                .response
                .accessible_name(format!("File {name}"));
            let modifiers = ui.input(|input| input.modifiers);
            if response.double_clicked() && *is_folder {
                *next = Some(self.folder.join(name));
            } else if !response.clicked() {
            } else if let Some(first) = self.chosen.first().copied().filter(|_| modifiers.shift) {
                self.chosen = (first.min(place)..=first.max(place)).collect();
            } else if modifiers.command {
                self.chosen = &self.chosen ^ &[place].into();
            } else {
                self.chosen = [place].into();
                if let (Wanted::NewFile(wanted), false) = (&mut self.wanted, is_folder) {
                    wanted.clone_from(name);
                }
            }
        });
    }
}
