//! Turns an identifier into a name for people.

/// `max_speed` and `MaxSpeed` become "Max Speed". Acronyms stay whole: "HTTP Server".
pub(crate) fn in_words(identifier: &str) -> String {
    let letters: Vec<char> = identifier.chars().collect();
    let mut words = String::new();
    for (index, &letter) in letters.iter().enumerate().filter(|(_, letter)| **letter != '_') {
        let before = index.checked_sub(1).map_or('_', |before| letters[before]);
        let next_is_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = before == '_'
            || (letter.is_uppercase() && (before.is_lowercase() || next_is_lower))
            || (letter.is_ascii_digit() && before.is_lowercase());
        if starts_word {
            words.extend(
                (!words.is_empty()).then_some(' ').into_iter().chain(letter.to_uppercase()),
            );
        } else {
            words.push(letter);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_become_words() {
        let names = ["max_speed", "BulletVehicle", "HTTPServer", "Texture2D", "_x", "größe", "0"];
        let words = ["Max Speed", "Bullet Vehicle", "HTTP Server", "Texture 2D", "X", "Größe", "0"];
        assert_eq!(names.map(super::in_words), words);
    }
}
