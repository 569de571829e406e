//! serde's attributes. Each is honoured, has no effect on the shape, or is refused.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, ExprPath, Ident, LitStr, Type, parse_quote_spanned};

use crate::parse::argument::{Argument, Form, arguments_of, split};
use crate::parse::case::Case;
use crate::parse::mistakes::Mistakes;

const WITHOUT_EFFECT: [&str; 6] = ["bound", "borrow", "crate", "expecting", "remote", "getter"];

/// Calls `honour` with each argument, and refuses those for which it returns false.
fn read(
    attributes: &[Attribute],
    mistakes: &mut Mistakes,
    mut honour: impl FnMut(&Argument) -> syn::Result<bool>,
) {
    // serde's own derive reports what is malformed.
    for argument in arguments_of(attributes, "serde", &mut Mistakes::default()) {
        if !WITHOUT_EFFECT.contains(&&*argument.name)
            && mistakes.keep(honour(&argument)) == Some(false)
        {
            mistakes.keep::<()>(Err(refusal(&argument)));
        }
    }
}

fn refusal(argument: &Argument) -> Error {
    let message = format!(
        "`#[derive(Asset)]` cannot follow serde's `{}` here; \
         add `#[asset(serde)]` to the type to save it through its serde impls",
        argument.name
    );
    Error::new_spanned(&argument.key, message)
}

/// What serde may be told apart for reading and for writing.
#[derive(Clone, Default)]
pub struct TwoWays<T> {
    pub read: T,
    pub written: T,
}

impl<T> TwoWays<T> {
    /// Takes `key = x`, or either part or both of `key(serialize = x, deserialize = y)`.
    fn set(
        &mut self,
        argument: &Argument,
        parse: impl Fn(&Argument) -> syn::Result<T>,
    ) -> syn::Result<()> {
        let Form::List(tokens) = &argument.form else {
            *self = TwoWays { read: parse(argument)?, written: parse(argument)? };
            return Ok(());
        };
        for way in split(tokens.clone(), &mut Mistakes::default()) {
            *(if way.name == "serialize" { &mut self.written } else { &mut self.read }) =
                parse(&way)?;
        }
        Ok(())
    }
}

impl TwoWays<Case> {
    pub fn or(&self, other: &TwoWays<Case>) -> TwoWays<Case> {
        TwoWays { read: self.read.or(&other.read), written: self.written.or(&other.written) }
    }

    /// serde's rule together with that of `#[asset]`, which must not differ.
    pub fn agreed(
        &self,
        own: &Case,
        place: impl ToTokens,
        mistakes: &mut Mistakes,
    ) -> TwoWays<Case> {
        if own.or(&self.read) != self.read.or(own) {
            mistakes
                .add(place, "`rename_all` differs between `#[asset]` and `#[serde]`; keep serde's");
        }
        self.or(&TwoWays { read: own.clone(), written: own.clone() })
    }
}

impl TwoWays<Option<LitStr>> {
    /// The name that serde writes, if it reads another. Files have the one that it reads.
    pub fn written_apart(
        &self,
        cases: &TwoWays<Case>,
        by_rule: impl Fn(&Case) -> String,
    ) -> Option<String> {
        let name = |given: &Option<LitStr>, case: &Case| {
            given.as_ref().map_or_else(|| by_rule(case), LitStr::value)
        };
        Some(name(&self.written, &cases.written))
            .filter(|written| *written != name(&self.read, &cases.read))
    }
}

/// The expression that `default` or `default = "function"` stands for.
fn default(argument: &Argument) -> syn::Result<TokenStream> {
    if argument.is_bare() {
        return Ok(quote_spanned!(argument.key.span()=> __a::Default::default()));
    }
    let function = function(argument)?;
    Ok(quote_spanned!(function.span()=> #function()))
}

fn function(argument: &Argument) -> syn::Result<ExprPath> {
    argument.maybe_quoted(" = \"function\"")
}

fn name(argument: &Argument) -> syn::Result<LitStr> {
    argument.value(" = \"name\"")
}

fn some_name(argument: &Argument) -> syn::Result<Option<LitStr>> {
    name(argument).map(Some)
}

#[derive(Default)]
pub struct SerdeContainer {
    pub rename: TwoWays<Option<LitStr>>,
    pub rename_all: TwoWays<Case>,
    pub rename_all_fields: TwoWays<Case>,
    pub default: Option<TokenStream>,
    /// Whether `default` names a function, and so may differ from the type's `Default`.
    pub has_default_function: bool,
    pub transparent: bool,
    pub conversions: Conversions,
    deny_unknown_fields: bool,
    tag: Option<LitStr>,
    content: Option<LitStr>,
    untagged: bool,
}

/// `from` or `try_from`, and `into`.
#[derive(Default)]
pub struct Conversions {
    pub from: Option<Type>,
    pub into: Option<Type>,
}

impl SerdeContainer {
    pub fn parse(attributes: &[Attribute], mistakes: &mut Mistakes) -> SerdeContainer {
        let mut found = SerdeContainer::default();
        read(attributes, mistakes, |argument| {
            match &*argument.name {
                "rename" => found.rename.set(argument, some_name)?,
                "rename_all" => found.rename_all.set(argument, Case::parse)?,
                "rename_all_fields" => found.rename_all_fields.set(argument, Case::parse)?,
                "default" => {
                    (found.default, found.has_default_function) =
                        (Some(default(argument)?), !argument.is_bare())
                }
                "transparent" => found.transparent = true,
                "deny_unknown_fields" => found.deny_unknown_fields = true,
                "tag" => found.tag = Some(name(argument)?),
                "content" => found.content = Some(name(argument)?),
                "untagged" => found.untagged = true,
                "from" | "try_from" => {
                    found.conversions.from = Some(argument.maybe_quoted(" = \"Type\"")?)
                }
                "into" => found.conversions.into = Some(argument.maybe_quoted(" = \"Type\"")?),
                _ => return Ok(false),
            }
            Ok(true)
        });
        found
    }

    pub fn options(&self) -> impl Iterator<Item = TokenStream> {
        let fallback = self
            .default
            .as_ref()
            .map(|default| quote!(Fallback(|| __a::Box::<Self>::new(#default))));
        let deny = self.deny_unknown_fields.then(|| quote!(DenyUnknownFields));
        fallback.into_iter().chain(deny).map(|option| quote!(__a::TypeOption::#option))
    }

    /// A variant of `Tagging`, unless it is serde's usual one.
    pub fn tagging(&self) -> Option<TokenStream> {
        match (&self.tag, &self.content) {
            (Some(tag), Some(content)) => Some(quote!(Adjacent(&[#tag, #content]))),
            (Some(tag), None) => Some(quote!(Internal(#tag))),
            (None, _) => self.untagged.then(|| quote!(Untagged)),
        }
    }
}

/// What serde's attributes say about a field or a variant.
#[derive(Default)]
pub struct SerdeMember {
    pub rename: TwoWays<Option<LitStr>>,
    pub aliases: Vec<LitStr>,
    pub rename_all: TwoWays<Case>,
    pub skip: TwoWays<Option<Ident>>,
    pub default: Option<TokenStream>,
    pub omit_if: Option<ExprPath>,
    pub with: TwoWays<Option<ExprPath>>,
    pub flatten: bool,
    pub untagged: bool,
    pub other: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Member {
    Field,
    /// Its `with` counts as that of its field.
    NewtypeVariant,
    OtherVariant,
}

impl SerdeMember {
    pub fn parse(attributes: &[Attribute], member: Member, mistakes: &mut Mistakes) -> SerdeMember {
        let mut found = SerdeMember::default();
        let (is_field, has_one_value) = (member == Member::Field, member != Member::OtherVariant);
        read(attributes, mistakes, |argument| {
            match &*argument.name {
                "rename" => found.rename.set(argument, some_name)?,
                "alias" => found.aliases.push(name(argument)?),
                "skip" => found.skip.set(argument, |argument| Ok(Some(argument.key.clone())))?,
                "skip_serializing" => found.skip.written = Some(argument.key.clone()),
                "skip_deserializing" => found.skip.read = Some(argument.key.clone()),
                "rename_all" if !is_field => found.rename_all.set(argument, Case::parse)?,
                "untagged" if !is_field => found.untagged = true,
                "other" if !is_field => found.other = true,
                "default" if is_field => found.default = Some(default(argument)?),
                "flatten" if is_field => found.flatten = true,
                "skip_serializing_if" if is_field => found.omit_if = Some(function(argument)?),
                "serialize_with" if has_one_value => found.with.written = Some(function(argument)?),
                "deserialize_with" if has_one_value => found.with.read = Some(function(argument)?),
                "with" if has_one_value => {
                    let module = function(argument)?;
                    found.with.written =
                        Some(parse_quote_spanned!(module.span()=> #module::serialize));
                    found.with.read =
                        Some(parse_quote_spanned!(module.span()=> #module::deserialize));
                }
                _ => return Ok(false),
            }
            Ok(true)
        });
        found
    }

    pub fn is_skipped(&self) -> bool {
        self.skip.read.is_some() && self.skip.written.is_some()
    }
}
