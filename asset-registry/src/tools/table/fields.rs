//! Applies a row's cells to its asset's data.

use std::sync::Arc;

use asset_core::__private::marker;
use foldhash::{HashMap, HashSet};

use super::columns::{Leaf, tag};
use super::export::leaves_of;
use super::heading::{Heading, unit_at};
use super::import::{Column, Import, Target};
use super::sheet::{Cell, Kind};
use super::{DecimalMark, cell};
use crate::inherit::live_keys::activated;
use crate::inherit::relative::is_relative;
use crate::inherit::{
    Bases, Content, Guide, New, Positions, Route, completed, inspect, normalised, overlay,
};
use crate::metadata::{Layout, Shape};
use crate::resolve::Resolved;
use crate::workspace::Workspace;
use crate::{
    Error, FieldPath, Key, Object, Origin, Problem, Result, Step, Value, ValueError, reflect,
};

impl Import<'_> {
    pub(super) fn apply_fields(
        &mut self,
        workspace: &mut Workspace,
        target: &Target<'_>,
    ) -> Result<()> {
        let row = target.row;
        let id = &target.id;
        // Cells are compared with the asset as it was, so an ancestor's row makes no override here.
        let old = target
            .old
            .iter()
            .flat_map(|old| leaves_of(&workspace.resolver, old, DecimalMark::Point));
        let old: HashMap<FieldPath, Leaf> = old.collect();
        let cells: Vec<(usize, FieldPath)> =
            self.field_columns().filter(|(index, _)| row.reaches(*index)).collect();
        let was_filled = |path| old.get(path).is_some_and(|leaf| !leaf.text.is_empty());
        let blanks =
            cells.iter().filter(|(index, path)| row.cell(*index).is_none() && was_filled(path));
        let mut blanks: Vec<_> = blanks.collect();
        blanks.retain(|(index, path)| match workspace.resolver.origin(id, path) {
            Ok(Origin::Own) => workspace.revert(id, path).is_err(),
            Ok(Origin::Patched(_)) => {
                let kept = workspace
                    .revert(id, path)
                    .err()
                    .map(|error| self.at(row, Some(*index), &error));
                self.warnings.extend(kept.map(Problem::warning));
                false
            }
            _ => false,
        });

        let asset = Arc::clone(workspace.resolver.resolve(id.as_str())?);
        let registry = workspace.resolver.registry.clone();
        let guide = asset.guide(&registry);
        let before = asset.complete(&registry);
        let mut edit = Edit {
            workspace,
            guide,
            data: before.clone(),
            positions: Positions::default(),
            renewed: HashSet::default(),
            watched: Vec::new(),
            not_numbers: Vec::new(),
        };
        let mut faults = Vec::new();
        for column in &self.columns {
            let (Heading::Field(path), Some(cell)) = (&column.heading, row.cell(column.index))
            else {
                continue;
            };
            let is_untouched = !self.is_filling
                && old.get(path).is_some_and(|old| self.shows(cell, old, path, guide));
            // In another variant, a cell that was left alone still gives its field, if there is one.
            let is_needed = || edit.is_renewed(path) && edit.existing(path.steps()).is_some();
            if !is_untouched || is_needed() {
                faults.extend(
                    edit.set(self, column, path, cell).err().map(|error| (column.index, error)),
                );
            }
        }
        for index in std::mem::take(&mut edit.not_numbers) {
            let stored = ValueError::new(
                "`NaN` is stored as not a number; if it stands for a missing value, leave the cell blank",
            );
            self.warnings.push(Problem::warning(self.at(row, Some(index), &stored.into())));
        }
        for (index, path) in blanks {
            if !edit.is_renewed(path) && !edit.clear(path) {
                let kept = ValueError::new(
                    "this cell is blank, but needs a value, so it keeps its old one",
                );
                self.warnings.push(Problem::warning(self.at(row, Some(*index), &kept.into())));
            }
        }
        let Edit { data, watched, .. } = edit;
        if faults.is_empty() && data != before {
            faults.extend(
                workspace.edit_data(id, |old| *old = data).err().map(|error| (usize::MAX, error)),
            );
        }
        for (index, path, value) in watched {
            faults.extend(workspace.set(id, &path, value).err().map(|error| (index, error)));
        }
        for (index, error) in faults {
            let column = Some(index)
                .filter(|index| *index != usize::MAX)
                .or_else(|| self.column_at(error.path()));
            self.fail(row, column, error);
        }
        Ok(())
    }

    fn field_columns(&self) -> impl Iterator<Item = (usize, FieldPath)> {
        self.columns.iter().filter_map(|column| match &column.heading {
            Heading::Field(path) => Some((column.index, path.clone())),
            _ => None,
        })
    }

    /// The column that holds the value at `path`.
    fn column_at(&self, path: &FieldPath) -> Option<usize> {
        self.field_columns()
            .filter(|(_, own)| path.steps().starts_with(own.steps()))
            .last()
            .map(|column| column.0)
    }

    /// Whether a cell says what an export would, in whatever spelling.
    fn shows(&self, cell: &Cell, leaf: &Leaf, path: &FieldPath, guide: Guide<'_>) -> bool {
        // Read without its field, as below, `25%` would be 0.25 whatever the unit.
        if let Some(digits) = cell.text.trim().strip_suffix('%')
            && !digits.contains('%')
            && leaf.value.as_number().is_some()
            && unit_at(path, guide) == Some("%")
        {
            let kind = if cell.kind == Kind::Percentage { Kind::Number } else { cell.kind };
            return self.shows(&Cell { text: digits.to_owned(), kind }, leaf, path, guide);
        }
        let read = |cell: &Cell, sample: &Value| {
            cell::read(cell, Guide::new(guide.registry, &Shape::Value), sample, self.numbers).ok()
        };
        let seconds =
            || leaf.value.get("secs").and(leaf.text.trim_start_matches('\'').parse::<Value>().ok());
        let value = seconds().unwrap_or_else(|| leaf.value.clone());
        // Spreadsheets change the line breaks within a cell.
        cell.text.replace("\r\n", "\n") == leaf.text.replace("\r\n", "\n")
            || (cell.kind == Kind::Number && cell.text.parse().ok() == value.as_f64())
            || read(cell, &value) == Some(value)
    }

    /// Refuses a row that gives the type's validation methods something new to complain of.
    pub(super) fn validate(&mut self, workspace: &Workspace, Target { row, id, old }: &Target<'_>) {
        let complaints = |asset: &Resolved| {
            workspace
                .resolver
                .any_typed(asset)
                .map(|value| reflect::complaints(value))
                .unwrap_or_default()
        };
        let Ok(now) = workspace.resolver.resolve(id.as_str()) else { return };
        if now.document.header.is_template || old.as_ref().is_some_and(|old| old.data == now.data) {
            return;
        }
        let known = old.as_deref().map(complaints).unwrap_or_default();
        for complaint in complaints(now).into_iter().filter(|complaint| !known.contains(complaint))
        {
            self.fail(row, self.column_at(complaint.path()), complaint);
        }
    }
}

/// An asset's complete data, as its row changes it. It is stored at once, because a new item's
/// defaults may be out of range until all its cells are in.
struct Edit<'a> {
    workspace: &'a Workspace,
    guide: Guide<'a>,
    data: Value,
    positions: Positions,
    /// The places that have a new variant, item or entry.
    renewed: HashSet<Vec<Step>>,
    /// The values to set one by one afterwards, so that `on_change` runs or they stay relative. Each has its column.
    watched: Vec<(usize, FieldPath, Value)>,
    /// The columns that have given `NaN`, which scripts write for a missing value.
    not_numbers: Vec<usize>,
}

impl<'a> Edit<'a> {
    fn follow(&self, steps: &[Step], new: New) -> Result<Route<'a>, ValueError> {
        Route::follow(&self.data, steps, self.guide, new, Some(&self.positions))
    }

    fn existing(&self, steps: &[Step]) -> Option<Route<'a>> {
        self.follow(steps, New::NothingAndNoHint).ok()
    }

    fn put(&mut self, route: &Route<'_>, value: Value) {
        if route.may_change_a_key() {
            self.positions.forget_under(&[]);
        } else if route.get(&self.data).is_some_and(|old| old.children().next().is_some()) {
            self.positions.forget_under(&route.steps);
        }
        route.put_in_place(&mut self.data, value);
    }

    fn is_renewed(&self, path: &FieldPath) -> bool {
        (0..=path.steps().len()).any(|length| self.renewed.contains(&path.steps()[..length]))
    }

    fn set(
        &mut self,
        import: &Import<'_>,
        column: &Column,
        path: &FieldPath,
        cell: &Cell,
    ) -> Result<()> {
        let route = self.route_to(path.steps())?;
        let old = route.get(&self.data).cloned().unwrap_or_default();
        let written =
            Some(&cell.text).filter(|text| text.starts_with('{') && old.as_str().is_none());
        if let Some(relative) = written
            .and_then(|text| text.parse().ok())
            .filter(|value| is_relative(&activated(value)))
        {
            self.watched.push((column.index, path.clone(), relative));
            return Ok(());
        }
        let sample =
            tag(&old).or(Some(&old)).filter(|value| !value.is_null()).unwrap_or(&column.sample);
        let given = cell::read(cell, route.guide, sample, import.numbers)?;
        if given == old || Some(&given) == tag(&old) {
            return Ok(());
        }
        let new = self.checked(&by_name(given, &old, route.guide), &old, route.guide)?;
        if new.as_f64().is_some_and(f64::is_nan) {
            self.not_numbers.push(column.index);
        }
        if route.has_on_change
            && !self.is_renewed(path)
            && tag(&new).is_none()
            && new.as_object().is_none()
        {
            self.watched.push((column.index, path.clone(), new));
        } else {
            self.renewed.extend(tag(&new).or(tag(&old)).map(|_| path.steps().to_vec()));
            self.put(&route, new);
        }
        Ok(())
    }

    /// `given` in today's notation and with its defaults, unless it has a fault of its own.
    fn checked(&self, given: &Value, old: &Value, guide: Guide<'_>) -> Result<Value> {
        // The fields that a cell leaves out of a struct stay as they are.
        let base = Some(old).filter(|_| {
            matches!(guide.bare().shape, Shape::Named { .. })
                && matches!(guide.content(old), Content::Struct(_))
        });
        let given = normalised(given, base, guide, None)?;
        let report = inspect(&given, base, guide);
        if let Some((_, error)) =
            report.findings.into_iter().find(|(fault, _)| self.workspace.is_refused(fault))
        {
            return Err(error.into());
        }
        let known = inspect(old, None, guide).links;
        for link in
            report.links.iter().filter(|link| known.iter().all(|old| old.target != link.target))
        {
            self.workspace.resolver.info(&link.target)?;
            self.workspace.resolver.wrong_target(link).map_or(Ok(()), Err::<(), Error>)?;
        }
        Ok(completed(&overlay(base, &given, &Bases::default()).unwrap_or_default(), None, guide))
    }

    /// The way to a place. The entries, items and options that lead to it are made if need be.
    fn route_to(&mut self, steps: &[Step]) -> Result<Route<'a>, ValueError> {
        if let Some(route) = self.existing(steps) {
            return Ok(route);
        }
        for depth in 1..=steps.len() {
            let way = &steps[..depth];
            let is_last = depth == steps.len();
            let is_there = |route: Route<'_>| {
                is_last || route.get(&self.data).is_some_and(|value| !value.is_null())
            };
            if self.existing(way).is_some_and(is_there) {
                continue;
            }
            let above = self.follow(&way[..depth - 1], New::Nothing)?;
            let list = above.get(&self.data).and_then(Value::as_list).zip(above.guide.bare().key);
            let is_key = way[depth - 1].position().is_none();
            match list.filter(|_| is_key) {
                Some((items, field)) => {
                    let item =
                        new_item(above.guide.item(items.len()), field, way[depth - 1].text());
                    self.follow(way, New::EntryOrItem)?.put_in_place(&mut self.data, item);
                }
                None if is_last => break,
                None => {
                    let route = self.follow(way, New::Entry)?;
                    route.put_in_place(&mut self.data, blank(route.guide));
                }
            }
            self.renewed.insert(way.to_vec());
        }
        self.follow(steps, New::Entry)
    }

    /// Gives a place its empty value, and says whether it has one.
    fn clear(&mut self, path: &FieldPath) -> bool {
        let Some(route) = self.existing(path.steps()) else {
            return true;
        };
        let guide = route.guide.bare();
        let empty = match (route.get(&self.data), guide.shape) {
            _ if guide.is_nullable => Value::Null,
            (Some(Value::String(_)), Shape::Text | Shape::Path | Shape::Value) => "".into(),
            (Some(Value::String(_)), Shape::Named { .. })
                if guide.type_info(&Value::Null).is_none() =>
            {
                "".into()
            }
            (Some(Value::Id(_)), _) => Value::Id("".into()),
            (_, Shape::List { .. } | Shape::Set { .. }) => Vec::new().into(),
            _ => return false,
        };
        self.put(&route, empty);
        true
    }
}

/// `given`, or if that is the name of a variant with data or of a type, a value of it.
fn by_name(given: Value, old: &Value, guide: Guide<'_>) -> Value {
    let Some(name) = given.as_str() else { return given };
    let tag = match (guide.content(&Value::Null), guide.bare().shape) {
        (_, Shape::Polymorphic { .. }) => marker::TYPE,
        (Content::Enum(info), _)
            if info.variant(name).is_some_and(|variant| variant.layout != Layout::Unit) =>
        {
            marker::VARIANT
        }
        (Content::Other(Shape::Value), _) if old.get(marker::TYPE).is_some() => marker::TYPE,
        _ => return given,
    };
    Value::object([(tag, given)])
}

fn blank(guide: Guide<'_>) -> Value {
    match guide.bare().shape {
        Shape::List { .. } => Vec::new().into(),
        Shape::Array { length, .. } => {
            vec![0.into(); (*length).min(super::sheet::MOST_COLUMNS)].into()
        }
        Shape::Vector { labels, .. } => vec![0.into(); labels.len()].into(),
        _ => guide
            .type_info(&Value::Null)
            .and_then(|field| field.default.clone())
            .unwrap_or(Object::new().into()),
    }
}

fn new_item(guide: Guide<'_>, field: &str, name: &str) -> Value {
    let mut item = blank(guide);
    let key = match guide.entry(&item, &Key::new(field)).bare().shape {
        Shape::Id | Shape::Reference { .. } => Value::Id(name.into()),
        shape if shape.integer_limits().is_some() => name.parse().unwrap_or_else(|_| name.into()),
        _ => name.into(),
    };
    item.as_object_mut().map(|fields| fields.insert(field, key));
    item
}
