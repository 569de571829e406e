//! Picking assets for fields.

use asset_core::__private::{TypeLookup, marker, part_as};

use super::{AssetInfo, Database, Search};
use crate::inherit::Route;
use crate::metadata::{SelectorInfo, Shape};
use crate::{
    AsPath, Asset, AssetType, Described, Error, ErrorKind, FieldPath, Result, Value, ValueError,
    reflect,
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

impl Database {
    /// The list that `#[asset_selector]` on `T` describes, or else all the assets that are a `T`.
    pub fn choices<T: AssetType + ?Sized>(&self) -> Choices {
        self.choices_of(&T::describe().name())
    }

    /// The assets that can be picked for the field at `path` of an asset: those on its type's list
    /// that the field can hold.
    pub fn choices_at(&self, id: impl AsRef<str>, path: impl AsPath) -> Result<Choices> {
        Ok(self.field_choices(id.as_ref(), &*path.as_path()?)?.0)
    }

    /// Stores `choice` in the field at `path`: its id in a reference, and a copy in any other field.
    pub fn pick(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        choice: impl AsRef<str>,
    ) -> Result<()> {
        let (id, path) = (id.as_ref(), path.as_path()?);
        let choice = self.info(choice)?;
        let (choices, shape) = self.field_choices(id, &path)?;
        if !choices.assets.contains(&choice) {
            let message = format!(
                "`{}`, a `{}`, is not on the list \"{}\" for `{path}`",
                choice.id, choice.type_name, choices.name
            );
            return Err(Error::new(ErrorKind::WrongType, message).in_asset(&id.into()));
        }
        let value = match shape {
            Shape::Id | Shape::Reference { .. } => Value::Id(choice.id),
            shape => Value::object([(marker::REPLACE, self.copy_of(&choice, &shape)?)]),
        };
        self.set(id, &*path, value)
    }

    fn copy_of(&self, choice: &AssetInfo, field: &Shape) -> Result<Value> {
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

    /// Like [`choices`](Self::choices), for a type or trait by its name.
    pub fn choices_of(&self, type_name: &str) -> Choices {
        let info = self.registry.find(type_name);
        let SelectorInfo { name, filter } =
            info.and_then(|info| info.selector.clone()).unwrap_or(SelectorInfo {
                name: info.map_or("Asset", |info| &info.display_name).to_owned(),
                filter: type_name.to_owned(),
            });
        let mut assets = self.search(&Search::all().with_hidden().of_type(&filter));
        assets.retain(|asset| !asset.is_template);
        Choices { name, assets }
    }

    /// The choices for a field, and its shape without any `Option`.
    fn field_choices(&self, id: &str, path: &FieldPath) -> Result<(Choices, Shape)> {
        let (data, resolved) = (self.data(id)?, self.resolve(id)?);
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
                self.registry.find(type_name).is_some_and(|it| it.implements.contains(bound))
            }
            _ => {
                allowed.is_empty() || allowed.iter().any(|name| self.registry.is_a(type_name, name))
            }
        });
        Ok((choices, shape.clone()))
    }
}
