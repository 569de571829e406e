//! The explorer's keys.

use asset_registry::{AssetInfo, Database};
use egui::{Key, Modifiers, Ui};

use super::{AssetExplorer, Listing, menus, open, tree};
use crate::Session;
use crate::dialogs::{Deleting, Dialog};

impl AssetExplorer {
    fn move_to(&mut self, session: &mut Session, info: &AssetInfo) {
        self.selected = [info.id.clone()].into();
        self.cursor = Some(info.id.clone());
        self.wants_cursor = true;
        open(session, info, false);
    }

    pub(super) fn keys(
        &mut self,
        ui: &Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
    ) {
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
                self.move_to(session, info);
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
        if (is_left || is_right) && self.shows_tiles {
            let from = listing.position_of(&current.info.id).unwrap_or_default();
            let next = listing.lines.get(if is_left { from.saturating_sub(1) } else { from + 1 });
            next.and_then(|line| listing.asset_at(line))
                .into_iter()
                .for_each(|info| self.move_to(session, info));
        } else if is_left || is_right {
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
