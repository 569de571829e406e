//! serde's attributes. Each is honoured, has no effect on the shape, or is refused.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, ExprPath, LitStr};

use crate::parse::argument::{Argument, Form, arguments_of, split};
use crate::parse::case::Case;
use crate::parse::mistakes::Mistakes;

/// Calls `honour` with each argument, and refuses those for which it returns false.
fn read(
    attributes: &[Attribute],
    mistakes: &mut Mistakes,
    mut honour: impl FnMut(&Argument) -> syn::Result<bool>,
) {
    // serde's own derive reports what is malformed.
    for argument in arguments_of(attributes, "serde", &mut Mistakes::default()) {
        if ["bound", "borrow", "crate", "expecting"].contains(&&*argument.name) {
            continue;
        }
        let outcome = one_way(argument)
            .and_then(|argument| if honour(&argument)? { Ok(()) } else { Err(refusal(&argument)) });
        mistakes.keep(outcome);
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

/// Reduces `key(serialize = x, deserialize = x)` to `key = x`. The two must agree.
fn one_way(argument: Argument) -> syn::Result<Argument> {
    let Form::List(tokens) = &argument.form else { return Ok(argument) };
    match &split(tokens.clone(), &mut Mistakes::default())[..] {
        [Argument { form: Form::Value(first), .. }, Argument { form: Form::Value(second), .. }]
            if first.to_string() == second.to_string() =>
        {
            Ok(Argument { form: Form::Value(first.clone()), ..argument })
        }
        _ => Err(refusal(&argument)),
    }
}

/// The expression that `default` or `default = "function"` stands for.
fn default(argument: &Argument) -> syn::Result<TokenStream> {
    if argument.is_bare() {
        return Ok(quote_spanned!(argument.key.span()=> __a::Default::default()));
    }
    let function: ExprPath = argument.maybe_quoted(" = \"function\"")?;
    Ok(quote_spanned!(function.span()=> #function()))
}

pub fn agreed_case(
    own: &Case,
    serde: &Case,
    place: impl ToTokens,
    mistakes: &mut Mistakes,
) -> Case {
    if own.or(serde) != serde.or(own) {
        mistakes.add(place, "`rename_all` differs between `#[asset]` and `#[serde]`; keep serde's");
    }
    own.or(serde)
}

#[derive(Default)]
pub struct SerdeContainer {
    pub rename: Option<String>,
    pub rename_all: Case,
    pub rename_all_fields: Case,
    pub default: Option<TokenStream>,
    pub transparent: bool,
    deny_unknown_fields: bool,
}

impl SerdeContainer {
    pub fn parse(attributes: &[Attribute], mistakes: &mut Mistakes) -> SerdeContainer {
        let mut found = SerdeContainer::default();
        read(attributes, mistakes, |argument| {
            match &*argument.name {
                "rename" => found.rename = Some(name(argument)?.value()),
                "rename_all" => found.rename_all = Case::parse(argument)?,
                "rename_all_fields" => found.rename_all_fields = Case::parse(argument)?,
                "default" => found.default = Some(default(argument)?),
                "transparent" => found.transparent = true,
                "deny_unknown_fields" => found.deny_unknown_fields = true,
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
            .map(|default| quote!(__a::TypeOption::Fallback(|| __a::Box::<Self>::new(#default))));
        let deny = self.deny_unknown_fields.then(|| quote!(__a::TypeOption::DenyUnknownFields));
        fallback.into_iter().chain(deny)
    }
}

fn name(argument: &Argument) -> syn::Result<LitStr> {
    argument.value(" = \"name\"")
}

/// What serde's attributes say about a field or a variant.
#[derive(Default)]
pub struct SerdeMember {
    pub rename: Option<LitStr>,
    pub aliases: Vec<LitStr>,
    pub rename_all: Case,
    pub skip: Option<syn::Ident>,
    pub default: Option<TokenStream>,
    pub omit_if: Option<ExprPath>,
}

#[derive(PartialEq)]
pub enum Member {
    Variant,
    NamedField,
    TupleField,
}

impl SerdeMember {
    pub fn parse(attributes: &[Attribute], member: Member, mistakes: &mut Mistakes) -> SerdeMember {
        let mut found = SerdeMember::default();
        let all = || arguments_of(attributes, "serde", &mut Mistakes::default());
        let skips_both_ways = || {
            let is_given = |name: &str| all().iter().any(|argument| argument.name == name);
            is_given("skip") || (is_given("skip_serializing") && is_given("skip_deserializing"))
        };
        read(attributes, mistakes, |argument| {
            match (&*argument.name, &member) {
                ("rename", _) => found.rename = Some(name(argument)?),
                ("alias", _) => found.aliases.push(name(argument)?),
                ("rename_all", Member::Variant) => found.rename_all = Case::parse(argument)?,
                (_, Member::Variant) => return Ok(false),
                ("default", _) => found.default = Some(default(argument)?),
                ("skip" | "skip_serializing" | "skip_deserializing", _) if skips_both_ways() => {
                    found.skip = Some(argument.key.clone());
                }
                ("skip_serializing_if", Member::NamedField) => {
                    found.omit_if = Some(argument.maybe_quoted(" = \"function\"")?);
                }
                _ => return Ok(false),
            }
            Ok(true)
        });
        found
    }
}
