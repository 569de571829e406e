//! The explorer's keys.

use asset_registry::Database;
use egui::{Key, Modifiers, Ui};

use super::{AssetExplorer, Listing, menus, open, tree};
use crate::Session;
use crate::dialogs::{Deleting, Dialog};

impl AssetExplorer {
    pub(super) fn keys(
        &mut self,
        ui: &Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
    ) {
        if !self.is_active
            || !session.dialogs.is_empty()
            || ui.memory(|it| it.focused().is_some())
            || ui.ctx().any_popup_open()
        {
            return;
        }
        let is_pressed = |modifiers, key| ui.input_mut(|it| it.consume_key(modifiers, key));
        let [is_up, is_down] =
            [Key::ArrowUp, Key::ArrowDown].map(|key| is_pressed(Modifiers::NONE, key));
        if is_up || is_down {
            let from = self.cursor.as_ref().and_then(|it| listing.position_of(it));
            let next = match is_up {
                true => listing.lines[..from.unwrap_or_default()]
                    .iter()
                    .rev()
                    .find_map(|it| listing.asset_at(it)),
                false => listing.lines[from.map_or(0, |it| it + 1)..]
                    .iter()
                    .find_map(|it| listing.asset_at(it)),
            };
            if let Some(info) = next {
                (self.selected, self.cursor, self.wants_cursor) =
                    ([info.id.clone()].into(), Some(info.id.clone()), true);
                open(session, info, false);
            }
        }
        let Some(current) = self
            .cursor
            .as_ref()
            .filter(|it| self.selected.contains(*it))
            .and_then(|it| listing.catalogue.find(it))
        else {
            return;
        };
        let [is_left, is_right] =
            [Key::ArrowLeft, Key::ArrowRight].map(|key| is_pressed(Modifiers::NONE, key));
        let ids = || self.selected.iter().cloned().collect::<Vec<_>>();
        if is_left || is_right {
            self.toggle(tree::Key::Asset(current.info.id.clone(), Default::default()), is_right);
        } else if is_pressed(Modifiers::NONE, Key::F2) {
            self.start_renaming(ui, &current.info);
        } else if is_pressed(Modifiers::NONE, Key::Delete) {
            session.dialogs.push(Dialog::Delete(Deleting::of(database, ids())));
        } else if is_pressed(Modifiers::COMMAND, Key::D) {
            menus::duplicate(database, session, &ids());
        } else if self.renamed.is_none() && is_pressed(Modifiers::NONE, Key::Enter) {
            open(session, &current.info, true);
        }
    }
}
