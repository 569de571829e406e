//! Reads attribute arguments, and collects every mistake in them.

pub mod argument;
pub mod case;
pub mod mistakes;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Path};

/// The doc comments of an item, with the lines of a paragraph joined.
pub fn help(attributes: &[Attribute]) -> String {
    let mut text = String::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
        if let Meta::NameValue(pair) = &attribute.meta
            && let Expr::Lit(ExprLit { lit: Lit::Str(comment), .. }) = &pair.value
        {
            for line in comment.value().split('\n').map(str::trim) {
                let starts_item = line.starts_with("- ") || line.starts_with("* ");
                let separator = match line {
                    "" => "\n\n",
                    _ if text.ends_with('\n') => "",
                    _ if starts_item => "\n",
                    _ => " ",
                };
                text.extend([separator, line]);
            }
        }
    }
    text.trim().to_owned()
}

/// Code that has none of the user's tokens in it. Macros are built without optimisation, so the
/// compiler's own lexer makes these tokens several times faster than `quote!` does.
pub fn fixed(code: &str) -> TokenStream {
    code.parse::<proc_macro::TokenStream>().expect("the code is ours, and balanced").into()
}

/// Wraps generated items in a scope where `__a` is the support module.
pub fn in_scope(crate_path: Option<&Path>, items: TokenStream) -> TokenStream {
    let crate_path = crate_path.map_or_else(|| quote!(::asset_registry), |path| quote!(#path));
    let imports = fixed(
        "::__private::{self as __a, ProbeFallback as _, TokenFallback as _, Unannotated as _};",
    );
    quote!(#[allow(deprecated)] const _: () = { use #crate_path #imports #items };)
}

/// `Some(value)` or `None`, whatever those names mean in the user's module.
pub fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__a::None), |value| quote!(__a::Some(#value)))
}
