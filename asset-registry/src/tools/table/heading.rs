//! What the text above a column means.

use asset_core::__private::{nearest, variant_key};
use foldhash::HashMap;

use super::shield::{shielded, unshielded_name};
use crate::inherit::{Content, Guide};
use crate::metadata::{FieldInfo, Shape};
use crate::{FieldPath, Step, Value};

/// The keys of an asset's header that a table has columns for, after `id`.
pub(super) const HEADER_KEYS: [&str; 4] = ["name", "group", "category", "prototype"];
/// Stands for the empty path, in a type that is one value.
const WHOLE: &str = "$value";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Heading {
    Id,
    Header(&'static str),
    Field(FieldPath),
}

/// Text without its case, spaces and punctuation.
pub(super) fn loosely(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The headings that a table of one type has today.
pub(super) struct Headings<'a> {
    guide: Guide<'a>,
    /// In the order of an export.
    pub(super) all: Vec<(String, Heading)>,
    exact: HashMap<String, Heading>,
    /// `None` where two headings are alike.
    loose: HashMap<String, Option<Heading>>,
}

impl<'a> Headings<'a> {
    pub(super) fn new(paths: impl Iterator<Item = FieldPath>, guide: Guide<'a>) -> Headings<'a> {
        let field = |path: FieldPath| match spelt_plainly(&path) {
            text if text.is_empty() => (WHOLE.to_owned(), Heading::Field(path)),
            text if loosely(&text) == "id" => {
                (format!("[{}]", Value::from(text)), Heading::Field(path))
            }
            text => (text, Heading::Field(path)),
        };
        let fields: Vec<(String, Heading)> = paths.map(field).collect();
        let mut loose = HashMap::default();
        for (text, heading) in &fields {
            loose
                .entry(loosely(text))
                .and_modify(|clash| *clash = None)
                .or_insert(Some(heading.clone()));
        }
        loose.insert("id".to_owned(), Some(Heading::Id));
        let mut all = vec![("id".to_owned(), Heading::Id)];
        let mut exact = HashMap::default();
        for key in HEADER_KEYS {
            // A field has the first claim to its name.
            let is_field = loose.contains_key(key) || by_metadata(&[key.into()], guide).is_some();
            all.push((
                if is_field { format!("${key}") } else { key.to_owned() },
                Heading::Header(key),
            ));
            exact.insert(format!("${key}"), Heading::Header(key));
            loose.extend((!is_field).then(|| (key.to_owned(), Some(Heading::Header(key)))));
        }
        all.extend(fields);
        exact.extend(all.iter().cloned());
        Headings { guide, all, exact, loose }
    }

    pub(super) fn texts(&self) -> Vec<String> {
        self.all.iter().map(|(text, _)| shielded(text)).collect()
    }

    pub(super) fn find(&self, cell: &str) -> Option<Heading> {
        let find = |text: &str| {
            let path = || by_metadata(text.parse::<FieldPath>().ok()?.steps(), self.guide);
            let exact = self
                .exact
                .get(text)
                .or_else(|| self.exact.get(&text.to_lowercase()).filter(|_| text.starts_with('$')));
            // Keys that differ in punctuation are two keys, but one in another case is a slip.
            let in_known_case = |path: FieldPath| {
                let text = path.to_string();
                let heading = Heading::Field(path);
                let is_alike = |other: &&Heading| matches!(other, Heading::Field(own) if own.to_string().to_lowercase() == text.to_lowercase());
                self.loose
                    .get(&loosely(&text))
                    .and_then(Option::as_ref)
                    .filter(is_alike)
                    .cloned()
                    .unwrap_or(heading)
            };
            let field = || path().filter(|_| loosely(text) != "id").map(in_known_case);
            exact.cloned().or_else(field).or_else(|| self.loose.get(&loosely(text))?.clone())
        };
        let text = unshielded_name(cell);
        find(text).or_else(|| {
            let (name, unit) = text.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
            find(name.trim()).filter(|heading| self.has_unit(heading, unit.trim()))
        })
    }

    fn has_unit(&self, heading: &Heading, unit: &str) -> bool {
        let Heading::Field(path) = heading else { return false };
        unit_at(path, self.guide).is_some_and(|own| own.eq_ignore_ascii_case(unit))
    }

    /// The heading that `cell` was perhaps meant to be.
    pub(super) fn nearest(&self, cell: &str) -> Option<&str> {
        let texts = || self.all.iter().map(|(text, _)| &**text);
        let ends_alike = |text: &&str| text.rsplit('.').next().map(loosely) == Some(loosely(cell));
        nearest(cell.trim(), texts()).or_else(|| texts().find(ends_alike))
    }
}

/// A key that is a variant with data is written as in `Enemy(Drone)`.
fn spelt_plainly(path: &FieldPath) -> String {
    let plain = |step: &Step| {
        variant_key::respelt(step.text()).map_or_else(|| step.clone(), |text| text.as_str().into())
    };
    path.steps().iter().map(plain).collect::<FieldPath>().to_string()
}

fn by_metadata(steps: &[Step], guide: Guide<'_>) -> Option<FieldPath> {
    follow(steps, guide).map(|(path, _)| path).filter(|path| !path.is_empty())
}

/// A path that no asset need have yet, under today's names, and the last field on it.
fn follow<'a>(steps: &[Step], mut guide: Guide<'a>) -> Option<(FieldPath, Option<&'a FieldInfo>)> {
    let mut path = FieldPath::default();
    let mut last = None;
    for step in steps {
        let fields: Vec<&FieldInfo> = match guide.content(&Value::Null) {
            Content::Struct(info) => info.fields.iter().collect(),
            Content::Enum(info) => {
                info.variants.iter().flat_map(|variant| &variant.fields).collect()
            }
            Content::Other(Shape::Map { .. }) => {
                let key = guide.key_named(&Value::Null, step.text());
                (guide, path) = (guide.entry(&Value::Null, &key), path.join(&key));
                continue;
            }
            Content::Other(
                Shape::List { .. }
                | Shape::Array { .. }
                | Shape::Tuple { .. }
                | Shape::Vector { .. },
            ) => {
                let is_vector = matches!(guide.bare().shape, Shape::Vector { .. });
                path = path.join(if is_vector {
                    step.text().to_lowercase().as_str().into()
                } else {
                    step.clone()
                });
                guide = guide.item(step.index().unwrap_or_default());
                continue;
            }
            // What a polymorphic value has shows only in each row.
            _ if matches!(guide.bare().shape, Shape::Polymorphic { .. } | Shape::Value) => {
                path = path.join(step.clone());
                continue;
            }
            _ => return None,
        };
        let is_like = |field: &&&FieldInfo| {
            let mut names = [&field.name, &field.display_name].into_iter().chain(&field.aliases);
            names.any(|name| loosely(name) == loosely(step.text()))
        };
        let field = *fields
            .iter()
            .find(|field| field.name == step.text())
            .or_else(|| fields.iter().find(is_like))?;
        let is_position = step.position().is_some();
        path = path.join(if is_position { step.clone() } else { field.name.as_str().into() });
        guide = match guide.content(&Value::Null) {
            Content::Struct(_) => guide.entry(&Value::Null, &crate::Key::new(&field.name)),
            _ => guide.at_field(Some(field)),
        };
        last = Some(field);
    }
    Some((path, last))
}

pub(super) fn unit_at<'a>(path: &FieldPath, guide: Guide<'a>) -> Option<&'a str> {
    let (_, field) = follow(path.steps(), guide)?;
    field?.unit.as_deref()
}
