//! Where a value comes from, and the menu of its row.

use asset_registry::{AssetId, Database, FieldPath, Origin, Result, Value};
use egui::{Button, Ui};

use super::collections::{component_type, paste_component};
use super::{Grid, Setter};
use crate::actions::Owner;
use crate::dialogs::{Dialog, TextForm};
use crate::parts::{is_within, operation_in_words, written_at};
use crate::place::{Place, Position};
use crate::rows::icon_button;

impl<'a> Grid<'a> {
    pub(crate) fn is_overridden(&self, place: &Place<'_>) -> bool {
        place.is_overridden_by(self.overrides)
    }

    /// Whether there is an override at it or within it.
    fn can_revert(&self, place: &Place<'_>) -> bool {
        self.overrides.iter().any(|it| is_within(&it.path, &place.path))
    }

    fn for_each_override(
        &mut self,
        label: &str,
        path: &FieldPath,
        call: fn(&mut Database, &AssetId, &FieldPath) -> Result<()>,
    ) {
        let one = |db: &mut Database, id| match db
            .overrides(id)?
            .iter()
            .any(|it| is_within(&it.path, path))
        {
            true => call(db, id, path),
            false => Ok(()),
        };
        self.session
            .edit(self.database, label, |db| self.ids.iter().try_for_each(|id| one(db, id)));
    }

    pub(super) fn revert_button(&mut self, ui: &mut Ui, place: &Place<'a>) {
        let here = self.overrides.iter().find(|found| found.path == place.path);
        if let Some(relative) = here.and_then(|found| found.relative.as_ref()) {
            ui.weak(operation_in_words(relative)).on_hover_text("This follows the inherited value");
        }
        let is_own = self.is_overridden(place)
            && self.can_revert(place)
            && place.position == Position::Fixed
            && !place.is_read_only;
        if is_own
            && icon_button(
                ui,
                "⟲",
                &format!("Revert {}", self.name_of(place)),
                "Inherit this value again",
            )
            .clicked()
        {
            self.for_each_override("Revert", &place.path, |db, id, path| db.revert(id, path));
        }
    }

    fn origin_text(&mut self, place: &Place<'a>) -> Option<String> {
        let (id, catalogue) = (
            &self.ids[place.owners.as_ref().map_or(0, |owners| owners[0])],
            self.session.catalogue(self.database),
        );
        let source = |origin: &Origin| match origin {
            Origin::Inherited(from) => catalogue.name_of(from).to_owned(),
            Origin::Imported => "the imported file".to_owned(),
            Origin::Patched(layer) => format!("a patch of {layer}"),
            _ => "the type's default".to_owned(),
        };
        match self.database.origin(id, &place.path).ok()? {
            Origin::Own => {
                let (origin, value) = self.database.inherited(id, &place.path).ok()??;
                let shown = Some(value.to_string())
                    .filter(|it| it.len() <= 60)
                    .unwrap_or_else(|| "the value".into());
                Some(format!(
                    "Overrides {} from {}",
                    value.as_id().map_or(&*shown, |it| catalogue.name_of(it)),
                    source(&origin)
                ))
            }
            other => Some(format!("Inherited from {}", source(&other))),
        }
    }

    pub(super) fn explain(&mut self, ui: &mut Ui, place: &Place<'a>) {
        ui.set_max_width(340.0);
        ui.strong(&place.label);
        let help = place.field.map(|it| it.help.clone()).filter(|it| !it.is_empty());
        let unknown = place
            .is_unknown
            .then(|| "Its type does not know this field. It is kept as it is.".to_owned());
        help.into_iter().chain(unknown).for_each(|it| _ = ui.label(it));
        let range = place
            .field
            .and_then(|it| it.range.as_ref())
            .map(|it| format!(", {it}"))
            .unwrap_or_default();
        ui.weak(format!("{}: {}{range}", place.path, place.shape));
        self.origin_text(place)
            .into_iter()
            .for_each(|it| _ = ui.colored_label(crate::theme::accent(ui), it));
    }

    /// A component is copied with its type, and is pasted onto another or into the list of them.
    fn clipboard_items(&mut self, ui: &mut Ui, place: &Place<'a>) {
        let is_component = place.tag.is_some();
        if ui.button(if is_component { "Copy Component" } else { "Copy Value" }).clicked() {
            let value = match place.type_name(self.registry).filter(|_| is_component) {
                Some(type_name) => self.registry.tagged(&type_name, &place.content()),
                None => place.value.clone(),
            };
            self.session.copy(ui.ctx(), format!("{value:#}"));
        }
        let copied = self.session.copied.as_ref().and_then(|text| text.parse::<Value>().ok());
        let copied = copied.filter(|value| {
            !place.is_read_only && (!place.has_slots || component_type(value).is_some())
        });
        let label = if place.has_slots { "Paste Component" } else { "Paste Value" };
        if ui.add_enabled(copied.is_some(), Button::new(label)).clicked()
            && let Some(value) = copied
        {
            let setter = Setter { tag: None, ..self.setter(place) };
            self.session.edit(self.database, label, |database| match place.has_slots {
                true => setter
                    .ids
                    .iter()
                    .try_for_each(|id| paste_component(database, id, &place.path, &value)),
                false => setter.replace(database, &written_at(&place.path, value.clone())),
            });
        }
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, place: &Place<'a>, parent: &Place<'a>) {
        if let Some(text) = self.origin_text(place) {
            ui.weak(text);
            ui.separator();
        }
        let ids = self.setter(place).ids;
        let (path, can_revert) = (&place.path, self.can_revert(place) || !place.others.is_empty());
        let item = |ui: &mut Ui, is_enabled: bool, text: &str| {
            ui.add_enabled(is_enabled, Button::new(text)).clicked()
        };
        if item(ui, can_revert, "Revert") {
            self.for_each_override("Revert", path, |db, id, path| db.revert(id, path));
        }
        if item(ui, can_revert && place.others.is_empty(), "Apply to Prototype") {
            self.for_each_override("Apply to Prototype", path, |db, id, path| db.push_up(id, path));
        }
        if item(ui, !place.is_read_only, "Reset to Default") {
            self.session.edit(self.database, "Reset", |db| {
                ids.iter().try_for_each(|id| db.reset(id, path))
            });
        }
        ui.separator();
        self.clipboard_items(ui, place);
        if item(ui, !place.is_read_only, "Edit as JSON…") {
            let setter = self.setter(place);
            let form =
                TextForm::line("Edit as JSON", &format!("{:#}", place.value), move |db, text| {
                    setter.replace(db, &text.parse::<Value>()?)
                });
            self.session.dialogs.push(Dialog::Text(form.code()));
        }
        if let Position::Entry(key) = &place.position
            && item(ui, !parent.is_read_only, "Rename Key…")
        {
            self.rename_key(place, parent, key);
        }
        if item(ui, true, "Copy Path") {
            ui.ctx().copy_text(path.to_string());
        }
        if let Some(type_name) = place.type_name(self.registry) {
            Owner { ids: &ids, path, type_name: &type_name }.menu(ui, self.database, self.session);
        }
    }
}
