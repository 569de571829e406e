//! Checks the names under which things are stored.

use proc_macro2::Span;
use syn::{Error, LitStr};

use crate::parse::argument::Argument;
use crate::parse::mistakes::Mistakes;

/// The saved name of a field or a variant, and the older names that are still read.
pub struct Names {
    pub saved: LitStr,
    pub aliases: Vec<LitStr>,
}

impl Names {
    /// Chooses between the `rename` of `#[asset]`, that of `#[serde]`, and the name by rule.
    pub fn choose(
        own: Option<LitStr>,
        serde: Option<LitStr>,
        by_rule: (String, Span),
        mistakes: &mut Mistakes,
    ) -> LitStr {
        if let (Some(own), Some(serde)) = (&own, &serde)
            && own.value() != serde.value()
        {
            mistakes
                .add(own, format!("serde saves this as \"{}\"; use the same name", serde.value()));
        }
        own.or(serde).unwrap_or_else(|| LitStr::new(&by_rule.0, by_rule.1))
    }
}

pub fn refuse_clashes<'a>(
    all: impl Iterator<Item = &'a Names> + Clone,
    what: &str,
    mistakes: &mut Mistakes,
) {
    let mut owners = std::collections::HashMap::new();
    let saved = all.clone().enumerate().map(|(index, names)| (index, &names.saved));
    let aliases =
        all.enumerate().flat_map(|(index, it)| it.aliases.iter().map(move |name| (index, name)));
    for (index, name) in saved.chain(aliases) {
        if *owners.entry(name.value()).or_insert(index) != index {
            let message = format!(
                "another {what} is already saved as \"{}\"; choose another name",
                name.value()
            );
            mistakes.add(name, message);
        }
    }
}

fn checked(text: LitStr, is_valid: impl Fn(&str) -> bool, advice: &str) -> syn::Result<LitStr> {
    if is_valid(&text.value()) { Ok(text) } else { Err(Error::new_spanned(text, advice)) }
}

pub fn type_name(argument: &Argument) -> syn::Result<LitStr> {
    let advice = "names that start with `std.` or `$` are reserved; choose another";
    checked(argument.text()?, |name| !name.starts_with("std.") && !name.starts_with('$'), advice)
}

pub fn uuid(argument: &Argument) -> syn::Result<String> {
    let is_uuid = |text: &str| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
    };
    let advice = "expected a UUID such as \"67e55044-10b1-426f-9247-bb680e5fe0c8\"";
    Ok(checked(argument.text()?, is_uuid, advice)?.value().to_ascii_lowercase())
}

pub fn extension(text: LitStr) -> syn::Result<LitStr> {
    let is_safe = |text: &str| {
        (1..=32).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    checked(text, is_safe, "expected up to 32 letters, digits, `_` or `-`, without a dot")
}
