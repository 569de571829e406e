//! The struct, enum or trait that an attribute stands on.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, Error, Generics, Ident, Item, Meta, Path};

use super::Annotation;
use crate::parse::argument::{Argument, Method, arguments_of, split};
use crate::parse::in_scope;
use crate::parse::mistakes::Mistakes;

pub struct Target {
    name: Ident,
    generics: Generics,
    is_trait: bool,
    /// Those that have not been expanded yet.
    attributes: Vec<Attribute>,
}

impl Target {
    pub fn parse(item: TokenStream, attribute: &str) -> syn::Result<Target> {
        let (name, generics, attributes, is_trait) = match syn::parse2(item)? {
            Item::Struct(item) => (item.ident, item.generics, item.attrs, false),
            Item::Enum(item) => (item.ident, item.generics, item.attrs, false),
            Item::Trait(item) => (item.ident, item.generics, item.attrs, true),
            _ => {
                let message = format!("`#[{attribute}]` belongs on a struct, an enum or a trait");
                return Err(Error::new(Span::call_site(), message));
            }
        };
        Ok(Target { name, generics, is_trait, attributes })
    }

    fn asset_key(&self, name: &str) -> Option<Argument> {
        let all = arguments_of(&self.attributes, "asset", &mut Mistakes::default());
        all.into_iter().find(|argument| argument.name == name)
    }

    /// A closure that calls `method` on a `&mut dyn Reflect`.
    pub fn call(&self, method: &Method, output: TokenStream) -> TokenStream {
        let method = method.bound(quote!(fn(&mut Self) #output));
        let receiver =
            if self.is_trait { quote!(trait_receiver_mut) } else { quote!(receiver_mut) };
        quote!(|__value| #method(__a::#receiver::<Self>(__value)))
    }

    /// A statement that compiles only if the type has `Default`.
    pub fn require_default(&self, mistakes: &mut Mistakes) -> Option<TokenStream> {
        let name = &self.name;
        if !self.generics.params.is_empty() && !self.is_trait && self.asset_key("default").is_none()
        {
            mistakes.add(
                name,
                "`Default` cannot be detected on a generic type; add `#[asset(default)]`",
            );
        }
        let is_plain_type = self.generics.params.is_empty() && !self.is_trait;
        is_plain_type.then(|| quote!(let () = <#name as __a::HasDefault>::FITS;))
    }

    /// Reports the same attribute further down the item. Clicks of different kinds are no repeat.
    pub fn refuse_repeat(
        &self,
        annotation: &Annotation,
        own: &TokenStream,
        mistakes: &mut Mistakes,
    ) -> bool {
        let is_double = |tokens: &TokenStream| {
            let arguments = split(tokens.clone(), &mut Mistakes::default());
            arguments.iter().any(|it| it.name == "double_click" && it.flag().unwrap_or(false))
        };
        let repeat = self.attributes.iter().find(|attribute| {
            let other =
                if let Meta::List(list) = &attribute.meta { list.tokens.clone() } else { quote!() };
            attribute.path().segments.last().is_some_and(|last| last.ident == annotation.name)
                && is_double(own) == is_double(&other)
        });
        if let Some(repeat) = repeat {
            mistakes
                .add(repeat.path(), format!("`#[{}]` is given twice; remove one", annotation.name));
        }
        repeat.is_some()
    }

    /// The `impl` block that holds `constant`.
    pub fn implement(&self, crate_path: Option<Path>, constant: TokenStream) -> TokenStream {
        let crate_path = crate_path.or_else(|| self.asset_key("crate")?.crate_path().ok());
        let name = &self.name;
        let mut generics = self.generics.clone();
        if !generics.params.is_empty() {
            generics
                .make_where_clause()
                .predicates
                .push(syn::parse_quote!(Self: __a::AssetType + 'static));
        }
        let (parameters, arguments, conditions) = generics.split_for_impl();
        let (own, fit) = match self.is_trait {
            true => (quote_spanned!(name.span()=> dyn #name #arguments), quote!(IsAssetTrait)),
            false => (quote!(#name #arguments), quote!(IsAsset)),
        };
        let check =
            generics.params.is_empty().then(|| quote!(const _: () = <#own as __a::#fit>::FITS;));
        in_scope(
            crate_path.as_ref(),
            quote! {
                #check
                impl #parameters #own #conditions {
                    #[doc(hidden)]
                    pub #constant
                }
            },
        )
    }
}
