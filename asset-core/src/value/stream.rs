//! Reads a well-formed text straight into a value. A syntax tree would take several times its memory.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Key, Number, Object, Value};
use crate::MAX_DEPTH;

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// `None` if the text has any mistake.
pub(super) fn read(text: &str) -> Option<Value> {
    let scanner = Scanner::new(text, &STRICT);
    let mut stream = Stream { scanner, items: Vec::new(), entries: Vec::new() };
    let first = stream.token()?;
    let value = stream.value(first, 0)?;
    while let Some(token) = stream.scanner.scan().ok()? {
        is_comment(&token).then_some(())?;
    }
    Some(value)
}

struct Stream<'a> {
    scanner: Scanner<'a>,
    /// The members of all that is open, so that each list and object is allocated once, at its size.
    items: Vec<Value>,
    entries: Vec<(Key, Value)>,
}

impl<'a> Stream<'a> {
    fn token(&mut self) -> Option<Token<'a>> {
        loop {
            let token = self.scanner.scan().ok()??;
            if !is_comment(&token) {
                return Some(token);
            }
        }
    }

    fn value(&mut self, first: Token<'a>, depth: usize) -> Option<Value> {
        match first {
            Token::Null => Some(Value::Null),
            Token::Boolean(flag) => Some(Value::Bool(flag)),
            Token::String(text) => Some(Value::String(text.into_owned())),
            Token::Number(digits) => Number::parse(digits).map(Value::from),
            Token::OpenBracket if depth < MAX_DEPTH => self.list(depth),
            Token::OpenBrace if depth < MAX_DEPTH => self.object(depth),
            _ => None,
        }
    }

    fn list(&mut self, depth: usize) -> Option<Value> {
        let start = self.items.len();
        loop {
            let item = match self.token()? {
                Token::CloseBracket => break,
                first => self.value(first, depth + 1)?,
            };
            self.items.push(item);
            match self.token()? {
                Token::Comma => {}
                Token::CloseBracket => break,
                _ => return None,
            }
        }
        Some(Value::List(self.items.drain(start..).collect()))
    }

    fn object(&mut self, depth: usize) -> Option<Value> {
        let start = self.entries.len();
        loop {
            let key = match self.token()? {
                Token::CloseBrace => break,
                Token::String(name) => Key::from_written(&name),
                _ => return None,
            };
            let Token::Colon = self.token()? else { return None };
            let first = self.token()?;
            let value = self.value(first, depth + 1)?;
            self.entries.push((key, value));
            match self.token()? {
                Token::Comma => {}
                Token::CloseBrace => break,
                _ => return None,
            }
        }
        let count = self.entries.len() - start;
        let object: Object = self.entries.drain(start..).collect();
        let has_no_key_twice = object.len() == count;
        has_no_key_twice.then(|| Value::from_written(object))
    }
}

fn is_comment(token: &Token<'_>) -> bool {
    matches!(token, Token::CommentLine(_) | Token::CommentBlock(_))
}

#[cfg(test)]
mod tests {
    use crate::value::parse::{syntax_tree, value_of};

    #[test]
    fn it_takes_exactly_the_texts_that_the_syntax_tree_does() {
        let tokens = [
            "{", "}", "[", "]", ",", ":", "\"a\"", "\"a\":", "1", "null", "/**/", "x", "'a'", "+1",
        ];
        let mut taken = 0;
        for mut number in 0..tokens.len().pow(5) / 7 {
            number *= 7;
            let mut text = String::new();
            while number > 0 {
                text = text + tokens[number % tokens.len()] + " ";
                number /= tokens.len();
            }
            for text in [format!("[{text}]"), format!("{{\"a\": {text}}}"), text] {
                let expected = syntax_tree(&text).and_then(|tree| value_of(&tree, &text, 0)).ok();
                taken += usize::from(expected.is_some());
                assert_eq!(super::read(&text), expected, "{text}");
            }
        }
        assert!(taken > 100);
    }
}
