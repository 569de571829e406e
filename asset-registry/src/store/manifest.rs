//! A package's index.

use smol_str::SmolStr;

use super::header::{Header, present};
use super::text::Text;
use crate::format::{FORMAT, check_format};
use crate::{Result, Value, ValueError};

/// A path under `assets`, and the header of the file there.
pub(crate) type Row = (SmolStr, Header);

pub(crate) fn opening() -> String {
    format!("{{\n  \"format\": {FORMAT},\n  \"assets\": [")
}

/// Hands on each row, without holding them all. A row that has a line to itself, as ours do, is
/// read without the others.
pub(crate) fn for_each_row(text: &Text, found: &mut dyn FnMut(Row)) -> Result<()> {
    let mut by_lines = || -> Option<()> {
        let inside = text.content.trim_ascii_end().strip_suffix('}')?.trim_ascii_end();
        let mut lines = inside.strip_suffix(']')?.trim_ascii_end().lines();
        opening().lines().eq(lines.by_ref().take(3)).then_some(())?;
        // Conflict markers must be noticed before any row is believed.
        let is_whole_row = |line: &str| {
            let line = line.trim_ascii().trim_end_matches(',');
            line.starts_with("{\"") && line.ends_with('}')
        };
        lines.clone().all(is_whole_row).then_some(())?;
        lines.filter_map(row_on).for_each(&mut *found);
        Some(())
    };
    if by_lines().is_none() {
        parse(text)?.into_iter().for_each(found);
    }
    Ok(())
}

pub(crate) fn read(text: &Text) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for_each_row(text, &mut |row| rows.push(row)).map(|()| rows)
}

/// The rows, however they are laid out. The manifest is only a hint, so a bad row is passed over.
pub(crate) fn parse(text: &Text) -> Result<Vec<Row>> {
    let manifest = text.parse()?;
    check_format(&manifest)?;
    let rows = manifest["assets"].as_list();
    let rows = rows.ok_or_else(|| ValueError::expected("a list `assets`", &manifest))?;
    Ok(rows.iter().filter_map(row_of).collect())
}

/// The row that has this line to itself.
pub(crate) fn row_on(line: &str) -> Option<Row> {
    let line = line.trim_ascii().trim_end_matches(',');
    plain_row(line).or_else(|| row_of(&line.parse().ok()?))
}

pub(crate) fn row_of(row: &Value) -> Option<Row> {
    Some((row["file"].as_str()?.into(), Header::read(row).ok()?))
}

pub(crate) fn row_value((file, header): &Row) -> Value {
    let entries = header.entries().into_iter().filter_map(|(key, value)| Some((key, value?)));
    Value::object(entries.chain([("file", file.as_str().into())]))
}

/// Reads a line just as `text` writes it, if it has no escape and no list. That is nearly every
/// line, and it takes a fraction of the time that building a `Value` does.
fn plain_row(line: &str) -> Option<Row> {
    fn quoted(text: &str) -> Option<(&str, &str)> {
        let text = text.strip_prefix('"')?;
        let end = text.bytes().position(|byte| byte == b'"' || byte == b'\\')?;
        Some((&text[..end], text[end..].strip_prefix('"')?))
    }
    let (mut file, mut header, mut rest) = (None, Header::default(), line.strip_prefix('{')?);
    loop {
        let (key, after) = quoted(rest)?;
        let after = after.strip_prefix(':')?;
        let text;
        (text, rest) = after
            .strip_prefix("true")
            .map(|rest| (None, rest))
            .or_else(|| quoted(after).map(|(text, rest)| (Some(text), rest)))?;
        match (key, text) {
            ("id", Some(id)) => header.id = id.into(),
            ("type", Some(text)) => header.type_name = present(text),
            ("name", Some(text)) => header.name = present(text),
            ("group", Some(text)) => header.group = present(text),
            ("category", Some(text)) => header.category = present(text),
            ("prototype", Some(id)) => header.prototypes = vec![id.into()],
            ("template", None) => header.is_template = true,
            ("excluded", None) => header.is_excluded = true,
            ("source", Some(text)) => header.source = present(text).map(Box::new),
            ("file", Some(text)) => file = present(text),
            _ => return None,
        }
        if rest == "}" {
            return Some((file.filter(|_| !header.id.is_empty())?, header));
        }
        rest = rest.strip_prefix(',')?;
    }
}

/// One line for each asset, in order of id.
pub(crate) fn text(mut rows: Vec<Row>) -> Text {
    rows.sort_by(|left, right| (&left.1.id, &left.0).cmp(&(&right.1.id, &right.0)));
    let lines: Vec<String> = rows.iter().map(|row| format!("\n    {}", row_value(row))).collect();
    format!("{}{}\n  ]\n}}\n", opening(), lines.join(",")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_header_comes_back_however_the_manifest_is_laid_out() {
        let mut random = fastrand::Rng::with_seed(4);
        let words = ["a", "true", "é \"q\"", "back\\slash", "x,\"y\":", "{", "line\nbreak"];
        let mut word = || present(random.choice(words).unwrap()).filter(|_| random.bool());
        let mut row = |number: usize| {
            let header = Header {
                id: format!("{number:03}").into(),
                type_name: word().or(present("T")),
                name: word(),
                group: word(),
                category: word(),
                prototypes: [word(), word()]
                    .iter()
                    .flatten()
                    .map(|id| id.as_str().into())
                    .collect(),
                is_template: word().is_some(),
                is_excluded: word().is_some(),
                source: word().map(Box::new),
                data_file: None,
                patch: None,
            };
            (format!("{number}.json").into(), header)
        };
        let rows: Vec<Row> = (0..400).map(&mut row).collect();
        let ours = text(rows.clone());
        assert!(
            ours.content.lines().any(|line| plain_row(line.trim().trim_end_matches(',')).is_some())
        );
        let pretty = Text::canonical(&ours.parse().unwrap());
        let layouts =
            [&ours.content, &pretty.content].map(|it| [it.clone(), it.replace('\n', "\r\n")]);
        for layout in layouts.concat() {
            assert!(read(&layout.into()).unwrap() == rows);
        }
    }
}
