//! Carries the comments that their side added, changed or deleted into the merged text.

use std::ops::Range;

use asset_core::__private::{syntax_tree, value_of};
use foldhash::{HashMap, HashSet};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use crate::inherit::{key_field, key_of};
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
    /// In order of offset.
    anchors: Vec<(usize, Anchor)>,
    comments: Vec<Comment>,
}

/// `merged`, whose comments are ours, with what `theirs` has done to those of `base`.
pub(super) fn carried(base: Option<&str>, theirs: &str, merged: String) -> Result<String> {
    let (base, theirs) = (Commented::read(base.unwrap_or("{}"))?, Commented::read(theirs)?);
    let (old, new) = (base.identities(), theirs.identities());
    if old == new {
        return Ok(merged);
    }
    let is_deleted = |identity: &_| old.contains(identity) && !new.contains(identity);
    let merged = Commented::read(&merged)?.without(is_deleted);
    let merged = Commented::read(&merged)?;
    let present = merged.identities();
    let added = theirs.comments.iter().map(|comment| theirs.identity(comment));
    Ok(merged.with(added.filter(|it| !old.contains(it) && !present.contains(it))))
}

/// A comment's anchor, and its text with plain line ends.
type Identity = (Anchor, String);

impl<'a> Commented<'a> {
    fn read(text: &'a str) -> Result<Commented<'a>> {
        let (tree, mut anchors) = (syntax_tree(text)?, Vec::new());
        let root = FieldPath::default();
        find_anchors(tree.start(), &tree, &value_of(&tree, text, 0)?, &root, None, &mut anchors);
        anchors.push((text.len(), (root, Spot::EndOfFile)));
        let comment = |range: Range<usize>| {
            let next = anchors.partition_point(|(offset, _)| *offset <= range.start);
            let trails = |(offset, (_, spot)): &&(usize, Anchor)| {
                matches!(spot, Spot::Opening | Spot::After)
                    && !text[*offset..range.start].contains('\n')
            };
            let (_, anchor) = anchors[..next].last().filter(trails).unwrap_or(&anchors[next]);
            Comment { anchor: anchor.clone(), range }
        };
        let comments = comment_ranges(text).map(comment).collect();
        Ok(Commented { text, anchors, comments })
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

    fn with(&self, comments: impl Iterator<Item = Identity>) -> String {
        let offsets: HashMap<&Anchor, usize> =
            self.anchors.iter().map(|(at, it)| (it, *at)).collect();
        let insertion = |((path, spot), comment): Identity| {
            // A comment outlives the value that it was about.
            let around = (0..path.steps().len())
                .rev()
                .map(|length| (path.steps()[..length].iter().cloned().collect(), Spot::Closing));
            let mut anchors = [(path.clone(), spot)].into_iter().chain(around);
            let found = anchors.find_map(|anchor| Some((*offsets.get(&anchor)?, anchor.1)));
            let (offset, spot) = found.unwrap_or((self.text.len(), Spot::EndOfFile));
            self.insertion(offset, spot, &comment)
        };
        let mut insertions: Vec<(usize, String)> = comments.map(insertion).collect();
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
        merged + &self.text[copied..]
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

/// Adds the anchors of a member that starts at `start`, and of those in it.
fn find_anchors(
    start: usize,
    node: &ast::Value<'_>,
    value: &Value,
    path: &FieldPath,
    list_key: Option<&str>,
    anchors: &mut Vec<(usize, Anchor)>,
) {
    let is_container = matches!(value, Value::Object(_) | Value::List(_));
    anchors.push((start, (path.clone(), Spot::Before)));
    anchors.extend(is_container.then(|| (node.start() + 1, (path.clone(), Spot::Opening))));
    match (node, value) {
        (ast::Value::Object(node), Value::Object(object)) => {
            for (it, (key, inner)) in node.properties.iter().zip(object.iter()) {
                find_anchors(
                    it.start(),
                    &it.value,
                    inner,
                    &path.join(key),
                    key_field(value),
                    anchors,
                );
            }
        }
        (ast::Value::Array(node), Value::List(items)) => {
            for (index, (it, item)) in node.elements.iter().zip(items).enumerate() {
                let key = list_key.and_then(|field| key_of(item, field));
                let step = key.as_ref().map_or(index.into(), Step::from);
                find_anchors(it.start(), it, item, &path.join(step), None, anchors);
            }
        }
        _ => {}
    }
    anchors.extend(is_container.then(|| (node.end() - 1, (path.clone(), Spot::Closing))));
    anchors.push((node.end(), (path.clone(), Spot::After)));
}
