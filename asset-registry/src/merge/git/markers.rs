//! Shows both sides of each conflict between git's markers.

use std::time::{Duration, Instant};

use asset_core::__private::{syntax_tree, value_of};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use similar::{Algorithm, DiffOp, DiffTag};

use crate::store::text::{Text, line_end};
use crate::{Result, Value};

/// After this long the comparison of lines settles for larger hunks.
const PATIENCE: Duration = Duration::from_secs(5);

/// The stretches in which two texts agree or differ.
pub(super) fn compare_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        old,
        new,
        Some(Instant::now() + PATIENCE),
    )
}

/// `ours`, with the lines that would have to change for it to say `theirs` shown both ways.
pub(super) fn marked(ours: &str, theirs: &Value, size: usize) -> Result<String> {
    let ours = spread(ours, theirs)?;
    let theirs = Text::from(ours.clone()).edited(theirs)?.content;
    let end = line_end(&ours);
    let [our_lines, their_lines] = [&ours, &theirs].map(|it| it.lines().collect::<Vec<_>>());
    let [open, middle, close] = ["<", "=", ">"].map(|sign| sign.repeat(size));
    let (open, close) = (open + " ours", close + " theirs");
    let mut lines: Vec<&str> = Vec::new();
    let is_same = |stretch: &DiffOp| stretch.tag() == DiffTag::Equal;
    for run in compare_lines(&our_lines, &their_lines).chunk_by(|a, b| is_same(a) == is_same(b)) {
        let own = run.iter().flat_map(|stretch| &our_lines[stretch.old_range()]).copied();
        let other = run.iter().flat_map(|stretch| &their_lines[stretch.new_range()]).copied();
        if is_same(&run[0]) {
            lines.extend(own);
        } else {
            lines.extend(
                [&*open].into_iter().chain(own).chain([&*middle]).chain(other).chain([&*close]),
            );
        }
    }
    Ok(lines.join(end) + end)
}

/// `text` with each member around a conflict on a line of its own, so that markers hold nothing else.
fn spread(text: &str, other: &Value) -> Result<String> {
    let (tree, mut breaks) = (syntax_tree(text)?, Vec::new());
    find_breaks(&tree, &value_of(&tree, text, 0)?, other, 1, &mut breaks);
    breaks.sort_unstable();
    let (mut spread, mut copied) = (String::new(), 0);
    for (offset, depth) in breaks {
        let before = text[copied..offset].trim_end_matches([' ', '\t']);
        if !before.ends_with('\n') {
            spread.extend([before, line_end(text), &"  ".repeat(depth)]);
            copied = offset;
        }
    }
    Ok(spread + &text[copied..])
}

/// Adds the offsets that should start a line, each with its depth.
fn find_breaks(
    node: &ast::Value<'_>,
    own: &Value,
    other: &Value,
    depth: usize,
    breaks: &mut Vec<(usize, usize)>,
) {
    let members: Vec<_> = match (node, own, other) {
        _ if own == other => return,
        (ast::Value::Object(node), Value::Object(own), Value::Object(other)) => {
            let members = node.properties.iter().zip(own.iter());
            members.map(|(it, (key, own))| (it.start(), &it.value, own, other.get(key))).collect()
        }
        (ast::Value::Array(node), Value::List(own), Value::List(other))
            if own.iter().any(|item| item.as_object().is_some()) =>
        {
            let origins = crate::inherit::origins(other, own, None);
            let members = node.elements.iter().zip(own).zip(origins);
            members.map(|((it, own), at)| (it.start(), it, own, at.map(|at| &other[at]))).collect()
        }
        _ => return,
    };
    breaks.extend((!members.is_empty()).then(|| (node.end() - 1, depth - 1)));
    for (start, inner, own, other) in members {
        breaks.push((start, depth));
        other.inspect(|other| find_breaks(inner, own, other, depth + 1, breaks));
    }
}
