//! Where the values stand in a text that is known to parse.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::{Key, Value};

pub(crate) struct Node {
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// Empty for a value that was passed over.
    pub(crate) members: Box<[Member]>,
}

pub(crate) struct Member {
    /// `None` in a list.
    pub(crate) key: Option<Key>,
    /// Where the key stands. In a list it is empty.
    pub(crate) name: Range<usize>,
    pub(crate) value: Node,
}

impl Member {
    pub(crate) fn range(&self) -> Range<usize> {
        self.name.start..self.value.end
    }
}

/// What a text says at one place, and what that is compared with.
type Sides<'v> = Option<(&'v Value, &'v Value)>;

#[cfg(any(feature = "git", test))]
pub(crate) fn outline(text: &str) -> Node {
    read(text, None)
}

/// `text` says `own`. What is the same in `other` is passed over, so that one edit in a large
/// file takes little memory.
pub(crate) fn outline_of_differences(text: &str, own: &Value, other: &Value) -> Node {
    read(text, Some((own, other)))
}

fn read(text: &str, sides: Sides<'_>) -> Node {
    let mut reader = Reader(Scanner::new(text, &ScannerOptions::default()));
    let first = reader.token().unwrap_or(Token::Null);
    reader.node(&first, sides)
}

struct Reader<'a>(Scanner<'a>);

impl<'a> Reader<'a> {
    /// The next bracket, key or plain value.
    fn token(&mut self) -> Option<Token<'a>> {
        loop {
            match self.0.scan().ok()?? {
                Token::CommentLine(_) | Token::CommentBlock(_) | Token::Comma | Token::Colon => {}
                token => return Some(token),
            }
        }
    }

    fn node(&mut self, first: &Token<'_>, sides: Sides<'_>) -> Node {
        let start = self.0.token_start();
        let is_same = sides.is_some_and(|(own, other)| own == other);
        let mut members = Vec::new();
        match first {
            Token::OpenBrace | Token::OpenBracket if is_same => self.pass_over(),
            Token::OpenBrace => members.extend(std::iter::from_fn(|| self.entry(sides))),
            Token::OpenBracket => members.extend((0..).map_while(|index| self.item(index, sides))),
            _ => {}
        }
        Node { start, end: self.0.token_end(), members: members.into() }
    }

    fn entry(&mut self, sides: Sides<'_>) -> Option<Member> {
        let Token::String(written) = self.token()? else { return None };
        let key = Key::from_written(&written);
        let name = self.0.token_start()..self.0.token_end();
        let inner = sides.and_then(|(own, other)| own.get(&key).zip(other.get(&key)));
        let first = self.token()?;
        Some(Member { key: Some(key), name, value: self.node(&first, inner) })
    }

    fn item(&mut self, index: usize, sides: Sides<'_>) -> Option<Member> {
        let first = self.token().filter(|token| *token != Token::CloseBracket)?;
        let inner = sides
            .and_then(|(own, other)| own.as_list()?.get(index).zip(other.as_list()?.get(index)));
        // An item that differs may have moved, and then it is compared with another.
        let value = self.node(&first, inner.filter(|(own, other)| own == other));
        Some(Member { key: None, name: value.start..value.start, value })
    }

    fn pass_over(&mut self) {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.0.scan() {
                Ok(Some(Token::OpenBrace | Token::OpenBracket)) => depth += 1,
                Ok(Some(Token::CloseBrace | Token::CloseBracket)) => depth -= 1,
                Ok(Some(_)) => {}
                _ => return,
            }
        }
    }
}
