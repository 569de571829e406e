//! Adds assets.

use std::sync::Arc;

use super::Workspace;
use super::data_files::DataFile;
use crate::content::Placed;
use crate::inherit::{Bases, Carrier, Guide, additions, overrides, stamped};
use crate::metadata::{Layout, Shape, TypeInfo};
use crate::resolve::resolved::EditBases;
use crate::resolve::typed::SeenAs;
use crate::resolve::typed::check_can_be_saved;
use crate::store::document::Document;
use crate::store::header::{Header, present};
use crate::store::names::new_id;
use crate::store::stated::put_added;
use crate::{Asset, AssetId, Error, ErrorKind, Instance, Object, Result, Value};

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
    pub(crate) fn beside(self, package: &str, subfolder: String) -> NewAsset {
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

impl Workspace {
    pub(crate) fn add<T: Asset>(&mut self, value: T, new: impl Into<NewAsset>) -> Result<AssetId> {
        self.add_value(&value, new.into())
    }

    pub(crate) fn add_new(&mut self, type_name: &str, new: impl Into<NewAsset>) -> Result<AssetId> {
        if self.resolver.registry.is_linked(type_name) {
            return self.add_value(&*self.resolver.registry.create(type_name)?, new.into());
        }
        let info = self.resolver.registry.require(type_name)?.clone();
        let default =
            info.default.clone().filter(|_| info.layout != Layout::Trait).ok_or_else(|| {
                Error::new(
                    ErrorKind::Invalid,
                    format!("cannot create a `{}`: it is a trait, or has no default", info.name),
                )
            })?;
        self.add_whole(&info, default, None, new.into())
    }

    pub(crate) fn derive(
        &mut self,
        prototype: impl AsRef<str>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.add_derived(prototype.as_ref(), None, new.into())
    }

    pub(crate) fn duplicate(
        &mut self,
        id: impl AsRef<str>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        let new = new.into();
        self.transaction("Duplicate", |workspace| {
            let original = workspace.resolver.placed(id.as_ref())?.document;
            let is_template = new.is_template || original.header.is_template;
            // The copy of an imported asset follows the same source.
            let followed = original.header.source.as_ref().filter(|_| !original.import().is_null());
            let source = new.source.or(followed.map(ToString::to_string));
            workspace.insert((*original).clone(), NewAsset { is_template, source, ..new })
        })
    }

    pub(crate) fn copy_as_template(
        &mut self,
        id: impl AsRef<str>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.duplicate(id, new.into().template())
    }

    pub(crate) fn add_value(&mut self, value: &dyn Asset, new: NewAsset) -> Result<AssetId> {
        self.include_type(value.descriptor())?;
        let info = self.resolver.registry.find_by_id(value.descriptor().id()).cloned().ok_or_else(
            || {
                Error::new(
                    ErrorKind::Invalid,
                    "a bare `Value` has no type to be stored under; put it in a struct",
                )
            },
        )?;
        check_can_be_saved(value)?;
        self.add_whole(&info, self.resolver.saved_form_of_today(value)?, None, new)
    }

    /// Stores every field, so that a later change of `Default` changes no content.
    pub(crate) fn add_whole(
        &mut self,
        info: &TypeInfo,
        data: Value,
        file: Option<DataFile>,
        new: NewAsset,
    ) -> Result<AssetId> {
        self.transaction("Add", |workspace| {
            let shape = Shape::Named { name: info.name.clone() };
            let EditBases { stored: bases, seen: seen_bases } =
                &workspace.resolver.bases_for(&Bases::default(), &data, SeenAs::Typed);
            let guide = Guide::new(&workspace.resolver.registry, &shape).with_bases(bases);
            let layer = overrides(None, &Carrier { seen_bases }.added(&data, guide), None, guide);
            let mut header = Header { type_name: present(&info.name), ..Header::default() };
            let own_folder = info
                .prototype
                .as_ref()
                .map(|prototype| format!("{}/{}", prototype.group, prototype.category));
            header.set_folder(&info.default_group.clone().or(own_folder).unwrap_or_default());
            let mut document = Document::new(header);
            let layer = match file {
                Some(file) => {
                    document = file.attached_to(document);
                    None
                }
                None => workspace.attach(&mut document, layer, guide)?,
            };
            let versions = stamped(&Value::Null, layer.as_ref(), None, guide);
            put_added(
                document.keys_mut(),
                &layer.as_ref().map(|layer| additions(layer, None, guide)).unwrap_or_default(),
            );
            let id = workspace.insert(document.with_data(layer, versions)?, new)?;
            workspace.check_new_links(None, id.as_str()).map(|()| id)
        })
    }

    pub(crate) fn add_derived(
        &mut self,
        prototype: &str,
        layer: Option<Value>,
        new: NewAsset,
    ) -> Result<AssetId> {
        self.transaction("Derive", |workspace| {
            let parent = Arc::clone(workspace.resolver.resolve(prototype)?);
            let header = Header {
                type_name: present(&parent.type_name),
                prototypes: vec![parent.id().clone()],
                data_file: None,
                patch: None,
                ..parent.document.header.clone()
            };
            let layer = layer.or_else(|| parent.data.as_object().map(|_| Object::new().into()));
            let bases = &workspace
                .resolver
                .bases_for(&parent.bases, layer.as_ref().unwrap_or(&Value::Null), SeenAs::Data)
                .stored;
            let guide = parent.guide(&workspace.resolver.registry).with_bases(bases);
            // For types that we lack, the prototype's versions are the best guess at what will be overridden.
            let versions =
                stamped(parent.document.versions(), layer.as_ref(), Some(&parent.data), guide);
            let added = layer.as_ref().map(|layer| additions(layer, Some(&parent.data), guide));
            let mut document = Document::new(header).with_data(layer, versions)?;
            put_added(document.keys_mut(), &added.unwrap_or_default());
            let id = workspace.insert(document, new)?;
            workspace.check_new_links(None, id.as_str()).map(|()| id)
        })
    }

    /// Adds `document` under the identity and in the place that `new` gives.
    pub(crate) fn insert(&mut self, document: Document, new: NewAsset) -> Result<AssetId> {
        let type_name = self.snapshot().type_of(&document.header).unwrap_or_default().to_owned();
        let id = match new.id {
            Some(id) => self.check_id_is_free(&id).map(|()| id)?,
            None => {
                let words = if new.name.is_empty() { &type_name } else { &new.name };
                let mut ids = std::iter::repeat_with(|| new_id(words));
                ids.find(|id| !self.snapshot().contains(id.as_ref())).expect("ids do not run out")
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
        self.snapshot().check_group_takes(&header.folder(), &type_name)?;
        let package = new
            .package
            .unwrap_or_else(|| self.snapshot().settings().project.default_package().to_owned());
        let extension =
            self.resolver.registry.find(&type_name).and_then(|info| info.extension.as_deref());
        let mount = self.tracker().mount_of(&package)?;
        let location = self.tracker().free_location(
            mount,
            new.subfolder.as_deref().unwrap_or_default(),
            &id,
            extension,
        );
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
        if self.tracker().verify_ids() {
            self.absorb_news();
        }
        if self.snapshot().contains(id.as_str()) {
            return Err(self.resolver.blame(
                Error::new(ErrorKind::Duplicate, "this id is taken; choose another"),
                id.as_str(),
            ));
        }
        Ok(())
    }

    pub(crate) fn add_instance<T: Asset>(
        &mut self,
        instance: &Instance<T>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        check_can_be_saved(&instance.value)?;
        let (divergence, _) = self.resolver.divergence_of(&instance.link, &instance.value)?;
        self.add_derived(instance.link.source.id().as_str(), divergence.layer, new.into())
    }
}
