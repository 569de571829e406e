//! Finds what a misspelt name was meant to be.

/// Longer names are not compared, because the cost grows with the square of the length.
const LONGEST_NAME: usize = 200;
const MOST_LISTED: usize = 12;

/// The candidate that `name` is most likely a slip for. Letter case is no distance.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = (name.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|other| name.len() <= LONGEST_NAME && other.len().abs_diff(name.len()) <= tolerance)
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, other)| other)
}

/// The end of a message about the unknown `name`: the nearest of `known`, or a short list of all.
pub fn hint(name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None if known.is_empty() || known.len() > MOST_LISTED => String::new(),
        None => format!("; expected one of `{}`", known.join("`, `")),
    }
}
