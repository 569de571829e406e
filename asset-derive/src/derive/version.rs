//! `version` and `migrate`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitInt};

use crate::parse::argument::{Argument, Form, Keys, split};
use crate::parse::mistakes::Mistakes;

const KEYS: Keys = Keys { place: "in `migrate`", once: &["from", "with"], repeatable: &[] };
const EXAMPLE: &str = "(from = 1, with = \"function\")";

/// The `TypeOption`s for these two keys among a type's `arguments`.
pub fn options(arguments: &[Argument], mistakes: &mut Mistakes) -> Vec<TokenStream> {
    let given = arguments.iter().find(|argument| argument.name == "version");
    let version = given.and_then(|argument| mistakes.keep(number(argument))).map(|it| it.0);
    let mut options: Vec<_> = version.iter().map(|it| quote!(Version(#it))).collect();
    let mut seen = Vec::new();
    for argument in arguments.iter().filter(|argument| argument.name == "migrate") {
        let Some(((from, token), function)) = migration(argument, mistakes) else { continue };
        let next = u64::from(from) + 1;
        if given.is_none() && seen.is_empty() {
            mistakes
                .add(&argument.key, format!("`migrate` needs a version; add `version = {next}`"));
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

fn number(argument: &Argument) -> syn::Result<(u32, LitInt)> {
    let token: LitInt = argument.value(" = 2")?;
    match token.base10_parse() {
        Ok(number @ 1..) => Ok((number, token)),
        _ => Err(Error::new_spanned(token, "versions count from 1 and fit a `u32`")),
    }
}

fn migration(argument: &Argument, mistakes: &mut Mistakes) -> Option<((u32, LitInt), TokenStream)> {
    let Form::List(tokens) = &argument.form else {
        return mistakes.keep(Err(argument.expected(EXAMPLE)));
    };
    let given = split(tokens.clone(), mistakes);
    let count = given.len();
    let keys = KEYS.check(given, &[], mistakes);
    let named = |name: &str| keys.iter().find(|key| key.name == name);
    let Some((from, with)) = named("from").zip(named("with")) else {
        // A misspelt key has been reported already.
        return (keys.len() == count).then(|| mistakes.keep(Err(argument.expected(EXAMPLE))))?;
    };
    let (from, with) = (mistakes.keep(number(from)), mistakes.keep(with.method()));
    Some((from?, with?.bound(quote!(fn(&mut __a::Migration) -> __a::Result<(), __a::String>))))
}
