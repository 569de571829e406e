//! Writes an edit into a file's text, so that its comments, order and layout survive.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::outline::{Node, outline_of_differences};
use crate::{Key, Object, Value};

/// `text` says `old`, though perhaps with its keys in another order.
pub(super) fn splice(text: &str, old: &Value, new: &Value) -> String {
    let tree = outline_of_differences(text, old, new);
    let splicer = Splicer { text, line_end: super::text::line_end(text) };
    [&text[..tree.start], &splicer.value(&tree, old, new), &text[tree.end..]].concat()
}

struct Splicer<'a> {
    text: &'a str,
    line_end: &'static str,
}

/// A member of the new list or object.
enum Member<'a> {
    /// The old member at an index, with its new text.
    Kept(usize, String),
    Added(Option<&'a Key>, &'a Value),
}

/// What stands between two members, without the comma.
#[derive(Default)]
struct Gap {
    /// The rest of the earlier member's line.
    after: String,
    /// The lines and the space before the later member.
    before: String,
    has_comma: bool,
}

impl Splicer<'_> {
    fn value(&self, node: &Node, old: &Value, new: &Value) -> String {
        let written = &self.text[node.start..node.end];
        let members = match (old, new) {
            _ if old == new => return written.to_owned(),
            (Value::Object(old), Value::Object(new)) => {
                self.entries(node, &in_written_order(old, node), new)
            }
            (Value::List(old), Value::List(new)) => self.items(node, old, new),
            _ => {
                let indent = self.indent_at(node.start);
                let comments =
                    comments_in(written).map(|comment| [comment, self.line_end, indent].concat());
                return comments.collect::<String>() + &self.fresh(new, indent);
            }
        };
        if written[1..written.len() - 1].trim().is_empty() {
            return self.fresh(new, self.indent_at(node.start));
        }
        let ranges: Vec<Range<usize>> = node.members.iter().map(|member| member.range()).collect();
        self.join(node.start..node.end, &ranges, members)
    }

    fn entries<'v>(&self, node: &Node, old: &Object, new: &'v Object) -> Vec<Member<'v>> {
        if new.is_ordered()
            && !new
                .names()
                .filter(|key| old.contains(*key))
                .eq(old.names().filter(|key| new.contains(*key)))
        {
            return self.reordered(node, old, new);
        }
        let mut added_after: HashMap<Option<usize>, Vec<(&Key, &Value)>> = HashMap::new();
        let mut anchor = None;
        for (key, value) in new.iter() {
            match old.position(key) {
                Some(index) => anchor = Some(index),
                None => added_after.entry(anchor).or_default().push((key, value)),
            }
        }
        let added = |list: Vec<(&'v Key, &'v Value)>| {
            list.into_iter().map(|(key, value)| Member::Added(Some(key), value))
        };
        let (mut members, mut pending) =
            (Vec::new(), added_after.remove(&None).unwrap_or_default());
        for (index, (property, (key, old))) in node.members.iter().zip(old.iter()).enumerate() {
            let (name, value) = match new.get(key) {
                Some(value) => {
                    members.extend(added(std::mem::replace(
                        &mut pending,
                        added_after.remove(&Some(index)).unwrap_or_default(),
                    )));
                    (self.text[property.name.clone()].to_owned(), value)
                }
                None if pending.is_empty() => continue,
                // A key that comes where another goes is most likely its new name.
                None => {
                    let (key, value) = pending.remove(0);
                    (Value::from(key.written()).to_string(), value)
                }
            };
            let colon = &self.text[property.name.end..property.value.start];
            members
                .push(Member::Kept(index, name + colon + &self.value(&property.value, old, value)));
        }
        members.extend(added(pending));
        members
    }

    fn reordered<'v>(&self, node: &Node, old: &Object, new: &'v Object) -> Vec<Member<'v>> {
        let member = |(key, value): (&'v Key, &'v Value)| {
            let Some((index, old)) = old.position(key).zip(old.get(key)) else {
                return Member::Added(Some(key), value);
            };
            let property = &node.members[index];
            let head = &self.text[property.name.start..property.value.start];
            Member::Kept(index, head.to_owned() + &self.value(&property.value, old, value))
        };
        new.iter().map(member).collect()
    }

    fn items<'v>(&self, node: &Node, old: &[Value], new: &'v [Value]) -> Vec<Member<'v>> {
        let origins = crate::inherit::origins(old, new, None);
        let member = |(item, origin): (&'v Value, Option<usize>)| match origin {
            Some(index) => {
                Member::Kept(index, self.value(&node.members[index].value, &old[index], item))
            }
            None => Member::Added(None, item),
        };
        new.iter().zip(origins).map(member).collect()
    }

    /// Puts the members between the old brackets, each kept one with the comments around it.
    fn join(&self, outer: Range<usize>, old: &[Range<usize>], members: Vec<Member<'_>>) -> String {
        let starts = [outer.start + 1].into_iter().chain(old.iter().map(|range| range.end));
        let ends = old.iter().map(|range| range.start).chain([outer.end - 1]);
        let gaps: Vec<Gap> =
            starts.zip(ends).map(|(start, end)| Gap::of(&self.text[start..end])).collect();
        let is_multiline =
            self.text[outer.start..old.first().map_or(outer.end, |it| it.start)].contains('\n');
        let own_indent = format!("{}  ", self.indent_at(outer.start));
        let indent = old
            .first()
            .filter(|_| is_multiline)
            .map_or(&*own_indent, |it| self.indent_at(it.start));

        let mut out = Output {
            text: self.text[outer.start..][..1].to_owned(),
            in_comment: false,
            line_end: self.line_end,
        };
        out.trivia(&gaps[0].after);
        let mut is_kept = vec![false; old.len()];
        members.iter().for_each(|member| {
            if let Member::Kept(index, _) = member {
                is_kept[*index] = true
            }
        });
        let mut orphans = (0..old.len()).filter(|index| !is_kept[*index]).peekable();
        let mut keep_comments_before = |limit: usize, out: &mut Output| {
            while let Some(index) = orphans.next_if(|index| *index < limit) {
                let inside = &self.text[old[index].start..old[index].end];
                for text in [&gaps[index].before, inside, &gaps[index + 1].after] {
                    comments_in(text)
                        .for_each(|it| out.trivia(&[self.line_end, indent, it].concat()));
                }
            }
        };
        let count = members.len();
        for (place, member) in members.into_iter().enumerate() {
            let comma = if place + 1 < count || gaps[old.len()].has_comma { "," } else { "" };
            match member {
                Member::Kept(index, text) => {
                    keep_comments_before(index, &mut out);
                    out.trivia(&gaps[index].before);
                    out.token(&(text + comma));
                    out.trivia(&gaps[index + 1].after);
                }
                Member::Added(key, value) => {
                    let key = key
                        .map(|key| format!("{}: ", Value::from(key.written())))
                        .unwrap_or_default();
                    let (space, value) = match is_multiline {
                        true => ([self.line_end, indent].concat(), self.fresh(value, indent)),
                        false => (" ".repeat(place.min(1)), value.to_string()),
                    };
                    out.trivia(&space);
                    out.token(&[&key, &value, comma].concat());
                }
            }
        }
        keep_comments_before(usize::MAX, &mut out);
        out.trivia(&gaps[old.len()].before);
        out.token(&self.text[outer.end - 1..outer.end]);
        out.text
    }

    fn fresh(&self, value: &Value, indent: &str) -> String {
        format!("{value:#}").replace('\n', &[self.line_end, indent].concat())
    }

    fn indent_at(&self, offset: usize) -> &str {
        // Bounded, so that many edits in one very long line do not each search all of it.
        let from = self.text.floor_char_boundary(offset.saturating_sub(1024));
        let line = self.text[from..offset].rsplit_once('\n').map_or("", |(_, line)| line);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}

fn in_written_order(object: &Object, node: &Node) -> Object {
    let keys = node.members.iter().filter_map(|member| member.key.as_ref());
    if keys.clone().eq(object.keys()) {
        return object.clone();
    }
    keys.map(|key| (key.clone(), object.get(key).cloned().unwrap_or_default())).collect()
}

struct Output {
    text: String,
    /// Whether the text ends inside a `//` comment, which would swallow whatever came next.
    in_comment: bool,
    line_end: &'static str,
}

impl Output {
    fn token(&mut self, text: &str) {
        if std::mem::take(&mut self.in_comment) && !text.starts_with(['\r', '\n']) {
            self.text.push_str(self.line_end);
        }
        self.text.push_str(text);
    }

    fn trivia(&mut self, text: &str) {
        if let Some(last) = pieces(text).last() {
            self.token(text);
            self.in_comment = last.starts_with("//");
        }
    }
}

impl Gap {
    fn of(text: &str) -> Gap {
        let mut gap = Gap::default();
        let mut on_first_line = pieces(text).any(|piece| piece == "\n");
        for piece in pieces(text) {
            on_first_line &= !["\r", "\n"].contains(&piece);
            match piece {
                "," => gap.has_comma = true,
                _ if on_first_line => gap.after.push_str(piece),
                _ => gap.before.push_str(piece),
            }
        }
        gap
    }
}

fn comments_in(text: &str) -> impl Iterator<Item = &str> {
    comment_ranges(text).map(|range| &text[range])
}

/// Where the comments stand in a text that is JSON, or a part of it between tokens.
pub(crate) fn comment_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let next = move || loop {
        if let Token::CommentLine(_) | Token::CommentBlock(_) = scanner.scan().ok()?? {
            let start = scanner.token_start();
            return Some(start..start + text[start..scanner.token_end()].trim_end().len());
        }
    };
    std::iter::from_fn(next)
}

/// Splits what stands between two tokens into whole comments and single characters.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match text.get(..2) {
            Some("//") => text.find(['\r', '\n']).unwrap_or(text.len()),
            Some("/*") => text[2..].find("*/").map_or(text.len(), |end| end + 4),
            _ => text.chars().next()?.len_utf8(),
        };
        let piece;
        (piece, text) = text.split_at(length);
        Some(piece)
    })
}

#[cfg(test)]
mod tests;
