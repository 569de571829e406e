use fastrand::Rng;

use super::splice;
use crate::{Key, Value};

fn edited(text: &str, new: &str) -> String {
    splice(text, &text.parse().unwrap(), &new.parse().unwrap())
}

#[test]
fn only_the_changed_value_is_rewritten() {
    let text = "// head\n{\n\t\"b\" : 1.50, // why\n\t\"a\": [1,2], /* tail */\n}\n";
    assert_eq!(edited(text, r#"{"a": [1, 3], "b": 1.5}"#), text.replace("[1,2]", "[1,3]"));
}

#[test]
fn an_added_key_follows_the_files_indent_and_line_ends() {
    let text = "{\r\n    \"a\": 1 // why\r\n}";
    let expected = "{\r\n    \"a\": 1, // why\r\n    \"b\": {\r\n      \"c\": 2\r\n    }\r\n}";
    assert_eq!(edited(text, r#"{"a": 1, "b": {"c": 2}}"#), expected);
}

#[test]
fn comments_follow_a_renamed_key_and_outlive_a_removed_one() {
    let text = "{\n  // kg\n  \"weight\": 1,\n  \"old\": 2 // why\n}";
    assert_eq!(edited(text, r#"{"mass": 1}"#), "{\n  // kg\n  \"mass\": 1\n  // why\n}");
}

#[test]
fn the_old_value_may_have_its_keys_in_another_order_than_the_text() {
    let old = r#"{"b": {"c": 2}, "a": 1}"#.parse().unwrap();
    let new = r#"{"b": {"c": 3}, "a": 1}"#.parse().unwrap();
    assert_eq!(splice(r#"{"a":1,"b":{"c":2}}"#, &old, &new), r#"{"a":1,"b":{"c":3}}"#);
}

fn random_value(rng: &mut Rng, depth: usize) -> Value {
    let length = rng.usize(..4);
    match rng.u8(..if depth == 0 { 1 } else { 3 }) {
        0 => rng.u8(..3).into(),
        1 => (0..length).map(|_| random_value(rng, depth - 1)).collect(),
        _ => {
            let entry =
                |_| (Key::new(&rng.char('a'..='d').to_string()), random_value(rng, depth - 1));
            Value::Object((0..length).map(entry).collect())
        }
    }
}

#[test]
fn any_edit_of_any_layout_reads_back() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..3000 {
        let (old, new) = (random_value(&mut rng, 3), random_value(&mut rng, 3));
        let mut text = String::new();
        for letter in old.to_string().chars() {
            text.push(letter);
            if "{[,:]}".contains(letter) {
                text.push_str(
                    ["", " ", "\n  ", "\r\n", " // a, b\n", "/* , // */"][rng.usize(..6)],
                );
            }
        }
        let result = splice(&text, &old, &new);
        assert_eq!(result.parse(), Ok(new), "{text}\nbecame\n{result}");
        let comments = |text: &str| super::comment_ranges(text).count();
        assert_eq!(comments(&result), comments(&text), "{text}\nbecame\n{result}");
    }
}
