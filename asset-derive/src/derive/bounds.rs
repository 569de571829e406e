//! The conditions under which a generic type is an asset, and which attributes fit it.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, Ident, parse_quote};

use super::container::{Body, Container};

fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

pub fn bounded(container: &Container<'_>) -> Generics {
    let input = container.input;
    let mut generics = input.generics.clone();
    if generics.params.is_empty() {
        return generics;
    }
    let parameters: Vec<_> =
        input.generics.type_params().map(|parameter| &parameter.ident).collect();
    let conditions = &mut generics.make_where_clause().predicates;
    conditions.push(parse_quote!(Self: __a::Clone + __a::Send + __a::Sync + 'static));
    // The stored name includes the names of the arguments.
    conditions.extend(
        parameters
            .iter()
            .map(|name| -> syn::WherePredicate { parse_quote!(#name: __a::Described) }),
    );
    if container.promises_default {
        conditions.push(parse_quote!(Self: __a::Default));
    }
    if matches!(container.body, Body::Foreign) {
        conditions.push(parse_quote!(Self: __a::Foreign));
    }
    if let Some(from) = &container.conversions.from {
        conditions.push(parse_quote!(#from: for<'__any> __a::Deserialize<'__any>));
    }
    if let Some(into) = &container.conversions.into {
        conditions.push(parse_quote!(#into: __a::Serialize));
    }
    if let Some(bounds) = &container.bounds {
        conditions.extend(bounds.iter().cloned());
        return generics;
    }
    for record in container.records() {
        let saved = record.saved.iter().map(|field| (field, true));
        for (field, is_saved) in saved.chain(record.skipped.iter().map(|field| (field, false))) {
            let ty = field.ty;
            let has =
                |is_wanted: &dyn Fn(&Ident) -> bool| mentions(ty.to_token_stream(), is_wanted);
            if !has(&|ident| parameters.contains(&ident)) {
                continue;
            }
            let uses_default = field
                .default
                .as_ref()
                .is_none_or(|value| mentions(value.clone(), &|it| it == "Default"));
            if uses_default && (!is_saved || field.default.is_some()) {
                conditions.push(parse_quote!(#ty: __a::Default));
            }
            // A bound on a type that contains this one would be a cycle.
            let is_recursive = has(&|ident| *ident == input.ident || ident == "Self");
            match (is_saved && !is_recursive, field.is_foreign) {
                (true, true) if field.with.is_two_way() => {
                    conditions.push(parse_quote!(#ty: __a::Clone))
                }
                (true, true) => conditions.push(parse_quote!(#ty: __a::Foreign)),
                (true, false) => conditions.push(parse_quote!(#ty: __a::Reflect)),
                (false, _) => {}
            }
        }
    }
    generics
}

/// Lets `range`, `unit` and the like fit a newtype, a vector or a colour of the user's own.
pub fn fit_impls(container: &Container<'_>) -> TokenStream {
    let Body::Struct(record) = &container.body else { return TokenStream::new() };
    let fields = &record.saved;
    let spelling = |index: usize| fields[index].ty.to_token_stream().to_string();
    if !(1..=4).contains(&fields.len())
        || (1..fields.len()).any(|index| spelling(index) != spelling(0))
    {
        return TokenStream::new();
    }
    let fits: &[(&str, &str)] = match fields.len() {
        1 => &[("Numeric", "Numeric"), ("Textual", "Textual"), ("Colour", "Colour")],
        2 => &[("Numeric", "Numeric")],
        _ => &[("Numeric", "Numeric"), ("Colour", "Numeric")],
    };
    let (name, ty) = (&container.input.ident, fields[0].ty);
    let impls = fits.iter().map(|(fit, needed)| {
        let (fit, needed) = (quote::format_ident!("{fit}"), quote::format_ident!("{needed}"));
        let mut generics = container.input.generics.clone();
        generics.params.push(parse_quote!(__Lazy));
        generics.make_where_clause().predicates.push(parse_quote!(#ty: __a::#needed<__Lazy>));
        let (parameters, _, conditions) = generics.split_for_impl();
        let arguments = container.input.generics.split_for_impl().1;
        quote!(impl #parameters __a::#fit<__Lazy> for #name #arguments #conditions {})
    });
    impls.collect()
}
