//! Writes a program with many types, for each library.
//!
//! Each program prints how long its registry took to start, and then writes and reads every type
//! as JSON without knowing it, so that nothing that a game would need is optimised away.

use crate::report::Peer;

const FIELDS: &str = "pub mass: f32, pub drag: f32, pub grip: f32, pub gears: u32, pub price: u32, \
    pub turbo: bool, pub name: String, pub description: String, pub torque: Vec<f32>, pub centre: Point";

const SERDE: &str = "serde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"\n";

pub fn manifest(peer: Peer) -> String {
    // The peers are pinned and configured once, in this package's own manifest.
    let pinned = |name: &str| {
        let lines = include_str!("../../Cargo.toml").lines().filter(|line| line.starts_with(name));
        lines.map(|line| format!("{line}\n")).collect::<String>()
    };
    let dependencies = match peer {
        Peer::Ours => {
            "asset-registry = { path = \"../../../../asset-registry\" }\nserde_json = \"1\"\n"
                .to_owned()
        }
        Peer::Floor => SERDE.to_owned(),
        Peer::Bevy => pinned("bevy_reflect") + "serde = \"1\"\nserde_json = \"1\"\n",
        Peer::BevyOptedIn => pinned("bevy_reflect") + SERDE,
        Peer::Facet => pinned("facet"),
        Peer::Typetag => pinned("typetag") + SERDE,
    };
    format!(
        "[package]\nname = \"many\"\nedition = \"2024\"\n\n[workspace]\n\n\
         [profile.release]\nstrip = true\n\n[dependencies]\n{dependencies}"
    )
}

pub fn program(peer: Peer, count: usize) -> String {
    let derives = match peer {
        Peer::Ours => "#[derive(Clone, Default, asset_registry::Asset)]",
        Peer::Floor => "#[derive(Clone, Default)]",
        Peer::Bevy => "#[derive(Clone, Default, bevy_reflect::Reflect)]",
        Peer::BevyOptedIn => {
            "#[derive(Clone, Default, PartialEq, bevy_reflect::Reflect, serde::Serialize, serde::Deserialize)]\n\
             #[reflect(Clone, PartialEq, Serialize, Deserialize)]"
        }
        Peer::Facet => "#[derive(Clone, Default, facet::Facet)]",
        Peer::Typetag => "#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]",
    };
    let mut text = format!(
        "#![allow(unused)]\n{derives}\npub struct Point {{ pub x: f32, pub y: f32, pub z: f32 }}\n"
    );
    for index in 0..count {
        // A field of its own keeps the linker from folding the types' code into one.
        text += &format!(
            "{derives}\npub struct Type{index} {{ {} }}\n",
            FIELDS.replace("price", &format!("price{index}"))
        );
        if peer == Peer::Typetag {
            text += &format!("#[typetag::serde] impl Tagged for Type{index} {{}}\n");
        }
    }
    let each = |pattern: &str| {
        (0..count).map(|index| pattern.replace('#', &format!("Type{index}"))).collect::<String>()
    };
    let (imports, start, round_trip) = usage(peer, &each);
    text + &format!(
        "use std::hint::black_box;\n{imports}\nfn main() {{\n\
         let clock = std::time::Instant::now();\n{start}\nlet elapsed = clock.elapsed();\n\
         {round_trip}\nprintln!(\"{{}}\", elapsed.as_nanos());\n}}\n"
    )
}

/// What stands before `main`, the registry's start-up, and the trip through JSON.
fn usage(peer: Peer, each: &dyn Fn(&str) -> String) -> (String, String, String) {
    let values = |object: &str| {
        let makers = each("|| Box::new(#::default()),");
        format!(
            "let makers: &[fn() -> Box<dyn {object}>] = &[{makers}];\nfor make in black_box(makers) {{ let value = make();"
        )
    };
    match peer {
        Peer::Ours => (
            "use asset_registry::{Asset, Registry};".into(),
            "let registry = Registry::linked().unwrap();".into(),
            values("Asset")
                + "let text = serde_json::to_string(&value).unwrap();
                   let mut input = serde_json::Deserializer::from_str(&text);
                   black_box(registry.deserialize::<Box<dyn Asset>, _>(&mut input).unwrap()); }",
        ),
        Peer::Floor => (
            "use std::any::{Any, TypeId};".into(),
            format!(
                "let registry: std::collections::HashMap<&str, TypeId> = black_box(&[{}]).iter().copied().collect();",
                each("const { (\"#\", TypeId::of::<#>()) },")
            ),
            values("Any") + "black_box((value, &registry)); }",
        ),
        Peer::Bevy | Peer::BevyOptedIn => (
            "use bevy_reflect::{serde::*, Reflect, ReflectDeserialize, ReflectSerialize, TypeRegistry};
             use serde::de::DeserializeSeed;".into(),
            "let mut registry = TypeRegistry::new(); registry.register_derived_types();".into(),
            values("Reflect")
                + "let text = serde_json::to_string(&ReflectSerializer::new(value.as_partial_reflect(), &registry)).unwrap();
                   let mut input = serde_json::Deserializer::from_str(&text);
                   black_box(ReflectDeserializer::new(&registry).deserialize(&mut input).unwrap()); }",
        ),
        Peer::Facet => (
            "trait Erased { fn peek(&self) -> facet::Peek<'_, 'static>; }
             impl<T: facet::Facet<'static>> Erased for T { fn peek(&self) -> facet::Peek<'_, 'static> { facet::Peek::new(self) } }"
                .into(),
            String::new(),
            // Reading goes by the shape that writing has already kept alive.
            values("Erased") + "black_box(facet_json::peek_to_string((*value).peek()).unwrap()); }",
        ),
        Peer::Typetag => (
            "#[typetag::serde] trait Tagged {}".into(),
            // Its registry is built by the first lookup.
            "black_box(serde_json::from_str::<Box<dyn Tagged>>(\"{\\\"Type0\\\":\").is_err());".into(),
            values("Tagged")
                + "let text = serde_json::to_string(&value).unwrap();
                   black_box(serde_json::from_str::<Box<dyn Tagged>>(&text).unwrap()); }",
        ),
    }
}
