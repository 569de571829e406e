//! Looks inside the values that users' serde code saves.
//!
//! They stay in serde's form and are inherited whole. The traced shape leads to the ids and the
//! asset types in them. Where that has holes, the linked code shows what it can by writing the value again.

use asset_core::__private::{Mode, Reader, TypeLookup, rewritten, rust_name, to_serde_form};

use super::guide::{Content, Guide};
use super::normalise::normalised;
use super::overlay::overlay;
use super::serde_form::{tagged, without_marker};
use super::versions::Versions;
use super::walk::walk_deep;
use crate::guard::guarded;
use crate::metadata::traced::linked;
use crate::metadata::{Layout, SerdeCode, Shape, TypeInfo};
use crate::{Descriptor, Registry, Value, ValueError};

/// A saved description may have a type stand in for itself.
const MOST_STAND_INS: u8 = 16;

/// What an opaque value's own code writes after reading it.
pub(super) struct Evidence<'a> {
    pub(super) written: Value,
    /// The registered types of its parts, once for each part.
    pub(super) types: Vec<&'a TypeInfo>,
}

impl<'a> Guide<'a> {
    /// The same place as its own serde code reads it, if it is opaque and that was traced.
    pub(crate) fn inside(self, tags: &Value) -> Option<Guide<'a>> {
        let bare = self.bare();
        let traced = match bare.shape {
            _ if self.is_traced => return None,
            Shape::Opaque => &bare.field?.traced,
            _ => &self.type_info(tags)?.traced,
        };
        Some(Guide {
            is_traced: true,
            has_linked_code: self.is_code_linked(tags),
            is_nullable: bare.is_nullable,
            hints: None,
            ..bare.with(traced.as_ref()?, false)
        })
    }

    /// The asset type here, if it lies inside an opaque value and has no traced shape of its own.
    pub(super) fn stand_in(self) -> Option<Shape> {
        let info = self.type_info(&Value::Null).filter(|info| info.layout == Layout::Opaque)?;
        Some(Shape::Named {
            name: info.stands_for.clone().filter(|_| self.stand_ins < MOST_STAND_INS)?,
        })
    }

    /// The place as the type that `stand_in` gave.
    pub(super) fn as_own<'s>(self, shape: &'s Shape) -> Guide<'s>
    where
        'a: 's,
    {
        Guide { stand_ins: self.stand_ins + 1, ..Guide::new(self.registry, shape) }
    }

    /// Whether the value here is opaque, and nothing is known of its shape.
    pub(crate) fn is_untraced(self, tags: &Value) -> bool {
        matches!(self.content(tags), Content::Whole)
            && *self.bare().shape != Shape::Duration
            && self.inside(tags).is_none()
            && self.stand_in().is_none()
    }

    fn code(self, tags: &Value) -> SerdeCode {
        let found = match self.bare() {
            Guide { shape: Shape::Opaque, field, .. } => field.map(|field| field.code),
            _ => self.type_info(tags).map(|info| info.code),
        };
        found.unwrap_or_default()
    }

    /// Whether this program can run the serde code of the opaque value here, or around here.
    pub(super) fn is_code_linked(self, tags: &Value) -> bool {
        if self.is_traced { self.has_linked_code } else { self.code(tags).linked.is_some() }
    }

    /// `None` unless the value here is opaque and linked, and its traced shape has holes.
    pub(super) fn evidence(
        self,
        layer: &Value,
        base: Option<&Value>,
    ) -> Option<Result<Evidence<'a>, ValueError>> {
        let SerdeCode { linked, has_holes } = self.code(layer);
        let code = linked.filter(|_| {
            has_holes && !self.is_traced && !(layer.is_null() && self.bare().is_nullable)
        })?;
        let value = overlay(base, layer, self.bases)?;
        let outcome = guarded(code, "`Deserialize`", || rewritten(code, &value))
            .map_err(|panic| ValueError::new(panic.message()));
        Some(outcome.flatten().map(|(written, names)| Evidence {
            written,
            types: registered_types(&names, code, self.registry),
        }))
    }
}

/// serde's names have no paths, so those that the Rust names show to be another crate's do not count.
fn registered_types<'a>(
    names: &[&'static str],
    own: &Descriptor,
    registry: &'a Registry,
) -> Vec<&'a TypeInfo> {
    let (rust_names, serde_names): (Vec<&str>, Vec<&str>) =
        names.iter().partition(|name| name.contains("::"));
    let candidates = registry
        .descriptors()
        .filter(|it| it.id() != own.id() && serde_names.contains(&it.serde_name()));
    let occurrences = |descriptor: &'static Descriptor| {
        let is_namesake = |name: &&&str| {
            rust_name::identifier(name) == descriptor.serde_name()
                && linked(name.trim_start_matches('&')).is_none_or(|it| it.id() != descriptor.id())
        };
        let met = serde_names.iter().filter(|name| **name == descriptor.serde_name()).count();
        let count = met.saturating_sub(rust_names.iter().filter(is_namesake).count());
        std::iter::repeat_n(registry.find_by_id(descriptor.id()), count).flatten()
    };
    candidates.flat_map(occurrences).collect()
}

impl TypeInfo {
    /// Whether it is opaque, and its migrations run once its traced shape is entered.
    pub(super) fn is_migrated_inside(&self, registry: &Registry) -> bool {
        let Some(Shape::Named { name }) = &self.traced else { return false };
        registry.find(name).is_some_and(|traced| traced.stands_for.as_ref() == Some(&self.name))
    }

    /// The registered type that this one is or stands for.
    pub(crate) fn registered<'a>(&'a self, registry: &'a Registry) -> Option<&'a TypeInfo> {
        match &self.stands_for {
            Some(name) => registry.find(name),
            None => Some(self).filter(|own| !own.is_inner()),
        }
    }
}

/// An opaque value with its ids marked and its asset types up to date.
pub(super) fn normalised_inside(
    layer: Value,
    base: Option<&Value>,
    guide: Guide<'_>,
    versions: Option<&Versions>,
) -> Result<Value, ValueError> {
    let layer = match (guide.inside(&layer), guide.stand_in()) {
        (Some(inside), _) => normalised(&layer, base, inside, versions)?,
        (_, Some(shape)) if let Some(versions) = versions => {
            migrated_stand_in(layer, guide.as_own(&shape), versions)?
        }
        _ => layer,
    };
    match (guide.evidence(&layer, base), versions) {
        (Some(Ok(evidence)), Some(versions)) => {
            refuse_old_versions(&layer, &evidence, guide, versions)?
        }
        (Some(Err(cause)), Some(versions)) => versions.note_unreadable(cause),
        _ => {}
    }
    Ok(layer)
}

/// Migrations work on the notation, so the value goes there and back.
fn migrated_stand_in(
    value: Value,
    guide: Guide<'_>,
    versions: &Versions,
) -> Result<Value, ValueError> {
    let (earlier, registry) = (versions.migration_count(), guide.registry);
    let today = normalised(&value, None, guide, Some(versions))?;
    let descriptor = guide
        .newtypes()
        .next()
        .or(guide.type_info(&today))
        .and_then(|info| registry.descriptor(&info.name).ok());
    let Some(descriptor) = descriptor.filter(|_| versions.migration_count() > earlier) else {
        return Ok(value);
    };
    let write = || to_serde_form(&*Reader::new(registry, Mode::Load).build(descriptor, &today)?);
    guarded(descriptor, "a conversion", write).map_err(|panic| ValueError::new(panic.message()))?
}

/// Runs the migrations of the asset type that `traced` stands for.
pub(super) fn migrate(
    value: &mut Value,
    traced: &TypeInfo,
    is_override: bool,
    registry: &Registry,
    versions: &Versions,
) -> Result<(), ValueError> {
    let own = traced
        .registered(registry)
        .filter(|own| traced.layout != Layout::Opaque && versions.is_pending(own));
    let Some(own) = own else { return Ok(()) };
    let shape = Shape::Named { name: own.name.clone() };
    let is_enum = traced.layout == Layout::Enum && own.layout == Layout::Enum;
    if let Some(object) = value.as_object_mut().filter(|_| is_enum) {
        *object = tagged(object, None, Guide::new(registry, &shape));
    }
    versions.migrate(value, own, is_override, registry)?;
    if let Some(object) = value.as_object_mut().filter(|_| is_enum) {
        *object = without_marker(object.clone(), traced);
    }
    Ok(())
}

/// A part that lies in a hole of the traced shape cannot be reached by its migrations.
fn refuse_old_versions(
    layer: &Value,
    evidence: &Evidence<'_>,
    guide: Guide<'_>,
    versions: &Versions,
) -> Result<(), ValueError> {
    let mut unreached: Vec<&TypeInfo> =
        evidence.types.iter().copied().filter(|info| versions.is_pending(info)).collect();
    if let Some(inside) = guide.inside(layer).filter(|_| !unreached.is_empty()) {
        walk_deep(layer, None, inside, &mut |node| {
            for reached in
                node.types().filter(|info| info.layout != Layout::Opaque || !info.is_inner())
            {
                let name = reached.stands_for.as_ref().unwrap_or(&reached.name);
                unreached
                    .iter()
                    .position(|info| info.name == *name)
                    .map(|index| unreached.swap_remove(index));
            }
            true
        });
    }
    let Some(TypeInfo { name, version, .. }) = unreached.first() else { return Ok(()) };
    Err(ValueError::new(format!(
        "it holds an old version of `{name}` inside serde code whose shape cannot be learned, so no migration can reach it; \
         update it by hand and set `versions.{name}` to {}",
        version.unwrap_or(1)
    )))
}
