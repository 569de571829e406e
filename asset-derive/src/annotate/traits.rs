//! `#[asset_trait]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{ItemTrait, Path, TraitItem, TypeParamBound, parse_quote};

use super::{Given, actions};
use crate::derive::{annotations, source, type_name};
use crate::parse::argument::{Argument, Keys};
use crate::parse::mistakes::Mistakes;
use crate::parse::{help, in_scope};

const KEYS: Keys = Keys {
    place: "in `#[asset_trait]`",
    once: &["name", "display_name", "crate"],
    repeatable: &["alias"],
};

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut declared) = syn::parse2::<ItemTrait>(item.clone()) else {
        let error = syn::Error::new(Span::call_site(), "`#[asset_trait]` belongs on a trait");
        return [item, error.into_compile_error()].into_iter().collect();
    };
    let mut mistakes = Mistakes::default();
    let mut given = Given::new(arguments, &KEYS, &mut mistakes);
    let crate_path = given.get("crate", Argument::crate_path);
    let name = given
        .get("name", type_name)
        .map_or_else(|| declared.ident.unraw().to_string(), |it| it.value());
    let mut options: Vec<_> = given
        .get("display_name", Argument::text)
        .map(|it| quote!(DisplayName(#it)))
        .into_iter()
        .collect();
    for alias in given.arguments.iter().filter(|argument| argument.name == "alias") {
        options.extend(given.mistakes.keep(type_name(alias)).map(|alias| quote!(Alias(#alias))));
    }
    let help = help(&declared.attrs);
    options.push(quote!(Help(#help)));

    let actions = declared.items.iter_mut().filter_map(|item| match item {
        TraitItem::Fn(method) => {
            actions::take(&mut method.attrs, &method.sig, quote!(trait_receiver_mut), &mut mistakes)
        }
        _ => None,
    });
    let actions = actions::constant(actions.collect());
    if !is_supported(&declared, &mut mistakes) {
        return [declared.into_token_stream(), mistakes.into_tokens()].into_iter().collect();
    }
    options.extend(declared.supertraits.iter().filter_map(supertrait));

    let root: Path = crate_path.clone().unwrap_or_else(|| parse_quote!(::asset_registry));
    let ident = declared.ident.clone();
    declared.supertraits.push(parse_quote!(#root::Asset));
    declared.items.push(parse_quote! {
        #[doc(hidden)]
        fn __asset_token(&self) -> #root::__private::Token<dyn #ident> {
            #root::__private::Token::NEW
        }
    });
    let cloner = quote::format_ident!("__Clone{}", ident.unraw());
    declared.supertraits.push(parse_quote!(#cloner));
    let visibility = &declared.vis;
    // A supertrait with a blanket impl clones any implementor, also one that lacks `implements`.
    let cloner_trait = quote! {
        #[doc(hidden)]
        #visibility trait #cloner {
            fn __asset_clone(&self) -> #root::__private::Box<dyn #ident>;
        }

        impl<__T: #ident> #cloner for __T {
            fn __asset_clone(&self) -> #root::__private::Box<dyn #ident> {
                #root::__private::Box::new(#root::Reflect::reflect_clone(self))
            }
        }
    };
    let impls = in_scope(crate_path.as_ref(), impls(&ident, &cloner, &name, &options, actions));
    [declared.into_token_stream(), cloner_trait, impls, mistakes.into_tokens()]
        .into_iter()
        .collect()
}

fn is_supported(declared: &ItemTrait, mistakes: &mut Mistakes) -> bool {
    let before = mistakes.count();
    if !declared.generics.params.is_empty() {
        mistakes.add(&declared.generics, "an asset trait cannot be generic; remove the parameters");
    }
    for bound in &declared.supertraits {
        if last_name(bound)
            .is_some_and(|name| ["Clone", "Copy", "Sized", "Default"].contains(&&*name))
        {
            mistakes.add(
                bound,
                "this bound rules out `dyn`; remove it (the trait's box is `Clone` anyway)",
            );
        }
    }
    for item in &declared.items {
        if let TraitItem::Type(syn::TraitItemType { ident, .. })
        | TraitItem::Const(syn::TraitItemConst { ident, .. }) = item
        {
            mistakes.add(
                ident,
                "an asset trait is used as `dyn`, so it has only methods; make this one",
            );
        }
    }
    mistakes.count() == before
}

fn last_name(bound: &TypeParamBound) -> Option<String> {
    let TypeParamBound::Trait(bound) = bound else { return None };
    Some(bound.path.segments.last()?.ident.to_string())
}

/// Makes a supertrait a supertype, if it turns out to be an asset trait.
fn supertrait(bound: &TypeParamBound) -> Option<TokenStream> {
    let TypeParamBound::Trait(syn::TraitBound { path, .. }) = bound else { return None };
    let is_known = ["Asset", "Reflect", "Send", "Sync", "Any"].contains(&&*last_name(bound)?);
    let may_be_one = !is_known && path.segments.iter().all(|segment| segment.arguments.is_none());
    may_be_one.then(|| {
        let caster = caster(quote!(dyn #path), quote!(Self));
        quote!(Implements(__a::Implementation { target: <__a::Probe<dyn #path>>::TRAIT, caster: #caster }))
    })
}

/// Casts to `object` by way of `through`, which is a subtype of it.
fn caster(object: TokenStream, through: TokenStream) -> TokenStream {
    quote! {
        &__a::Caster::<#object> {
            shared: |__value| __a::Some(<#through as __a::Described>::reflect_downcast(__value)?),
            unique: |__value| __a::Some(<#through as __a::Described>::reflect_downcast_mut(__value)?),
            boxed: |__value| __a::Some(<#through as __a::Described>::reflect_downcast_box(__value)?),
        }
    }
}

fn impls(
    ident: &syn::Ident,
    cloner: &syn::Ident,
    name: &str,
    options: &[TokenStream],
    actions: TokenStream,
) -> TokenStream {
    let (source, annotations) = (source(ident), annotations());
    let caster = caster(quote!(dyn #ident), quote!(__T));
    quote! {
        impl dyn #ident {
            #actions
        }

        impl __a::AssetType for dyn #ident {}

        impl __a::Described for dyn #ident {
            fn describe() -> &'static __a::Descriptor {
                const {
                    &__a::Descriptor {
                        options: &[#(__a::TypeOption::#options),*],
                        source: #source,
                        annotations: #annotations,
                        ..__a::Descriptor::built_in::<Self>(#name, __a::Kind::Trait)
                    }
                }
            }

            fn reflect_upcast(&self) -> &dyn __a::Reflect {
                self
            }

            fn reflect_upcast_mut(&mut self) -> &mut dyn __a::Reflect {
                self
            }

            fn reflect_downcast(__value: &dyn __a::Reflect) -> __a::Option<&Self> {
                (__a::caster::<Self>(__value)?.shared)(__value)
            }

            fn reflect_downcast_mut(__value: &mut dyn __a::Reflect) -> __a::Option<&mut Self> {
                (__a::caster::<Self>(__value)?.unique)(__value)
            }

            fn reflect_downcast_box(__value: __a::Box<dyn __a::Reflect>) -> __a::Option<__a::Box<Self>> {
                (__a::caster::<Self>(&*__value)?.boxed)(__value)
            }

            fn reflect_clone_box(&self) -> __a::Box<Self> {
                <Self as #cloner>::__asset_clone(self)
            }
        }

        impl<__T: #ident> __a::ImplementedBy<__T> for dyn #ident {
            const IMPLEMENTATION: __a::Implementation = __a::Implementation {
                target: __a::Some(<Self as __a::Described>::describe),
                caster: #caster,
            };
        }

        impl __a::Clone for __a::Box<dyn #ident> {
            fn clone(&self) -> Self {
                <dyn #ident as __a::Described>::reflect_clone_box(&**self)
            }
        }

        __a::submit!(<dyn #ident as __a::Described>::describe);
    }
}
