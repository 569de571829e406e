//! Adds assets.

use std::sync::Arc;

use super::Database;
use super::data_files::DataFile;
use super::index::{Placed, Scan};
use super::read::{check_can_be_saved, saved_form};
use crate::inherit::{Bases, Carrier, Guide, overrides, stamped};
use crate::metadata::{Layout, Shape, TypeInfo};
use crate::store::document::Document;
use crate::store::header::{Header, present};
use crate::store::names::new_id;
use crate::{Asset, AssetId, Error, ErrorKind, Object, Result, Value};

/// The name and the place of a new asset. Plain text converts to one with that name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct NewAsset {
    name: String,
    id: Option<AssetId>,
    folder: Option<String>,
    package: Option<String>,
    source: Option<String>,
    is_template: bool,
    /// The folder under the package's `assets`, with its slash, in which its data file already lies.
    subfolder: Option<String>,
}

impl NewAsset {
    /// An asset with this name, in the default package.
    pub fn named(name: &str) -> NewAsset {
        NewAsset { name: name.to_owned(), ..NewAsset::default() }
    }

    /// Gives it this id, rather than its name and a random part.
    pub fn id(self, id: impl Into<AssetId>) -> NewAsset {
        NewAsset { id: Some(id.into()), ..self }
    }

    /// Puts it in this folder, such as `Physics/Entities`, rather than with its type or its original.
    pub fn folder(self, folder: &str) -> NewAsset {
        NewAsset { folder: Some(folder.to_owned()), ..self }
    }

    /// Puts it in this package.
    pub fn package(self, name: &str) -> NewAsset {
        NewAsset { package: Some(name.to_owned()), ..self }
    }

    /// Notes the file that it was made from, by which [`Search::source`](crate::Search::source) finds it.
    pub fn source(self, path: &str) -> NewAsset {
        NewAsset { source: Some(path.replace('\\', "/")), ..self }
    }

    /// Makes it a template, which is only derived from.
    pub fn template(self) -> NewAsset {
        NewAsset { is_template: true, ..self }
    }
}

impl NewAsset {
    /// Puts it beside its data file, unless it is meant for another package.
    pub(super) fn beside(self, package: &str, subfolder: String) -> NewAsset {
        if self.package.as_ref().is_some_and(|own| own != package) {
            return self;
        }
        NewAsset { subfolder: Some(subfolder), ..self.package(package) }
    }
}

impl From<&str> for NewAsset {
    fn from(name: &str) -> NewAsset {
        NewAsset::named(name)
    }
}

impl From<&String> for NewAsset {
    fn from(name: &String) -> NewAsset {
        NewAsset::named(name)
    }
}

impl From<String> for NewAsset {
    fn from(name: String) -> NewAsset {
        NewAsset::named(&name)
    }
}

impl Database {
    /// Adds an asset, by default in its type's group, and returns its id.
    pub fn add<T: Asset>(&mut self, value: T, new: impl Into<NewAsset>) -> Result<AssetId> {
        self.add_value(&value, new.into())
    }

    /// Adds an asset of the named type, made as [`Registry::create`](crate::Registry::create) makes it.
    ///
    /// A type that is only described by `asset-types.json` gets the default saved there.
    pub fn add_new(&mut self, type_name: &str, new: impl Into<NewAsset>) -> Result<AssetId> {
        if self.registry.is_linked(type_name) {
            return self.add_value(&*self.registry.create(type_name)?, new.into());
        }
        let info = self.registry.require(type_name)?.clone();
        let default =
            info.default.clone().filter(|_| info.layout != Layout::Trait).ok_or_else(|| {
                Error::new(
                    ErrorKind::Invalid,
                    format!("cannot create a `{}`: it is a trait, or has no default", info.name),
                )
            })?;
        self.add_whole(&info, default, None, new.into())
    }

    /// Adds an asset that inherits everything from a template or any other asset, by default in
    /// that asset's folder.
    pub fn derive(
        &mut self,
        prototype: impl AsRef<str>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.add_derived(prototype.as_ref(), None, new.into())
    }

    /// Adds a copy of an asset, which no edit of the original reaches. It has the same prototypes.
    pub fn duplicate(&mut self, id: impl AsRef<str>, new: impl Into<NewAsset>) -> Result<AssetId> {
        let new = new.into();
        self.transaction("Duplicate", |db| {
            let original = db.index().placed(id.as_ref())?.document;
            let is_template = new.is_template || original.header.is_template;
            // The copy of an imported asset follows the same source.
            let followed = original.header.source.as_ref().filter(|_| !original.import().is_null());
            let source = new.source.or(followed.map(ToString::to_string));
            db.insert((*original).clone(), NewAsset { is_template, source, ..new })
        })
    }

    /// Like [`duplicate`](Self::duplicate), but the copy is a template.
    pub fn copy_as_template(
        &mut self,
        id: impl AsRef<str>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.duplicate(id, new.into().template())
    }

    pub(super) fn add_value(&mut self, value: &dyn Asset, new: NewAsset) -> Result<AssetId> {
        self.registry.include(value.descriptor())?;
        let info = self.registry.find_by_id(value.descriptor().id()).cloned().ok_or_else(|| {
            Error::new(
                ErrorKind::Invalid,
                "a bare `Value` has no type to be stored under; put it in a struct",
            )
        })?;
        check_can_be_saved(value)?;
        self.add_whole(&info, saved_form(value)?, None, new)
    }

    /// Stores every field, so that a later change of `Default` changes no content.
    pub(super) fn add_whole(
        &mut self,
        info: &TypeInfo,
        data: Value,
        file: Option<DataFile>,
        new: NewAsset,
    ) -> Result<AssetId> {
        self.transaction("Add", |db| {
            let shape = Shape::Named { name: info.name.clone() };
            let [bases, seen_bases] = &db.bases_for(&Bases::default(), &data, true);
            let guide = Guide::new(&db.registry, &shape).with_bases(bases);
            let layer = overrides(None, &Carrier { seen_bases }.added(&data, guide), None, guide);
            let mut header = Header { type_name: present(&info.name), ..Header::default() };
            let own_folder =
                info.prototype.as_ref().map(|it| format!("{}/{}", it.group, it.category));
            header.set_folder(&info.default_group.clone().or(own_folder).unwrap_or_default());
            let mut document = Document::new(header);
            let layer = match file {
                Some(file) => {
                    document = file.attached_to(document);
                    None
                }
                None => db.attach(&mut document, layer, guide)?,
            };
            let versions = stamped(&Value::Null, layer.as_ref(), None, guide);
            let id = db.insert(document.with_data(layer, versions)?, new)?;
            db.check_new_links(None, id.as_str()).map(|()| id)
        })
    }

    pub(super) fn add_derived(
        &mut self,
        prototype: &str,
        layer: Option<Value>,
        new: NewAsset,
    ) -> Result<AssetId> {
        self.transaction("Derive", |db| {
            let parent = Arc::clone(db.resolve(prototype)?);
            let header = Header {
                type_name: present(&parent.type_name),
                prototypes: vec![parent.id().clone()],
                data_file: None,
                ..parent.document.header.clone()
            };
            let layer = layer.or_else(|| parent.data.as_object().map(|_| Object::new().into()));
            let [bases, _] =
                &db.bases_for(&parent.bases, layer.as_ref().unwrap_or(&Value::Null), false);
            let guide = parent.guide(&db.registry).with_bases(bases);
            // For types that we lack, the prototype's versions are the best guess at what will be overridden.
            let versions =
                stamped(parent.document.versions(), layer.as_ref(), Some(&parent.data), guide);
            let id = db.insert(Document::new(header).with_data(layer, versions)?, new)?;
            db.check_new_links(None, id.as_str()).map(|()| id)
        })
    }

    /// Adds `document` under the identity and in the place that `new` gives.
    pub(super) fn insert(&mut self, document: Document, new: NewAsset) -> Result<AssetId> {
        let type_name = self.index().type_of(&document.header).unwrap_or_default().to_owned();
        let id = match new.id {
            Some(id) => self.check_id_is_free(&id).map(|()| id)?,
            None => {
                let words = if new.name.is_empty() { &type_name } else { &new.name };
                let mut ids = std::iter::repeat_with(|| new_id(words));
                ids.find(|id| !self.index().entries.contains_key(id)).expect("ids do not run out")
            }
        };
        let mut header = Header {
            id: id.clone(),
            name: present(&new.name),
            is_template: new.is_template,
            is_excluded: false,
            source: new.source.as_deref().and_then(present).map(Box::new),
            ..document.header.clone()
        };
        new.folder.inspect(|folder| header.set_folder(folder));
        self.check_group_takes(&header.folder(), &type_name)?;
        let package = new
            .package
            .unwrap_or_else(|| self.index().settings.project.default_package().to_owned());
        let extension = self.registry.find(&type_name).and_then(|info| info.extension.as_deref());
        let location = self.index().free_location(
            &package,
            new.subfolder.as_deref().unwrap_or_default(),
            &id,
            extension,
        )?;
        if new.subfolder.is_none() {
            header.data_file = header.data_file.map(|old| self.free_data_file(&location, &old));
        }
        let found_attached = new.subfolder.and(document.attached.clone());
        let document = Document { found_attached, ..document.with_header(header) }.into();
        self.put(&id, Some(Placed { location, document }))?;
        Ok(id)
    }

    fn check_id_is_free(&mut self, id: &AssetId) -> Result<()> {
        if id.is_empty() || id.as_str().starts_with("std.") {
            let message =
                format!("`{id}` cannot be an id: it must not be empty, and `std.` is reserved");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        // A stale manifest must not let an id be given twice.
        if !self.index().is_verified {
            self.index().scan(Scan::Unread);
            self.absorb_changes_on_disk();
        }
        let index = self.index();
        match index.entries.contains_key(id) {
            true => Err(index
                .blame(Error::new(ErrorKind::Duplicate, "this id is taken; choose another"), id)),
            false => Ok(()),
        }
    }
}
