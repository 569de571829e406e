//! The `key`, `key = value` and `key(..)` inside an attribute.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprPath, Ident, LitBool, LitStr, Meta, Path, Token, Type};

use super::mistakes::{Mistakes, suggestion};

pub struct Argument {
    pub key: Ident,
    pub name: String,
    pub form: Form,
}

pub enum Form {
    Bare,
    Value(TokenStream),
    List(TokenStream),
}

/// The keys that one place accepts.
pub struct Keys {
    /// Completes "unknown key `x` ..".
    pub place: &'static str,
    pub once: &'static [&'static str],
    pub repeatable: &'static [&'static str],
}

impl Keys {
    fn has(&self, name: &str) -> bool {
        self.once.contains(&name) || self.repeatable.contains(&name)
    }

    /// Drops and reports the arguments that are unknown or repeated. `others` are the places to
    /// which a key may belong instead.
    pub fn check(
        &self,
        given: Vec<Argument>,
        others: &[&Keys],
        mistakes: &mut Mistakes,
    ) -> Vec<Argument> {
        let mut kept: Vec<Argument> = Vec::new();
        for argument in given {
            let Argument { key, name, .. } = &argument;
            if !self.has(name) {
                let known = [self.once, self.repeatable].concat();
                let advice = match others.iter().find(|other| other.has(name)) {
                    Some(other) => format!("it belongs {}", other.place),
                    None => suggestion(name, &known),
                };
                mistakes.add(key, format!("unknown key `{name}` {}; {advice}", self.place));
            } else if self.once.contains(&&**name) && kept.iter().any(|seen| seen.name == *name) {
                mistakes.add(key, format!("`{name}` is given twice; remove one"));
            } else {
                kept.push(argument);
            }
        }
        kept
    }
}

/// The arguments of every attribute called `name`.
pub fn arguments_of(
    attributes: &[Attribute],
    name: &str,
    mistakes: &mut Mistakes,
) -> Vec<Argument> {
    let mut all = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        match &attribute.meta {
            Meta::List(list) => all.extend(split(list.tokens.clone(), mistakes)),
            other => mistakes
                .add(other, format!("expected keys in parentheses: `#[{name}(key = value)]`")),
        }
    }
    all
}

/// Splits a list at its commas. A malformed argument does not hide those after it.
pub fn split(tokens: TokenStream, mistakes: &mut Mistakes) -> Vec<Argument> {
    let mut all = Vec::new();
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            all.extend(mistakes.keep(one(input)));
            until_comma(input)?;
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    };
    let outcome = parser.parse2(tokens);
    mistakes.keep(outcome);
    all
}

fn one(input: ParseStream<'_>) -> syn::Result<Argument> {
    let key = Ident::parse_any(input)
        .map_err(|error| Error::new(error.span(), "expected a key, as in `key = value`"))?;
    let form = if input.parse::<Option<Token![=]>>()?.is_some() {
        Form::Value(value(input)?)
    } else if input.peek(syn::token::Paren) {
        Form::List(input.parse::<proc_macro2::Group>()?.stream())
    } else {
        Form::Bare
    };
    if !at_end(input) {
        return Err(input.error(format!("expected `,` or `=` after `{key}`")));
    }
    Ok(Argument { name: key.to_string(), key, form })
}

fn at_end(input: ParseStream<'_>) -> bool {
    input.is_empty() || input.peek(Token![,])
}

/// A value's tokens. Only a parser can tell the commas of `Map<K, V>` from the one that ends it.
fn value(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    fn whole<T: Parse>(input: ParseStream<'_>) -> bool {
        let ahead = input.fork();
        ahead.parse::<T>().is_ok() && at_end(&ahead)
    }
    if whole::<TokenTree>(input) {
        until_comma(input)
    } else if whole::<Type>(input) {
        input.parse::<Type>().map(Type::into_token_stream)
    } else if whole::<Expr>(input) {
        input.parse::<Expr>().map(Expr::into_token_stream)
    } else {
        until_comma(input)
    }
}

fn until_comma(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    std::iter::from_fn(|| (!at_end(input)).then(|| input.parse::<TokenTree>())).collect()
}

impl Argument {
    /// An error that shows the right form, at the value if there is one.
    pub fn expected(&self, example: &str) -> Error {
        let message = format!("expected `{}{example}`", self.name);
        match &self.form {
            Form::Value(tokens) | Form::List(tokens) if !tokens.is_empty() => {
                Error::new_spanned(tokens, message)
            }
            _ => Error::new_spanned(&self.key, message),
        }
    }

    pub fn value<T: Parse>(&self, example: &str) -> syn::Result<T> {
        match &self.form {
            Form::Value(tokens) => syn::parse2(tokens.clone()).map_err(|_| self.expected(example)),
            _ => Err(self.expected(example)),
        }
    }

    /// A value that may also stand in quotes.
    pub fn maybe_quoted<T: Parse>(&self, example: &str) -> syn::Result<T> {
        match self.value::<LitStr>(example) {
            Ok(quoted) => quoted.parse().map_err(|_| self.expected(example)),
            Err(_) => self.value(example),
        }
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.form, Form::Bare)
    }

    /// A key that stands alone, or is `true` or `false`.
    pub fn flag(&self) -> syn::Result<bool> {
        if self.is_bare() {
            return Ok(true);
        }
        Ok(self.value::<LitBool>(" = true` or `false")?.value)
    }

    pub fn text(&self) -> syn::Result<LitStr> {
        let text: LitStr = self.value(" = \"text\"")?;
        if text.value().trim().is_empty() {
            return Err(Error::new_spanned(text, format!("`{}` cannot be empty", self.name)));
        }
        Ok(text)
    }

    pub fn one_of(&self, known: &[&str]) -> syn::Result<String> {
        let text: LitStr = self.value(&format!(" = \"{}\"", known[0]))?;
        let word = text.value();
        if !known.contains(&&*word) {
            let message =
                format!("unknown `{}` \"{word}\"; {}", self.name, suggestion(&word, known));
            return Err(Error::new_spanned(text, message));
        }
        Ok(word)
    }

    /// The types or traits in `key(A, B)`.
    pub fn types(&self) -> syn::Result<Vec<Type>> {
        let example = "(First, Second)";
        let Form::List(tokens) = &self.form else { return Err(self.expected(example)) };
        let types = Punctuated::<Type, Token![,]>::parse_terminated.parse2(tokens.clone());
        let types = types.ok().filter(|types| !types.is_empty());
        Ok(types.ok_or_else(|| self.expected(example))?.into_iter().collect())
    }

    /// The first value in `key(first, method, ..)`, and the methods.
    pub fn with_methods<T: Parse>(&self, example: &str) -> syn::Result<(T, Vec<Method>)> {
        let Form::List(tokens) = &self.form else { return Err(self.expected(example)) };
        let parser = |input: ParseStream<'_>| {
            let (first, _) = (input.parse()?, input.parse::<Token![,]>()?);
            Ok((
                first,
                Punctuated::<Method, Token![,]>::parse_terminated(input)?.into_iter().collect(),
            ))
        };
        parser.parse2(tokens.clone()).map_err(|_| self.expected(example))
    }

    pub fn crate_path(&self) -> syn::Result<Path> {
        self.maybe_quoted(" = path::to::asset_registry")
    }

    pub fn method(&self) -> syn::Result<Method> {
        self.maybe_quoted(" = \"method\"` or `path::to::function").map(Method)
    }
}

/// A method of the annotated type, or any function if it is named by a longer path.
pub struct Method(pub ExprPath);

/// A path, which may stand in quotes.
impl Parse for Method {
    fn parse(input: ParseStream<'_>) -> syn::Result<Method> {
        if input.peek(LitStr) { input.parse::<LitStr>()?.parse() } else { input.parse() }
            .map(Method)
    }
}

impl Method {
    /// The method as a function pointer of type `signature`. Binding it at the argument's span
    /// turns a wrong signature into an error at that argument, which shows the right one.
    pub fn bound(&self, signature: TokenStream) -> TokenStream {
        let (path, span) = (&self.0, self.0.span());
        let function = match path.path.get_ident() {
            Some(name) => quote_spanned!(span=> Self::#name),
            None => path.to_token_stream(),
        };
        let method = Ident::new("__method", Span::call_site());
        quote::quote!(({ let #method: #signature = #function; #method }))
    }
}

/// A `Describe` for a type or trait that an attribute names, with or without `dyn`.
pub fn describe_named(named: &Type) -> TokenStream {
    let span = named.span();
    let token = match named {
        Type::Path(path)
            if path.path.segments.iter().all(|segment| segment.arguments.is_none()) =>
        {
            quote_spanned!(span=> #path::__asset_token)
        }
        Type::Group(group) => return describe_named(&group.elem),
        _ => quote_spanned!(span=> <#named as __a::TokenFallback>::__asset_token),
    };
    quote_spanned!(span=> || __a::describe_token(#token))
}
