//! The layers that an asset has besides its own data: an importer's, and a data file.

use asset_core::__private::{FileFormat, TypeLookup, TypeOption, marker};

use super::Resolver;
use super::typed::saved_form;
use crate::guard::guarded;
use crate::inherit::{Guide, Versions, normalised};
use crate::store::document::Document;
use crate::{Descriptor, Error, ErrorKind, Object, Result, Value};

pub(crate) const MERGES: &str = "merges";

impl Resolver {
    /// A document's imported layer in today's form, and a type whose migration it lacks.
    pub(crate) fn imported_layer(
        &self,
        document: &Document,
        guide: Guide<'_>,
    ) -> Result<Option<(Value, Option<String>)>> {
        let Some(written) = document.import().get("data") else { return Ok(None) };
        let read = || -> Result<_> {
            let versions = Versions::read(&document.import()["versions"], &self.registry)?;
            let layer = normalised(written, None, guide, Some(&versions))?;
            Ok(Some((replacing(layer, document.import()[MERGES].as_str()), versions.blocked_by())))
        };
        let advised = |error: Error| error.advising("`asset reimport --force` writes it anew");
        read().map_err(|error| self.blame(advised(error), document.header.id.as_str()))
    }

    /// What a document's data file holds. `None` without one, or without the type.
    pub(crate) fn attached_data(
        &self,
        document: &Document,
        type_name: &str,
    ) -> Result<Option<Value>> {
        let Some((name, bytes)) =
            document.header.data_file.as_ref().zip(document.attached.as_ref())
        else {
            return Ok(None);
        };
        let Ok(descriptor) = self.registry.descriptor(type_name) else { return Ok(None) };
        let declined = || {
            Error::new(
                ErrorKind::Invalid,
                format!("no `file_format` of `{type_name}` takes `{name}`"),
            )
        };
        load(descriptor, name, bytes)?.ok_or_else(declined).map(Some)
    }
}

/// Each field replaces a prototype's whole, or a preset's meshes would join those of the file.
/// Only the field that the record names under `merges` does not.
fn replacing(mut layer: Value, merged: Option<&str>) -> Value {
    let fields = layer.as_object_mut().into_iter().flat_map(Object::iter_mut);
    for (_, value) in
        fields.filter(|(key, field)| field.as_object().is_some() && key.text() != merged)
    {
        if value.get(marker::REPLACE).is_none() {
            *value = Value::object([(marker::REPLACE, std::mem::take(value))]);
        }
    }
    layer
}

pub(crate) fn formats(descriptor: &Descriptor) -> impl Iterator<Item = &'static FileFormat> {
    descriptor.options.iter().filter_map(|option| match option {
        TypeOption::FileFormat(format) => Some(*format),
        _ => None,
    })
}

pub(crate) fn fits(format: &FileFormat, name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(format.extension))
}

/// What the first of the type's loaders makes of a file, those for its extension first.
pub(crate) fn load(descriptor: &Descriptor, name: &str, bytes: &[u8]) -> Result<Option<Value>> {
    let (fitting, others): (Vec<_>, Vec<_>) =
        formats(descriptor).partition(|format| fits(format, name));
    for format in fitting.into_iter().chain(others) {
        let failed =
            |cause| Error::new(ErrorKind::Invalid, format!("`{name}` cannot be loaded: {cause}"));
        if let Some(value) =
            guarded(descriptor, "a loader", || (format.load)(bytes))?.map_err(failed)?
        {
            return saved_form(&*value.reflect_into_asset().expect("a loader gives its own type"))
                .map(Some);
        }
    }
    Ok(None)
}
