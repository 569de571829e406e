//! What a loaded value refers to, and how much memory it takes.

use asset_core::__private::{FieldOption, Kind, Part, View, field, record_of};

use crate::{AssetId, Bytes, MAX_DEPTH, Reflect, Value};

#[derive(Default)]
pub(super) struct Contents {
    /// The references that load with it, each with whether it must be ready first.
    pub(super) references: Vec<(AssetId, bool)>,
    pub(super) bytes: usize,
    pub(super) warnings: Vec<crate::Error>,
}

impl Contents {
    pub(super) fn of(value: &dyn Reflect) -> Contents {
        let mut contents = Contents::default();
        contents.visit_owned(value, "queue", 0);
        contents
    }

    /// A value that has memory of its own, rather than lying in its owner.
    fn visit_owned(&mut self, value: &dyn Reflect, load: &str, depth: usize) {
        self.bytes += size_of_val(value);
        self.visit(value.into(), load, depth);
    }

    /// `load` is the mark of the nearest field around it that has one.
    fn visit(&mut self, part: Part<'_>, load: &str, depth: usize) {
        let depth = depth + 1;
        match (part.view(), part) {
            _ if depth > 3 * MAX_DEPTH => {}
            (View::Id(id), _) if matches!(part.descriptor().kind, Kind::Reference(_)) => {
                self.references.extend(
                    (load != "none" && !id.is_empty()).then(|| (id.clone(), load == "preload")),
                );
            }
            (View::Text(text), _) => self.bytes += text.len(),
            (View::Value(value), _) => self.bytes += size_of_value(value),
            (View::Foreign(_), _) => {
                self.bytes += part.as_any().downcast_ref::<Bytes>().map_or(0, |bytes| bytes.len())
            }
            (View::Option(Some(inner)), _) => self.visit(inner.into(), load, depth),
            (View::Pointer(inner) | View::Dynamic(inner), _) => {
                self.visit_owned(inner, load, depth)
            }
            (View::List(list), _) => {
                match list.item(0).filter(|first| first.reflect_view().as_number().is_some()) {
                    Some(number) => self.bytes += size_of_val(number) * list.length(),
                    None => (0..list.length())
                        .filter_map(|index| list.item(index))
                        .for_each(|part| self.visit_owned(part, load, depth)),
                }
            }
            (View::Map(map) | View::Set(map), _) => {
                map.entries()
                    .into_iter()
                    .flat_map(<[_; 2]>::from)
                    .for_each(|part| self.visit_owned(part, load, depth));
            }
            (View::Record(_), Part::Reflect(value)) => {
                let Some(record) = record_of(value) else { return };
                for index in 0..record.len() {
                    let mark = record.options(index).iter().find_map(|option| match option {
                        FieldOption::Load(mark) => Some(*mark),
                        _ => None,
                    });
                    self.visit(field(value, index), mark.unwrap_or(load), depth);
                }
            }
            _ => {}
        }
    }
}

fn size_of_value(value: &Value) -> usize {
    let mut bytes = 0;
    value.visit(&mut |key, inner| {
        bytes +=
            size_of::<Value>() + key.map_or(0, size_of_val) + inner.as_str().map_or(0, str::len);
        true
    });
    bytes
}
