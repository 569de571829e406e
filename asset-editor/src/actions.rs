//! A type's own actions, as menu items and as buttons.

use asset_registry::metadata::ActionInfo;
use asset_registry::{AssetId, Database, FieldPath};
use egui::{Button, Ui};

use crate::Session;

/// The value whose actions are offered, in each of some assets.
pub(crate) struct Owner<'a> {
    pub(crate) ids: &'a [AssetId],
    pub(crate) path: &'a FieldPath,
    pub(crate) type_name: &'a str,
}

impl Owner<'_> {
    pub(crate) fn actions(
        &self,
        database: &Database,
        is_wanted: fn(&ActionInfo) -> bool,
    ) -> Vec<ActionInfo> {
        let all = database.registry().find(self.type_name).into_iter().flat_map(|it| &it.actions);
        all.filter(|it| is_wanted(it)).cloned().collect()
    }

    pub(crate) fn menu(&self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let actions = self.actions(database, |it| it.editor_menu);
        if !actions.is_empty() {
            ui.separator();
        }
        actions.iter().for_each(|it| self.button(ui, database, session, it));
    }

    pub(crate) fn button(
        &self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        action: &ActionInfo,
    ) {
        let is_linked = database.registry().is_linked(self.type_name);
        let button = ui
            .add_enabled(is_linked, Button::new(&action.label))
            .on_disabled_hover_text("Only the game's own binary can run this.");
        let button =
            if action.help.is_empty() { button } else { button.on_hover_text(&action.help) };
        if button.clicked() {
            session.edit(database, &action.label, |db| {
                self.ids.iter().try_for_each(|id| db.invoke(id, self.path, &action.name))
            });
        }
    }
}
