//! New ids, and file names that are safe on every system.

use std::hash::{BuildHasher, RandomState};

use crate::AssetId;

const LONGEST_STEM_BYTES: usize = 80;
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Random letters and digits. The standard library seeds each `RandomState` from the system.
pub(crate) fn random_part(length: usize) -> String {
    let state = RandomState::new();
    (0..length)
        .map(|index| ALPHABET[state.hash_one(index) as usize % ALPHABET.len()] as char)
        .collect()
}

pub(crate) fn is_random_part(text: &str) -> bool {
    text.bytes().all(|byte| ALPHABET.contains(&byte))
}

/// The words of `name` and a random part, so that two branches do not assign the same id.
pub(crate) fn new_id(name: &str) -> AssetId {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words
        .flat_map(|word| word.chars().flat_map(char::to_lowercase).chain(['-']))
        .take(40)
        .collect();
    let slug = slug.trim_end_matches('-');
    format!("{}-{}", if slug.is_empty() { "asset" } else { slug }, random_part(6)).into()
}

/// `text` as a name that is one ordinary file on Windows, macOS and Linux.
pub(crate) fn file_stem(text: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let mut stem: String = text.chars().map(safe).collect();
    stem.truncate(stem.floor_char_boundary(LONGEST_STEM_BYTES));
    let upper = stem.to_uppercase();
    let is_port = ["COM", "LPT"]
        .iter()
        .filter_map(|port| upper.strip_prefix(port))
        .any(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric));
    if is_port || ["", "CON", "PRN", "AUX", "NUL"].contains(&&*upper) {
        stem.push('_');
    }
    stem
}

pub(crate) fn is_json(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("json"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn stems_are_single_ordinary_files() {
        let texts = ["../../etc/x", "con", "Com1", "Curve<f32>", "a.b", "", "Größe"];
        let stems = ["______etc_x", "con_", "Com1_", "Curve_f32_", "a_b", "_", "Größe"];
        assert_eq!(texts.map(super::file_stem), stems);
        assert_eq!(super::file_stem(&"é".repeat(500)).len(), 80);
    }
}
