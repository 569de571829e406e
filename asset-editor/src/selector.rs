//! A list to pick an asset from.

use asset_registry::{AssetId, AssetInfo, AssetType, Choices, Database, FieldPath};
use egui::{Align, Key, Layout, Ui};

use crate::Session;
use crate::dialogs::{Dialog, ImportForm, Target};
use crate::parts::display_name;
use crate::rows::{Row, list, matcher, placeholder, search_box};

const HEIGHT: f32 = 36.0;

/// The assets that a field or a type's `#[asset_selector]` allows, with a search, thumbnails and an Import button.
#[derive(Debug)]
pub struct AssetSelector {
    field: Option<(AssetId, FieldPath)>,
    type_name: String,
    search: String,
    /// With the revision that they are of.
    choices: Option<(u64, Choices)>,
    /// Positions in the choices, or `None` once the search has changed.
    found: Option<Vec<usize>>,
}

impl AssetSelector {
    /// For the assets of a type or a `dyn Trait`.
    pub fn of_type<T: AssetType + ?Sized>() -> AssetSelector {
        let type_name = T::describe().name().into_owned();
        AssetSelector { field: None, type_name, search: String::new(), choices: None, found: None }
    }

    /// For what a field of an asset can hold.
    pub fn for_field(id: &AssetId, path: &FieldPath) -> AssetSelector {
        AssetSelector {
            field: Some((id.clone(), path.clone())),
            ..AssetSelector::of_type::<dyn asset_registry::Asset>()
        }
    }

    /// Fills `ui` with one frame, and returns the asset that was picked in it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        database: &Database,
        session: &mut Session,
    ) -> Option<AssetId> {
        let is_new = self.choices.is_none();
        if self.choices.as_ref().is_none_or(|(revision, _)| *revision != session.revision) {
            let own = self.field.as_ref().and_then(|(id, path)| database.choices_at(id, path).ok());
            let mut choices = own.unwrap_or_else(|| database.choices_of(&self.type_name));
            choices.assets.sort_by_cached_key(|it| it.name.to_lowercase());
            (self.choices, self.found) = (Some((session.revision, choices)), None);
        }
        let (_, Choices { name, assets, .. }) = self.choices.as_ref()?;
        ui.horizontal(|ui| {
            ui.strong(name);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Import").on_hover_text("Import files, to pick one of them").clicked()
                {
                    session.dialogs.push(Dialog::Import(ImportForm::new(Target::default())));
                }
            });
        });
        let search = search_box(ui, &mut self.search, "Search choices");
        if is_new {
            search.request_focus();
        }
        self.found.take_if(|_| search.changed());
        let has = matcher(&self.search);
        let is_found = |it: &AssetInfo| has(&format!("{} {}", it.name, it.id).to_lowercase());
        let found = self
            .found
            .get_or_insert_with(|| (0..assets.len()).filter(|it| is_found(&assets[*it])).collect());
        let is_entered = search.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        let mut picked = found.first().filter(|_| is_entered).map(|it| assets[*it].id.clone());
        if found.is_empty() {
            placeholder(ui, "No asset fits.");
        }
        list(ui, HEIGHT, found.len(), None, |ui, place| {
            let asset = &assets[found[place]];
            let detail = format!(
                "{}   {}",
                asset.folder(),
                display_name(database.registry(), &asset.type_name)
            );
            let row = Row {
                label: &asset.name,
                detail: session.catalogue(database).detail(&asset.id, &detail),
                icon: session.icon(database, &asset.id, &asset.type_name),
                height: Some(HEIGHT),
                ..Row::default()
            };
            if row.show(ui, ui.scope_id().with(&asset.id)).response.clicked() {
                picked = Some(asset.id.clone());
            }
        });
        picked
    }
}
