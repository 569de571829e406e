//! The macros of `asset-registry`, which re-exports and documents them.

#![forbid(unsafe_code)]

mod annotate;
#[cfg(feature = "bevy")]
mod bevy;
mod derive;
#[cfg(feature = "import")]
mod formats;
#[cfg(feature = "import")]
mod node;
mod parse;

use proc_macro::TokenStream;

/// Gives a struct or an enum reflection, saving and link-time registration. It needs `Clone`.
///
/// `#[asset(..)]` on the type, its variants and its fields sets what is saved and how an editor
/// shows it. `docs/attributes.md` lists every key.
#[proc_macro_derive(Asset, attributes(asset))]
pub fn derive_asset(item: TokenStream) -> TokenStream {
    derive::expand(item.into()).into()
}

/// Creates a prototype of this type at start-up, unless the database has an asset of it.
///
/// Keys, all optional: `name`, `group`, `category`, `init` (a method `fn(&mut self)`) and
/// `inherited`. The type needs `Default`. On a trait, it applies to the implementors.
#[proc_macro_attribute]
pub fn component_type(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::expand(annotate::COMPONENT_TYPE, arguments.into(), item.into()).into()
}

/// Offers this type for assets that are created on demand.
///
/// Keys, both optional: `init` (a method `fn(&mut self)`) and `inherited`.
#[proc_macro_attribute]
pub fn common_component_type(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::expand(annotate::COMMON_COMPONENT_TYPE, arguments.into(), item.into()).into()
}

/// Takes this type and its subtypes out of `#[component_type]`.
#[proc_macro_attribute]
pub fn ignore_component_type(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::expand(annotate::IGNORE_COMPONENT_TYPE, arguments.into(), item.into()).into()
}

/// Takes this type and its subtypes out of `#[common_component_type]`.
#[proc_macro_attribute]
pub fn ignore_common_component_type(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::expand(annotate::IGNORE_COMMON_COMPONENT_TYPE, arguments.into(), item.into()).into()
}

/// Runs a method when an asset of this type is clicked.
///
/// `action` names a method `fn(&mut self) -> bool` that says whether it handled the click. With
/// `double_click` it runs on a double click instead of a single one.
#[proc_macro_attribute]
pub fn click_support(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::expand(annotate::CLICK_SUPPORT, arguments.into(), item.into()).into()
}

/// Has fields of this type, and references to it, picked from a list of assets.
///
/// Keys, both optional: `name` labels the list, and `filter` is the type or trait that it shows.
#[proc_macro_attribute]
pub fn asset_selector(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::expand(annotate::ASSET_SELECTOR, arguments.into(), item.into()).into()
}

/// Makes a trait a supertype of the types that name it in `#[asset(implements(..))]`.
///
/// `Box<dyn Trait>` and `AssetRef<dyn Trait>` then work as fields. Methods may be marked
/// `#[action]`. Keys, all optional: `name`, `alias` and `display_name`.
#[proc_macro_attribute]
pub fn asset_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::traits::expand(arguments.into(), item.into()).into()
}

/// Collects the methods marked `#[action]` in one `impl` block of a type.
///
/// `#[action]` takes `label`, and any of `editor_menu`, `game_menu` and `button`.
#[proc_macro_attribute]
pub fn asset_actions(arguments: TokenStream, item: TokenStream) -> TokenStream {
    annotate::actions::expand(arguments.into(), item.into()).into()
}

/// Registers a function `fn(&Input, &mut YourAsset) -> Outcome` as an importer.
///
/// `extensions("a", "b")` is needed. Raise `version` whenever the results change. `folder` is where
/// new assets go, `name` defaults to the function's, and `accepts` names a `fn(&[u8]) -> bool` that
/// may leave a file to the next importer.
#[cfg(feature = "import")]
#[proc_macro_attribute]
pub fn importer(arguments: TokenStream, item: TokenStream) -> TokenStream {
    formats::importer(arguments.into(), item.into()).into()
}

/// Registers a function `fn(&mut Output, &YourAsset) -> Outcome` as an exporter.
///
/// `extensions("a", "b")` is needed, and `name` defaults to the function's.
#[cfg(feature = "import")]
#[proc_macro_attribute]
pub fn exporter(arguments: TokenStream, item: TokenStream) -> TokenStream {
    formats::exporter(arguments.into(), item.into()).into()
}

/// Makes a node type for creation graphs of a function or a struct.
///
/// A function returns `Outcome<T>`, and gets a struct of its name in PascalCase. A parameter `&T`
/// needs a wire, `&Context` is the context, and any other is a setting, with doc comments and
/// `#[asset(..)]` as on a field.
///
/// A struct derives `Asset`, and needs `output = T`. `run` names its method
/// `fn(&self, &Context) -> Outcome<T>`, and defaults to `"run"`. A field `Port<T>` needs a wire.
///
/// `category` is its place in an editor's menu. Raise `version` whenever the results change.
#[cfg(feature = "import")]
#[proc_macro_attribute]
pub fn node(arguments: TokenStream, item: TokenStream) -> TokenStream {
    node::expand(arguments.into(), item.into()).into()
}

/// Has `Prefab` give this type to Bevy's entities. It needs `Asset`, `Component` and `Clone`.
///
/// `crate` is the path of `asset_bevy`, if that is renamed or reached through a re-export.
#[cfg(feature = "bevy")]
#[proc_macro_attribute]
pub fn bevy_component(arguments: TokenStream, item: TokenStream) -> TokenStream {
    bevy::component(arguments.into(), item.into()).into()
}
