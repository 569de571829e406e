//! The keys that tell an editor how to show a value.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Type};

use super::field::Field;
use super::range;
use crate::parse::argument::{Argument, describe_named};
use crate::parse::mistakes::Mistakes;

pub fn help_option(list: TokenStream, help: &str) -> Vec<TokenStream> {
    (!help.is_empty()).then(|| quote!(__a::#list::Help(#help))).into_iter().collect()
}

pub fn validate(argument: &Argument) -> syn::Result<TokenStream> {
    let method = argument.method()?.bound(quote!(fn(&Self) -> __a::Result<(), __a::String>));
    Ok(quote!(Validate(|__owner| #method(__a::receiver(__owner)))))
}

pub fn attribute(argument: &Argument) -> syn::Result<TokenStream> {
    let value: Expr = argument.value(" = MyAttribute { .. }")?;
    Ok(quote_spanned!(value.span()=> Attribute(|| __a::boxed_asset(#value))))
}

/// A `FieldOption` that compiles only if `ty` has the trait `fit`. The error is at `ty`'s tokens.
pub fn fitting(ty: impl quote::ToTokens, fit: TokenStream, option: TokenStream) -> TokenStream {
    quote!({ let () = <#ty as __a::#fit>::FITS; __a::FieldOption::#option })
}

/// `ty` with the span of `key`, so that an error about it points at the key that does not fit.
fn at_key(ty: &Type, key: &Ident) -> TokenStream {
    fn respan(tokens: TokenStream, span: proc_macro2::Span) -> TokenStream {
        let moved = |mut token: proc_macro2::TokenTree| {
            if let proc_macro2::TokenTree::Group(group) = &token {
                token =
                    proc_macro2::Group::new(group.delimiter(), respan(group.stream(), span)).into();
            }
            token.set_span(token.span().located_at(span));
            token
        };
        tokens.into_iter().map(moved).collect()
    }
    respan(quote!(#ty), key.span())
}

pub fn field_options(
    keys: &[Argument],
    field: &Field<'_>,
    siblings: &[Field<'_>],
    mistakes: &mut Mistakes,
) -> Vec<TokenStream> {
    let named = |name: &str| keys.iter().find(|argument| argument.name == name);
    if let (Some(_), Some(second)) = (named("component"), named("component_list")) {
        mistakes.add(&second.key, "a field is a `component` or a `component_list`; remove one");
    }
    if let Some(widget) = named("widget")
        && widget.text().is_ok_and(|text| text.value() == "slider")
        && named("range").is_none()
    {
        mistakes.add(&widget.key, "a slider needs a range; add `range = 0.0..=1.0`");
    }
    // Several numeric keys on a field that is no number are one mistake, and so share one place.
    let first_numeric =
        keys.iter().find(|it| ["range", "step", "unit", "widget"].contains(&&*it.name));
    let options = keys.iter().filter_map(|argument| {
        let numeric_key = &first_numeric.unwrap_or(argument).key;
        mistakes.keep(options_for(argument, numeric_key, field, siblings))
    });
    options.flatten().collect()
}

fn options_for(
    argument: &Argument,
    numeric_key: &Ident,
    field: &Field<'_>,
    siblings: &[Field<'_>],
) -> syn::Result<Vec<TokenStream>> {
    let plain = |option: TokenStream| quote!(__a::FieldOption::#option);
    // Nothing is known about the inside of a foreign type, so any key may fit it.
    let fit_at = |key: &Ident, fit: TokenStream, option: TokenStream| match field.is_foreign {
        true => plain(option),
        false => fitting(at_key(field.ty, key), fit, option),
    };
    let fit = |fit, option| fit_at(&argument.key, fit, option);
    let numeric = |option| fit_at(numeric_key, quote!(Numeric), option);
    let option = match &*argument.name {
        "range" => return Ok(range::range(argument)?.into_iter().map(numeric).collect()),
        "step" => numeric(range::step(argument)?),
        "unit" => argument.text().map(|unit| numeric(quote!(Unit(#unit))))?,
        "display_name" => argument.text().map(|text| plain(quote!(DisplayName(#text))))?,
        "section" => argument.text().map(|text| plain(quote!(Section(#text))))?,
        "component" => argument.text().map(|text| plain(quote!(Component(#text))))?,
        "component_list" => {
            argument.text().map(|text| fit(quote!(Listed), quote!(ComponentList(#text))))?
        }
        "read_only" | "hidden" if !argument.flag()? => return Ok(Vec::new()),
        "read_only" => plain(quote!(ReadOnly)),
        "hidden" => plain(quote!(Hidden)),
        "widget" => {
            match &*argument.one_of(&["slider", "colour", "color", "multiline", "angle"])? {
                "colour" | "color" => fit(quote!(Colour), quote!(Widget("colour"))),
                "multiline" => fit(quote!(Textual), quote!(Widget("multiline"))),
                other => numeric(quote!(Widget(#other))),
            }
        }
        "load" => {
            let load = argument.one_of(&["preload", "queue", "none"])?;
            fit(quote!(HoldsReferences), quote!(Load(#load)))
        }
        "allowed" => {
            let allowed = argument.types()?.iter().map(describe_named).collect::<Vec<_>>();
            return Ok(allowed
                .iter()
                .map(|it| fit(quote!(HoldsIds), quote!(Allowed(#it))))
                .collect());
        }
        "key" => list_key(argument, field)?,
        "visible_if" => visible_if(argument, siblings)?,
        "on_change" => {
            let method = argument.method()?.bound(quote!(fn(&mut Self)));
            plain(quote!(OnChange(|__owner| #method(__a::receiver_mut(__owner)))))
        }
        "validate" => plain(validate(argument)?),
        _ => plain(attribute(argument)?),
    };
    Ok(vec![option])
}

fn list_key(argument: &Argument, field: &Field<'_>) -> syn::Result<TokenStream> {
    if field.is_foreign {
        return Err(Error::new_spanned(
            &argument.key,
            "`serde` saves the list as one value; remove `key`",
        ));
    }
    let key: Ident = argument.maybe_quoted(" = \"field\"")?;
    let (name, list) = (key.unraw().to_string(), at_key(field.ty, &argument.key));
    Ok(quote!({
        let _ = |__item: &<#list as __a::Keyed>::Item| { let _ = &__item.#key; };
        __a::FieldOption::Key(#name)
    }))
}

/// A `bool` field is data, which tools without the types can follow too. Any other name is a method.
fn visible_if(argument: &Argument, siblings: &[Field<'_>]) -> syn::Result<TokenStream> {
    let method = argument.method()?;
    let name = method.0.path.get_ident();
    let is_named =
        |field: &&Field<'_>| matches!(&field.member, syn::Member::Named(own) if Some(own) == name);
    if let Some((flag, name)) = siblings.iter().find(is_named).zip(name) {
        let saved = &flag.names.saved;
        return Ok(fitting(at_key(flag.ty, name), quote!(Flag), quote!(VisibleIfField(#saved))));
    }
    let method = method.bound(quote!(fn(&Self) -> __a::bool));
    Ok(quote!(__a::FieldOption::VisibleIf(|__owner| #method(__a::receiver(__owner)))))
}
