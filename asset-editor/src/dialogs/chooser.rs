//! Picks a template, an asset or a type by typing, and does something with it.

use std::collections::HashSet;

use asset_registry::metadata::{Layout, TypeInfo};
use asset_registry::{AssetId, AssetInfo, Database, Registry, Result};
use egui::{Key, TextEdit, Ui, vec2};

use super::{Target, buttons, list_height, title};
use crate::Session;
use crate::parts::display_name;
use crate::rows::{Icon, Row, list, matcher, placeholder, search_box};
use crate::session::Listed;
use crate::theme::ROW;

const STANDARD_COMPONENTS: [&str; 8] = [
    "std.Camera",
    "std.DccScene",
    "std.Light",
    "std.Link",
    "std.MapRender",
    "std.Render",
    "std.SpriteRender",
    "std.Transform",
];

/// It gets the key of the choice and the name that was typed, and returns a new asset if it makes one.
type Action = Box<dyn Fn(&mut Database, &str, &str) -> Result<Option<AssetId>>>;

struct Choice {
    key: String,
    label: String,
    detail: String,
    type_name: String,
    lacks_default: bool,
}

pub(crate) struct Chooser {
    title: &'static str,
    choices: Vec<Choice>,
    action: Action,
    search: String,
    /// `None` if nothing is named.
    name: Option<String>,
    /// `None` if it is not for types.
    includes_all: Option<bool>,
    /// Positions in `choices`, or `None` once the search has changed.
    found: Option<Vec<usize>>,
    selected: usize,
    is_new: bool,
}

impl Chooser {
    fn new(title: &'static str, choices: Vec<Choice>, action: Action) -> Chooser {
        Chooser {
            title,
            choices,
            action,
            search: String::new(),
            name: Some(String::new()),
            includes_all: None,
            found: None,
            selected: 0,
            is_new: true,
        }
    }

    /// Without a target it offers every template, and the new asset goes beside that.
    pub(crate) fn of_templates(
        database: &Database,
        session: &mut Session,
        target: Option<Target>,
    ) -> Chooser {
        let is_all = target.is_none();
        Chooser::deriving(
            "New from Template",
            database,
            session,
            target.unwrap_or_default(),
            |it| it.info.is_template && (is_all || !it.is_hidden),
        )
    }

    pub(crate) fn of_prototypes(
        database: &Database,
        session: &mut Session,
        target: Target,
    ) -> Chooser {
        Chooser::deriving("New from Asset", database, session, target, |it| {
            !it.info.is_template && !it.is_hidden
        })
    }

    fn deriving(
        title: &'static str,
        database: &Database,
        session: &mut Session,
        target: Target,
        is_offered: impl Fn(&Listed) -> bool,
    ) -> Chooser {
        let choices = asset_choices(database, session, |listed| {
            is_offered(listed) && target.takes(database, &listed.info.type_name)
        });
        Chooser::new(
            title,
            choices,
            Box::new(move |db, id, name| db.derive(id, target.new_asset(name)).map(Some)),
        )
    }

    /// `action` gets the asset's id.
    pub(crate) fn of_assets(
        title: &'static str,
        database: &Database,
        session: &mut Session,
        is_offered: impl Fn(&AssetInfo) -> bool,
        action: impl Fn(&mut Database, &str) -> Result<()> + 'static,
    ) -> Chooser {
        let choices = asset_choices(database, session, |listed| is_offered(&listed.info));
        Chooser {
            name: None,
            ..Chooser::new(title, choices, Box::new(move |db, id, _| action(db, id).map(|()| None)))
        }
    }

    /// Components come first, and the types that only make up our media are left out.
    pub(crate) fn of_components(
        registry: &Registry,
        action: impl Fn(&mut Database, &str) -> Result<()> + 'static,
    ) -> Chooser {
        let fields = registry.types().flat_map(|info| &info.fields).filter(|field| !field.is_base);
        let inner: HashSet<String> = fields.map(|field| field.shape.to_string()).collect();
        let rank = |info: &TypeInfo| match () {
            _ if STANDARD_COMPONENTS.contains(&&*info.name) => Some(2),
            _ if ["std.", "glam.", "bevy."].iter().any(|start| info.name.starts_with(start)) => {
                None
            }
            _ if info.prototype.is_some() || info.is_common => Some(0),
            _ if info.layout == Layout::Enum || inner.contains(&info.name) => Some(3),
            _ => Some(1),
        };
        let mut chooser = Chooser::of_types(
            "Add Component",
            registry.types().filter(|info| rank(info).is_some()),
            action,
        );
        chooser.choices.sort_by_key(|choice| registry.find(&choice.key).and_then(rank));
        chooser
    }

    pub(crate) fn of_custom_types(database: &Database, target: Target) -> Chooser {
        let types = database.registry().types().filter(|it| target.takes(database, &it.name));
        let choices = type_choices(types);
        let chooser = Chooser::new(
            "New of Any Type",
            choices,
            Box::new(move |db, of, name| db.add_new(of, target.new_asset(name)).map(Some)),
        );
        Chooser { includes_all: Some(false), ..chooser }
    }

    /// `action` gets the type's stored name.
    pub(crate) fn of_types<'a>(
        title: &'static str,
        types: impl Iterator<Item = &'a TypeInfo>,
        action: impl Fn(&mut Database, &str) -> Result<()> + 'static,
    ) -> Chooser {
        let chooser = Chooser::new(
            title,
            type_choices(types),
            Box::new(move |db, of, _| action(db, of).map(|()| None)),
        );
        let includes_all = chooser.choices.iter().any(|it| it.lacks_default).then_some(true);
        Chooser { name: None, includes_all, ..chooser }
    }

    /// It says whether it is done.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        title(ui, self.title);
        let step = ui.input_mut(|it| {
            [Key::ArrowUp, Key::ArrowDown]
                .map(|key| it.count_and_consume_key(Default::default(), key))
        });
        let search = search_box(ui, &mut self.search, "Search choices");
        if std::mem::take(&mut self.is_new) || step != [0; 2] {
            search.request_focus();
        }
        let is_toggled = self
            .includes_all
            .as_mut()
            .is_some_and(|it| ui.checkbox(it, "Include types without default").changed());
        if search.changed() || is_toggled {
            (self.found, self.selected) = (None, 0);
        }
        let (has, start) = (matcher(&self.search), self.search.trim().to_lowercase());
        let found = self.found.get_or_insert_with(|| {
            let is_found = |it: &Choice| {
                (!it.lacks_default || self.includes_all == Some(true))
                    && has(&format!("{} {}", it.label, it.key).to_lowercase())
            };
            let mut found: Vec<usize> =
                (0..self.choices.len()).filter(|it| is_found(&self.choices[*it])).collect();
            found.sort_by_cached_key(|it| {
                !self.choices[*it].label.to_lowercase().starts_with(&start)
            });
            found
        });
        self.selected =
            (self.selected + step[1]).saturating_sub(step[0]).min(found.len().saturating_sub(1));
        let mut is_chosen = ui.input(|it| it.key_pressed(Key::Enter));
        ui.allocate_ui(vec2(ui.available_width(), list_height(ui)), |ui| {
            if found.is_empty() {
                placeholder(ui, "Nothing fits.");
            }
            list(ui, ROW, found.len(), (step != [0; 2]).then_some(self.selected), |ui, place| {
                let Choice { label, detail, type_name, .. } = &self.choices[found[place]];
                let row = Row {
                    label,
                    detail,
                    icon: Icon::Type(type_name.clone()),
                    is_selected: place == self.selected,
                    height: Some(ROW),
                    ..Row::default()
                };
                let response = row.show(ui, ui.scope_id().with(place)).response;
                is_chosen |= response.double_clicked() && place == self.selected;
                self.selected = if response.clicked() { place } else { self.selected };
            });
        });
        let choice = found.get(self.selected).map(|it| &self.choices[*it]);
        let usual = choice.map(|it| format!("New {}", it.label)).unwrap_or_default();
        if let Some(name) = &mut self.name {
            ui.horizontal(|ui| {
                ui.label("Name");
                ui.add(
                    TextEdit::singleline(name)
                        .hint_text(&usual)
                        .desired_width(ui.available_width()),
                )
                .accessible_name("New name");
            });
        }
        let clicked = buttons(
            ui,
            session,
            &[if self.name.is_some() { "Add" } else { "Choose" }, "Cancel"],
            choice.is_some(),
        );
        let Some(choice) = choice.filter(|_| is_chosen || clicked.is_some_and(|it| it != "Cancel"))
        else {
            return clicked.is_some();
        };
        let name =
            self.name.as_deref().map(str::trim).filter(|it| !it.is_empty()).unwrap_or(&usual);
        let outcome = session.edit(database, self.title, |db| (self.action)(db, &choice.key, name));
        outcome.map(|id| session.welcome(id, true)).is_some()
    }
}

/// The game's own come first.
fn type_choices<'a>(types: impl Iterator<Item = &'a TypeInfo>) -> Vec<Choice> {
    let choice = |it: &TypeInfo| Choice {
        key: it.name.clone(),
        label: it.display_name.clone(),
        detail: it.help.lines().next().unwrap_or(&it.name).to_owned(),
        type_name: it.name.clone(),
        lacks_default: !it.has_default,
    };
    let can_be_made = |it: &&TypeInfo| {
        it.layout != Layout::Trait && it.default.is_some() && !it.name.starts_with("std.Port<")
    };
    let mut choices: Vec<Choice> = types.filter(can_be_made).map(choice).collect();
    choices.sort_by_key(|it| it.key.starts_with("std."));
    choices
}

fn asset_choices(
    database: &Database,
    session: &mut Session,
    is_offered: impl Fn(&Listed) -> bool,
) -> Vec<Choice> {
    session.message = None;
    let catalogue = session.catalogue(database);
    let choice = |Listed { info, .. }: &Listed| Choice {
        key: info.id.to_string(),
        label: info.name.clone(),
        detail: catalogue.flat_detail(&info.id, display_name(database.registry(), &info.type_name)),
        type_name: info.type_name.clone(),
        lacks_default: false,
    };
    catalogue.assets.iter().filter(|listed| is_offered(listed)).map(choice).collect()
}
