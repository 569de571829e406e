//! Lays assets' data out in columns.

use asset_core::__private::marker;
use foldhash::HashMap;

use super::DecimalMark;
use super::cell::written;
use crate::inherit::{Content, Guide, key_of};
use crate::metadata::{Layout, Shape};
use crate::{FieldPath, Key, Step, Value};

/// A longer array is one cell.
const LONGEST_SPREAD_ARRAY: usize = 16;

/// What one cell shows. For a variant with data or a polymorphic value, that is its name.
pub(super) struct Leaf {
    pub(super) value: Value,
    pub(super) text: String,
}

pub(super) type Leaves = Vec<(FieldPath, Leaf)>;

pub(super) fn leaves(data: &Value, guide: Guide<'_>, mark: DecimalMark) -> Leaves {
    let mut found = Vec::new();
    add_leaves(data, guide, FieldPath::default(), None, mark, &mut found);
    // A struct without fields needs no column.
    found.retain(|(path, leaf)| !path.is_empty() || leaf.text != "{}");
    found
}

fn add_leaves(
    value: &Value,
    guide: Guide<'_>,
    path: FieldPath,
    item_key: Option<&str>,
    mark: DecimalMark,
    found: &mut Leaves,
) {
    let leaf = |value: &Value| Leaf { text: written(value, guide, mark), value: value.clone() };
    let count = found.len();
    let parts = parts(value, guide);
    found.extend(tag(value).filter(|_| parts.is_some()).map(|tag| (path.clone(), leaf(tag))));
    for (step, inner, inner_guide) in
        parts.into_iter().flatten().filter(|part| Some(part.0.text()) != item_key)
    {
        let item_key = guide.bare().key.filter(|_| value.as_list().is_some());
        add_leaves(inner, inner_guide, path.join(step), item_key, mark, found);
    }
    if found.len() == count {
        found.push((path.clone(), leaf(value)));
    }
}

pub(super) fn tag(value: &Value) -> Option<&Value> {
    value.get(marker::VARIANT).or(value.get(marker::TYPE))
}

/// `None` for a value that is one cell.
fn parts<'v, 'g>(value: &'v Value, guide: Guide<'g>) -> Option<Vec<(Step, &'v Value, Guide<'g>)>> {
    let has = |key: &Key| value.get(key).is_some();
    let items = match (value, guide.content(value)) {
        (_, Content::Whole) => return None,
        _ if has(marker::VALUE)
            || has(marker::SOME)
            || (has(marker::TYPE) && has(marker::VARIANT)) =>
        {
            return None;
        }
        (Value::Object(object), _) => {
            let entries = object.iter().filter(|(key, _)| key.text().is_some());
            return Some(
                entries.map(|(key, part)| (key.into(), part, guide.entry(value, key))).collect(),
            );
        }
        _ => value.as_list()?,
    };
    let steps: Vec<Step> = match (guide.bare().key, guide.content(value)) {
        (Some(field), _) => {
            let keys: Vec<Key> =
                items.iter().map(|item| key_of(item, field)).collect::<Option<_>>()?;
            let distinct: foldhash::HashSet<&Key> = keys.iter().collect();
            (distinct.len() == keys.len()).then(|| keys.iter().map(Step::from).collect())?
        }
        (_, Content::Other(Shape::Vector { labels, .. })) if labels.len() == items.len() => {
            labels.iter().map(|label| label.as_str().into()).collect()
        }
        _ if items.len() > LONGEST_SPREAD_ARRAY => return None,
        (_, Content::Other(Shape::Array { .. } | Shape::Tuple { .. })) => {
            (0..items.len()).map(Step::from).collect()
        }
        (_, Content::Struct(info)) if info.layout == Layout::Tuple => {
            (0..items.len()).map(Step::from).collect()
        }
        _ => return None,
    };
    Some(
        steps
            .into_iter()
            .zip(items)
            .enumerate()
            .map(|(at, (step, item))| (step, item, guide.item(at)))
            .collect(),
    )
}

/// The paths that any row has a cell for, each beside its relatives.
#[derive(Default)]
pub(super) struct Columns {
    /// A value from this column, and one that says something if there is any.
    sample: Option<Value>,
    below: Vec<(Step, Columns)>,
    places: HashMap<Step, usize>,
}

fn is_hollow(value: &Value) -> bool {
    value.is_null()
        || value.as_list().is_some_and(<[Value]>::is_empty)
        || value.as_object().is_some_and(|fields| fields.is_empty())
}

impl Columns {
    pub(super) fn add(&mut self, leaves: &Leaves) {
        for (path, leaf) in leaves {
            let column = path.steps().iter().fold(&mut *self, |above, step| {
                let place = *above.places.entry(step.clone()).or_insert(above.below.len());
                if place == above.below.len() {
                    above.below.push((step.clone(), Columns::default()));
                }
                &mut above.below[place].1
            });
            if column.sample.as_ref().is_none_or(is_hollow) {
                column.sample = Some(leaf.value.clone());
            }
        }
    }

    /// Each column with a value from it.
    pub(super) fn list(&self) -> Vec<(FieldPath, Value)> {
        let mut found = Vec::new();
        self.collect(FieldPath::default(), &mut found);
        found
    }

    fn collect(&self, path: FieldPath, found: &mut Vec<(FieldPath, Value)>) {
        // Where other rows have parts, a row that has none just leaves those cells blank.
        let sample =
            self.sample.as_ref().filter(|sample| self.below.is_empty() || !is_hollow(sample));
        found.extend(sample.map(|sample| (path.clone(), sample.clone())));
        self.below.iter().for_each(|(step, below)| below.collect(path.join(step.clone()), found));
    }
}
