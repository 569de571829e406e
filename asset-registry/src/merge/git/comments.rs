//! Carries the comments that their side added, changed or deleted into the merged text.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::inherit::{key_field, key_of};
use crate::store::outline::{Node, outline};
use crate::store::splice::comment_ranges;
use crate::store::text::line_end;
use crate::{FieldPath, Result, Step, Value};

/// Where a comment stands by the value that it belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spot {
    Before,
    /// After its opening bracket.
    Opening,
    /// Before its closing bracket.
    Closing,
    After,
    EndOfFile,
}

type Anchor = (FieldPath, Spot);

struct Comment {
    anchor: Anchor,
    range: Range<usize>,
}

struct Commented<'a> {
    text: &'a str,
    comments: Vec<Comment>,
}

/// `merged`, whose comments are ours, with what `theirs` has done to those of `base`.
pub(super) fn carried(base: Option<&str>, theirs: &str, merged: String) -> Result<String> {
    let theirs = Commented::read(theirs)?;
    let old = Commented::read(base.unwrap_or("{}"))?.identities();
    let new = theirs.identities();
    if old == new {
        return Ok(merged);
    }
    let is_deleted = |identity: &_| old.contains(identity) && !new.contains(identity);
    let merged = Commented::read(&merged)?.without(is_deleted);
    let merged = Commented::read(&merged)?;
    let present = merged.identities();
    let added = theirs.comments.iter().map(|comment| theirs.identity(comment));
    merged.with(added.filter(|added| !old.contains(added) && !present.contains(added)).collect())
}

/// A comment's anchor, and its text with plain line ends.
type Identity = (Anchor, String);

impl<'a> Commented<'a> {
    fn read(text: &'a str) -> Result<Commented<'a>> {
        let mut waiting = comment_ranges(text).peekable();
        let mut comments = Vec::new();
        if waiting.peek().is_none() {
            return Ok(Commented { text, comments });
        }
        // The last anchor that a comment could trail on its line, and its offset.
        let mut trailed: Option<(usize, Anchor)> = None;
        for_each_anchor(text, &mut |offset, path, spot| {
            let here = || (path.iter().cloned().collect(), spot);
            while let Some(range) = waiting.next_if(|range| range.start < offset) {
                let on_its_line =
                    trailed.as_ref().filter(|(start, _)| !text[*start..range.start].contains('\n'));
                let anchor = on_its_line.map_or_else(here, |(_, anchor)| anchor.clone());
                comments.push(Comment { anchor, range });
            }
            let can_be_trailed = matches!(spot, Spot::Opening | Spot::After);
            trailed = (can_be_trailed && waiting.peek().is_some()).then(|| (offset, here()));
        })?;
        Ok(Commented { text, comments })
    }

    fn identity(&self, comment: &Comment) -> Identity {
        (comment.anchor.clone(), self.text[comment.range.clone()].replace("\r\n", "\n"))
    }

    fn identities(&self) -> HashSet<Identity> {
        self.comments.iter().map(|comment| self.identity(comment)).collect()
    }

    fn without(&self, is_deleted: impl Fn(&Identity) -> bool) -> String {
        let (mut kept, mut copied) = (String::new(), 0);
        for Comment { range, .. } in
            self.comments.iter().filter(|it| is_deleted(&self.identity(it)))
        {
            kept.push_str(&self.text[copied..range.start]);
            copied = range.end;
            let (line, _) =
                self.text[copied..].split_once('\n').unwrap_or((&self.text[copied..], ""));
            if line.trim().is_empty() {
                kept.truncate(kept.trim_end_matches([' ', '\t']).len());
                if kept.is_empty() || kept.ends_with('\n') {
                    copied = self.text.len().min(copied + line.len() + 1);
                }
            }
        }
        kept + &self.text[copied..]
    }

    fn with(&self, comments: Vec<Identity>) -> Result<String> {
        let mut offsets: HashMap<Vec<Step>, HashMap<Spot, usize>> = HashMap::default();
        for (path, _) in comments.iter().flat_map(|(anchor, _)| places_for(anchor)) {
            offsets.insert(path.to_vec(), HashMap::default());
        }
        for_each_anchor(self.text, &mut |offset, path, spot| {
            if let Some(spots) = offsets.get_mut(path) {
                spots.insert(spot, offset);
            }
        })?;
        let insertion = |(anchor, comment): &Identity| {
            let found = places_for(anchor)
                .find_map(|(path, spot)| Some((*offsets[path].get(&spot)?, spot)));
            let (offset, spot) = found.unwrap_or((self.text.len(), Spot::EndOfFile));
            self.insertion(offset, spot, comment)
        };
        let mut insertions: Vec<(usize, String)> = comments.iter().map(insertion).collect();
        insertions.sort_by_key(|(offset, _)| *offset);
        let (mut merged, mut copied) = (String::new(), 0);
        let mut ends_in_comment = false;
        for (offset, text) in insertions {
            if ends_in_comment && offset == copied {
                merged.push_str(line_end(self.text));
            }
            ends_in_comment =
                text.trim_start().starts_with("//") && !text.trim_start().contains('\n');
            merged.push_str(&self.text[copied..offset]);
            merged.push_str(&text.replace('\n', line_end(self.text)));
            copied = offset;
        }
        Ok(merged + &self.text[copied..])
    }

    /// Where to put what, so that `comment` stands at an anchor and swallows nothing.
    fn insertion(&self, offset: usize, spot: Spot, comment: &str) -> (usize, String) {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        if let Spot::Opening | Spot::After = spot {
            let offset = offset + usize::from(self.text[offset..].starts_with(','));
            let ends_line =
                self.text[offset..].lines().next().is_none_or(|it| it.trim().is_empty());
            let needs_line = comment.starts_with("//") && !ends_line;
            return (
                offset,
                if needs_line { format!(" {comment}\n{indent}") } else { format!(" {comment}") },
            );
        }
        let space = match spot {
            _ if line != indent && spot == Spot::EndOfFile => "\n",
            Spot::Closing => "  ",
            _ => "",
        };
        (offset, format!("{space}{comment}\n{indent}"))
    }
}

/// An anchor, and then the ends of what lies around it. A comment outlives the value that it was about.
fn places_for((path, spot): &Anchor) -> impl Iterator<Item = (&[Step], Spot)> {
    let steps = path.steps();
    let around = (0..steps.len()).rev().map(|length| (&steps[..length], Spot::Closing));
    [(steps, *spot)].into_iter().chain(around)
}

/// Is given an anchor with its offset.
type Visitor<'a> = dyn FnMut(usize, &[Step], Spot) + 'a;

/// In order of offset. A large scene has too many anchors to keep.
fn for_each_anchor(text: &str, visitor: &mut Visitor<'_>) -> Result<()> {
    let value: Value = text.parse()?;
    let tree = outline(text);
    visitor(tree.start, &[], Spot::Before);
    visit_inside(&tree, &value, &mut Vec::new(), None, visitor);
    visitor(text.len(), &[], Spot::EndOfFile);
    Ok(())
}

/// `list_key` is the field that names the items, if `value` is a keyed list.
fn visit_inside(
    node: &Node,
    value: &Value,
    path: &mut Vec<Step>,
    list_key: Option<&str>,
    visitor: &mut Visitor<'_>,
) {
    if matches!(value, Value::Object(_) | Value::List(_)) {
        visitor(node.start + 1, path, Spot::Opening);
        for (index, (member, inner)) in node.members.iter().zip(value.children()).enumerate() {
            let key = member.key.clone().or_else(|| key_of(inner, list_key?));
            path.push(key.as_ref().map_or(index.into(), Step::from));
            visitor(member.name.start, path, Spot::Before);
            visit_inside(&member.value, inner, path, key_field(value), visitor);
            path.pop();
        }
        visitor(node.end - 1, path, Spot::Closing);
    }
    visitor(node.end, path, Spot::After);
}
