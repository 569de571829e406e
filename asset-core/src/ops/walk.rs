//! Visits every reflected value inside another.

use super::order::sorted_entries;
use crate::describe::descriptor::Kind;
use crate::notation::write::map_key;
use crate::part::{Part, field, record_of};
use crate::view::View;
use crate::{MAX_DEPTH, Step, ValueError};

type Visit<'a> = dyn FnMut(&[Step], Part<'_>) -> Result<(), ValueError> + 'a;

/// Calls `visit` with each value and its path, outer values first. Map keys share their item's path.
pub fn walk(value: Part<'_>, visit: &mut Visit<'_>) -> Result<(), ValueError> {
    Walk { path: Vec::new(), visit }.part(value, 0)
}

struct Walk<'a, 'b> {
    path: Vec<Step>,
    visit: &'a mut Visit<'b>,
}

impl Walk<'_, '_> {
    fn child(
        &mut self,
        step: Option<Step>,
        part: Part<'_>,
        depth: usize,
    ) -> Result<(), ValueError> {
        let length = self.path.len();
        self.path.extend(step);
        self.part(part, depth + 1)?;
        self.path.truncate(length);
        Ok(())
    }

    fn part(&mut self, part: Part<'_>, depth: usize) -> Result<(), ValueError> {
        if depth > MAX_DEPTH + 1 {
            return Err(ValueError::too_deep().under(&self.path));
        }
        (self.visit)(&self.path, part).map_err(|error| error.under(&self.path))?;
        match (part.view(), part) {
            (View::Option(Some(inner)) | View::Pointer(inner), _) => self.part(inner.into(), depth),
            (View::Dynamic(inner), _) => self.child(None, inner.into(), depth),
            (View::List(list), _) => (0..list.length())
                .filter_map(|index| Some((index, list.item(index)?)))
                .try_for_each(|(index, item)| self.child(Some(index.into()), item.into(), depth)),
            (View::Map(map) | View::Set(map), _) => {
                sorted_entries(map).into_iter().try_for_each(|(key, item)| {
                    let step = Step::from(&map_key(key, depth + 1)?);
                    self.child(Some(step.clone()), key.into(), depth)?;
                    self.child(Some(step), item.into(), depth)
                })
            }
            (View::Record(_), Part::Reflect(value)) => {
                let is_wrapper =
                    matches!(&value.descriptor().kind, Kind::Struct(record) if record.is_wrapper());
                let names = record_of(value).map_or(&[][..], |record| record.names);
                names.iter().enumerate().try_for_each(|(index, name)| {
                    self.child((!is_wrapper).then(|| (*name).into()), field(value, index), depth)
                })
            }
            _ => Ok(()),
        }
    }
}
