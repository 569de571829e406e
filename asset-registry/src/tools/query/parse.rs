//! From the text of a query to its terms.

use asset_core::__private::hint;

use super::{Operator, State, Term};
use crate::{Error, ErrorKind, FieldPath, Result};

const LONGEST: usize = 4096;
const DEEPEST: usize = 32;
const KEYS: [&str; 9] =
    ["type", "has", "from", "uses", "overrides", "in", "package", "is", "saved"];
const STATES: [(&str, State); 4] = [
    ("template", State::Template),
    ("derived", State::Derived),
    ("imported", State::Imported),
    ("unsaved", State::Unsaved),
];
/// Each comes before those that it starts with.
const OPERATORS: [(&str, Operator); 8] = [
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("!=", Operator::Unequal),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("~", Operator::Contains),
];
/// Word processors and chat programs bend the straight one.
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

pub(super) fn parse(text: &str) -> Result<Term> {
    if text.len() > LONGEST {
        return Err(Error::new(ErrorKind::Limit, format!("a query has at most {LONGEST} bytes")));
    }
    let mut parser = Parser { text, rest: text.trim_start() };
    if parser.rest.is_empty() {
        return Ok(Term::All(Vec::new()));
    }
    let term = parser.alternatives(0)?;
    if parser.rest.is_empty() { Ok(term) } else { Err(parser.mistake("this `)` closes nothing")) }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

fn ends_a_word(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '(' | ')')
}

impl<'a> Parser<'a> {
    fn mistake(&self, cause: &str) -> Error {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::new(ErrorKind::Invalid, format!("at character {column} of the query: {cause}"))
    }

    fn skip(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
    }

    fn take_sign(&mut self, sign: &str) -> bool {
        let is_there = self.rest.starts_with(sign);
        if is_there {
            self.skip(sign.len());
        }
        is_there
    }

    fn is_at_word(&self, word: &str) -> bool {
        self.rest.split(ends_a_word).next().is_some_and(|next| next.eq_ignore_ascii_case(word))
    }

    fn take_word(&mut self, word: &str) -> bool {
        let is_there = self.is_at_word(word);
        if is_there {
            self.skip(word.len());
        }
        is_there
    }

    fn alternatives(&mut self, depth: usize) -> Result<Term> {
        let mut alternatives = vec![self.conjunction(depth)?];
        while self.take_word("or") {
            alternatives.push(self.conjunction(depth)?);
        }
        Ok(Term::Any(alternatives))
    }

    fn conjunction(&mut self, depth: usize) -> Result<Term> {
        let mut terms = vec![self.term(depth)?];
        while !(self.rest.is_empty() || self.rest.starts_with(')') || self.is_at_word("or")) {
            self.take_word("and");
            terms.push(self.term(depth)?);
        }
        Ok(Term::All(terms))
    }

    fn term(&mut self, depth: usize) -> Result<Term> {
        if depth > DEEPEST {
            return Err(self.mistake(&format!("it nests more than {DEEPEST} levels deep")));
        }
        if self.rest.is_empty() || self.rest.starts_with(')') {
            return Err(self.mistake("something to search for is missing"));
        }
        if self.take_sign("-") || self.take_word("not") {
            return Ok(Term::Not(Box::new(self.term(depth + 1)?)));
        }
        if self.take_sign("(") {
            let inner = self.alternatives(depth + 1)?;
            let is_closed = self.take_sign(")");
            return if is_closed { Ok(inner) } else { Err(self.mistake("a `)` is missing")) };
        }
        if self.rest.starts_with(QUOTES) {
            return Ok(Term::Words(self.value()?.to_lowercase()));
        }
        let start = Parser { ..*self };
        let name = self.name();
        if self.take_sign(":") {
            let value = self.value()?;
            return start.keyed(name, value);
        }
        match OPERATORS.into_iter().find(|(sign, _)| self.take_sign(sign)) {
            Some((_, operator)) => Ok(Term::Compare(start.path(name)?, operator, self.value()?)),
            None => Ok(Term::Words(name.to_lowercase())),
        }
    }

    /// A word or a path. What stands in a path's square brackets ends nothing.
    fn name(&mut self) -> &'a str {
        let mut is_in_brackets = false;
        let end = self.rest.char_indices().find(|(offset, letter)| {
            is_in_brackets = (is_in_brackets || *letter == '[') && *letter != ']';
            let is_operator =
                OPERATORS.iter().any(|(sign, _)| self.rest[*offset..].starts_with(sign));
            !is_in_brackets && (ends_a_word(*letter) || *letter == ':' || is_operator)
        });
        let name = &self.rest[..end.map_or(self.rest.len(), |(offset, _)| offset)];
        self.skip(name.len());
        name
    }

    /// Within quotes, two of them stand for one.
    fn value(&mut self) -> Result<String> {
        let Some(mut rest) = self.rest.strip_prefix(QUOTES) else {
            let word = self.rest.split(ends_a_word).next().unwrap_or_default();
            if word.is_empty() {
                return Err(self.mistake("a value is missing"));
            }
            self.skip(word.len());
            return Ok(word.to_owned());
        };
        let mut parts = Vec::new();
        loop {
            let unclosed = || self.mistake("this quote is never closed");
            let (part, after) = rest.split_once(QUOTES).ok_or_else(unclosed)?;
            parts.push(part);
            let Some(more) = after.strip_prefix('"') else {
                self.rest = after.trim_start();
                return Ok(parts.join("\""));
            };
            rest = more;
        }
    }

    fn path(&self, text: &str) -> Result<FieldPath> {
        if text.is_empty() {
            return Err(self.mistake("the path of a value is missing, as in `mass>10`"));
        }
        text.parse().map_err(|error: crate::ValueError| self.mistake(error.message()))
    }

    fn keyed(&self, key: &str, value: String) -> Result<Term> {
        Ok(match &*key.to_lowercase() {
            "type" => Term::Type(value),
            "has" => Term::Has(self.path(&value)?),
            "from" => Term::From(value),
            "uses" => Term::Uses(value),
            "overrides" => Term::Overrides(self.path(&value)?),
            "in" => Term::Folder(value),
            "package" => Term::Package(value),
            "saved" => Term::Saved(value),
            "is" => match STATES.iter().find(|(name, _)| value.eq_ignore_ascii_case(name)) {
                Some((_, state)) => Term::Is(*state),
                None => {
                    let hint = hint(&value, &STATES.map(|(name, _)| name));
                    return Err(self.mistake(&format!("`is:{value}` is not known{hint}")));
                }
            },
            _ => return Err(self.mistake(&format!("`{key}:` is not known{}", hint(key, &KEYS)))),
        })
    }
}
