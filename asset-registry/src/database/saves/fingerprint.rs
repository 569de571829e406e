//! Tells two machines whether they agree.

use std::fmt;

use blake3::Hasher;

use crate::metadata::{FieldInfo, TypeInfo};
use crate::{Database, Key, Result, Search, Value};

/// How many assets are resolved before they are let go.
const AT_ONCE: usize = 1024;

/// Hashes of a game's types and of its content. Send it, and compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fingerprint {
    /// Covers the linked types' names, versions, fields, variants and defaults, but not their
    /// order, docs or editor hints.
    pub types: [u8; 16],
    /// Covers each asset's id, type and resolved values, but not names, folders, layout, or whether
    /// it comes from a folder or a pack. Excluded assets do not count.
    pub content: [u8; 16],
}

impl Fingerprint {
    /// The two hashes, one after the other.
    pub fn to_bytes(self) -> [u8; 32] {
        std::array::from_fn(|index| [self.types, self.content][index / 16][index % 16])
    }

    /// The other way round.
    pub fn from_bytes(bytes: [u8; 32]) -> Fingerprint {
        let [types, content] =
            [0, 16].map(|start| std::array::from_fn(|index| bytes[start + index]));
        Fingerprint { types, content }
    }
}

/// The two hashes in hexadecimal, with a hyphen between them.
impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [types, content] = [self.types, self.content].map(u128::from_be_bytes);
        write!(formatter, "{types:032x}-{content:032x}")
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Database {
    /// The fingerprint of this program's types and this content. It reads every asset, and fails if one is broken.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        let (mut types, mut content) = (Hasher::new(), Hasher::new());
        let linked = self.registry.types().filter(|info| self.registry.is_linked(&info.name));
        linked.for_each(|info| add(&structure(info), &mut types));
        for assets in self.search(&Search::all().with_hidden()).chunks(AT_ONCE) {
            let scratch = self.scratch();
            for info in assets {
                let asset = scratch.resolve(info.id.as_str())?;
                let is_template = asset.document.header.is_template.into();
                let facts = vec![
                    asset.id().into(),
                    asset.type_name.as_str().into(),
                    is_template,
                    asset.complete(&self.registry),
                ];
                add(&facts.into(), &mut content);
            }
        }
        let [types, content] = [types, content]
            .map(|it| it.finalize())
            .map(|it| std::array::from_fn(|at| it.as_bytes()[at]));
        Ok(Fingerprint { types, content })
    }
}

fn structure(info: &TypeInfo) -> Value {
    let fields = |all: &[FieldInfo]| {
        let describe = |it: &FieldInfo| {
            vec![
                it.shape.to_string().into(),
                it.key.as_deref().unwrap_or_default().into(),
                it.default.clone().unwrap_or_default(),
            ]
        };
        Value::object(all.iter().map(|it| (&*it.name, describe(it).into())))
    };
    let variants = Value::object(info.variants.iter().map(|it| (&*it.name, fields(&it.fields))));
    let default = info.default.clone().unwrap_or_default();
    vec![
        info.name.as_str().into(),
        info.version.unwrap_or(1).into(),
        fields(&info.fields),
        variants,
        default,
    ]
    .into()
}

/// Equal values hash alike, whatever their key order and however their numbers are spelt.
fn add(value: &Value, hasher: &mut Hasher) {
    match value {
        Value::List(items) => {
            hasher.update(b"[");
            items.iter().for_each(|item| add(item, hasher));
        }
        Value::Object(object) => {
            let mut entries: Vec<(&Key, &Value)> = object.iter().collect();
            entries.sort_by_key(|(key, _)| {
                (!object.is_ordered() || key.text().is_none()).then_some(*key)
            });
            hasher.update(b"{");
            for (key, item) in entries {
                add(&key.written().into(), hasher);
                add(item, hasher);
            }
        }
        Value::Number(number) => {
            let whole = number
                .as_i128()
                .map(|it| it.to_string())
                .or_else(|| number.as_u128().map(|it| it.to_string()));
            hasher.update(
                whole
                    .unwrap_or_else(|| crate::Number::from(number.as_f64()).to_string())
                    .as_bytes(),
            );
        }
        other => drop(hasher.update(other.to_string().as_bytes())),
    }
    hasher.update(b";");
}
