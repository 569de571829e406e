//! The merge and the diff of files.

use std::fs;

use asset_registry::merge::{Conflict, FileDiff, MergeOptions, Side, diff_files, merge_files};
use asset_registry::{Result, Value};

use crate::project::{assert_mentions, json};

/// What becomes of OURS, and the conflicts.
pub fn try_merge(texts: [&[u8]; 3]) -> (Vec<u8>, Result<Vec<Conflict>>) {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["base", "ours", "theirs"].map(|name| folder.path().join(name));
    paths.iter().zip(texts).for_each(|(path, text)| fs::write(path, text).unwrap());
    let conflicts = merge_files(&paths[0], &paths[1], &paths[2], &MergeOptions::default());
    (fs::read(&paths[1]).unwrap(), conflicts)
}

pub fn merge(texts: [&str; 3]) -> (String, Vec<String>) {
    let (merged, conflicts) = try_merge(texts.map(str::as_bytes));
    (
        String::from_utf8(merged).unwrap(),
        conflicts.unwrap().iter().map(|it| it.path.to_string()).collect(),
    )
}

/// The file, once someone has kept one side of every conflict.
pub fn keeping(side: Side, text: &str) -> Value {
    let mut inside = None;
    let is_kept = |line: &&str| {
        inside = match line.get(..7) {
            Some("<<<<<<<") => Some(Side::Ours),
            Some("=======") => Some(Side::Theirs),
            Some(">>>>>>>") => None,
            _ => return inside.is_none_or(|own| own == side),
        };
        false
    };
    json(&text.lines().filter(is_kept).collect::<Vec<_>>().join("\n"))
}

const ROOT: &str = r#""type": "T""#;
const DERIVED: &str = r#""prototype": "p""#;

/// `'` stands for `"`.
fn file(header: &str, data: &str) -> String {
    format!(r#"{{"id": "a", {header}, "data": {data}}}"#).replace('\'', "\"")
}

fn keyed(items: &str) -> String {
    format!("{{'l': {{'$key': 'k', '$items': [{items}]}}}}")
}

#[track_caller]
fn assert_merges(header: &str, [base, ours, theirs]: [&str; 3], expected: &str) {
    let (merged, conflicts) =
        merge([&file(header, base), &file(header, ours), &file(header, theirs)]);
    assert_eq!(conflicts, [""; 0], "{merged}");
    assert_eq!(json(&merged), json(&file(header, expected)));
}

/// Each side of the conflict is then that side's data, as nothing else differs.
#[track_caller]
fn assert_conflicts(header: &str, data: [&str; 3], paths: &[&str]) {
    let [base, ours, theirs] = data.map(|data| file(header, data));
    let (merged, conflicts) = merge([&base, &ours, &theirs]);
    assert_eq!(conflicts, paths, "{merged}");
    assert_eq!(
        [Side::Ours, Side::Theirs].map(|side| keeping(side, &merged)),
        [json(&ours), json(&theirs)]
    );
}

#[test]
fn edits_to_different_fields_keys_items_and_components_merge() {
    assert_merges(
        ROOT,
        ["{'a': 1, 'b': 1}", "{'a': 2, 'b': 1}", "{'b': 2, 'a': 1.0}"],
        "{'a': 2, 'b': 2}",
    );
    assert_merges(
        ROOT,
        ["{'m': {'x': 1}}", "{'m': {'y': 1}}", "{'m': {'x': 1, 'z': 1}}"],
        "{'m': {'y': 1, 'z': 1}}",
    );
    assert_merges(
        ROOT,
        ["{}", "{'components': {'A': {}}}", "{'components': {'B': 1}}"],
        "{'components': {'A': {}, 'B': 1}}",
    );
    let items = [
        "{'k': 1, 'v': 0}, {'k': 2}",
        "{'k': 2}, {'k': 1, 'v': 0}, {'k': 3}",
        "{'k': 1, 'v': 5}, {'k': 2}, {'k': 4}",
    ];
    let [base, ours, theirs] = items.map(keyed);
    assert_merges(
        ROOT,
        [&base, &ours, &theirs],
        &keyed("{'k': 2}, {'k': 1, 'v': 5}, {'k': 3}, {'k': 4}"),
    );
    let plain = [
        "{'l': [{'a': 1}, {'a': 2}]}",
        "{'l': [{'a': 1}, {'a': 3}]}",
        "{'l': [{'a': 0}, {'a': 1}, {'a': 2}]}",
    ];
    assert_merges(ROOT, plain, "{'l': [{'a': 0}, {'a': 1}, {'a': 3}]}");
}

#[test]
fn sparse_overrides_of_different_fields_merge() {
    assert_merges(DERIVED, ["{}", "{'b': {'x': 1}}", "{'b': {'y': 1}}"], "{'b': {'x': 1, 'y': 1}}");
    assert_merges(DERIVED, ["{'b': {'x': 1}}", "{}", "{'b': {'x': 1, 'y': 1}}"], "{'b': {'y': 1}}");
    let removals = [
        "{'m': {'$remove': ['a']}}",
        "{'m': {'$remove': ['a', 'b']}}",
        "{'m': {'$remove': ['c']}}",
    ];
    assert_merges(DERIVED, removals, "{'m': {'$remove': ['b', 'c']}}");
    let [one, both, other] = ["'x': 1", "'x': 1, 'y': 1", "'y': 1"]
        .map(|it| keyed(&format!("{{'k': 1, '$patch': true, {it}}}")));
    assert_merges(DERIVED, ["{}", &one, &other], &both);
    assert_merges(DERIVED, [&one, "{}", &both], &other);
    // Once one side has taken over what it inherited, a patch would apply to nothing.
    assert_merges(
        DERIVED,
        ["{}", "{'o': {'x': 1}}", "{'o': {'$patch': true, 'y': 1}}"],
        "{'o': {'x': 1, 'y': 1}}",
    );
}

#[test]
fn a_conflict_is_marked_at_exactly_its_field() {
    let texts = ["1, 'b': 1, 'c': 1", "2, 'b': 2, 'c': 1", "1, 'b': 3, 'c': 3"]
        .map(|it| file(ROOT, &format!("{{'a': {it}}}")));
    let (merged, conflicts) = merge(texts.each_ref().map(String::as_str));
    let expected = "    \"a\": 2,\n<<<<<<< ours\n    \"b\": 2,\n=======\n    \"b\": 3,\n>>>>>>> theirs\n    \"c\": 3\n";
    assert_mentions(merged, &[expected]);
    assert_eq!(conflicts, ["data.b"]);
}

#[test]
fn case_26_different_items_under_one_key_conflict() {
    let [none, ours, theirs] = ["", "{'k': 'a', 'x': 1}", "{'k': 'a', 'y': 1}"].map(keyed);
    assert_conflicts(ROOT, [&none, &ours, &theirs], &["data.l.a.x", "data.l.a.y"]);
    assert_conflicts(ROOT, ["{'l': [1]}", "{'l': [1, 2]}", "{'l': [1, 3]}"], &["data.l"]);
    assert_conflicts(DERIVED, ["{}", "{'l': [{'x': 1}]}", "{'l': [{'y': 1}]}"], &["data.l"]);
}

#[test]
fn an_edit_of_what_the_other_side_took_away_conflicts() {
    let lamp = |inside: &str| format!("{{'components': {{{inside}}}}}");
    let [old, new] = ["'Lamp': {'x': 1}", "'Lamp': {'x': 1, 'y': 1}"].map(lamp);
    [ROOT, DERIVED]
        .iter()
        .for_each(|it| assert_conflicts(it, [&old, &lamp(""), &new], &["data.components.Lamp"]));
    let [removed, patched] = ["'$remove': ['Lamp']", "'Lamp': {'$patch': true, 'x': 1}"].map(lamp);
    assert_conflicts(DERIVED, ["{}", &removed, &patched], &["data.components.Lamp"]);
    assert_conflicts(
        DERIVED,
        ["{'m': {'e': {'x': 1, 'y': 1}}}", "{}", "{'m': {'e': {'x': 2, 'y': 1}}}"],
        &["data.m.e"],
    );
    let variants = ["'A', 'x': 1", "'B', 'x': 1", "'A', 'x': 2"]
        .map(|it| format!("{{'e': {{'$variant': {it}}}}}"));
    assert_conflicts(ROOT, variants.each_ref().map(String::as_str), &["data.e"]);
    assert_conflicts(
        DERIVED,
        ["{}", "{'t': {'$replace': {'x': 1}}}", "{'t': {'y': 1}}"],
        &["data.t"],
    );
}

#[test]
fn an_edit_never_lands_on_something_else() {
    // Git has taken a removed asset and a new one for a renamed file.
    let [base, edited] = ["{'a': 1}", "{'a': 2}"].map(|data| file(ROOT, data));
    let other = base.replacen("\"a\"", "\"other\"", 1);
    let (merged, conflicts) = merge([&base, &other, &edited]);
    assert_eq!(
        (conflicts, keeping(Side::Ours, &merged), keeping(Side::Theirs, &merged)),
        (vec!["id".into()], json(&other), json(&edited))
    );

    let list = |[a, b, c, d]: [u8; 4]| {
        format!("{{'l': [{{'k': {a}, 'v': {b}}}, {{'k': {c}, 'v': {d}}}]}}")
    };
    assert_conflicts(
        ROOT,
        [&list([1, 0, 2, 0]), &list([1, 0, 2, 9]), &list([2, 5, 3, 0])],
        &["data.l"],
    );
}

#[test]
fn parts_of_two_values_make_no_third() {
    let times = [(3, 0), (3, 5), (5, 0)]
        .map(|(secs, nanos)| format!("{{'t': {{'secs': {secs}, 'nanos': {nanos}}}}}"));
    assert_conflicts(ROOT, times.each_ref().map(String::as_str), &["data.t"]);
    assert_conflicts(ROOT, ["{'e': 'A'}", "{'e': {'B': {}}}", "{'e': {'C': null}}"], &["data.e"]);
}

#[test]
fn comments_anywhere_survive_a_merge() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..400 {
        let mut commented = |data: &str, side: &str| {
            let mut notes = 0..;
            let piece = |letter: char| match (rng.u8(..8), notes.next().unwrap()) {
                (0, number) if "{[,:]}".contains(letter) => {
                    format!("{letter} // {side}{number};\n")
                }
                (1, number) if "{[,:]}".contains(letter) => {
                    format!("{letter}/* {side}{number};\n */")
                }
                (2, _) if "{[,:]}".contains(letter) => format!("{letter}\n"),
                _ => letter.to_string(),
            };
            file(ROOT, data).chars().map(piece).collect::<String>()
        };
        let base = file(ROOT, "{'a': 1, 'b': {'c': [1]}, 'd': {}}");
        let (ours, theirs) = (
            commented("{'a': 2, 'd': {'x': 1}}", "#o"),
            commented("{'a': 1, 'b': {'c': [1]}, 'e': [{}]}", "#t"),
        );
        let (merged, conflicts) = merge([&base, &ours, &theirs]);
        assert_eq!(conflicts, ["data.d"]);
        assert_eq!(keeping(Side::Theirs, &merged), json(&file(ROOT, "{'a': 2, 'e': [{}]}")));
        let notes = [&ours, &theirs].into_iter().flat_map(|text| text.split('#').skip(1));
        notes.for_each(|note| {
            assert_mentions(&merged, &[note.split_inclusive(';').next().unwrap()])
        });
    }
}

#[test]
fn two_different_orders_conflict() {
    let order = |keys: [u8; 3]| keyed(&keys.map(|key| format!("{{'k': {key}}}")).join(", "));
    assert_conflicts(ROOT, [&order([1, 2, 3]), &order([2, 1, 3]), &order([1, 3, 2])], &["data.l"]);
    let listed = |keys: &str| keyed("").replace("]}", &format!("], '$order': [{keys}]}}"));
    assert_conflicts(DERIVED, ["{}", &listed("2, 1, 3"), &listed("1, 3, 2")], &["data.l.$order"]);
    assert_merges(
        DERIVED,
        [&listed("1, 2"), &listed("2, 1"), &listed("1, 2, 3")],
        &listed("2, 1, 3"),
    );
}

#[test]
fn an_edit_in_old_units_is_not_stamped_as_migrated() {
    let base = file(ROOT, "{'a': 1, 'b': 0}");
    let migrated =
        |name| file(&format!("{ROOT}, 'versions': {{'{name}': 2}}"), "{'a': 1000, 'b': 0}");
    let edited = file(ROOT, "{'a': 1, 'b': 5}");
    for name in ["T", "Nested"] {
        let (merged, conflicts) = merge([&base, &migrated(name), &edited]);
        assert_eq!(conflicts, [format!("versions.{name}")]);
        assert_eq!(
            [Side::Ours, Side::Theirs].map(|it| keeping(it, &merged)),
            [json(&migrated(name)), json(&edited)]
        );
    }
    let first_use = |b| {
        file(
            &format!("{ROOT}, 'versions': {{'Nested': 2}}"),
            &format!("{{'a': 1, 'b': {b}, 'n': {{}}}}"),
        )
    };
    assert_eq!(merge([&base, &first_use(0), &edited]), (first_use(5), vec![]));
}

#[test]
fn cases_18_and_19_nan_is_no_conflict_and_numbers_stay_exact() {
    let data = |a, b| format!("{{'n': {{'$float': 'nan'}}, 'a': {a}, 'b': {b}}}");
    let (odd, least, most) = ("9007199254740993", "-9223372036854775808", "18446744073709551615");
    assert_merges(
        ROOT,
        [&data("9007199254740992", least), &data(odd, least), &data("9007199254740992", most)],
        &data(odd, most),
    );
}

#[test]
fn case_24_the_inputs_may_be_saved_in_any_way() {
    let [base, ours, theirs] =
        ["1, 'b': 1", "2, 'b': 1", "1, 'b': 2,"].map(|it| file(ROOT, &format!("{{'a': {it}}}")));
    let utf16 = |text: &str| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let (merged, conflicts) = try_merge([
        format!("\u{FEFF}{base}").as_bytes(),
        &utf16(&ours),
        format!("\u{FEFF}{theirs}\r\n").as_bytes(),
    ]);
    assert_eq!((merged, conflicts), (utf16(&file(ROOT, "{'a': 2, 'b': 2}")), Ok(vec![])));
}

#[test]
fn the_comments_of_both_sides_survive() {
    let base = "{\n  \"id\": \"a\", // old\n  // gone\n  \"x\": 1,\n  \"y\": 1\n}\n";
    let ours = base.replace("\"x\": 1,", "\"x\": 2, // ours");
    let theirs = "// top\n{\n  \"id\": \"a\", // new\n  \"x\": 1,\n  // why\n  \"y\": 2,\n  \"z\": {\n    \"w\": 1 /* in */\n    // last\n  }\n}\n// end\n";
    let expected = theirs.replace("\"x\": 1,", "\"x\": 2, // ours");
    assert_eq!(merge([base, &ours, theirs]), (expected.clone(), vec![]));
    assert_eq!(
        merge([base, &ours.replace('\n', "\r\n"), theirs]).0,
        expected.replace('\n', "\r\n")
    );
}

#[test]
fn without_a_base_nothing_is_guessed_and_a_broken_side_changes_nothing() {
    let [ours, theirs] = ["{'a': 1}", "{'b': 1}"].map(|data| file(ROOT, data));
    assert_eq!(json(&merge(["", &ours, &theirs]).0), json(&file(ROOT, "{'a': 1, 'b': 1}")));
    assert_eq!(merge(["{ broken", &ours, &theirs]).1, ["data.a", "data.b"]);
    for bad in ["{\"id\": ", "[1]", "{\"format\": 3}", ""] {
        let (merged, outcome) = try_merge([b"{}", ours.as_bytes(), bad.as_bytes()]);
        assert_mentions(outcome.unwrap_err(), &["theirs", "their side cannot be read"]);
        assert_eq!(merged, ours.as_bytes());
    }
}

#[test]
fn manifests_merge_by_row_and_never_conflict() {
    let manifest = |rows: &[(&str, &str)]| {
        let row = |(id, name): &(&str, &str)| {
            format!(r#"    {{"id":"{id}","type":"T","name":"{name}","file":"{id}.json"}}"#)
        };
        format!(
            "{{\n  \"format\": 1,\n  \"assets\": [\n{}\n  ]\n}}\n",
            rows.iter().map(row).collect::<Vec<_>>().join(",\n")
        )
    };
    let base = manifest(&[("a", "A"), ("z", "Z")]);
    let (ours, theirs) = (
        manifest(&[("a", "Ours"), ("c", "C"), ("z", "Z")]),
        manifest(&[("a", "Theirs"), ("b", "B")]),
    );
    let expected = (manifest(&[("a", "Ours"), ("b", "B"), ("c", "C")]), vec![]);
    assert_eq!(merge([&base, &ours, &theirs]), expected);
    assert_eq!(merge([&base, &ours.replace("\n  ]", "\n=======\n  ]"), &theirs]), expected);
}

#[test]
fn a_diff_names_field_paths_or_else_lines() {
    let folder = tempfile::tempdir().unwrap();
    let diff = |old: &str, new: &str| {
        let paths = ["old", "new"].map(|name| folder.path().join(name));
        paths.iter().zip([old, new]).for_each(|(path, text)| fs::write(path, text).unwrap());
        match diff_files(Some(&paths[0]), Some(&paths[1])).unwrap() {
            FileDiff::Values(changes) => changes.iter().map(ToString::to_string).collect(),
            FileDiff::Lines(lines) => lines,
            _ => unreachable!(),
        }
    };
    let old = file(DERIVED, &keyed("{'k': 'a b', 'v': 1}, {'k': 'c', 'v': 1}"));
    let new = file(DERIVED, &keyed("{'k': 'a b', 'v': 2}, {'k': 'd', '$patch': true, 'v': 3}"));
    assert_eq!(
        diff(&old, &new),
        ["~ data.l[\"a b\"].v: 1 -> 2", "+ data.l.d.v: 3", "- data.l.c.v: 1"]
    );
    assert_eq!(diff("{}\n", "// why\r\n{}\r\n"), ["+ // why"]);
    assert_eq!(diff("{}", "{"), ["- {}", "+ {"]);
    assert_eq!(diff("{}", "\u{FEFF}{}"), [""; 0]);
}

#[test]
fn two_edits_of_one_item_merge_only_if_its_texts_say_that_it_is_the_same() {
    let waves = |enemy: &str, count: u8, delay: u8| {
        format!(
            "{{'l': [{{'enemy': {enemy}, 'count': {count}, 'delay': {delay}}}, {{'enemy': 'boss'}}]}}"
        )
    };
    let edits = |old, new| [waves(old, 5, 1), waves(new, 5, 30), waves(old, 50, 1)];
    let same = edits("'rat'", "'rat'");
    assert_merges(ROOT, same.each_ref().map(String::as_str), &waves("'rat'", 50, 30));
    // Another enemy, one that only a number names, and one of two with that name.
    for unsure in [edits("'rat'", "'dragon'"), edits("1", "2"), edits("'boss'", "'boss'")] {
        assert_conflicts(ROOT, unsure.each_ref().map(String::as_str), &["data.l[0]"]);
    }
    let apart = [
        "{'l': [{'a': 1}, {'a': 2}]}",
        "{'l': [{'a': 3}, {'a': 2}]}",
        "{'l': [{'a': 1}, {'a': 4}]}",
    ];
    assert_merges(ROOT, apart, "{'l': [{'a': 3}, {'a': 4}]}");
}
