//! A running game's instances, and how they differ from their prototypes.

use asset_registry::live::{InstanceInfo, InstanceState};
use asset_registry::{Database, FieldPath, Severity, Value};
use egui::{Button, Frame, Grid, Key, Label, Panel, ScrollArea, TextEdit, Ui};

use crate::Session;
use crate::rows::{Row, list, matcher, placeholder, search_box};
use crate::theme::ROW;

/// Of the differences and the actions of one instance.
const MOST_SHOWN: usize = 200;

/// Connects the session to a running game, and shows that game's instances.
#[derive(Debug, Default)]
pub struct GameView {
    search: String,
    selected: Option<String>,
    /// While the pointer is over the differences, so that no other row slips under a click.
    held_rows: Option<Vec<FieldPath>>,
}

impl GameView {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        ui.horizontal(|ui| connection(ui, database, session));
        let link = &mut session.game;
        for problem in link.mismatches.iter().chain(&link.problems).take(5) {
            let visuals = ui.visuals();
            let colour = if problem.severity == Severity::Error {
                visuals.error_fg_color
            } else {
                visuals.warn_fg_color
            };
            ui.colored_label(colour, problem.error.to_string());
        }
        if let Some(failure) = &link.failure {
            ui.colored_label(ui.visuals().error_fg_color, failure.to_string());
        }
        ui.separator();
        if !link.is_open() {
            return placeholder(
                ui,
                "Paste the URL that the game has printed. Edits then reach it as you make them.",
            );
        }
        link.look(self.selected.as_deref());
        match link.instances.take() {
            None => placeholder(ui, "Waiting for the game"),
            Some(instances) => {
                match &instances {
                    Ok(instances) => self.instances(ui, database, session, instances),
                    Err(error) => placeholder(ui, &format!("No instances are shown: {error}")),
                }
                session.game.instances = Some(instances);
            }
        }
    }

    fn instances(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        instances: &[InstanceInfo],
    ) {
        let width = (0.35 * ui.available_width()).min(260.0);
        Panel::left("instances").frame(Frame::NONE.inner_margin(4)).default_size(width).show(
            ui,
            |ui| {
                search_box(ui, &mut self.search, "Search instances");
                let has = matcher(&self.search);
                let is_found = |instance: &&InstanceInfo| {
                    has(&format!("{} {}", instance.name, instance.prototype).to_lowercase())
                };
                let found: Vec<&InstanceInfo> = instances.iter().filter(is_found).collect();
                list(ui, ROW, found.len(), None, |ui, place| {
                    let InstanceInfo { name, prototype, .. } = found[place];
                    let is_selected = self.selected.as_ref() == Some(name);
                    let row = Row { label: name, is_selected, ..Row::default() };
                    let response = row.show(ui, ui.scope_id().with(name)).response;
                    if response.accessible_name(format!("Instance {name}")).clicked() {
                        self.selected = Some(name.clone());
                        session.inspect(database.info(prototype).ok().map(|asset| asset.id));
                    }
                });
            },
        );
        let inspected = session.game.inspected.take();
        match inspected.as_ref().filter(|(name, _)| self.selected.as_ref() == Some(name)) {
            Some((name, Ok(state))) => {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    Frame::NONE.inner_margin(8).show(ui, |ui| {
                        actions(ui, session, name, state);
                        let rows = self.held_rows.take().unwrap_or_else(|| rows_of(state));
                        let table = ui.scope(|ui| differences(ui, database, session, state, &rows));
                        self.held_rows = Some(rows).filter(|rows| {
                            !rows.is_empty() && ui.rect_contains_pointer(table.response.rect)
                        });
                    })
                });
            }
            Some((_, Err(error))) => placeholder(ui, &error.to_string()),
            None => placeholder(ui, "Click an instance to see what the game has changed in it."),
        }
        session.game.inspected = inspected;
    }
}

fn connection(ui: &mut Ui, database: &Database, session: &mut Session) {
    if session.game.is_open() {
        if ui.button("Disconnect").on_hover_text("The game keeps the edits that it has").clicked() {
            session.game.disconnect();
        }
        ui.label(if session.game.is_connected {
            "Edits reach the game as you make them."
        } else {
            "Connecting"
        });
        return;
    }
    let is_clicked = ui.button("Connect").clicked();
    let url = TextEdit::singleline(&mut session.game.url)
        .hint_text("asset://127.0.0.1:7878/…")
        .desired_width(f32::INFINITY);
    let is_entered = ui.add(url).accessible_name("Game URL").lost_focus()
        && ui.input(|input| input.key_pressed(Key::Enter));
    if is_clicked || is_entered {
        let url = session.game.url.clone();
        session.connect(database, &url);
    }
}

/// Without the words that every path in an entity has.
fn in_short(path: &FieldPath) -> String {
    let names = path.steps().iter().map(|step| step.text());
    names.filter(|name| !["children", "components"].contains(name)).collect::<Vec<_>>().join(" › ")
}

fn actions(ui: &mut Ui, session: &Session, name: &str, state: &InstanceState) {
    ui.horizontal_wrapped(|ui| {
        for (path, action) in state.actions.iter().take(MOST_SHOWN) {
            let label = if path.is_empty() {
                action.label.clone()
            } else {
                format!("{}: {}", in_short(path), action.label)
            };
            if ui
                .button(label)
                .accessible_name(format!("Run {}", action.label))
                .on_hover_text(&action.help)
                .clicked()
            {
                session.game.run_action(name, path, &action.name);
            }
        }
    });
}

fn rows_of(state: &InstanceState) -> Vec<FieldPath> {
    state.differences.iter().take(MOST_SHOWN).map(|difference| difference.path.clone()).collect()
}

fn differences(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    state: &InstanceState,
    rows: &[FieldPath],
) {
    let prototype = &state.prototype;
    let name = session.catalogue(database).name_of(prototype).to_owned();
    if state.differences.is_empty() {
        return placeholder(ui, &format!("It is just like {name}."));
    }
    let width = (ui.available_width() - 90.0) / 3.0;
    Grid::new("differences").striped(true).min_col_width(44.0).max_col_width(width.max(44.0)).show(
        ui,
        |ui| {
            for heading in ["", "Field", "In the game", &format!("In {name}")] {
                ui.strong(heading);
            }
            ui.end_row();
            for path in rows {
                let difference = state.differences.iter().find(|found| found.path == *path);
                let new = difference.and_then(|difference| difference.new.as_ref());
                let keep = ui
                    .add_enabled(new.is_some(), Button::new("Keep"))
                    .accessible_name(format!("Keep {path}"));
                if let Some(value) = new.filter(|_| {
                    keep.on_hover_text(format!("Make this the value of {name}")).clicked()
                }) {
                    session.edit(database, "Keep Value", |database| {
                        database.replace(prototype, path, value.clone())
                    });
                }
                ui.add(Label::new(in_short(path)).wrap());
                for value in [new, difference.and_then(|difference| difference.old.as_ref())] {
                    let absent = if difference.is_some() { "none" } else { "the same" };
                    let text = value.map_or(absent.to_owned(), Value::to_string);
                    ui.add(Label::new(text.chars().take(200).collect::<String>()).truncate());
                }
                ui.end_row();
            }
        },
    );
    if state.differences.len() > MOST_SHOWN {
        ui.weak(format!("and {} more", state.differences.len() - MOST_SHOWN));
    }
}
