//! `version` and `migrate_from`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitInt};

use crate::parse::argument::Argument;
use crate::parse::mistakes::Mistakes;

// Not keys, because clippy takes a second `from = 2` in one attribute for a repeat.
const EXAMPLE: &str = "(1, \"function\")";

/// The `TypeOption`s for these two keys among a type's `arguments`.
pub fn options(arguments: &[Argument], mistakes: &mut Mistakes) -> Vec<TokenStream> {
    let given = arguments.iter().find(|argument| argument.name == "version");
    let version = given
        .and_then(|argument| mistakes.keep(argument.value(" = 2").and_then(number)))
        .map(|it| it.0);
    let mut options: Vec<_> = version.iter().map(|it| quote!(Version(#it))).collect();
    let mut seen = Vec::new();
    for argument in arguments.iter().filter(|argument| argument.name == "migrate_from") {
        let Some(((from, token), function)) = migration(argument, mistakes) else { continue };
        let next = u64::from(from) + 1;
        if given.is_none() && seen.is_empty() {
            mistakes.add(
                &argument.key,
                format!("`migrate_from` needs a version; add `version = {next}`"),
            );
        } else if version.is_some_and(|version| from >= version) {
            mistakes.add(token, format!("this leads to version {next}; raise `version` to that"));
        } else if seen.contains(&from) {
            mistakes.add(token, format!("there is a migration from {from} already; join the two"));
        }
        seen.push(from);
        options.push(quote!(Migrate(#from, #function)));
    }
    options.iter().map(|option| quote!(__a::TypeOption::#option)).collect()
}

fn number(token: LitInt) -> syn::Result<(u32, LitInt)> {
    match token.base10_parse() {
        Ok(number @ 1..) => Ok((number, token)),
        _ => Err(Error::new_spanned(token, "versions count from 1 and fit a `u32`")),
    }
}

fn migration(argument: &Argument, mistakes: &mut Mistakes) -> Option<((u32, LitInt), TokenStream)> {
    let (from, methods) = mistakes.keep(argument.with_methods(EXAMPLE))?;
    let [method] = &methods[..] else { return mistakes.keep(Err(argument.expected(EXAMPLE))) };
    let function = method.bound(quote!(fn(&mut __a::Migration) -> __a::Result<(), __a::String>));
    Some((mistakes.keep(number(from))?, function))
}
