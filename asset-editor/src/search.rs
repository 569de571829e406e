//! A box for a query, with the project's saved searches.

use asset_registry::{Database, Query};
use egui::{Align, Layout, Response, Ui, vec2};

use crate::Session;
use crate::dialogs::{Dialog, TextForm};
use crate::rows::{icon_button, search_box};
use crate::theme::ROW;
use crate::wording::in_plain_words;

const HELP: [(&str, &str); 9] = [
    ("rusty axe", "Words in the name or the id"),
    ("type:Car", "Of a type"),
    ("has:Weapon", "With a component"),
    ("from:orc", "Derived from an asset"),
    ("uses:gravel", "Referring to an asset"),
    ("overrides:mass", "Overriding a value"),
    ("Weapon.damage>=10", "By any value, with = != < > <= >= or ~"),
    ("in:Enemies  is:template", "By folder, or by what they are"),
    ("a or b   -a   ( )", "Either; not; a group"),
];

/// The response has changed if a saved search was chosen.
pub(crate) fn query_box(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    text: &mut String,
    name: &str,
) -> Response {
    let before = text.clone();
    let row = |ui: &mut Ui| {
        let menu = ui.menu_button("☆", |ui| saved_searches(ui, database, session, text));
        menu.response
            .accessible_name(format!("{name}: saved"))
            .on_hover_text("Saved searches, and how to search");
        search_box(ui, text, name)
    };
    let mut response = ui
        .allocate_ui_with_layout(
            vec2(ui.available_width(), ROW),
            Layout::right_to_left(Align::Center),
            row,
        )
        .inner;
    if before != *text {
        response.mark_changed();
    }
    response
}

pub(crate) fn show_mistake(ui: &mut Ui, mistake: &asset_registry::Error) {
    ui.colored_label(ui.visuals().warn_fg_color, in_plain_words(mistake.message()));
}

fn saved_searches(ui: &mut Ui, database: &mut Database, session: &mut Session, text: &mut String) {
    for (name, saved) in database.saved_searches() {
        ui.horizontal(|ui| {
            if icon_button(ui, "✖", &format!("Forget {name}"), "Remove it from the project")
                .clicked()
            {
                session
                    .edit(database, "Forget Search", |database| database.save_search(&name, None));
            }
            if ui
                .button(&name)
                .accessible_name(format!("Search {name}"))
                .on_hover_text(&saved)
                .clicked()
            {
                text.clone_from(&saved);
            }
        });
    }
    let query = text.parse::<Query>().ok().filter(|_| !text.trim().is_empty());
    if ui.add_enabled(query.is_some(), egui::Button::new("Save This Search…")).clicked() {
        let save = move |database: &mut Database, name: &str| {
            database.save_search(name.trim(), query.as_ref())
        };
        session.dialogs.push(Dialog::Text(TextForm::line("Save Search", "", save)));
    }
    ui.separator();
    egui::Grid::new("query help").show(ui, |ui| {
        for (example, meaning) in HELP {
            ui.monospace(example);
            ui.add(egui::Label::new(egui::RichText::new(meaning).weak()).extend());
            ui.end_row();
        }
    });
}
