//! Emits the methods that reach a field by its index and assemble a value from its fields.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::container::{Body, Container};
use super::field::Record;
use super::variant::Variant;
use crate::parse::fixed;

pub fn expand(container: &Container<'_>) -> TokenStream {
    let assemble = match &container.body {
        Body::Unsupported => quote!(__a::unreachable!()),
        Body::Foreign | Body::Flags { .. } => quote!(__a::assemble_foreign(__parts)),
        Body::Struct(record) => assemble(quote!(Self), record),
        Body::Enum(variants) => {
            let saved = variants.iter().enumerate().filter(|(_, variant)| !variant.is_skipped);
            let arms = saved.map(|(index, Variant { ident, record, .. })| {
                let value = assemble(quote!(Self::#ident), record);
                quote!(#index => #value,)
            });
            let variant = quote!(__parts.variant(<Self as __a::Reflect>::reflect_describe()));
            quote!(match #variant { #(#arms)* _ => __a::unreachable!() })
        }
    };
    let mut methods = quote!(fn reflect_assemble(__parts: &mut __a::Parts) -> Self { #assemble });
    methods.extend(match &container.body {
        Body::Unsupported => TokenStream::new(),
        Body::Foreign | Body::Flags { .. } => foreign_views(),
        Body::Struct(_) => fields(container),
        Body::Enum(variants) => [fields(container), variant_view(variants)].into_iter().collect(),
    });
    methods
}

fn assemble(path: TokenStream, record: &Record<'_>) -> TokenStream {
    let saved =
        record.saved.iter().map(|field| match (&field.member, field.ty, field.is_foreign) {
            (member, _, true) => {
                let functions = field.foreign_functions();
                quote!(#member: #functions::foreign_take(__parts))
            }
            (member, _, false) if field.primitive() == Some("String") => {
                quote!(#member: __parts.take())
            }
            (member, _, false) if let Some(name) = field.primitive() => {
                let take = fixed(&format!("__a::take_primitive::{name}"));
                quote!(#member: #take(__parts))
            }
            (member, ty, false) => quote!(#member: <#ty as __a::Reflect>::reflect_take(__parts)),
        });
    let skipped =
        record.skipped.iter().map(|field| match (&field.member, field.ty, &field.default) {
            (member, _, Some(default)) => quote!(#member: #default),
            (member, ty, None) => quote!(#member: <#ty as __a::Skippable>::unsaved()),
        });
    quote!(#path { #(#saved,)* #(#skipped,)* })
}

fn foreign_views() -> TokenStream {
    fixed(
        "fn reflect_view(&self) -> __a::View<'_> { __a::View::Foreign(self) }
        fn reflect_view_mut(&mut self) -> __a::ViewMut<'_> { __a::ViewMut::Foreign(self) }",
    )
}

fn fields(container: &Container<'_>) -> TokenStream {
    let shared = select(container, quote!(&), quote!(reflect_ref));
    let unique = select(container, quote!(&mut), quote!(reflect_mut));
    let field =
        fixed("fn reflect_field(&self, __index: __a::usize) -> __a::Option<&dyn __a::Reflect>");
    let field_mut = fixed(
        "fn reflect_field_mut(&mut self, __index: __a::usize) -> __a::Option<&mut dyn __a::Reflect>",
    );
    quote!(#field { #shared } #field_mut { #unique })
}

fn variant_view(variants: &[Variant<'_>]) -> TokenStream {
    let arms = variants.iter().enumerate().map(
        |(index, Variant { ident, .. })| quote!(Self::#ident { .. } => __a::View::Record(#index),),
    );
    quote!(fn reflect_view(&self) -> __a::View<'_> { match *self { #(#arms)* } })
}

/// A `match` that gives the field at `__index`, or `None`.
fn select(container: &Container<'_>, borrow: TokenStream, method: TokenStream) -> TokenStream {
    let variants: Vec<_> = match &container.body {
        Body::Struct(record) => vec![(None, record)],
        Body::Enum(variants) => variants.iter().map(|it| (Some(it.ident), &it.record)).collect(),
        _ => Vec::new(),
    };
    let binding = format_ident!("__field");
    let (mut arms, mut has_casts) = (TokenStream::new(), false);
    let mut calls = Vec::new();
    for (variant, record) in variants {
        for (index, field) in record.saved.iter().enumerate().filter(|it| !it.1.is_foreign) {
            let (member, ty) = (&field.member, field.ty);
            // A plain cast compiles faster than the call below.
            if variant.is_none() && field.primitive().is_some() {
                arms.extend(quote!(#index => #borrow self.#member,));
                has_casts = true;
                continue;
            }
            let (pattern, place) = match variant {
                Some(variant) => {
                    (quote!((Self::#variant { #member: #binding, .. }, #index)), quote!(#binding))
                }
                None => (quote!(#index), quote!(#borrow self.#member)),
            };
            calls.push((pattern, quote!(<#ty as __a::Reflect>::#method(#place))));
        }
    }
    let exit = has_casts.then(|| quote!(return));
    arms.extend(calls.iter().map(|(pattern, call)| quote!(#pattern => #exit #call,)));
    match &container.body {
        _ if arms.is_empty() => quote!(__a::None),
        // One `Some` around them all compiles faster than one for each.
        _ if has_casts => quote!(__a::Some(match __index { #arms _ => return __a::None })),
        Body::Enum(_) => quote!(match (self, __index) { #arms _ => __a::None }),
        _ => quote!(match __index { #arms _ => __a::None }),
    }
}
