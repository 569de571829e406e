//! Paths to a value inside another.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use smol_str::SmolStr;

use crate::describe::descriptor::{Descriptor, Kind, Record, Style};
use crate::value::print::write_quoted;
use crate::{Key, MAX_DEPTH, Value, ValueError};

/// The way to a value inside another, such as `wheels[2].radius` or `stats["max. speed"]`.
///
/// `.name` is a field, a map key or the key of a keyed list's item, and `["name"]` is the same for
/// any text. `[2]` is a position. Options, boxes and newtypes need no step of their own. The empty
/// path is the value itself.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(Vec<Step>);

/// One step of a [`FieldPath`]: a name or a position.
#[derive(Clone)]
pub struct Step {
    /// For a position, its digits, so that `[2]` finds a map key and a tuple's field too.
    text: SmolStr,
    position: Option<usize>,
    last_match: LastMatch,
}

/// The address of the field name that a step last matched, which spares a parsed path its string
/// comparisons. Those names are static, so an address always stands for the same text.
#[derive(Default)]
struct LastMatch(AtomicUsize);

impl Clone for LastMatch {
    fn clone(&self) -> LastMatch {
        LastMatch(self.0.load(Relaxed).into())
    }
}

impl Step {
    /// The name, or the digits of the position.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The position, if the step was written as one.
    #[inline]
    pub fn position(&self) -> Option<usize> {
        self.position
    }

    /// The position, also where it was written like a name, as in `pair.0`.
    #[doc(hidden)]
    #[inline]
    pub fn index(&self) -> Option<usize> {
        self.position.or_else(|| self.text.parse().ok())
    }

    /// The field of `record` that has this name or alias.
    #[inline]
    pub(crate) fn field_of(&self, record: &Record) -> Option<usize> {
        let index = self.last_index_in(record);
        if index < record.len() { Some(index) } else { self.search(record) }
    }

    /// The index of the field last matched in this struct, or else one that is out of range.
    #[inline]
    pub(crate) fn known_field(&self, descriptor: &Descriptor) -> usize {
        match &descriptor.kind {
            Kind::Struct(record) if record.style == Style::Named => self.last_index_in(record),
            _ => usize::MAX,
        }
    }

    #[inline]
    fn last_index_in(&self, record: &Record) -> usize {
        self.last_match.0.load(Relaxed).wrapping_sub(record.names.as_ptr().addr())
            / size_of::<&str>()
    }

    #[inline(never)]
    fn search(&self, record: &Record) -> Option<usize> {
        let index = record.position(&self.text)?;
        // Two types may share their names and still differ in their aliases.
        if record.names[index] == self.text {
            self.last_match.0.store((&raw const record.names[index]).addr(), Relaxed);
        }
        Some(index)
    }

    fn identity(&self) -> (Option<usize>, &str) {
        (self.position, &self.text)
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Step) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Step {}

impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&FieldPath(vec![self.clone()]), formatter)
    }
}

impl From<&str> for Step {
    fn from(name: &str) -> Step {
        Step { text: name.into(), position: None, last_match: LastMatch::default() }
    }
}

impl From<&Key> for Step {
    fn from(key: &Key) -> Step {
        key.text().unwrap_or(key.written()).into()
    }
}

impl From<usize> for Step {
    fn from(position: usize) -> Step {
        let text = smol_str::format_smolstr!("{position}");
        Step { text, position: Some(position), last_match: LastMatch::default() }
    }
}

impl FieldPath {
    /// The steps, from the outside in.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// Whether the path leads to the value itself.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// This path, one step longer.
    pub fn join(&self, step: impl Into<Step>) -> FieldPath {
        self.0.iter().cloned().chain([step.into()]).collect()
    }

    pub(crate) fn prepend(&mut self, step: Step) {
        self.0.insert(0, step);
    }
}

impl FromIterator<Step> for FieldPath {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> FieldPath {
        FieldPath(steps.into_iter().collect())
    }
}

impl FromStr for FieldPath {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<FieldPath, ValueError> {
        let mut steps = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            if steps.len() == MAX_DEPTH {
                return Err(ValueError::new(format!("a path has at most {MAX_DEPTH} steps")));
            }
            let (step, after) = next_step(rest, steps.is_empty()).map_err(|expected| {
                let column = text[..text.len() - rest.len()].chars().count() + 1;
                ValueError::new(format!(
                    "bad path `{text}`: expected {expected} at column {column}"
                ))
            })?;
            steps.push(step);
            rest = after;
        }
        Ok(FieldPath(steps))
    }
}

/// Splits the first step off `text`, or says what should have stood there.
fn next_step(text: &str, is_first: bool) -> Result<(Step, &str), &'static str> {
    if let Some(inside) = text.strip_prefix('[') {
        return bracketed_step(inside);
    }
    let text = if is_first { text } else { text.strip_prefix('.').ok_or("`.` or `[`")? };
    match text.split_at(text.find(['.', '[', ']']).unwrap_or(text.len())) {
        ("", _) => Err("a name"),
        (name, rest) => Ok((name.into(), rest)),
    }
}

fn bracketed_step(text: &str) -> Result<(Step, &str), &'static str> {
    if text.starts_with('"') {
        const EXPECTED: &str = "a key in quotes, as in JSON, and `]`";
        let mut escaped = false;
        let closes = |byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        };
        let (quoted, rest) =
            text.split_at(text.bytes().skip(1).position(closes).ok_or(EXPECTED)? + 2);
        let key: Value = quoted.parse().map_err(|_| EXPECTED)?;
        return Ok((key.as_str().ok_or(EXPECTED)?.into(), rest.strip_prefix(']').ok_or(EXPECTED)?));
    }
    match text.split_once(']') {
        None | Some(("", _)) => Err("a position or a key, and `]`"),
        Some((inside, rest)) => {
            let position = inside.parse::<usize>().ok().map(Step::from);
            Ok((position.filter(|step| step.text() == inside).unwrap_or(inside.into()), rest))
        }
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.0.iter().enumerate() {
            // The last four are for a key that is a variant with data.
            let signs = if step.text.ends_with(')') { "_-$(),:" } else { "_-$" };
            let is_plain = |letter: char| letter.is_alphanumeric() || signs.contains(letter);
            if let Some(position) = step.position {
                write!(formatter, "[{position}]")?;
            } else if !step.text.is_empty() && step.text.chars().all(is_plain) {
                write!(formatter, "{}{}", if index > 0 { "." } else { "" }, step.text)?;
            } else {
                formatter.write_str("[")?;
                write_quoted(formatter, &step.text)?;
                formatter.write_str("]")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{self}`")
    }
}

/// A [`FieldPath`], or text that parses as one. Parse a path once if you use it often.
pub trait AsPath: sealed::Sealed {
    /// The parsed path.
    #[doc(hidden)]
    fn as_path(&self) -> Result<Cow<'_, FieldPath>, ValueError>;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::FieldPath {}
    impl Sealed for str {}
    impl Sealed for String {}
    impl<T: Sealed + ?Sized> Sealed for &T {}
}

impl AsPath for FieldPath {
    #[inline]
    fn as_path(&self) -> Result<Cow<'_, FieldPath>, ValueError> {
        Ok(Cow::Borrowed(self))
    }
}

impl AsPath for str {
    fn as_path(&self) -> Result<Cow<'_, FieldPath>, ValueError> {
        self.parse().map(Cow::Owned)
    }
}

impl AsPath for String {
    fn as_path(&self) -> Result<Cow<'_, FieldPath>, ValueError> {
        self.parse().map(Cow::Owned)
    }
}

impl<T: AsPath + ?Sized> AsPath for &T {
    #[inline]
    fn as_path(&self) -> Result<Cow<'_, FieldPath>, ValueError> {
        T::as_path(self)
    }
}
