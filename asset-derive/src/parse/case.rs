//! `rename_all`. It must agree with serde's to the letter, so it has serde's simple rules rather
//! than a general word splitter's.

use super::argument::Argument;

const CASES: [&str; 8] = [
    "snake_case",
    "camelCase",
    "PascalCase",
    "kebab-case",
    "lowercase",
    "UPPERCASE",
    "SCREAMING_SNAKE_CASE",
    "SCREAMING-KEBAB-CASE",
];

#[derive(Clone, Default, PartialEq)]
pub struct Case(Option<String>);

impl Case {
    pub fn parse(argument: &Argument) -> syn::Result<Case> {
        argument.one_of(&CASES).map(|name| Case(Some(name)))
    }

    pub fn or(&self, other: &Case) -> Case {
        Case(self.0.clone().or_else(|| other.0.clone()))
    }

    /// Renames a field, which is taken to be in snake case.
    pub fn field(&self, name: &str) -> String {
        let pascal = || name.split('_').map(|word| first(word, char::to_ascii_uppercase)).collect();
        match self.0.as_deref().unwrap_or_default() {
            "PascalCase" => pascal(),
            "camelCase" => first(&pascal(), char::to_ascii_lowercase),
            "kebab-case" => name.replace('_', "-"),
            "UPPERCASE" | "SCREAMING_SNAKE_CASE" => name.to_ascii_uppercase(),
            "SCREAMING-KEBAB-CASE" => name.to_ascii_uppercase().replace('_', "-"),
            _ => name.to_owned(),
        }
    }

    /// Renames a variant, which is taken to be in Pascal case.
    pub fn variant(&self, name: &str) -> String {
        match self.0.as_deref() {
            None | Some("PascalCase") => name.to_owned(),
            Some("camelCase") => first(name, char::to_ascii_lowercase),
            Some("lowercase") => name.to_ascii_lowercase(),
            Some("UPPERCASE") => name.to_ascii_uppercase(),
            Some(_) => {
                let letters = name.char_indices().flat_map(|(index, letter)| {
                    let gap = (index > 0 && letter.is_uppercase()).then_some('_');
                    gap.into_iter().chain([letter.to_ascii_lowercase()])
                });
                self.field(&letters.collect::<String>())
            }
        }
    }
}

fn first(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    letters.next().as_ref().map(change).into_iter().chain(letters).collect()
}
