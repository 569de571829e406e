//! Writes a table.

use std::path::Path;

use foldhash::HashMap;

use super::columns::{Columns, Leaves, leaves};
use super::heading::{Heading, Headings};
use super::sheet::{MOST_COLUMNS, delimited};
use super::shield::shielded;
use super::{DecimalMark, TableOptions, TableReport, assets_of};
use crate::inherit::Guide;
use crate::metadata::Shape;
use crate::resolve::{Resolved, Resolver};
use crate::store::header::Header;
use crate::store::loose::replace;
use crate::tools::query::find;
use crate::{AssetId, Error, ErrorKind, FieldPath, Problem, Result, Search, Step, Value};

pub(crate) fn export_table(
    resolver: &Resolver,
    type_name: &str,
    file: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<TableReport> {
    let file = file.as_ref();
    let mark = options.decimal_mark.unwrap_or(DecimalMark::Point);
    let refusal = |kind, message: String| Err(Error::new(kind, message).in_file(file));
    let delimiter = match file
        .extension()
        .map(|extension| extension.to_string_lossy().to_lowercase())
        .as_deref()
    {
        Some("tsv" | "tab") => b'\t',
        Some("csv" | "txt") | None if mark == DecimalMark::Comma => b';',
        Some("csv" | "txt") | None => b',',
        Some(_) => {
            return refusal(ErrorKind::Invalid, "a table is written as `.csv` or `.tsv`".into());
        }
    };
    let (name, mut ids) = assets_of(&resolver.snapshot(), type_name)?;
    let mut problems = Vec::new();
    if let Some(query) = &options.query {
        let found = find(resolver, query, &Search::all().with_hidden().of_type(&name))?;
        ids.retain(|id| found.assets.binary_search_by(|asset| asset.id.cmp(id)).is_ok());
        problems = found.problems;
    }
    let mut assets = Vec::new();
    for id in &ids {
        match resolver.resolve(id.as_str()) {
            Ok(asset) => assets.push((&asset.document.header, leaves_of(resolver, asset, mark))),
            Err(error) => problems.push(Problem::error(error)),
        }
    }
    let shape = Shape::Named { name };
    let guide = Guide::new(&resolver.registry, &shape);
    let mut columns = columns_of(assets.iter().map(|(_, leaves)| leaves), guide).list();
    if !options.columns.is_empty() {
        columns.retain(|(path, _)| options.columns.iter().any(|wanted| is_under(path, wanted)));
    }
    let headings = Headings::new(columns.into_iter().map(|(path, _)| path), guide);
    if headings.all.len() > MOST_COLUMNS {
        return refusal(
            ErrorKind::Limit,
            format!("it would have more than {MOST_COLUMNS} columns"),
        );
    }
    let row = |(header, leaves): &(&Header, Leaves)| {
        let texts: HashMap<_, _> = leaves.iter().map(|(path, leaf)| (path, &leaf.text)).collect();
        let cell = |(_, heading): &(String, Heading)| match heading {
            Heading::Id => shielded(header.id.as_str()),
            Heading::Header(key) => shielded(&header_text(header, key)),
            Heading::Field(path) => texts.get(path).map(|text| (*text).clone()).unwrap_or_default(),
        };
        headings.all.iter().map(cell).collect()
    };
    let rows = [headings.texts()].into_iter().chain(assets.iter().map(row));
    replace(file, &delimited::write(rows, delimiter))?;
    Ok(TableReport { rows: assets.len(), problems, ..TableReport::default() })
}

/// A vector's parts go by their letters in a table, and may be asked for by position.
fn is_under(path: &FieldPath, wanted: &FieldPath) -> bool {
    let is_same = |(own, wanted): (&Step, &Step)| {
        let letter = wanted.position().and_then(|index| ["x", "y", "z", "w"].get(index));
        own.text() == wanted.text() || letter == Some(&own.text())
    };
    path.steps().len() >= wanted.steps().len()
        && path.steps().iter().zip(wanted.steps()).all(is_same)
}

pub(super) fn leaves_of(resolver: &Resolver, asset: &Resolved, mark: DecimalMark) -> Leaves {
    leaves(&asset.complete(&resolver.registry), asset.guide(&resolver.registry), mark)
}

/// The columns of these rows, and those that a new asset of the type would have.
pub(super) fn columns_of<L: AsRef<Leaves>>(
    rows: impl Iterator<Item = L>,
    guide: Guide<'_>,
) -> Columns {
    let mut columns = Columns::default();
    let default = guide.type_info(&Value::Null).and_then(|info| info.default.as_ref());
    default.inspect(|default| columns.add(&leaves(default, guide, DecimalMark::Point)));
    rows.for_each(|row| columns.add(row.as_ref()));
    columns
}

/// One of `HEADER_KEYS` as text. Several prototypes are a JSON list.
pub(super) fn header_text(header: &Header, key: &str) -> String {
    let value =
        header.entries().into_iter().find(|(own, _)| *own == key).and_then(|(_, value)| value);
    value
        .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        .unwrap_or_default()
}

/// The other way round, for `prototype`.
pub(super) fn prototypes_in(text: &str) -> Vec<AssetId> {
    let listed = || {
        text.parse::<Value>()
            .ok()?
            .as_list()?
            .iter()
            .map(|id| Some(id.as_str()?.into()))
            .collect::<Option<_>>()
    };
    listed().unwrap_or_else(|| vec![text.into()])
}
