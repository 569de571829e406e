//! A range of cells, which is copied, pasted or typed into.

use std::fmt;
use std::sync::Arc;

use super::arithmetic::{as_sum, evaluate, is_relative};
use super::cell::written;
use super::columns::tag;
use super::heading::Heading;
use super::import::{Column, Import, Target};
use super::sheet::{Cell, Kind, Row, invalid};
use super::{DecimalMark, TableReport};
use crate::delimited::Convention;
use crate::entity::{CHILDREN, COMPONENTS};
use crate::inherit::{Content, Guide, Route};
use crate::resolve::Resolver;
use crate::workspace::Workspace;
use crate::{AssetId, FieldPath, Problem, Result, Value};

/// The text of some rows of cells. As text it is what spreadsheets put on the clipboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    rows: Vec<Vec<String>>,
    is_typed: bool,
}

impl Cells {
    /// One cell as a person has typed it, whatever its text has in it.
    pub fn one(text: &str) -> Cells {
        Cells { rows: vec![vec![text.to_owned()]], is_typed: true }
    }

    /// From lines with tabs between their cells. An empty line is a row of blank cells.
    ///
    /// A sum in them starts with `=`, since `12/1/26` is more likely a date.
    pub fn from_clipboard(text: &str) -> Cells {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
        let mut rows = vec![Vec::new()];
        let mut rest = text.strip_suffix('\n').unwrap_or(&text);
        loop {
            let (cell, after) = quoted_cell(rest).unwrap_or_else(|| {
                let (cell, after) = rest.split_at(rest.find(['\t', '\n']).unwrap_or(rest.len()));
                (cell.to_owned(), after)
            });
            rows.last_mut().expect("it starts with one").push(cell);
            match after.chars().next() {
                None => return Cells { rows, is_typed: false },
                Some('\n') => rows.push(Vec::new()),
                Some(_) => {}
            }
            rest = &after[1..];
        }
    }

    /// That of one cell, which is empty past the edges.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", String::as_str)
    }

    /// How many rows and how many columns it has.
    pub fn size(&self) -> [usize; 2] {
        [self.rows.len(), self.rows.iter().map(Vec::len).max().unwrap_or_default()]
    }
}

/// The cell and what follows it. A quote that is not closed at the end of a cell is just text.
fn quoted_cell(text: &str) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut parts = Vec::new();
    loop {
        let (part, after) = rest.split_once('"')?;
        parts.push(part);
        match after.chars().next() {
            Some('"') => rest = &after[1..],
            None | Some('\t' | '\n') => return Some((parts.join("\""), after)),
            Some(_) => return None,
        }
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |cell: &String| match cell.contains(['"', '\t', '\n', '\r']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        let line = |row: &Vec<String>| row.iter().map(quoted).collect::<Vec<_>>().join("\t");
        self.rows.iter().try_for_each(|row| writeln!(formatter, "{}", line(row)))
    }
}

pub(crate) fn read(resolver: &Resolver, ids: &[AssetId], paths: &[FieldPath]) -> Result<Cells> {
    let row = |id: &AssetId| {
        let asset = resolver.resolve(id.as_str())?;
        let data = asset.complete(&resolver.registry);
        let cell = |path: &FieldPath| {
            let route = Route::existing(&data, path.steps(), asset.guide(&resolver.registry))?;
            let value = route.get(&data)?;
            Some(written(tag(value).unwrap_or(value), route.guide, DecimalMark::Point))
        };
        Ok(paths.iter().map(|path| cell(path).unwrap_or_default()).collect())
    };
    ids.iter().map(row).collect::<Result<_>>().map(|rows| Cells { rows, is_typed: false })
}

pub(crate) fn write(
    workspace: &mut Workspace,
    ids: &[AssetId],
    paths: &[FieldPath],
    cells: &Cells,
) -> Result<TableReport> {
    let [height, width] = cells.size();
    if height > ids.len() || width > paths.len() || height * width == 0 {
        return Err(invalid(format!(
            "{height} rows of {width} cells do not fit into {} rows of {}",
            ids.len(),
            paths.len()
        )));
    }
    let column = |(index, path): (usize, &FieldPath)| Column {
        index,
        heading: Heading::Field(path.clone()),
        text: path.to_string(),
        sample: Value::Null,
    };
    let mut range = Range {
        paths,
        is_typed: cells.is_typed,
        is_one_cell: ids.len() * paths.len() == 1,
        columns: paths.iter().enumerate().map(column).collect(),
        sums: Vec::new(),
        left_out: Vec::new(),
    };
    let mut rows = Vec::new();
    for (number, (id, texts)) in ids.iter().zip(cells.rows.iter().cycle()).enumerate() {
        let texts =
            (0..paths.len()).map(|index| texts.get(index % width).map_or("", String::as_str));
        rows.push(range.row(&workspace.resolver, number + 1, id, texts)?);
    }
    let target = |(row, id): (_, &AssetId)| {
        let old = Some(Arc::clone(workspace.resolver.resolve(id.as_str())?));
        Ok(Target { row, id: id.clone(), old })
    };
    let targets = rows.iter().zip(ids).map(target).collect::<Result<_>>()?;
    let Range { columns, sums, left_out, .. } = range;
    let mut import = Import::of_range(ids, columns);
    import.is_filling = height == 1;
    let relative = relative_overrides(&workspace.resolver, ids, paths);
    import.numbers = import.convention(b'\t', &rows);
    let mut report =
        workspace.transaction("Set Cells", |workspace| import.apply(workspace, targets))?;
    report.problems.extend(left_out);
    let ended = |(id, path): &(AssetId, FieldPath)| {
        let now = workspace.resolver.overrides(id).ok()?;
        now.iter().find(|found| found.path == *path && found.relative.is_none())?;
        let warning = invalid("it followed its prototype's value, and is now a fixed number");
        Some(Problem::warning(warning.under(path.steps()).in_asset(id)))
    };
    report.problems.extend(relative.iter().filter_map(ended));
    let rounding = |sum: &Sum| sum.rounding(&workspace.resolver, import.numbers);
    report.problems.extend(sums.iter().filter_map(rounding));
    Ok(report)
}

fn relative_overrides(
    resolver: &Resolver,
    ids: &[AssetId],
    paths: &[FieldPath],
) -> Vec<(AssetId, FieldPath)> {
    let mut all = Vec::new();
    for id in ids {
        let own = resolver.overrides(id).unwrap_or_default().into_iter();
        let within = own.filter(|found| found.relative.is_some() && paths.contains(&found.path));
        all.extend(within.map(|found| (id.clone(), found.path)));
    }
    all
}

/// Whether it is `*1.1` or the like, and not text such as `/home`.
fn is_an_operation(text: &str) -> bool {
    let sum = as_sum(text, Some(&1.into())).filter(|_| is_relative(text));
    sum.is_some_and(|sum| evaluate(&sum, Convention::Likely(DecimalMark::Point)).is_ok())
}

struct Range<'a> {
    paths: &'a [FieldPath],
    is_typed: bool,
    is_one_cell: bool,
    columns: Vec<Column>,
    sums: Vec<Sum>,
    left_out: Vec<Problem>,
}

struct Sum {
    id: AssetId,
    path: FieldPath,
    text: String,
}

impl Range<'_> {
    /// Sums start from the values before any cell is set, so a descendant is not multiplied twice.
    fn row<'t>(
        &mut self,
        resolver: &Resolver,
        number: usize,
        id: &AssetId,
        texts: impl Iterator<Item = &'t str>,
    ) -> Result<Row> {
        let asset = resolver.resolve(id.as_str())?;
        let data = asset.complete(&resolver.registry);
        let guide = asset.guide(&resolver.registry);
        let mut row = Row::empty(number, self.paths.len());
        for (index, (path, text)) in self.paths.iter().zip(texts).enumerate() {
            let old =
                Route::existing(&data, path.steps(), guide).and_then(|route| route.get(&data));
            let sample = &mut self.columns[index].sample;
            if sample.is_null() {
                *sample = old.cloned().unwrap_or_default();
            }
            let is_blank = text.trim().is_empty();
            let has_no_number = match old {
                None | Some(Value::Null) => is_relative(text),
                Some(old) => {
                    old.as_number().is_none() && !self.is_one_cell && is_an_operation(text)
                }
            };
            let may_be_sum =
                self.is_typed || is_relative(text) || text.trim_start().starts_with('=');
            if has_no_number || (old.is_none() && !may_gain(&data, guide, path)) {
                row.skipped.push(index);
                let warning = invalid("it has no such value, so it is left as it is");
                let warning = warning.under(path.steps()).in_asset(id);
                self.left_out.extend((!is_blank).then(|| Problem::warning(warning)));
            } else if let Some(sum) = old
                .and_then(Value::as_number)
                .filter(|_| may_be_sum)
                .and_then(|old| as_sum(text, Some(old)))
            {
                self.sums.push(Sum { id: id.clone(), path: path.clone(), text: sum.clone() });
                row.cells.push((index, Cell { text: sum, kind: Kind::Sum }));
            } else if !is_blank {
                row.cells.push((index, Cell { text: text.to_owned(), kind: Kind::Typed }));
            }
        }
        Ok(row)
    }
}

/// Whether what would hold the value is there, and takes any key. A cell adds no component.
fn may_gain(data: &Value, guide: Guide<'_>, path: &FieldPath) -> bool {
    let Some((_, above)) = path.steps().split_last() else { return false };
    let is_slot = above.last().is_some_and(|step| [COMPONENTS, CHILDREN].contains(&step.text()));
    let takes_any_key = |route: Route<'_>| {
        route.get(data).is_some_and(|holder| {
            holder.as_object().is_some() && matches!(route.guide.content(holder), Content::Other(_))
        })
    };
    !is_slot && Route::existing(data, above, guide).is_some_and(takes_any_key)
}

impl Sum {
    fn rounding(&self, resolver: &Resolver, numbers: Convention) -> Option<Problem> {
        let exact = evaluate(&self.text, numbers).ok().filter(|exact| exact.fract() != 0.0)?;
        let asset = resolver.resolve(self.id.as_str()).ok()?;
        let route =
            Route::existing(&asset.data, self.path.steps(), asset.guide(&resolver.registry))?;
        route.guide.bare().shape.integer_limits()?;
        let warning = invalid(format!("{exact} is rounded to {}", exact.round()));
        Some(Problem::warning(warning.under(self.path.steps()).in_asset(&self.id)))
    }
}
