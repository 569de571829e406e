//! The keys on a field that say how it is saved.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, Ident, LitStr};

use crate::parse::argument::Argument;
use crate::parse::mistakes::Mistakes;

#[derive(Default)]
pub struct SavingKeys {
    pub skip: bool,
    pub is_foreign: bool,
    pub save: Option<Ident>,
    pub base: Option<Ident>,
    pub required: Option<Ident>,
    pub rename: Option<LitStr>,
    pub aliases: Vec<LitStr>,
    pub default: Option<TokenStream>,
    pub others: Vec<Argument>,
    /// The keys that mean something only on a saved field.
    needing_saving: Vec<Ident>,
}

impl SavingKeys {
    pub fn read(arguments: Vec<Argument>, is_named: bool, mistakes: &mut Mistakes) -> SavingKeys {
        let mut keys = SavingKeys::default();
        for argument in arguments {
            let key = argument.key.clone();
            let mut flag = || mistakes.keep(argument.flag()) == Some(true);
            if !["skip", "default"].contains(&&*argument.name) {
                keys.needing_saving.push(key.clone());
            }
            match &*argument.name {
                "skip" => keys.skip = flag(),
                "serde" => keys.is_foreign = flag(),
                "save" => keys.save = flag().then_some(key),
                "required" => keys.required = flag().then_some(key),
                "base" => keys.base = flag().then_some(key),
                "rename" | "alias" if !is_named => {
                    mistakes.add(key, "a tuple's fields are saved by position; remove this, or use `display_name`");
                }
                "rename" => keys.rename = mistakes.keep(argument.text()),
                "alias" => keys.aliases.extend(mistakes.keep(argument.text())),
                "default" => keys.default = mistakes.keep(default_value(&argument)),
                _ => keys.others.push(argument),
            }
        }
        if let (Some(required), Some(_)) = (&keys.required, &keys.default) {
            mistakes
                .add(required, "a required field never takes its `default`; remove one of the two");
        }
        keys
    }

    pub fn refuse_on_skipped(&self, for_want_of_save: bool, mistakes: &mut Mistakes) {
        let advice = if for_want_of_save { "add `save`" } else { "remove it, or `skip`" };
        if let Some(key) = self.needing_saving.first() {
            mistakes
                .add(key, format!("`{key}` has no effect on a field that is not saved; {advice}"));
        }
    }
}

/// `default`, `default = "function"` as in serde, or `default = expression`.
fn default_value(argument: &Argument) -> syn::Result<TokenStream> {
    if argument.is_bare() {
        return Ok(quote_spanned!(argument.key.span()=> __a::Default::default()));
    }
    if argument.value::<LitStr>("").is_ok() {
        let function: ExprPath =
            argument.maybe_quoted(" = \"function\"`, or for text `default = \"text\".into()")?;
        return Ok(quote_spanned!(function.span()=> #function()));
    }
    argument.value::<Expr>(" = expression").map(Expr::into_token_stream)
}
