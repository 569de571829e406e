//! Reads one value or a map of them from any serde format, and notes what serde passes over.

use std::cell::RefCell;
use std::fmt;

use asset_core::__private::{Dropped, Seed, TypeLookup};
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, Visitor};

use crate::{Descriptor, Error, ErrorKind, FieldPath, Reflect, Registry, Step, ValueError};

pub(super) struct Entry {
    /// `None` for the value of a whole file.
    pub(super) key: Option<String>,
    pub(super) value: Box<dyn Reflect>,
}

pub(super) struct Reading<'a> {
    descriptor: &'static Descriptor,
    registry: &'a Registry,
    is_each: bool,
    /// Whether it notes the path of what serde passes over. Otherwise it has only the names of fields.
    pub(super) follows_paths: bool,
    dropped: RefCell<Vec<Dropped>>,
    ignored: RefCell<Vec<FieldPath>>,
    /// Where the error was.
    pub(super) failed_at: RefCell<FieldPath>,
}

impl TypeLookup for Reading<'_> {
    fn descriptor(&self, name: &str) -> Result<&'static Descriptor, ValueError> {
        self.registry.descriptor(name)
    }

    fn dropped(&self) -> Option<&RefCell<Vec<Dropped>>> {
        Some(&self.dropped)
    }
}

impl<'a> Reading<'a> {
    pub(super) fn new(
        descriptor: &'static Descriptor,
        registry: &'a Registry,
        is_each: bool,
    ) -> Reading<'a> {
        let (dropped, ignored, failed_at) = Default::default();
        Reading { descriptor, registry, is_each, follows_paths: true, dropped, ignored, failed_at }
    }

    /// `K` is what the format reads any key as, and `id_of` turns that into text.
    pub(super) fn entries<'de, D: Deserializer<'de>, K: DeserializeOwned>(
        &self,
        input: D,
        id_of: fn(K) -> String,
    ) -> Result<Vec<Entry>, D::Error> {
        if self.is_each {
            return input.deserialize_map(Each { reading: self, id_of });
        }
        One { reading: self, key: None }.deserialize(input).map(|entry| vec![entry])
    }

    pub(super) fn into_dropped(self) -> Vec<Error> {
        let ignored = self.ignored.into_inner();
        let registry = self.registry;
        let warning = |message: String| Error::new(ErrorKind::Invalid, message);
        let is_tag = |name: &str| {
            registry
                .types()
                .any(|info| info.tag.as_deref() == Some(name) && info.variants.is_empty())
        };
        let name_of = |path: &FieldPath| {
            path.steps().last().map(|step| step.text().to_owned()).unwrap_or_default()
        };
        let with_path = ignored.iter().filter(|path| !is_tag(&name_of(path)));
        let mut all: Vec<Error> = with_path
            .map(|path| {
                warning("the type has no such field, so it is left out".into()).under(path.steps())
            })
            .collect();
        // Under `flatten` and `tag` the input is gathered first, so its paths are lost.
        all.extend(self.dropped.into_inner().into_iter().filter_map(|dropped| match dropped {
            Dropped::UnknownField(name)
                if is_tag(&name) || ignored.iter().any(|path| name_of(path) == name) =>
            {
                None
            }
            Dropped::UnknownField(name) => {
                Some(warning(format!("the type has no field `{name}`, so it is left out")))
            }
            Dropped::UnknownVariant(name) => Some(warning(format!(
                "the unknown variant `{name}` is read as the one marked `other`"
            ))),
            Dropped::RepeatedKey(key) => Some(warning(format!(
                "a map has the key {key} twice, so only its last value is kept"
            ))),
        }));
        all
    }
}

struct One<'a> {
    reading: &'a Reading<'a>,
    key: Option<String>,
}

impl<'de> DeserializeSeed<'de> for One<'_> {
    type Value = Entry;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Entry, D::Error> {
        let One { reading, key } = self;
        let start: FieldPath = key.iter().map(|key| Step::from(&**key)).collect();
        let mut note = |path: serde_ignored::Path<'_>| {
            reading.ignored.borrow_mut().push(ignored_path(&path, &start))
        };
        let mut track = serde_path_to_error::Track::new();
        let seed = Seed { descriptor: reading.descriptor, types: reading };
        let read = if reading.follows_paths {
            let input = serde_ignored::Deserializer::new(input, &mut note);
            seed.deserialize(serde_path_to_error::Deserializer::new(input, &mut track))
        } else {
            seed.deserialize(serde_path_to_error::Deserializer::new(input, &mut track))
        };
        read.map(|value| Entry { key, value }).inspect_err(|_| {
            let path = track.path();
            reading.failed_at.replace(
                start.steps().iter().cloned().chain(path.iter().filter_map(failed_step)).collect(),
            );
        })
    }
}

fn ignored_path(path: &serde_ignored::Path<'_>, start: &FieldPath) -> FieldPath {
    use serde_ignored::Path;
    match path {
        Path::Root => start.clone(),
        Path::Seq { parent, index } => ignored_path(parent, start).join(*index),
        Path::Map { parent, key } => ignored_path(parent, start).join(&**key),
        Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => ignored_path(parent, start),
    }
}

fn failed_step(segment: &serde_path_to_error::Segment) -> Option<Step> {
    use serde_path_to_error::Segment;
    match segment {
        Segment::Seq { index } => Some((*index).into()),
        Segment::Map { key: name } | Segment::Enum { variant: name } => Some((&**name).into()),
        Segment::Unknown => None,
    }
}

struct Each<'a, K> {
    reading: &'a Reading<'a>,
    id_of: fn(K) -> String,
}

impl<'de, K: DeserializeOwned> Visitor<'de> for Each<'_, K> {
    type Value = Vec<Entry>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map from ids to assets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<Entry>, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key()? {
            entries.push(
                map.next_value_seed(One { reading: self.reading, key: Some((self.id_of)(key)) })?,
            );
        }
        Ok(entries)
    }
}
