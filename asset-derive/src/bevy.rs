//! `#[bevy_component]`, which submits a record of its type.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Ident, Item};

use crate::annotate::Given;
use crate::parse::argument::{Argument, Keys};
use crate::parse::mistakes::Mistakes;

const KEYS: Keys = Keys { place: "in `#[bevy_component]`", once: &["crate"], repeatable: &[] };

/// The item is always passed on, so that a mistake here raises no errors where it is used.
pub fn component(arguments: TokenStream, mut item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let crate_path = Given::new(arguments, &KEYS, &mut mistakes).get("crate", Argument::crate_path);
    let crate_path = crate_path.map_or_else(|| quote!(::asset_bevy), |path| quote!(#path));
    if let Some(name) = mistakes.keep(name_of(item.clone())) {
        item.extend(quote! {
            #crate_path::__private::submit!(#crate_path::__private::ComponentType::of::<#name>());
        });
    }
    item.extend(mistakes.into_tokens());
    item
}

fn name_of(item: TokenStream) -> syn::Result<Ident> {
    let (name, generics) = match syn::parse2(item)? {
        Item::Struct(item) => (item.ident, item.generics),
        Item::Enum(item) => (item.ident, item.generics),
        _ => {
            let message = "`#[bevy_component]` belongs on a struct or an enum";
            return Err(Error::new(Span::call_site(), message));
        }
    };
    if !generics.params.is_empty() {
        let message = "the linker cannot gather a generic type; \
                       give each instantiation to `ContentPlugin::with_component`";
        return Err(Error::new_spanned(generics, message));
    }
    Ok(name)
}
