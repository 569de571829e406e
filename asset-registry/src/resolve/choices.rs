//! Picking assets for fields.

use asset_core::__private::{TypeLookup, part_as};

use super::Resolver;
use crate::inherit::Route;
use crate::metadata::{SelectorInfo, Shape};
use crate::{
    AsPath, Asset, AssetInfo, AssetType, Described, Error, FieldPath, Result, Search, Value,
    ValueError, reflect,
};

/// The list from which an asset is picked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choices {
    /// The list's label.
    pub name: String,
    /// The assets, in order of id. Templates and excluded assets are not among them.
    pub assets: Vec<AssetInfo>,
}

impl Resolver {
    pub(crate) fn choices<T: AssetType + ?Sized>(&self) -> Choices {
        self.choices_of(&T::describe().name())
    }

    pub(crate) fn choices_at(&self, id: impl AsRef<str>, path: impl AsPath) -> Result<Choices> {
        Ok(self.field_choices(id.as_ref(), &*path.as_path()?)?.0)
    }

    pub(crate) fn copy_of(&self, choice: &AssetInfo, field: &Shape) -> Result<Value> {
        let value =
            self.typed(self.resolve(choice.id.as_str())?, <dyn Asset>::describe())?.value.clone();
        Ok(match field {
            Shape::Named { name } => {
                let part = part_as(&*value, self.registry.descriptor(name)?.id());
                reflect::to_value(part.expect("the choice is a subtype"))?
            }
            _ => reflect::to_value(&value)?,
        })
    }

    pub(crate) fn choices_of(&self, type_name: &str) -> Choices {
        let info = self.registry.find(type_name);
        let SelectorInfo { name, filter } =
            info.and_then(|info| info.selector.clone()).unwrap_or(SelectorInfo {
                name: info.map_or("Asset", |info| &info.display_name).to_owned(),
                filter: type_name.to_owned(),
            });
        let mut assets = self.snapshot().search(&Search::all().with_hidden().of_type(&filter));
        assets.retain(|asset| !asset.is_template);
        Choices { name, assets }
    }

    /// The choices for a field, and its shape without any `Option`.
    pub(crate) fn field_choices(&self, id: &str, path: &FieldPath) -> Result<(Choices, Shape)> {
        let data = self.data(id)?;
        let resolved = self.resolve(id)?;
        let in_asset = |error: ValueError| Error::from(error).in_asset(&id.into());
        let route = Route::find(&data, path.steps(), resolved.guide(&self.registry), false);
        let guide = route.map_err(in_asset)?.guide;
        let mut shape = guide.shape;
        while let Shape::Option { content } = shape {
            shape = content;
        }
        let has_selector =
            |name: &str| self.registry.find(name).is_some_and(|info| info.selector.is_some());
        let mut choices = match shape {
            Shape::Id => self.choices_of("std.Asset"),
            Shape::Reference { target } => self.choices_of(target),
            Shape::Named { name } | Shape::Polymorphic { bound: name } if has_selector(name) => {
                self.choices_of(name)
            }
            other => {
                let message = format!(
                    "expected a reference or a type with `#[asset_selector]`, found `{other}`"
                );
                return Err(in_asset(ValueError::new(message).under(path.steps())));
            }
        };
        let allowed = guide.field.map_or(&[][..], |field| &field.allowed);
        choices.assets.retain(|AssetInfo { type_name, .. }| match shape {
            Shape::Reference { target: name } | Shape::Named { name } => {
                self.registry.is_a(type_name, name)
            }
            Shape::Polymorphic { bound } => {
                self.registry.find(type_name).is_some_and(|info| info.implements.contains(bound))
            }
            _ => {
                allowed.is_empty() || allowed.iter().any(|name| self.registry.is_a(type_name, name))
            }
        });
        Ok((choices, shape.clone()))
    }
}
