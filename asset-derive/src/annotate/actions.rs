//! `#[asset_actions]`, and the `#[action]` on the methods in it or in an asset trait.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, ImplItem, ItemImpl, Meta, ReceiverKind, ReturnType, Signature};

use super::{Given, keys};
use crate::parse::argument::{Argument, Keys};
use crate::parse::mistakes::Mistakes;
use crate::parse::{help, in_scope, optional};

const BLOCK_KEYS: Keys = keys("in `#[asset_actions]`", &["crate"]);
const KEYS: Keys = keys("in `#[action]`", &["label", "editor_menu", "game_menu", "button"]);

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut block) = syn::parse2::<ItemImpl>(item.clone()) else {
        let error =
            syn::Error::new(Span::call_site(), "`#[asset_actions]` belongs on an `impl` block");
        return [item, error.into_compile_error()].into_iter().collect();
    };
    let mut mistakes = Mistakes::default();
    let crate_path =
        Given::new(arguments, &BLOCK_KEYS, &mut mistakes).get("crate", Argument::crate_path);
    let actions = block.items.iter_mut().filter_map(|item| match item {
        ImplItem::Fn(method) => {
            take(&mut method.attrs, &method.sig, quote!(receiver_mut), &mut mistakes)
        }
        _ => None,
    });
    let constant = constant(actions.collect());
    let mut output = block.to_token_stream();
    let own = &block.self_ty;
    if let Some((name, _)) = &block.trait_ {
        mistakes.add(
            name,
            "mark the action where the trait is declared, or use an inherent `impl` block",
        );
    } else if !covers_every_instantiation(&block) {
        mistakes.add(own, "actions belong to every instantiation; write `impl<T> Type<T>`");
    } else {
        let mut generics = block.generics.clone();
        let check =
            generics.params.is_empty().then(|| quote!(const _: () = <#own as __a::IsAsset>::FITS;));
        generics.make_where_clause().predicates.push(syn::parse_quote!(Self: 'static));
        let (parameters, _, conditions) = generics.split_for_impl();
        output.extend(in_scope(
            crate_path.as_ref(),
            quote!(#check impl #parameters #own #conditions { #constant }),
        ));
    }
    output.extend(mistakes.into_tokens());
    output
}

/// The derive would not find the actions of `impl Curve<f32>`.
fn covers_every_instantiation(block: &ItemImpl) -> bool {
    let written = block.self_ty.to_token_stream().to_string();
    let arguments = block.generics.split_for_impl().1.to_token_stream().to_string();
    let without_spaces = |text: &str| text.replace(' ', "");
    without_spaces(written.find('<').map_or("", |start| &written[start..]))
        == without_spaces(&arguments)
}

pub fn constant(actions: Vec<TokenStream>) -> TokenStream {
    quote! {
        #[doc(hidden)]
        pub const ONLY_ONE_ASSET_ACTIONS_BLOCK: __a::Option<&'static &'static [__a::Action]> =
            __a::Some(&(&[#(#actions),*] as &[__a::Action]));
    }
}

/// Removes a method's `#[action]`, and gives the expression that describes it.
pub fn take(
    attributes: &mut Vec<Attribute>,
    signature: &Signature,
    receiver: TokenStream,
    mistakes: &mut Mistakes,
) -> Option<TokenStream> {
    let mut marks = attributes
        .extract_if(.., |it| it.path().is_ident("action"))
        .collect::<Vec<_>>()
        .into_iter();
    let tokens = match marks.next()?.meta {
        Meta::List(list) => list.tokens,
        Meta::Path(_) => TokenStream::new(),
        Meta::NameValue(pair) => {
            mistakes.add(pair, "expected `#[action(label = \"text\")]`");
            return None;
        }
    };
    marks.for_each(|repeat| mistakes.add(repeat.path(), "`#[action]` is given twice; remove one"));
    let mut given = Given::new(tokens, &KEYS, mistakes);
    let label = optional(given.get("label", Argument::text));
    let places = ["editor_menu", "game_menu", "button"].map(|key| given.get(key, Argument::flag));
    let editor_menu = places[0].unwrap_or(places == [None; 3]);
    let (game_menu, button) = (places[1].unwrap_or(false), places[2].unwrap_or(false));

    let borrows =
        signature.receiver().is_some_and(|it| matches!(it.kind, ReceiverKind::Reference(..)));
    let is_plain = signature.generics.params.is_empty() && signature.asyncness.is_none();
    if !(borrows
        && is_plain
        && signature.inputs.len() == 1
        && matches!(signature.output, ReturnType::Default))
    {
        mistakes.add(signature, "an action has the signature `fn(&mut self)` or `fn(&self)`");
        return None;
    }
    let (method, help) = (&signature.ident, help(attributes));
    let name = method.unraw().to_string();
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    Some(quote! {
        #(#conditions)*
        __a::Action {
            name: #name,
            label: #label,
            help: #help,
            editor_menu: #editor_menu,
            game_menu: #game_menu,
            button: #button,
            run: |__value| Self::#method(__a::#receiver::<Self>(__value)),
        }
    })
}
