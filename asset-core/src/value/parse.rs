//! Reads JSON as people write it: with comments and trailing commas.

use std::str::FromStr;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast};

use super::{Key, Number, Object, Value};
use crate::{MAX_DEPTH, Step, SyntaxError};

impl FromStr for Value {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Value, SyntaxError> {
        // Only a text with a mistake pays for a syntax tree, which can say what the mistake is.
        super::stream::read(text).map_or_else(|| value_of(&syntax_tree(text)?, text, 0), Ok)
    }
}

/// Parses `text`, keeping where each value stands.
pub fn syntax_tree(text: &str) -> Result<ast::Value<'_>, SyntaxError> {
    const OPTIONS: ParseOptions = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &OPTIONS);
    let parsed = parsed.map_err(|error| {
        let mut message = match error.kind() {
            ParseErrorKind::NestingDepthExceeded => {
                return SyntaxError::at(text, error.range().start, too_deep());
            }
            _ if text[error.range().start..].starts_with("<<<<<<<") => {
                "a merge left a conflict here; keep one side and delete the markers".to_owned()
            }
            _ if is_special_float(&text[error.range().start..]) => {
                r#"this number has no word in JSON; write {"$float": "nan"}, "inf" or "-inf""#
                    .to_owned()
            }
            kind => kind.to_string(),
        };
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        mistake_at(text, error.range().start, message)
    })?;
    parsed.value.ok_or_else(|| SyntaxError::at(text, 0, "expected JSON, found nothing".to_owned()))
}

/// An error at the byte `offset` of a text that does not parse, with the field that is open there.
pub fn mistake_at(text: &str, offset: usize, message: String) -> SyntaxError {
    let before = &text[..text.floor_char_boundary(offset)];
    let mut scanner = Scanner::new(before, &ScannerOptions::default());
    // `None` is an object that waits for its next key.
    let mut open: Vec<Option<Step>> = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        match (token, open.last_mut()) {
            (Token::OpenBrace, _) => open.push(None),
            (Token::OpenBracket, _) => open.push(Some(0.into())),
            (Token::CloseBrace | Token::CloseBracket, _) => drop(open.pop()),
            (Token::String(key), Some(step @ None)) => *step = Some((&*key).into()),
            (Token::Comma, Some(step)) => {
                *step = step.as_ref().and_then(Step::position).map(|index| (index + 1).into());
            }
            _ => {}
        }
    }
    let mut error = SyntaxError::at(text, offset, message);
    error.path = open.into_iter().flatten().take(MAX_DEPTH).collect();
    error
}

fn is_special_float(text: &str) -> bool {
    let mut words =
        text.trim_start_matches(['-', '+']).split(|letter: char| !letter.is_alphabetic());
    let word = words.next().unwrap_or_default();
    ["nan", "inf", "infinity"].iter().any(|special| word.eq_ignore_ascii_case(special))
}

fn too_deep() -> String {
    format!("nested more than {MAX_DEPTH} levels deep")
}

/// The value of a node of `text` that lies `depth` levels down.
pub(super) fn value_of(
    node: &ast::Value<'_>,
    text: &str,
    depth: usize,
) -> Result<Value, SyntaxError> {
    let error = |message| SyntaxError::at(text, node.start(), message);
    Ok(match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
        ast::Value::StringLit(string) => Value::String(string.value.as_ref().to_owned()),
        ast::Value::NumberLit(number) => Number::parse(number.value)
            .ok_or_else(|| error(format!("`{}` is no number", number.value)))?
            .into(),
        _ if depth >= MAX_DEPTH => return Err(error(too_deep())),
        ast::Value::Array(array) => {
            let mut items = Vec::with_capacity(array.elements.len());
            for (index, element) in array.elements.iter().enumerate() {
                let item = value_of(element, text, depth + 1);
                items.push(item.map_err(|error| error.within(index.into()))?);
            }
            Value::List(items)
        }
        ast::Value::Object(properties) => {
            let mut object = Object::with_capacity(properties.properties.len());
            for property in &properties.properties {
                let key = Key::from_written(property.name.as_str());
                let within = |error: SyntaxError| error.within(Step::from(&key));
                let value = value_of(&property.value, text, depth + 1).map_err(within)?;
                if object.insert(&key, value).is_some() {
                    let message = format!("the key {key:?} appears twice; keep one of them");
                    return Err(within(SyntaxError::at(text, property.start(), message)));
                }
            }
            Value::from_written(object)
        }
    })
}
