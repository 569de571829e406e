//! An enum's variants and the keys on them.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DataEnum, Ident};

use super::field::{self, Record, Rules};
use super::naming::{Names, refuse_clashes};
use super::serde_attributes::{Member, SerdeMember, agreed_case};
use super::{container, editor};
use crate::parse::argument::{Keys, arguments_of};
use crate::parse::case::Case;
use crate::parse::help;
use crate::parse::mistakes::Mistakes;

pub const KEYS: Keys = Keys {
    place: "on a variant",
    once: &["rename", "display_name", "rename_all"],
    repeatable: &["alias"],
};

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub names: Names,
    pub record: Record<'a>,
    /// Expressions of type `VariantOption`.
    pub options: Vec<TokenStream>,
}

pub fn parse_all<'a>(
    data: &'a DataEnum,
    case: &Case,
    rules: &Rules,
    mistakes: &mut Mistakes,
) -> Vec<Variant<'a>> {
    let variants: Vec<_> =
        data.variants.iter().map(|it| parse(it, case, rules, mistakes)).collect();
    refuse_clashes(variants.iter().map(|variant| &variant.names), "variant", mistakes);
    variants
}

fn parse<'a>(
    variant: &'a syn::Variant,
    case: &Case,
    rules: &Rules,
    mistakes: &mut Mistakes,
) -> Variant<'a> {
    let serde = SerdeMember::parse(&variant.attrs, Member::Variant, mistakes);
    let (mut rename, mut display_name, mut aliases) = (None, None, serde.aliases);
    let mut rename_all = Case::default();
    let arguments = arguments_of(&variant.attrs, "asset", mistakes);
    for argument in KEYS.check(arguments, &[&field::KEYS, &container::KEYS], mistakes) {
        match &*argument.name {
            "rename" => rename = mistakes.keep(argument.text()),
            "alias" => aliases.extend(mistakes.keep(argument.text())),
            "display_name" => display_name = mistakes.keep(argument.text()),
            _ => rename_all = mistakes.keep(Case::parse(&argument)).unwrap_or_default(),
        }
    }
    let identifier = variant.ident.unraw().to_string();
    let by_rule = (case.variant(&identifier), variant.ident.span());
    let saved = Names::choose(rename, serde.rename, by_rule, mistakes);

    let mut options = editor::help_option(quote!(VariantOption), &help(&variant.attrs));
    options.extend(aliases.iter().map(|alias| quote!(__a::VariantOption::Alias(#alias))));
    options.extend(display_name.map(|text| quote!(__a::VariantOption::DisplayName(#text))));
    if saved.value() != identifier {
        options.push(quote!(__a::VariantOption::Identifier(#identifier)));
    }
    let case =
        agreed_case(&rename_all, &serde.rename_all, &variant.ident, mistakes).or(&rules.case);
    let record = Record::parse(&variant.fields, &Rules { case, ..rules.clone() }, mistakes);
    Variant { ident: &variant.ident, names: Names { saved, aliases }, record, options }
}
