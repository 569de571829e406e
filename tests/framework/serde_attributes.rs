//! A type that also derives serde's traits keeps its JSON, and its errors.

use std::fmt::Debug;

use asset_registry::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::bridge::{read, written};

#[track_caller]
fn assert_agrees<T: Reflect + Serialize + DeserializeOwned + PartialEq + Debug>(inputs: &[&str]) {
    let mut accepted = 0;
    for input in inputs {
        let (ours, serdes) = (read::<T>(input).ok(), serde_json::from_str::<T>(input).ok());
        assert_eq!(ours, serdes, "{input}");
        if let Some(value) = ours {
            assert_eq!(written(&value), serde_json::to_string(&value).unwrap());
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}

use crate::serde_shapes::both;

both! {
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Strict {
        #[serde(alias = "hp")]
        hit_points: u8,
        #[serde(rename = "MP", default = "seven")]
        mana: u8,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<u8>,
        title: Option<Box<u8>>,
        boxed: Box<Option<u8>>,
        #[serde(skip)]
        cache: u8,
    }

    #[serde(default)]
    struct Lenient {
        level: u8,
        inner: Inner,
        list: Vec<u8>,
        #[serde(skip)]
        cache: u8,
    }

    struct Inner {
        must: u8,
        may: Option<u8>,
    }

    #[serde(transparent)]
    struct Level {
        value: u8,
        #[serde(skip)]
        cache: u8,
    }

    struct Sparse(u8, #[serde(skip)] u8, #[serde(default)] u8);

    #[serde(rename_all = "kebab-case", rename_all_fields = "UPPERCASE")]
    enum Order {
        #[serde(alias = "halt")]
        StandStill,
        #[serde(rename = "go")]
        MoveTo { x_pos: u8 },
        #[serde(rename_all = "PascalCase")]
        LookAt { x_pos: u8 },
        Forget(#[serde(skip)] u8),
    }
}

fn seven() -> u8 {
    7
}

impl Default for Lenient {
    fn default() -> Lenient {
        Lenient { level: 1, inner: Inner { must: 2, may: Some(3) }, list: vec![4], cache: 5 }
    }
}

#[test]
fn field_attributes_are_honoured() {
    assert_agrees::<Strict>(&[
        r#"{"hitPoints": 1}"#,
        r#"{"title": 2, "hp": 1, "MP": 3, "tags": [4], "boxed": 5}"#,
        r#"{"hitPoints": 1, "hp": 2}"#,
        r#"{"hitPoints": 1, "cache": 2}"#,
        r#"{"hitPoints": 256}"#,
        r#"{"MP": 1}"#,
        "[1, 2, [], null, null]",
        "[1]",
        "null",
    ]);
    assert_agrees::<Level>(&["3", r#"{"value": 3}"#]);
    assert_agrees::<Sparse>(&["[1, 2]", "[1]", "[]", "[1, 2, 3]", "{}"]);
}

#[test]
fn a_container_default_fills_in_only_what_is_missing() {
    assert_agrees::<Lenient>(&[
        "{}",
        r#"{"inner": {"must": 9}, "list": [8], "x": {}}"#,
        r#"{"inner": {}}"#,
        "[6]",
    ]);
}

#[test]
fn variant_attributes_are_honoured() {
    assert_agrees::<Order>(&[
        r#""stand-still""#,
        r#""halt""#,
        r#""StandStill""#,
        r#"{"go": {"X_POS": 1}}"#,
        r#"{"look-at": {"XPos": 1}}"#,
        r#"{"look-at": {"X_POS": 1}}"#,
        r#""forget""#,
        r#""go""#,
    ]);
}

macro_rules! cases {
    ($($name:ident $case:literal)*) => {$(
        both! {
            #[serde(rename_all = $case, rename_all_fields = $case)]
            enum $name {
                HTTPServer2 { a_b2_c: u8, _x: u8, r#type: u8 },
            }
        }
        let value = $name::HTTPServer2 { a_b2_c: 1, _x: 2, r#type: 3 };
        assert_eq!(written(&value), serde_json::to_string(&value).unwrap());
    )*};
}

#[test]
fn every_case_rule_matches_serdes() {
    cases! {
        Lower "lowercase" Upper "UPPERCASE" Pascal "PascalCase" Camel "camelCase" Snake "snake_case"
        Screaming "SCREAMING_SNAKE_CASE" Kebab "kebab-case" ScreamingKebab "SCREAMING-KEBAB-CASE"
    }
}
