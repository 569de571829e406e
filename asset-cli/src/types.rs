//! `types` and `schema`.

use std::path::Path;

use asset_registry::__private::write_output;
use asset_registry::metadata::{FieldInfo, TypeInfo};
use asset_registry::{Database, ErrorKind, Registry, Result, Severity, Value, reflect};

use crate::output::{Output, aligned};
use crate::project::Source;

const NO_TYPES: &str = "the game's types are not known: run `sync` once in the game's own binary, which writes asset-types.json";

/// Without a project the linked types will do, unless a project was asked for.
fn project_if_any(source: &Source) -> Result<Option<Database>> {
    match source.open() {
        Err(error) if error.kind() == ErrorKind::NoProject && !source.was_named => Ok(None),
        opened => opened.map(Some),
    }
}

pub fn schema(source: &Source, file: Option<&Path>, output: &mut Output) -> Result<()> {
    let database = project_if_any(source)?;
    let (schema, registry) = match &database {
        Some(database) => (database.json_schema(), database.registry().clone()),
        None => Registry::current().map(|registry| (registry.json_schema(), registry))?,
    };
    if lacks_game_types(&registry) {
        output.report(Severity::Warning, &NO_TYPES);
    }
    match file {
        None => output.row(|| schema.clone(), || format!("{schema:#}")),
        Some(file) => {
            source.check_is_no_input(file, &[])?;
            database.iter().try_for_each(|database| database.check_output(file))?;
            write_output(file, format!("{schema:#}\n").as_bytes())?;
            output.remark(format!("wrote {}", file.display()));
        }
    }
    Ok(())
}

fn lacks_game_types(registry: &Registry) -> bool {
    registry.types().all(|info| info.name.starts_with("std."))
}

pub fn show(source: &Source, name: Option<&str>, output: &mut Output) -> Result<()> {
    let database = project_if_any(source)?;
    database.iter().for_each(|database| output.problems(database, Severity::Warning));
    let registry = database.map_or_else(Registry::current, |it| Ok(it.registry().clone()))?;
    if let Some(name) = name {
        let info = registry.require(name)?;
        let (json, text) = (json(info)?, in_full(info)?);
        output.row(|| json, || text);
        return Ok(());
    }
    let summary = |info: &TypeInfo| {
        [info.name.clone(), info.help.lines().next().unwrap_or_default().to_owned()]
    };
    for (info, line) in
        registry.types().zip(aligned(&registry.types().map(summary).collect::<Vec<_>>()))
    {
        let json = json(info)?;
        output.row(|| json, || line);
    }
    if lacks_game_types(&registry) {
        output.remark(NO_TYPES.into());
    }
    Ok(())
}

fn json(info: &TypeInfo) -> Result<Value> {
    let mut row = reflect::to_value(info)?;
    if let Some(row) = row.as_object_mut().filter(|row| !row.contains("fields")) {
        row.insert("fields", Vec::new());
    }
    Ok(row)
}

/// Every piece of metadata that is set, as `key: value`, except those in `shown`.
fn details(metadata: &Value, shown: &[&str]) -> Vec<String> {
    let entries = metadata.as_object().into_iter().flat_map(|object| object.iter());
    let describe = |key: &str, value: &Value| match value {
        Value::Bool(true) => key.to_owned(),
        Value::String(text) => format!("{key}: {text}"),
        other => format!("{key}: {other}"),
    };
    entries
        .filter(|(key, _)| !shown.contains(&key.written()))
        .map(|(key, value)| describe(key.written(), value))
        .collect()
}

fn field_lines(fields: &[FieldInfo], indent: &str) -> Result<Vec<String>> {
    let columns = |field: &FieldInfo| {
        let range = field.range.iter().map(|range| format!("range: {range}"));
        let others = details(&reflect::to_value(field)?, &["name", "shape", "range"]);
        Ok([
            format!("{indent}{}", field.name),
            field.shape.to_string(),
            range.chain(others).collect::<Vec<_>>().join(", "),
        ])
    };
    Ok(aligned(&fields.iter().map(columns).collect::<Result<Vec<_>>>()?))
}

fn in_full(info: &TypeInfo) -> Result<String> {
    let mut lines = vec![info.name.clone()];
    lines.extend(
        details(&reflect::to_value(info)?, &["name", "fields", "variants"])
            .iter()
            .map(|line| format!("  {line}")),
    );
    lines.extend((!info.fields.is_empty()).then(|| "  fields:".to_owned()));
    lines.extend(field_lines(&info.fields, "    ")?);
    lines.extend((!info.variants.is_empty()).then(|| "  variants:".to_owned()));
    for variant in &info.variants {
        let others =
            details(&reflect::to_value(variant)?, &["name", "fields", "layout", "default"]);
        lines.push(format!("    {}  {}", variant.name, others.join(", ")));
        lines.extend(field_lines(&variant.fields, "      ")?);
    }
    Ok(lines.join("\n"))
}
