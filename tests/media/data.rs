//! Data files, scripts and video.

mod encodings;
mod sqlite;

use std::io::{Read, Seek, SeekFrom};

use asset_import::media::{Data, Script, Video};
use asset_registry::Value;

use crate::studio::{Studio, assert_mentions, json, summary};

fn value(name: &str, content: impl AsRef<[u8]>) -> Value {
    Studio::new().get::<Data>(name, content).value.clone()
}

#[test]
fn each_format_gives_its_value_however_it_was_saved() {
    let cases = [
        (
            "a.json",
            "{\"é\": [1, 2.5, null], // note\n\"big\": 18446744073709551615}",
            r#"{"é": [1, 2.5, null], "big": 18446744073709551615}"#,
        ),
        (
            "a.toml",
            "z = \"é\"\n[t]\nday = 2020-01-02\nx = inf",
            r#"{"z": "é", "t": {"day": "2020-01-02", "x": {"$float": "inf"}}}"#,
        ),
        (
            "a.yml",
            "base: &b {hp: 0x10, on: yes}\nelf: !type:Mob\n  <<: *b\n  hp: '7'\n1: [~, é, 1.5e1, 1.2.3]",
            r#"{"base": {"hp": 16, "on": "yes"}, "elf": {"!tag": "!type:Mob", "hp": "7", "on": "yes"}, "1": [null, "é", 15, "1.2.3"]}"#,
        ),
        (
            "a.xml",
            "<a x=\"é\">\n <!-- note --><b/>t &amp; u</a>",
            r#"{"name": "a", "attributes": {"x": "é"}, "children": [{"name": "b", "attributes": {}, "children": []}, "t & u"]}"#,
        ),
        (
            "a.ini",
            "top=é\n; note\n[s]\npath=C:\\new\nk=1\nk=2",
            r#"{"top": "é", "s": {"path": "C:\\new", "k": ["1", "2"]}}"#,
        ),
        (
            "b.ini",
            "[s]\n  ; k = 0\n  dir = C:\\a\\\nb='Tis\nc=it's\nd = \"C:\\\"\ne: é=1",
            r#"{"s": {"dir": "C:\\a\\", "b": "'Tis", "c": "it's", "d": "C:\\", "e": "é=1"}}"#,
        ),
        (
            "a.csv",
            "id,n,n\n007,1.5,\"é,\n\"\n\n8,,x\n",
            r#"[{"id": "007", "n": 1.5, "n #1": "é,\n"}, {"id": "8", "n": null, "n #1": "x"}]"#,
        ),
        ("b.csv", "a;b\n1,5;é\n", r#"[{"a": 1.5, "b": "é"}]"#),
        ("c.csv", "sep=|\na|b,c\n1|é", r#"[{"a": 1, "b,c": "é"}]"#),
    ];
    for (name, text, wanted) in cases {
        let utf16: Vec<u8> =
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin: Vec<u8> = text.chars().map(|it| it as u8).collect();
        for saved in
            [text.into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(), utf16, latin]
        {
            assert_eq!(value(name, saved), json(wanted), "{name}");
        }
    }
}

#[test]
fn our_notation_means_nothing_in_anothers_file() {
    let mut studio = Studio::new();
    let text =
        format!(r#"{{"$replace": {{"$asset": "x"}}, "$type": "blake3:{}"}}"#, "0".repeat(64));
    let data = studio.get::<Data>("a.json", text);
    assert_eq!(data.value["$replace"]["$asset"].as_str(), Some("x"));
    assert_eq!(summary(&studio.reimport()), ["a.json Unchanged"]);
}

#[test]
fn a_mistake_names_its_line() {
    let cases = [
        ("a.json", "{\n\"a\": }", "a.json:2"),
        ("a.toml", "a = 1\na = 2", "line 2"),
        ("a.yaml", "a: 1\na: 2", "line 2"),
        ("b.yaml", "a: 1\n b: [", "line 2"),
        ("a.xml", "<a>\n</b>", "at 2:1"),
        ("a.csv", "a,b\n1,\"open\n2,3", "line 2"),
        ("a.ini", "[s]\nloose words\na=1", "line 2: `loose words`"),
    ];
    let mut studio = Studio::new();
    cases
        .into_iter()
        .for_each(|(name, text, place)| assert_mentions(studio.refusal(name, text), &[place]));
}

#[test]
fn a_script_is_text_and_a_video_is_a_stream() {
    let mut studio = Studio::new();
    let script = studio.get::<Script>("a.LUA", "\u{FEFF}a = 1\r\n");
    assert_eq!((&*script.language, &*script.text), ("lua", "a = 1\n"));
    let video =
        studio.get::<Video>("a.mp4", [&b"\0\0\0\x18ftypisom"[..], &[0; 100_000], b"end"].concat());
    let (mut stream, mut end) = (studio.db.open_buffer(&video.file).unwrap(), String::new());
    stream.seek(SeekFrom::End(-3)).and_then(|_| stream.read_to_string(&mut end)).unwrap();
    assert_eq!((&*video.container, &*end), ("mp4", "end"));
}

#[test]
fn a_table_warns_of_a_title_and_of_a_stray_word_and_drops_typed_spaces() {
    let mut studio = Studio::new();
    assert_mentions(
        &studio.try_add("a.csv", "Prices\nname,cost\nbow,7").warnings[0],
        &["column 2", "title"],
    );
    assert_mentions(&studio.try_add("b.csv", "cost\n1\nn/a\n3").warnings[0], &["line 3", "`n/a`"]);
    assert_eq!(
        studio.get::<Data>("c.csv", "name, note\nbow, long").value,
        json(r#"[{"name": "bow", "note": "long"}]"#)
    );
}

#[test]
fn a_column_is_numbers_only_where_they_are_certain() {
    let cases = [
        ("a;b\n1.200;2,5\n15;1.000,5", r#"[{"a": 1200, "b": 2.5}, {"a": 15, "b": 1000.5}]"#),
        ("a;b\n1\u{A0}200;x", r#"[{"a": 1200, "b": "x"}]"#),
        ("a;b\n1.200;x\n0.5;y", r#"[{"a": 1.2, "b": "x"}, {"a": 0.5, "b": "y"}]"#),
        ("a,b\n1.200,10.100.200.250", r#"[{"a": 1.2, "b": "10.100.200.250"}]"#),
        ("a\tb\n1.200\t2,5", r#"[{"a": "1.200", "b": "2,5"}]"#),
        ("a,b,c\n25%,NaN,555 123", r#"[{"a": "25%", "b": "NaN", "c": "555 123"}]"#),
        ("a\n-0.5\n1e3\n0", r#"[{"a": -0.5}, {"a": 1000.0}, {"a": 0}]"#),
    ];
    for (text, wanted) in cases {
        assert_eq!(value("a.csv", text), json(wanted), "{text}");
    }
    let serial = "7".repeat(50);
    assert_eq!(value("a.csv", format!("a\n{serial}")), json(&format!(r#"[{{"a": {serial}}}]"#)));

    let mut studio = Studio::new();
    let report = studio.try_add("a.csv", "a;b\n1.200;3");
    assert_mentions(&report.warnings[0], &["line 2", "1.2 or 1200", "settings.decimal_mark"]);
    let data = studio.with::<Data>(&report.id.unwrap(), "decimal_mark", r#"",""#);
    assert_eq!(data.value, json(r#"[{"a": 1200, "b": 3}]"#));
}

#[test]
fn a_yaml_tag_decides_what_its_value_is() {
    let cases = [
        ("! 12", r#""12""#),
        ("! [1, ! true]", r#"[1, "true"]"#),
        ("!<tag:yaml.org,2002:str> 12", r#""12""#),
        ("[!!binary 1234, !!int '7']", r#"["1234", 7]"#),
        ("a: !!str\nb: !\nc:", r#"{"a": "", "b": "", "c": null}"#),
        ("- &a !Mob {hp: 1}\n- <<: *a", r#"[{"!tag": "!Mob", "hp": 1}, {"hp": 1}]"#),
    ];
    for (text, wanted) in cases {
        assert_eq!(value("a.yaml", text), json(wanted), "{text}");
    }
}

#[test]
fn xml_keeps_its_namespaces_and_the_space_that_is_content() {
    let text = "<a xmlns:n='u'>\n<p>A <b/> <b/></p><s> </s><n:k xml:space='preserve'>\n</n:k></a>";
    let root = value("a.xml", text);
    assert_eq!(root["attributes"], json(r#"{"xmlns:n": "u"}"#));
    let [words, space, kept] = root["children"].as_list().unwrap() else { panic!("{root}") };
    assert_eq!(words["children"].as_list().unwrap()[2].as_str(), Some(" "));
    assert_eq!([&space["children"], &kept["children"]], [&json(r#"[" "]"#), &json(r#"["\n"]"#)]);
    assert_eq!(kept["attributes"], json(r#"{"xml:space": "preserve"}"#));
}

#[test]
fn what_a_data_file_loses_is_named() {
    let cases = [
        ("a.yaml", "a: !!set {x}", "`!!set`"),
        ("b.yaml", "a: 1\n!key b: 2", "line 2: the tag `!key`"),
        ("c.yaml", "!!int many", "`many` is no `!!int`"),
        ("a.xml", "<?style x?><a/>", "instruction `style`"),
        ("a.ini", "[s] k = 1", "line 1: `k = 1`"),
        ("b.ini", "tints = #fff #000\nk = 1 ; why", "line 2: `; why` is kept"),
        ("b.csv", "n,m\n\"1,200\",2.5", "`1,200` may be a number"),
        ("a.csv", "n,n\n1,2", "`n #1`"),
    ];
    let mut studio = Studio::new();
    for (name, text, loss) in cases {
        assert_mentions(studio.try_add(name, text).warnings.join("\n"), &[loss]);
    }
}
