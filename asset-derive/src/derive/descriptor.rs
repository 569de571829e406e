//! Emits the constant that describes a type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{GenericParam, Ident};

use super::container::{Body, Container};
use super::field::Record;
use crate::parse::fixed;

/// The body of `reflect_describe`.
pub fn expand(container: &Container<'_>) -> TokenStream {
    let (input, name) = (container.input, &container.name);
    let kind = match &container.body {
        Body::Unsupported => return quote!(__a::unreachable!()),
        Body::Foreign => {
            let (ident, arguments) = (&input.ident, input.generics.split_for_impl().1);
            quote!(Foreign(<#ident #arguments as __a::Foreign>::CODEC))
        }
        Body::Flags { is_transparent: true } => quote!(Foreign(<Self as __a::FlagSet>::BARE)),
        Body::Flags { .. } => quote!(Foreign(<Self as __a::FlagSet>::IN_NEWTYPE)),
        Body::Struct(fields) => {
            let record = record(fields);
            quote!(Struct(#record))
        }
        Body::Enum(variants) => {
            let names = variants.iter().map(|variant| &variant.names.saved);
            let records = variants.iter().map(|variant| record(&variant.record));
            let options = option_lists(variants.iter().map(|variant| &variant.options));
            quote!(Enum(__a::Variants { names: &[#(#names),*], records: &[#(#records),*], options: #options, switch: __a::switch::<Self> }))
        }
    };
    let arguments = input.generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(syn::TypeParam { ident, .. }) => {
            Some(quote!(__a::Argument::Type(<#ident as __a::Described>::describe)))
        }
        GenericParam::Const(syn::ConstParam { ident, .. }) => {
            Some(quote!(__a::Argument::Const(|| __a::ToString::to_string(&#ident))))
        }
        GenericParam::Lifetime(_) => None,
    });
    // One static would be shared by all instantiations, so a generic type goes without the cache.
    let (arguments, cache, facts) = if input.generics.params.is_empty() {
        let cache = fixed("static __FACTS: __a::Facts = __a::Facts::new();");
        (None, Some(cache), quote!(__a::Some(&__FACTS)))
    } else {
        (Some(quote!(__a::TypeOption::Arguments(&[#(#arguments),*]),)), None, quote!(__a::None))
    };
    let (options, source, annotations) = (&container.options, source(&input.ident), annotations());
    let default = match container.promises_default && input.generics.params.is_empty() {
        true => {
            let ident = &input.ident;
            quote!({ let () = <#ident as __a::HasDefault>::FITS; <__a::Probe<Self>>::DEFAULT })
        }
        false if matches!(container.body, Body::Flags { .. }) => {
            quote!(match <__a::Probe<Self>>::DEFAULT {
                __a::None => __a::Some(<Self as __a::FlagSet>::none),
                __own => __own,
            })
        }
        false => quote!(<__a::Probe<Self>>::DEFAULT),
    };
    let same_for_all =
        fixed("type_id: __a::TypeId::of::<Self>(), construct: __a::Some(__a::construct::<Self>),");
    quote! {
        #cache
        const {
            &__a::Descriptor {
                base_name: #name,
                #same_for_all
                kind: __a::Kind::#kind,
                options: &[#arguments #(#options),*],
                default: #default,
                facts: #facts,
                source: #source,
                annotations: #annotations,
            }
        }
    }
}

/// Where the type or trait is declared.
pub fn source(ident: &Ident) -> TokenStream {
    let (identifier, span) = (ident.unraw().to_string(), ident.span().unwrap());
    let (file, line) = (span.file(), span.line() as u32);
    quote!(__a::Some(__a::Source { identifier: #identifier, module: __a::module_path!(), file: #file, line: #line }))
}

/// Whatever the attribute macros have said about `Self`.
pub fn annotations() -> TokenStream {
    fixed(
        "__a::Annotations {
            component: Self::ONLY_ONE_COMPONENT_TYPE,
            common: Self::ONLY_ONE_COMMON_COMPONENT_TYPE,
            single_click: Self::ONLY_ONE_SINGLE_CLICK_SUPPORT,
            double_click: Self::ONLY_ONE_DOUBLE_CLICK_SUPPORT,
            selector: Self::ONLY_ONE_ASSET_SELECTOR,
            actions: Self::ONLY_ONE_ASSET_ACTIONS_BLOCK,
            plugin: Self::ONLY_ONE_NODE_OR_PLUGIN,
            ignore_component: Self::ONLY_ONE_IGNORE_COMPONENT_TYPE,
            ignore_common: Self::ONLY_ONE_IGNORE_COMMON_COMPONENT_TYPE,
        }",
    )
}

fn record(record: &Record<'_>) -> TokenStream {
    let (style, fields) = (&record.style, &record.saved);
    let names = fields.iter().map(|field| &field.names.saved);
    let types = fields.iter().map(|field| match (field.ty, field.is_foreign) {
        (_, true) => {
            let functions = field.foreign_functions();
            quote!(#functions::foreign_describe)
        }
        (ty, false) => match field.primitive() {
            // The user may have a `String` of their own.
            Some("String") => fixed("<String as __a::Reflect>::reflect_describe"),
            Some(name) => fixed(&format!("__a::describe_primitive::{name}")),
            None => quote!(<#ty as __a::Reflect>::reflect_describe),
        },
    });
    let options = option_lists(fields.iter().map(|field| &field.options));
    let is_irregular = fields.iter().any(|field| field.is_irregular);
    quote! {
        __a::Record {
            style: __a::Style::#style,
            names: &[#(#names),*],
            types: &[#(#types),*],
            options: #options,
            is_irregular: #is_irregular,
        }
    }
}

fn option_lists<'a>(lists: impl Iterator<Item = &'a Vec<TokenStream>> + Clone) -> TokenStream {
    if lists.clone().all(Vec::is_empty) {
        return quote!(&[]);
    }
    let lists = lists.map(|options| quote!(&[#(#options),*]));
    quote!(&[#(#lists),*])
}
