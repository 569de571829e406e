//! The library's messages, as the editor shows them.

use asset_registry::Error;

pub(crate) fn counted(count: usize, word: &str) -> String {
    format!("{count} {word}{}", if count == 1 { "" } else { "s" })
}

/// Without the file and the asset, which the editor shows in its own way.
pub(crate) fn in_words(error: &Error) -> String {
    if error.path().is_empty() {
        error.message().to_owned()
    } else {
        format!("{}: {}", error.path(), error.message())
    }
}

/// A sentence for someone who neither writes Rust nor uses the command line.
pub(crate) fn in_plain_words(message: &str) -> String {
    let is_for_the_terminal = |part: &&str| part.contains("`asset ") || part.contains("`--");
    let parts: Vec<&str> = message.split("; ").filter(|part| !is_for_the_terminal(part)).collect();
    let message = if parts.is_empty() { message.to_owned() } else { parts.join("; ") };
    let message = match message
        .strip_prefix("expected ")
        .and_then(|rest| rest.rsplit_once(", found "))
    {
        Some((wanted, found)) => format!("this needs {}, not {found}", with_plain_range(wanted)),
        None => message,
    };
    let quoted = message.split('`').enumerate().map(|(number, part)| match number % 2 {
        0 => part.to_owned(),
        _ => format!("“{part}”"),
    });
    let text: String = quoted.collect();
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain((!text.ends_with(['.', '?'])).then_some('.')).collect()
}

/// `a number in 0.0..=30.0` becomes `a number from 0 to 30`.
fn with_plain_range(wanted: &str) -> String {
    let Some((what, (least, most))) =
        wanted.rsplit_once(" in ").and_then(|(what, range)| Some((what, range.split_once("..")?)))
    else {
        return wanted.to_owned();
    };
    let [least, most] = [least, most].map(|end| end.strip_suffix(".0").unwrap_or(end));
    match (least, most.strip_prefix('=')) {
        ("", Some(most)) => format!("{what} of at most {most}"),
        ("", None) => format!("{what} below {most}"),
        (_, Some(most)) => format!("{what} from {least} to {most}"),
        (_, None) if most.is_empty() => format!("{what} of at least {least}"),
        (_, None) => format!("{what} from {least} to below {most}"),
    }
}
