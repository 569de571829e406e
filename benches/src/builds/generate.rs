//! Writes a program with many types, for each library.
//!
//! Each program prints how long its registry took to start, and then reads and writes every type
//! as JSON by its name, so that nothing that a game would need is optimised away.

use crate::report::Peer;
use crate::workload::JSON;

const FIELDS: &str = "pub mass: f32, pub drag: f32, pub grip: f32, pub gears: u32, pub price: u32, \
    pub turbo: bool, pub name: String, pub description: String, pub torque: Vec<f32>, pub centre: Point";

const NO_REFLECTOR: &str = "only the reflection libraries are built";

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
        _ => unreachable!("{NO_REFLECTOR}"),
    };
    format!(
        "[package]\nname = \"many\"\nedition = \"2024\"\n\n[workspace]\n\n\
         [profile.dev]\nincremental = false\n\n[profile.release]\nstrip = true\n\n[dependencies]\n{dependencies}"
    )
}

/// A library that holds only the types, as a game's would.
pub fn library(peer: Peer, count: usize) -> String {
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
        _ => unreachable!("{NO_REFLECTOR}"),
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
    text + &match peer {
        // The others register each type by themselves. facet has no registry, and its shapes hold
        // all that it needs of a type.
        Peer::Facet => format!(
            "use facet::Facet; pub static SHAPES: &[&facet::Shape] = &[{}];",
            each("#::SHAPE,", count)
        ),
        Peer::Typetag => "#[typetag::serde] pub trait Tagged {}".into(),
        Peer::BevyOptedIn => "use bevy_reflect::{ReflectDeserialize, ReflectSerialize};".into(),
        _ => String::new(),
    }
}

fn each(pattern: &str, count: usize) -> String {
    (0..count).map(|index| pattern.replace('#', &format!("Type{index}"))).collect()
}

pub fn program(peer: Peer, count: usize) -> String {
    let (imports, start, round_trip) = usage(peer, count);
    format!(
        r##"#![allow(unused)]
        use std::hint::black_box;
        use many::*;
        {imports}
        fn main() {{
            let clock = std::time::Instant::now();
            {start}
            let elapsed = clock.elapsed();
            for index in 0..{count} {{
                let data = r#"{JSON}"#.replace("price", &format!("price{{index}}"));
                let tagged = |prefix: &str| format!(r#"{{{{"{{prefix}}Type{{index}}":{{data}}}}}}"#);
                {round_trip}
            }}
            println!("{{}}", elapsed.as_nanos());
        }}"##
    )
}

/// What stands before `main`, the registry's start-up, and one type's trip through JSON.
fn usage(peer: Peer, count: usize) -> (String, &'static str, &'static str) {
    match peer {
        Peer::Ours => (
            "use asset_registry::{Asset, Registry};".into(),
            "let registry = Registry::linked().unwrap();",
            r#"let text = tagged("");
            let value: Box<dyn Asset> = registry.deserialize(&mut serde_json::Deserializer::from_str(&text)).unwrap();
            assert_eq!(serde_json::to_string(&value).unwrap(), text);"#,
        ),
        Peer::Floor => (
            format!(
                "fn exercise<T: Clone + Default>() {{ black_box(black_box(T::default()).clone()); }}
                static TYPES: &[(&str, fn())] = &[{}];",
                each(r##"("#", exercise::<#>),"##, count)
            ),
            "let registry: std::collections::HashMap<_, _> = black_box(TYPES).iter().copied().collect();",
            r#"registry[&*format!("Type{index}")]();"#,
        ),
        Peer::Bevy | Peer::BevyOptedIn => (
            "use bevy_reflect::{serde::*, TypeRegistry};
            use serde::de::DeserializeSeed;"
                .into(),
            "let mut registry = TypeRegistry::new(); registry.register_derived_types();",
            r#"let text = tagged("many::");
            let value = ReflectDeserializer::new(&registry).deserialize(&mut serde_json::Deserializer::from_str(&text)).unwrap();
            assert_eq!(serde_json::to_string(&ReflectSerializer::new(&*value, &registry)).unwrap(), text);"#,
        ),
        // Reading by shape is unsafe, so one type is read by name and the others are only kept.
        Peer::Facet => (
            String::new(),
            "",
            r#"black_box(SHAPES[index]);
            black_box(facet_json::from_str::<Type0>(&data).map(|value| facet_json::to_string(&value)).is_ok());"#,
        ),
        Peer::Typetag => (
            String::new(),
            // Its registry is built by the first lookup.
            r##"black_box(serde_json::from_str::<Box<dyn Tagged>>(r#"{"Type0":"#).is_err());"##,
            r#"let text = tagged("");
            let value: Box<dyn Tagged> = serde_json::from_str(&text).unwrap();
            assert_eq!(serde_json::to_string(&value).unwrap(), text);"#,
        ),
        _ => unreachable!("{NO_REFLECTOR}"),
    }
}
