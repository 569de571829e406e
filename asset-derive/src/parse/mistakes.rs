//! Gathers errors, so that one compile reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Mistakes(Vec<syn::Error>);

impl Mistakes {
    pub fn add(&mut self, place: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(place, message));
    }

    /// The value of `result`, or `None` after noting its error.
    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

/// The end of a message about the unknown `word`: the nearest of `known`, or all of them.
pub fn suggestion(word: &str, known: &[&str]) -> String {
    let distances =
        known.iter().map(|other| (strsim::osa_distance(&word.to_lowercase(), other), other));
    match distances.min().filter(|(distance, _)| *distance <= (word.len() / 3).max(1)) {
        Some((_, nearest)) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of `{}`", known.join("`, `")),
    }
}
