//! `#[importer]` and `#[exporter]`. Each defines a constant beside its function, and submits it.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, FnArg, ItemFn, LitInt, LitStr, Token, Type};

use crate::annotate::Given;
use crate::parse::argument::{Argument, Form, Keys};
use crate::parse::mistakes::Mistakes;
use crate::parse::{help, optional};

const IMPORTER: Keys = Keys {
    place: "in `#[importer]`",
    once: &["extensions", "version", "name", "folder", "accepts", "crate"],
    repeatable: &[],
};
const EXPORTER: Keys =
    Keys { place: "in `#[exporter]`", once: &["extensions", "name", "crate"], repeatable: &[] };

pub fn importer(arguments: TokenStream, item: TokenStream) -> TokenStream {
    const FORM: &str = "`fn(&Input, &mut YourAsset) -> Outcome`";
    expand(arguments, item, (&IMPORTER, "Importer", FORM), |given, function, asset| {
        let version = given.get("version", |it| it.value::<LitInt>(" = 1")?.base10_parse::<u32>());
        let (version, folder) =
            (version.unwrap_or(1), optional(given.get("folder", Argument::text)));
        let accepts = given.get("accepts", Argument::method).map(|method| {
            let path = method.0;
            quote!({ let __accepts: fn(&[__a::u8]) -> __a::bool = #path; __accepts })
        });
        let accepts = optional(accepts);
        quote! {
            __a::importer::<#asset>(__ABOUT, #version, #folder, #accepts, |__input, __asset| {
                let __read: fn(&__a::Input<'_>, &mut #asset) -> __a::Outcome = #function;
                __read(__input, __a::exactly(__asset))
            })
        }
    })
}

pub fn exporter(arguments: TokenStream, item: TokenStream) -> TokenStream {
    const FORM: &str = "`fn(&mut Output, &YourAsset) -> Outcome`";
    expand(arguments, item, (&EXPORTER, "Exporter", FORM), |_, function, asset| {
        quote! {
            __a::exporter::<#asset>(__ABOUT, |__output, __asset| {
                let __write: fn(&mut __a::Output<'_>, &#asset) -> __a::Outcome = #function;
                __write(__output, __a::seen_as(__asset))
            })
        }
    })
}

/// The item is always passed on, so that a mistake here raises no errors where it is used.
fn expand(
    arguments: TokenStream,
    mut item: TokenStream,
    (keys, kind, form): (&Keys, &str, &str),
    value: fn(&mut Given<'_>, &syn::Ident, &Type) -> TokenStream,
) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let parsed = mistakes.keep(function_and_asset(item.clone(), form));
    let mut given = Given::new(arguments, keys, &mut mistakes);
    given.require("extensions", "`extensions(\"first\", \"second\")` is needed here");
    if let Some((ItemFn { attrs, vis, sig, .. }, asset)) = parsed {
        let extensions = given.get("extensions", extensions).unwrap_or_default();
        let own_name = sig.ident.unraw().to_string();
        let name = given.get("name", Argument::text).map_or(own_name.clone(), |it| it.value());
        let path = given.get("crate", Argument::crate_path);
        let path = path.map_or_else(|| quote!(::asset_import), |path| quote!(#path));
        let (constant, kind) =
            (format_ident!("{}", own_name.to_uppercase()), format_ident!("{kind}"));
        let (value, help) = (value(&mut given, &sig.ident, &asset), help(&attrs));
        let doc = format!("What registers `{own_name}` where the linker does not.");
        item.extend(quote! {
            #[doc = #doc]
            #[allow(dead_code)]
            #vis const #constant: #path::#kind = {
                use #path::__private as __a;
                const __ABOUT: __a::About =
                    __a::About { name: #name, help: #help, extensions: &[#(#extensions),*] };
                #value
            };
            const _: () = { #path::__private::submit_extension!(&#constant); };
        });
    }
    item.extend(mistakes.into_tokens());
    item
}

fn function_and_asset(item: TokenStream, form: &str) -> syn::Result<(ItemFn, Type)> {
    let expected = format!("expected a function {form}");
    let function: ItemFn =
        syn::parse2(item).map_err(|_| Error::new(Span::call_site(), &expected))?;
    match function.sig.inputs.iter().collect::<Vec<_>>()[..] {
        [FnArg::Typed(_), FnArg::Typed(second)] if let Type::Reference(asset) = &*second.ty => {
            Ok((function.clone(), (*asset.elem).clone()))
        }
        _ => Err(Error::new_spanned(&function.sig, expected)),
    }
}

fn extensions(argument: &Argument) -> syn::Result<Vec<String>> {
    let example = "(\"first\", \"second\")";
    let Form::List(tokens) = &argument.form else { return Err(argument.expected(example)) };
    let list = Punctuated::<LitStr, Token![,]>::parse_terminated.parse2(tokens.clone());
    let list = list.ok().filter(|it| !it.is_empty()).ok_or_else(|| argument.expected(example))?;
    list.into_iter()
        .map(|it| Ok(crate::derive::naming::extension(it)?.value().to_lowercase()))
        .collect()
}
