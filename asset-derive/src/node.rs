//! `#[node]`, on a struct or on a function, of which it makes one.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, FnArg, GenericArgument, Ident, Item, ItemFn, LitInt, Pat, PathArguments,
    ReturnType, Type,
};

use crate::annotate::Given;
use crate::parse::argument::{Argument, Keys, arguments_of, split};
use crate::parse::mistakes::Mistakes;

const ON_STRUCT: Keys = Keys {
    place: "in `#[node]` on a struct",
    once: &["output", "run", "version", "category", "crate"],
    repeatable: &[],
};
const ON_FUNCTION: Keys = Keys {
    place: "in `#[node]` on a function",
    once: &["version", "category", "crate"],
    repeatable: &[],
};

/// The node's type, that of its output, and a `fn(&Self, &Context) -> Outcome<Output>`.
struct Node {
    name: Ident,
    output: Type,
    run: TokenStream,
}

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let (arguments, own) = without_own_key(arguments);
    let parsed = syn::parse2(item.clone()).ok();
    let keys = if matches!(parsed, Some(Item::Fn(_))) { &ON_FUNCTION } else { &ON_STRUCT };
    let mut given = Given::new(arguments, keys, &mut mistakes);
    let path = given.get("crate", Argument::crate_path);
    let path = path.map_or_else(|| quote!(::asset_import), |path| quote!(#path));
    let version = given.get("version", |it| it.value::<LitInt>(" = 1")?.base10_parse::<u32>());
    let category = given.get("category", Argument::text).map(|it| it.value()).unwrap_or_default();
    let outcome = match parsed {
        Some(Item::Fn(function)) => of_function(function, &path, own.as_ref()),
        Some(Item::Struct(it)) if it.generics.params.is_empty() => {
            given.require("output", "`output = Type` is needed here: what the method `run` gives");
            let method = given.get("run", Argument::method).map(|it| it.0);
            let run = match method {
                Some(path) if path.path.get_ident().is_none() => quote!(#path),
                Some(name) => quote_spanned!(name.span()=> Self::#name),
                None => quote!(Self::run),
            };
            let output = given.get("output", |it| it.maybe_quoted(" = Type"));
            Ok((item.clone(), output.map(|output| Node { name: it.ident, output, run })))
        }
        _ => Err(Error::new(
            Span::call_site(),
            "`#[node]` belongs on a function or a struct, which cannot be generic",
        )),
    };
    let (mut items, node) = mistakes.keep(outcome).unwrap_or((item, None));
    if let Some(Node { name, output, run }) = node {
        let version = version.unwrap_or(1);
        let mut code = quote! {
            __a::Some(|__node, __context| {
                let __run: fn(&Self, &__a::Context<'_>) -> __a::Outcome<#output> = #run;
                __a::node_output(__run(__a::receiver(__node), __context))
            })
        };
        if let Some(Some(feature)) = own {
            code = quote!({
                #[cfg(feature = #feature)] let __code: __a::Option<__a::Run> = #code;
                #[cfg(not(feature = #feature))] let __code = __a::None;
                __code
            });
        }
        items.extend(quote! {
            const _: () = {
                use #path::__private as __a;
                const _: () = <#name as __a::IsAsset>::FITS;
                impl #name {
                    #[doc(hidden)]
                    pub const ONLY_ONE_NODE_OR_PLUGIN: __a::Option<&'static __a::Plugin> = __a::Some(&__a::Plugin {
                        attribute: __a::Some(|| __a::node_info::<#output>(#version, #category)),
                        code: &__a::NodeCode(#code),
                    });
                }
            };
        });
    }
    items.extend(mistakes.into_tokens());
    items
}

/// `__std` marks our own nodes, and may name the feature that their code needs.
fn without_own_key(arguments: TokenStream) -> (TokenStream, Option<Option<String>>) {
    let first = split(arguments.clone(), &mut Mistakes::default()).into_iter().next();
    let Some(key) = first.filter(|it| it.name == "__std") else { return (arguments, None) };
    let rest = arguments.into_iter().skip_while(|it| it.to_string() != ",").skip(1);
    (rest.collect(), Some(key.text().ok().map(|it| it.value())))
}

/// The function without the attributes of its parameters, and a struct with a field for each.
fn of_function(
    mut function: ItemFn,
    path: &TokenStream,
    own: Option<&Option<String>>,
) -> syn::Result<(TokenStream, Option<Node>)> {
    let support = quote!(#path::__private);
    let output = output_of(&function)?;
    let (visibility, called) = (function.vis.clone(), function.sig.ident.clone());
    let (mut fields, mut passed) = (Vec::new(), Vec::new());
    for parameter in &mut function.sig.inputs {
        let refusal = Error::new_spanned(&*parameter, "expected a parameter such as `radius: f32`");
        let FnArg::Typed(parameter) = parameter else { return Err(refusal) };
        let attributes = std::mem::take(&mut parameter.attrs);
        let (name, ty) = match (&*parameter.pat, &*parameter.ty) {
            (_, Type::Reference(it))
                if last_segment(&it.elem).is_some_and(|it| it.ident == "Context") =>
            {
                passed.push(quote!(__context));
                continue;
            }
            (Pat::Ident(pattern), Type::Reference(it)) => {
                let (name, wired) = (&pattern.ident, &it.elem);
                passed.push(quote!(__node.#name.get()?));
                (name, quote!(#support::Port<#wired>))
            }
            (Pat::Ident(pattern), ty) => {
                let name = &pattern.ident;
                passed.push(quote!(__a::Clone::clone(&__node.#name)));
                (name, quote!(#ty))
            }
            _ => return Err(refusal),
        };
        let keys = arguments_of(&attributes, "asset", &mut Mistakes::default());
        let default = keys.iter().all(|it| it.name != "default").then(|| quote!(#[asset(default)]));
        fields.push(quote!(#(#attributes)* #default #visibility #name: #ty));
    }
    let name =
        format_ident!("{}", in_pascal_case(&called.unraw().to_string()), span = called.span());
    let is_for_type = |it: &Attribute| it.path().is_ident("asset");
    let for_type: Vec<_> = function.attrs.extract_if(.., |it| is_for_type(it)).collect();
    let help = function.attrs.iter().filter(|it| it.path().is_ident("doc"));
    let ours = own.map(|_| quote!(#[asset(__std)] #[derive(Debug)] #[non_exhaustive]));
    let condition = own.and_then(Option::as_ref).map(|it| quote!(#[cfg(feature = #it)]));
    let items = quote! {
        #(#help)*
        #[derive(#support::DeriveAsset, #support::Clone)]
        #[asset(crate = #support::registry)]
        #ours
        #(#for_type)*
        #visibility struct #name { #(#fields),* }

        impl #support::Default for #name {
            fn default() -> Self {
                #support::with_defaults()
            }
        }

        #condition
        #[allow(clippy::too_many_arguments)]
        #function
    };
    let run = quote!(|__node, __context| #called(#(#passed),*));
    Ok((items, Some(Node { name, output, run })))
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    match ty {
        Type::Path(it) => it.path.segments.last(),
        Type::Group(it) => last_segment(&it.elem),
        _ => None,
    }
}

fn output_of(function: &ItemFn) -> syn::Result<Type> {
    if let ReturnType::Type(_, ty) = &function.sig.output
        && let Some(segment) = last_segment(ty).filter(|it| it.ident == "Outcome")
        && let PathArguments::AngleBracketed(list) = &segment.arguments
        && let Some(GenericArgument::Type(output)) = list.args.first()
        && function.sig.generics.type_params().next().is_none()
    {
        return Ok(output.clone());
    }
    let message = "a node returns `Outcome<YourOutput>`, and cannot be generic";
    Err(Error::new_spanned(&function.sig, message))
}

fn in_pascal_case(name: &str) -> String {
    let capital = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split('_').map(capital).collect()
}
