//! An asset's file, piece by piece. `None` means that something else stands there.

use std::borrow::Cow;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::Value;
#[cfg(feature = "packs")]
use crate::binary::{Decoder, tag};

pub(super) trait Input<'a> {
    fn float(&mut self) -> Option<f64>;
    fn narrow_float(&mut self) -> Option<f32> {
        let wide = self.float()?;
        Some(wide as f32).filter(|narrow| narrow.is_finite() == wide.is_finite())
    }
    fn integer(&mut self) -> Option<i64>;
    fn flag(&mut self) -> Option<bool>;
    fn text(&mut self) -> Option<Cow<'a, str>>;
    /// Whether `wanted` stands here, or with `None` any text.
    fn pass_text(&mut self, wanted: Option<&str>) -> Option<()> {
        self.text().filter(|own| wanted.is_none_or(|text| text == own)).map(drop)
    }
    /// Enters an object or a list. The result is for `has_more`, and is its length if that is known.
    fn enter(&mut self, is_list: bool) -> Option<usize>;
    fn has_more(&mut self, is_list: bool, cursor: &mut usize) -> Option<bool>;
    fn key(&mut self) -> Option<Cow<'a, str>>;
    /// Whatever stands here.
    fn value(&mut self) -> Option<Value>;
    fn is_done(&self) -> bool;
}

pub(super) struct Json<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    next: Option<Token<'a>>,
}

impl<'a> Json<'a> {
    pub(super) fn new(text: &'a str) -> Option<Json<'a>> {
        let options = ScannerOptions {
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let mut json =
            Json { text, scanner: Scanner::new(text, &options), next: Some(Token::Null) };
        json.take().map(|_| json)
    }

    #[inline]
    fn take(&mut self) -> Option<Token<'a>> {
        loop {
            match self.scanner.scan().ok()? {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {}
                following => return std::mem::replace(&mut self.next, following),
            }
        }
    }

    fn number(&mut self) -> Option<&'a str> {
        if let Token::Number(text) = self.take()? { Some(text) } else { None }
    }
}

impl<'a> Input<'a> for Json<'a> {
    fn float(&mut self) -> Option<f64> {
        self.number()?.parse().ok().filter(|float: &f64| float.is_finite())
    }

    fn integer(&mut self) -> Option<i64> {
        self.number()?.parse().ok()
    }

    fn flag(&mut self) -> Option<bool> {
        if let Token::Boolean(flag) = self.take()? { Some(flag) } else { None }
    }

    fn text(&mut self) -> Option<Cow<'a, str>> {
        if let Token::String(text) = self.take()? { Some(text) } else { None }
    }

    fn enter(&mut self, is_list: bool) -> Option<usize> {
        matches!((self.take()?, is_list), (Token::OpenBracket, true) | (Token::OpenBrace, false))
            .then_some(0)
    }

    fn has_more(&mut self, is_list: bool, count: &mut usize) -> Option<bool> {
        let has_comma =
            *count > 0 && matches!(self.next, Some(Token::Comma)) && self.take().is_some();
        if matches!(
            (&self.next, is_list),
            (Some(Token::CloseBracket), true) | (Some(Token::CloseBrace), false)
        ) {
            return self.take().map(|_| false);
        }
        *count += 1;
        (has_comma || *count == 1).then_some(true)
    }

    fn key(&mut self) -> Option<Cow<'a, str>> {
        let key = self.text()?;
        matches!(self.take()?, Token::Colon).then_some(key)
    }

    fn value(&mut self) -> Option<Value> {
        let start = self.scanner.token_start();
        let mut depth = 0_usize;
        loop {
            let end = self.scanner.token_end();
            depth = match self.take()? {
                Token::OpenBrace | Token::OpenBracket => depth + 1,
                Token::CloseBrace | Token::CloseBracket => depth.checked_sub(1)?,
                _ => depth,
            };
            if depth == 0 {
                return self.text[start..end].parse().ok();
            }
        }
    }

    fn is_done(&self) -> bool {
        self.next.is_none()
    }
}

#[cfg(feature = "packs")]
impl<'a> Input<'a> for Decoder<'a> {
    fn float(&mut self) -> Option<f64> {
        let number = Decoder::value(self)?;
        number
            .as_number()
            .filter(|number| number.is_finite() == number.as_f64().is_finite())
            .map(crate::Number::as_f64)
    }

    #[inline]
    fn narrow_float(&mut self) -> Option<f32> {
        if let [tag::F32, rest @ ..] = self.rest {
            self.rest = rest;
            return self.array().map(f32::from_le_bytes);
        }
        let wide = self.float()?;
        Some(wide as f32).filter(|narrow| narrow.is_finite() == wide.is_finite())
    }

    #[inline]
    fn integer(&mut self) -> Option<i64> {
        match self.tag()? {
            tag::NATURAL => self.natural()?.try_into().ok(),
            tag::NEGATIVE => Some(!i64::try_from(self.natural()?).ok()?),
            _ => None,
        }
    }

    #[inline]
    fn flag(&mut self) -> Option<bool> {
        let tag = self.tag()?;
        [tag::FALSE, tag::TRUE].contains(&tag).then_some(tag == tag::TRUE)
    }

    #[inline]
    fn text(&mut self) -> Option<Cow<'a, str>> {
        if let [tag::TEXT, rest @ ..] = self.rest {
            self.rest = rest;
            return Decoder::text(self).map(Cow::Borrowed);
        }
        if let Value::String(text) = Decoder::value(self)? { Some(text.into()) } else { None }
    }

    /// Spares checking for UTF-8 what is only compared or passed over.
    #[inline]
    fn pass_text(&mut self, wanted: Option<&str>) -> Option<()> {
        self.tag().filter(|found| *found == tag::TEXT)?;
        self.sized().filter(|own| wanted.is_none_or(|text| text.as_bytes() == *own)).map(drop)
    }

    #[inline]
    fn enter(&mut self, is_list: bool) -> Option<usize> {
        self.tag().filter(|found| *found == if is_list { tag::LIST } else { tag::OBJECT })?;
        self.length()
    }

    #[inline(always)]
    fn has_more(&mut self, _: bool, left: &mut usize) -> Option<bool> {
        Some(left.checked_sub(1).map(|fewer| *left = fewer).is_some())
    }

    #[inline(always)]
    fn key(&mut self) -> Option<Cow<'a, str>> {
        Decoder::key(self).map(Cow::Borrowed)
    }

    fn value(&mut self) -> Option<Value> {
        Decoder::value(self)
    }

    fn is_done(&self) -> bool {
        self.rest.is_empty()
    }
}
