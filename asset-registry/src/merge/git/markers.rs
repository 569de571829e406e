//! Shows both sides of each conflict between git's markers.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use crate::Value;
use crate::store::outline::{Node, outline_of_differences};
use crate::store::text::{Text, line_end};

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

/// `text`, which says `ours`, with the lines that would have to change for it to say `theirs` shown both ways.
pub(super) fn marked(text: &str, ours: &Value, theirs: &Value, size: usize) -> String {
    let spread = Text::from(spread(text, ours, theirs));
    let theirs = spread.edited_from(ours, theirs).content;
    let ours = spread.content;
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
    lines.join(end) + end
}

/// `text` with each member around a conflict on a line of its own, so that markers hold nothing else.
fn spread(text: &str, own: &Value, other: &Value) -> String {
    let mut breaks = Vec::new();
    find_breaks(&outline_of_differences(text, own, other), own, other, 1, &mut breaks);
    breaks.sort_unstable();
    let (mut spread, mut copied) = (String::new(), 0);
    for (offset, depth) in breaks {
        let before = text[copied..offset].trim_end_matches([' ', '\t']);
        if !before.ends_with('\n') {
            spread.extend([before, line_end(text), &"  ".repeat(depth)]);
            copied = offset;
        }
    }
    spread + &text[copied..]
}

/// Adds the offsets that should start a line, each with its depth.
fn find_breaks(
    node: &Node,
    own: &Value,
    other: &Value,
    depth: usize,
    breaks: &mut Vec<(usize, usize)>,
) {
    let sides: Vec<Option<(&Value, &Value)>> = match (own, other) {
        _ if own == other => return,
        (Value::Object(own), Value::Object(other)) => {
            let keys = node.members.iter().filter_map(|member| member.key.as_ref());
            keys.map(|key| own.get(key).zip(other.get(key))).collect()
        }
        (Value::List(own), Value::List(other))
            if own.iter().any(|item| item.as_object().is_some()) =>
        {
            let origins = crate::inherit::origins(other, own, None);
            own.iter().zip(origins).map(|(own, origin)| Some((own, &other[origin?]))).collect()
        }
        _ => return,
    };
    if !sides.is_empty() {
        breaks.push((node.end - 1, depth - 1));
    }
    for (member, sides) in node.members.iter().zip(sides) {
        breaks.push((member.name.start, depth));
        if let Some((own, other)) = sides {
            find_breaks(&member.value, own, other, depth + 1, breaks);
        }
    }
}
