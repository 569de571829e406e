//! `#[derive(Asset)]`.

mod access;
mod bounds;
mod container;
mod descriptor;
mod editor;
mod field;
mod mixed;
pub mod naming;
mod range;
mod saving_keys;
mod serde_attributes;
mod serde_functions;
mod shipping;
mod variant;
mod version;

use container::Container;
pub use descriptor::{annotations, source};
pub use naming::type_name;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::DeriveInput;

use crate::parse::mistakes::Mistakes;
use crate::parse::{fixed, in_scope};

/// After a mistake the impls are still emitted, so that the type's users raise no further errors.
pub fn expand(item: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(item) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut mistakes = Mistakes::default();
    let container = Container::parse(&input, &mut mistakes);
    let mut output = in_scope(container.crate_path.as_ref(), impls(&container));
    output.extend(mistakes.into_tokens());
    output
}

fn impls(container: &Container<'_>) -> TokenStream {
    let name = &container.input.ident;
    let generics = bounds::bounded(container);
    let (parameters, arguments, conditions) = generics.split_for_impl();
    let (descriptor, access) = (descriptor::expand(container), access::expand(container));
    let describe = fixed("fn reflect_describe() -> &'static __a::Descriptor");
    // The compiler copies a vtable into every code unit that makes a `dyn`, so only one does.
    let boxing = fixed(
        "#[inline(never)]
        fn reflect_box(self) -> __a::Box<dyn __a::Reflect> {
            __a::Box::new(self) as __a::Box<dyn __a::Asset>
        }

        fn reflect_into_asset(self: __a::Box<Self>) -> __a::Option<__a::Box<dyn __a::Asset>> {
            __a::Some(self)
        }",
    );
    let clone = quote_spanned!(name.span()=> <#name #arguments as __a::Clone>::clone);
    let mut items = quote! {
        #[automatically_derived]
        impl #parameters __a::Reflect for #name #arguments #conditions {
            #describe { #descriptor }

            fn reflect_clone(&self) -> Self {
                #clone(self)
            }

            #boxing
            #access
        }

        impl #parameters __a::Asset for #name #arguments #conditions {}
    };
    // An implementor has the method from two traits, and an inherent one settles which is meant.
    if container.implements_traits {
        items.extend(quote! {
            impl #parameters #name #arguments #conditions {
                #[doc(hidden)]
                #[inline]
                pub fn __asset_token(&self) -> __a::Token<Self> {
                    __a::Token::NEW
                }
            }
        });
    }
    if generics.params.is_empty() && !container.is_internal {
        items.extend(quote!(__a::submit!(<#name as __a::Reflect>::reflect_describe);));
    }
    let fields = container.records().into_iter().flat_map(|record| &record.saved);
    let serde_functions = fields.flat_map(|field| field.with.impls(field.ty));
    for (target, method) in serde_functions.chain(container.conversions.impls()) {
        items.extend(quote!(impl #parameters #target for #name #arguments #conditions { #method }));
    }
    items.extend(bounds::fit_impls(container));
    items
}
