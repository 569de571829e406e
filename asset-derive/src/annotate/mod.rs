//! The attribute macros. Each adds a constant to the type or trait, which its descriptor reads.

pub mod actions;
mod target;
pub mod traits;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Type;
use target::Target;

use crate::parse::argument::{Argument, Keys, describe_named, split};
use crate::parse::mistakes::Mistakes;
use crate::parse::optional;

/// One attribute macro.
pub struct Annotation {
    name: &'static str,
    keys: Keys,
    /// Emits the associated constant.
    constant: fn(&Target, &mut Given<'_>) -> TokenStream,
}

const fn keys(place: &'static str, once: &'static [&'static str]) -> Keys {
    Keys { place, once, repeatable: &[] }
}

pub const COMPONENT_TYPE: Annotation = Annotation {
    name: "component_type",
    keys: keys(
        "in `#[component_type]`",
        &["name", "group", "category", "init", "inherited", "crate"],
    ),
    constant: |target, given| {
        let (check, prototype) = (target.require_default(given.mistakes), prototype(target, given));
        quote!(const ONLY_ONE_COMPONENT_TYPE: __a::Option<&'static __a::Prototype> = { #check #prototype };)
    },
};

pub const COMMON_COMPONENT_TYPE: Annotation = Annotation {
    name: "common_component_type",
    keys: keys("in `#[common_component_type]`", &["init", "inherited", "crate"]),
    constant: |target, given| {
        let prototype = prototype(target, given);
        quote!(const ONLY_ONE_COMMON_COMPONENT_TYPE: __a::Option<&'static __a::Prototype> = #prototype;)
    },
};

pub const IGNORE_COMPONENT_TYPE: Annotation = Annotation {
    name: "ignore_component_type",
    keys: keys("in `#[ignore_component_type]`", &["crate"]),
    constant: |_, _| {
        quote!(
            const ONLY_ONE_IGNORE_COMPONENT_TYPE: __a::bool = true;
        )
    },
};

pub const IGNORE_COMMON_COMPONENT_TYPE: Annotation = Annotation {
    name: "ignore_common_component_type",
    keys: keys("in `#[ignore_common_component_type]`", &["crate"]),
    constant: |_, _| {
        quote!(
            const ONLY_ONE_IGNORE_COMMON_COMPONENT_TYPE: __a::bool = true;
        )
    },
};

pub const CLICK_SUPPORT: Annotation = Annotation {
    name: "click_support",
    keys: keys("in `#[click_support]`", &["action", "double_click", "crate"]),
    constant: |target, given| {
        let message = "`#[click_support]` needs `action = \"method\"`, a `fn(&mut self) -> bool`";
        given.require("action", message);
        let action = given.get("action", Argument::method);
        let action = optional(action.map(|method| target.call(&method, quote!(-> __a::bool))));
        match given.get("double_click", Argument::flag) {
            Some(true) => {
                quote!(const ONLY_ONE_DOUBLE_CLICK_SUPPORT: __a::Option<__a::Clicked> = #action;)
            }
            _ => quote!(const ONLY_ONE_SINGLE_CLICK_SUPPORT: __a::Option<__a::Clicked> = #action;),
        }
    },
};

pub const ASSET_SELECTOR: Annotation = Annotation {
    name: "asset_selector",
    keys: keys("in `#[asset_selector]`", &["name", "filter", "crate"]),
    constant: |_, given| {
        let name = optional(given.get("name", Argument::text));
        let filter =
            given.get("filter", |argument| match argument.maybe_quoted(" = TypeOrTrait")? {
                named @ (Type::Path(_) | Type::TraitObject(_) | Type::Group(_)) => {
                    Ok(describe_named(&named))
                }
                _ => Err(argument.expected(" = TypeOrTrait")),
            });
        let filter = optional(filter);
        quote! {
            const ONLY_ONE_ASSET_SELECTOR: __a::Option<&'static __a::Selector> =
                __a::Some(&__a::Selector { name: #name, filter: #filter });
        }
    },
};

fn prototype(target: &Target, given: &mut Given<'_>) -> TokenStream {
    let [name, group, category] =
        ["name", "group", "category"].map(|key| optional(given.get(key, Argument::text)));
    let init =
        optional(given.get("init", Argument::method).map(|method| target.call(&method, quote!())));
    let inherited = given.get("inherited", Argument::flag).unwrap_or(true);
    quote! {
        __a::Some(&__a::Prototype {
            name: #name, group: #group, category: #category, init: #init, inherited: #inherited,
        })
    }
}

/// The arguments of one attribute.
pub struct Given<'a> {
    arguments: Vec<Argument>,
    /// False after an unknown key, which may be a required one misspelt.
    is_complete: bool,
    mistakes: &'a mut Mistakes,
}

impl<'a> Given<'a> {
    pub fn new(tokens: TokenStream, keys: &Keys, mistakes: &'a mut Mistakes) -> Given<'a> {
        let before = mistakes.count();
        let arguments = keys.check(split(tokens, mistakes), &[], mistakes);
        Given { arguments, is_complete: mistakes.count() == before, mistakes }
    }

    pub fn require(&mut self, key: &str, message: &str) {
        if self.is_complete && self.arguments.iter().all(|argument| argument.name != key) {
            self.mistakes.keep::<()>(Err(syn::Error::new(Span::call_site(), message)));
        }
    }

    pub fn get<T>(&mut self, key: &str, read: impl Fn(&Argument) -> syn::Result<T>) -> Option<T> {
        let argument = self.arguments.iter().find(|argument| argument.name == key)?;
        self.mistakes.keep(read(argument))
    }
}

/// The item is always passed on, so that a mistake here raises no errors where it is used.
pub fn expand(
    annotation: Annotation,
    arguments: TokenStream,
    mut item: TokenStream,
) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let target = mistakes.keep(Target::parse(item.clone(), annotation.name));
    let mut given = Given::new(arguments.clone(), &annotation.keys, &mut mistakes);
    if let Some(target) = target {
        let crate_path = given.get("crate", Argument::crate_path);
        let constant = (annotation.constant)(&target, &mut given);
        // Of two such attributes only the lower defines the constant, so that one error is raised.
        if !target.refuse_repeat(&annotation, &arguments, &mut mistakes) {
            item.extend(target.implement(crate_path, constant));
        }
    }
    item.extend(mistakes.into_tokens());
    item
}
