//! Mutates text by whole tokens, since most changes of single bytes only break its syntax.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 3 4 5 16 -1 -0 0.5 255 256 65535 65536 1000000 2147483647 \
    -2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615 \
    340282366920938463463374607431768211456 1e-40 3e38 -3e38 1e39 1e308 1e999 1e99999999999 NaN inf";
const WORDS: &str = "$asset $variant $type $value $float $some $replace $remove $patch $prototype \
    $key $items $order $add $multiply $append $$ 0 é nan";
const VALUES: &str = r#"null true 0 "" [] {} [[]] [null] {"$patch":true} {"$replace":null}
    {"$asset":"rally"} {"$some":null} {"$float":"nan"} {"$prototype":"street"} {"$remove":["a"]}
    {"$add":1} {"$multiply":2} {"$append":[1]}"#;

/// Changes the first `size` bytes of `data`, and returns their new number.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    match change(&data[..size], &mut rng).filter(|it| it.len() <= most) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

fn change(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let is_digit = |it: u8| it.is_ascii_digit() || b".-".contains(&it);
    let is_letter = |it: u8| it.is_ascii_alphanumeric() || b"_$".contains(&it);
    let (places, stock) = match rng.u8(..10) {
        0..3 => (runs(text, is_digit), NUMBERS),
        3 | 4 => (runs(text, is_letter), WORDS),
        5 => (groups(text), VALUES),
        6 => (pieces(text, b','), ""),
        7 => (pieces(text, b'\n'), ""),
        _ => return None,
    };
    let (place, other) = (rng.choice(&places)?, &text[rng.choice(&places)?.clone()]);
    let stock = rng.choice(stock.split_whitespace().collect::<Vec<_>>()).unwrap_or_default();
    let (end, new) = match rng.u8(..16) {
        // Repeats find the work that grows faster than the file.
        0 => {
            (place.start, text[place.start..text.len().min(place.end + 1)].repeat(rng.usize(..150)))
        }
        1 | 2 => (place.start, other.to_vec()),
        3..8 => (place.end, other.to_vec()),
        _ => (place.end, stock.into()),
    };
    Some([&text[..place.start], &new, &text[end..]].concat())
}

fn runs(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let (mut start, mut found) = (0, Vec::new());
    for run in text.split(|it| !belongs(*it)) {
        found.extend((!run.is_empty()).then_some(start..start + run.len()));
        start += run.len() + 1;
    }
    found
}

/// Each with its delimiter.
fn pieces(text: &[u8], delimiter: u8) -> Vec<Range<usize>> {
    let all = runs(text, |it| it != delimiter).into_iter();
    all.map(|it| it.start..text.len().min(it.end + 1)).collect()
}

/// What stands in brackets or quotes, with those.
fn groups(text: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut quote, mut found) = (Vec::new(), None, Vec::new());
    for (place, byte) in text.iter().enumerate() {
        match byte {
            b'"' if quote.is_none() => quote = Some(place),
            b'"' => found.extend(quote.take().map(|start| start..place + 1)),
            b'[' | b'{' | b'<' => open.push(place),
            b']' | b'}' | b'>' => found.extend(open.pop().map(|start| start..place + 1)),
            _ => {}
        }
    }
    found
}
