//! Tells two machines whether they agree.

use std::fmt;

use blake3::Hasher;

use crate::metadata::{FieldInfo, TypeInfo};
use crate::workspace::Workspace;
use crate::{Key, Result, Value};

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

pub(crate) fn fingerprint(workspace: &Workspace) -> Result<Fingerprint> {
    let mut survey = workspace.survey().locked()?;
    let snapshot = survey.resolver.snapshot();
    let registry = snapshot.registry();
    let mut types = Hasher::new();
    for info in registry.types().filter(|info| registry.is_linked(&info.name)) {
        add(&structure(info), &mut types);
    }
    let mut content = Hasher::new();
    for entry in
        snapshot.entries().filter(|entry| !entry.header.is_excluded && snapshot.is_present(entry))
    {
        survey.resolver.evict_if_full();
        let asset = survey.resolver.resolve(entry.header.id.as_str())?;
        let is_template = asset.document.header.is_template.into();
        let facts = vec![
            asset.id().into(),
            asset.type_name.as_str().into(),
            is_template,
            asset.complete(registry),
        ];
        add(&facts.into(), &mut content);
    }
    let shortened =
        |hasher: Hasher| std::array::from_fn(|index| hasher.finalize().as_bytes()[index]);
    Ok(Fingerprint { types: shortened(types), content: shortened(content) })
}

pub(crate) fn structure(info: &TypeInfo) -> Value {
    let fields = |all: &[FieldInfo]| {
        let describe = |field: &FieldInfo| {
            vec![
                field.shape.to_string().into(),
                field.key.as_deref().unwrap_or_default().into(),
                field.default.clone().unwrap_or_default(),
            ]
        };
        Value::object(all.iter().map(|field| (&*field.name, describe(field).into())))
    };
    let variants = Value::object(
        info.variants.iter().map(|variant| (&*variant.name, fields(&variant.fields))),
    );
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
                .map(|whole| whole.to_string())
                .or_else(|| number.as_u128().map(|whole| whole.to_string()));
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
