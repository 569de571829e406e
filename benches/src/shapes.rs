//! The bridge on tagged, untagged and flattened types, against serde's derives on the same type.

use std::hint::black_box;

use asset_registry::{Asset, Reflect};
use serde::{Deserialize, Serialize};

use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::row;
use crate::timing::{contender, race};

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mob {
    name: String,
    #[serde(flatten)]
    body: Body,
    attacks: Vec<Attack>,
    gold: Amount,
}

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Body {
    health: u32,
    speed: f32,
}

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Attack {
    Bite { damage: u32 },
    Spit { damage: u32, reach: f32 },
}

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Amount {
    Exactly(u32),
    Between { least: u32, most: u32 },
}

const JSON: &str = concat!(
    r#"{"name":"Cave Spider","health":40,"speed":2.5,"attacks":[{"kind":"Bite","damage":7},"#,
    r#"{"kind":"Spit","damage":3,"reach":12.25}],"gold":{"least":2,"most":9}}"#
);

pub fn run() -> Outcome {
    let mob: Mob = serde_json::from_str(JSON)?;
    let write = || serde_json::to_string(black_box(&mob as &dyn Reflect)).unwrap();
    let read = || {
        asset_registry::deserialize::<Mob, _>(&mut serde_json::Deserializer::from_str(black_box(
            JSON,
        )))
        .unwrap()
    };
    assert_eq!((&*write(), &read()), (JSON, &mob));
    let writes = race(&[
        contender(Ours, write),
        contender(Floor, || serde_json::to_string(black_box(&mob)).unwrap()),
    ]);
    row("Serialize, with serde's shapes (ns)", &writes, &[(Floor, 1.3)]);
    let reads = race(&[
        contender(Ours, read),
        contender(Floor, || serde_json::from_str::<Mob>(black_box(JSON)).unwrap()),
    ]);
    row("Deserialize, with serde's shapes (ns)", &reads, &[(Floor, 1.3)]);
    Ok(())
}
