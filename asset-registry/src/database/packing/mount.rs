//! Opens packs as a database.

use std::sync::{Arc, Mutex};

use crate::database::index::Index;
use crate::pack::{Layers, Pack};
use crate::store::archive::Archive;
use crate::store::files::Files;
use crate::store::project::Settings;
use crate::store::text::Text;
use crate::{Database, Error, ErrorKind, Key, Object, OpenOptions, Result, Value};

impl OpenOptions {
    /// Opens packs in layers, the game's own first. An asset in a later pack replaces the one with
    /// its id, for that asset's descendants too.
    ///
    /// The reading calls work as on a project. Nothing can be edited, and no prototype is created.
    pub fn open_packs(self, packs: impl IntoIterator<Item = Pack>) -> Result<Database> {
        let (layers, mut registry) = (Arc::new(Layers(packs.into_iter().collect())), self.types()?);
        if layers.0.is_empty() {
            return Err(Error::new(ErrorKind::NoProject, "no pack was given"));
        }
        let root = layers.path_of("").to_owned();
        layers
            .facts()
            .try_for_each(|facts| registry.import_types(&facts["types"]))
            .map_err(|it| it.in_file(&root))?;
        let settings = Settings::parse(Text::canonical(&project_file(&layers)), &root)?;
        let index = Index::open(Files::none(), settings, Some(layers.clone()), &[]);
        let database = Database::new(root, registry, Mutex::new(index).into(), layers.count());
        Ok(Database { archive: Some(layers), ..database })
    }
}

impl Database {
    pub(in crate::database) fn layers(&self) -> Option<&Layers> {
        (&**self.archive.as_ref()? as &dyn std::any::Any).downcast_ref()
    }
}

/// The packages, groups and roots of all the layers. Of two with one name, the upper counts.
fn project_file(layers: &Layers) -> Value {
    let all = |list: &'static str| {
        let items = layers.facts().flat_map(|facts| facts[list].as_list().unwrap_or_default());
        let mut by_name = Object::new();
        for item in items {
            let name = Key::new(item["name"].as_str().or(item.as_str()).unwrap_or_default());
            by_name.extend((!by_name.contains(&name)).then(|| (name, item.clone())));
        }
        by_name.iter().map(|(_, item)| item.clone()).collect::<Vec<_>>()
    };
    let mut packages = all("packages");
    packages
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .for_each(|it| drop(it.insert("read_only", true)));
    Value::object([
        ("packages", packages.into()),
        // The game decides, and not a mod on top of it.
        (
            "strict",
            layers.facts().last().is_some_and(|facts| facts["strict"] == true.into()).into(),
        ),
        ("groups", all("groups").into()),
        ("roots", all("roots").into()),
    ])
}
