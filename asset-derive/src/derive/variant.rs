//! An enum's variants and the keys on them.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DataEnum, Fields, Ident};

use super::field::{self, Record, Rules};
use super::naming::{Names, refuse_clashes};
use super::serde_attributes::{Member, SerdeMember, TwoWays};
use super::{container, editor};
use crate::parse::argument::{Keys, arguments_of};
use crate::parse::case::Case;
use crate::parse::help;
use crate::parse::mistakes::Mistakes;

pub const KEYS: Keys = Keys {
    place: "on a variant",
    once: &["rename", "display_name", "rename_all", "skip"],
    repeatable: &["alias"],
};

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub names: Names,
    pub record: Record<'a>,
    /// Expressions of type `VariantOption`.
    pub options: Vec<TokenStream>,
    /// It is never saved, so its record is empty whatever fields it has.
    pub is_skipped: bool,
    /// Whether serde writes it in a way of its own.
    pub is_irregular: bool,
}

pub fn parse_all<'a>(
    data: &'a DataEnum,
    cases: &TwoWays<Case>,
    rules: &Rules,
    mistakes: &mut Mistakes,
) -> Vec<Variant<'a>> {
    let variants: Vec<_> = data
        .variants
        .iter()
        .enumerate()
        .map(|(index, it)| parse(it, index, cases, rules, mistakes))
        .collect();
    let saved = variants.iter().filter(|variant| !variant.is_skipped);
    refuse_clashes(saved.map(|variant| &variant.names), "variant", mistakes);
    variants
}

fn parse<'a>(
    variant: &'a syn::Variant,
    index: usize,
    cases: &TwoWays<Case>,
    rules: &Rules,
    mistakes: &mut Mistakes,
) -> Variant<'a> {
    let is_newtype =
        matches!(&variant.fields, Fields::Unnamed(fields) if fields.unnamed.len() == 1);
    let member = if is_newtype { Member::NewtypeVariant } else { Member::OtherVariant };
    let serde = SerdeMember::parse(&variant.attrs, member, mistakes);
    let (mut rename, mut display_name, mut aliases) = (None, None, serde.aliases.clone());
    let mut is_skipped = serde.is_skipped();
    let mut rename_all = Case::default();
    let arguments = arguments_of(&variant.attrs, "asset", mistakes);
    for argument in KEYS.check(arguments, &[&field::KEYS, &container::KEYS], mistakes) {
        match &*argument.name {
            "rename" => rename = mistakes.keep(argument.text()),
            "alias" => aliases.extend(mistakes.keep(argument.text())),
            "display_name" => display_name = mistakes.keep(argument.text()),
            "skip" => is_skipped |= mistakes.keep(argument.flag()) == Some(true),
            _ => rename_all = mistakes.keep(Case::parse(&argument)).unwrap_or_default(),
        }
    }
    let identifier = variant.ident.unraw().to_string();
    let by_rule = (cases.read.variant(&identifier), variant.ident.span());
    let saved = Names::choose(rename, serde.rename.read.clone(), by_rule, mistakes);

    let mut options = editor::help_option(quote!(VariantOption), &help(&variant.attrs));
    aliases.retain(|_| !is_skipped);
    options.extend(aliases.iter().map(|alias| quote!(__a::VariantOption::Alias(#alias))));
    options.extend(display_name.map(|text| quote!(__a::VariantOption::DisplayName(#text))));
    if saved.value() != identifier {
        options.push(quote!(__a::VariantOption::Identifier(#identifier)));
    }
    let written = serde.rename.written_apart(cases, |case| case.variant(&identifier));
    let irregularities = [
        is_skipped.then(|| quote!(Skipped)),
        serde.skip.read.as_ref().map(|_| quote!(NotRead)),
        serde.skip.written.as_ref().map(|_| quote!(NotWritten)),
        serde.untagged.then(|| quote!(Untagged)),
        serde.other.then(|| quote!(Other)),
        written.map(|name| quote!(WrittenName(#name))),
    ];
    let is_irregular = irregularities.iter().any(Option::is_some);
    options
        .extend(irregularities.iter().flatten().map(|option| quote!(__a::VariantOption::#option)));

    let rules = Rules {
        cases: serde.rename_all.agreed(&rename_all, &variant.ident, mistakes).or(&rules.cases),
        variant: Some((index, variant.ident.clone())),
        with: serde.with,
        ..rules.clone()
    };
    let record =
        if is_skipped { Record::empty() } else { Record::parse(&variant.fields, &rules, mistakes) };
    Variant {
        ident: &variant.ident,
        names: Names { saved, aliases },
        record,
        options,
        is_skipped,
        is_irregular,
    }
}
