//! Writes an `#[asset(serde)]` field such as `Vec<(Action, KeyCode)>` part by part.
//!
//! A game that only reads its files has no `Serialize` on its own types, and should need none.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{GenericArgument, Index, PathArguments, Type};

/// An expression that is `Serialize` and stands for `__value`, if the type has parts of several types.
pub fn by_parts(ty: &Type) -> Option<TokenStream> {
    let mut leaves = 0;
    let expression = savable(ty, &mut leaves);
    (leaves > 1).then_some(expression)
}

fn savable(ty: &Type, leaves: &mut usize) -> TokenStream {
    if let Type::Tuple(tuple) = ty
        && !tuple.elems.is_empty()
    {
        let items = tuple.elems.iter().enumerate().map(|(index, item)| {
            let (index, item) = (Index::from(index), savable(item, leaves));
            quote!({ let __value = &__value.#index; #item })
        });
        return quote!((#(#items,)*));
    }
    let (name, arguments) = generic(ty).unwrap_or_default();
    match (&*name, &arguments[..]) {
        ("Option", [content]) => {
            let content = savable(content, leaves);
            quote!(__value.as_ref().map(|__value| #content))
        }
        ("Vec", [item]) => {
            let item = savable(item, leaves);
            quote!(__value.iter().map(|__value| #item).collect::<__a::Vec<_>>())
        }
        ("HashMap" | "BTreeMap", [key, item]) => {
            let (key, item) = (savable(key, leaves), savable(item, leaves));
            quote!(__a::MapOf(__value.iter().map(|(__value, __item)| (#key, { let __value = __item; #item })).collect()))
        }
        _ => {
            *leaves += 1;
            quote!(__a::Leaf::<#ty>(__value).savable())
        }
    }
}

/// The name and the arguments of a generic type that is named bare or by a path into `std`.
fn generic(ty: &Type) -> Option<(String, Vec<&Type>)> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return None };
    let last = path
        .segments
        .last()
        .filter(|_| path.segments.len() == 1 || path.segments[0].ident == "std")?;
    let PathArguments::AngleBracketed(list) = &last.arguments else { return None };
    let types = list
        .args
        .iter()
        .map(|argument| if let GenericArgument::Type(ty) = argument { Some(ty) } else { None });
    Some((last.ident.to_string(), types.collect::<Option<_>>()?))
}
