//! `build` and `file_format`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

use super::naming;
use crate::parse::argument::Argument;

pub fn build_step(argument: &Argument) -> syn::Result<TokenStream> {
    let signature = quote!(fn(&mut Self, &__a::Build) -> __a::Result<(), __a::String>);
    let method = argument.method()?.bound(signature);
    Ok(quote!(Build(|__own, __build| #method(__a::receiver_mut(__own), __build))))
}

pub fn file_format(argument: &Argument) -> syn::Result<TokenStream> {
    const EXAMPLE: &str = "(\"extension\", \"load\", \"save\")`, with or without `\"save\"";
    let (extension, methods) = argument.with_methods(EXAMPLE)?;
    let extension = naming::extension(extension)?;
    if extension.value().eq_ignore_ascii_case("json") {
        return Err(Error::new_spanned(
            extension,
            "a `.json` file is read as an asset; choose another extension",
        ));
    }
    let (load, save) = match &methods[..] {
        [load] => (load, quote!(|_| __a::Result::Ok(__a::None))),
        [load, save] => {
            let save = save.bound(quote!(fn(&Self) -> __a::Answer<__a::Vec<__a::u8>>));
            (load, quote!(|__own| #save(__a::receiver(__own))))
        }
        _ => return Err(argument.expected(EXAMPLE)),
    };
    let load = load.bound(quote!(fn(&[__a::u8]) -> __a::Answer<Self>));
    Ok(quote!(FileFormat(&__a::FileFormat {
        extension: #extension,
        load: |__bytes| #load(__bytes).map(|__found| __found.map(__a::boxed_asset)),
        save: #save,
    })))
}
