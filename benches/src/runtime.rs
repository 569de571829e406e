//! The rows that are timed in this process. Each result is checked before it is timed.

use std::any::TypeId;
use std::hint::black_box;

use asset_registry::{FieldPath, Reflect, reflect};
use bevy_reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy_reflect::{GetPath, ParsedPath, TypeRegistry};
use facet::{Peek, Poke};
use serde::de::DeserializeSeed;

use crate::Outcome;
use crate::report::Peer::{self, *};
use crate::report::row;
use crate::timing::{contender, race};
use crate::workload::{JSON, Tagged, bevy, bevy_opted_in, faceted, ours, plain};

pub fn run() -> Outcome {
    let mut registry = TypeRegistry::new();
    registry.register::<bevy::Car>();
    registry.register::<bevy_opted_in::Car>();
    serialize(&registry);
    deserialize(&registry)?;
    crate::shapes::run()?;
    get_by_path()?;
    clone_and_override()
}

fn serialize(registry: &TypeRegistry) {
    let cars = (
        ours::sample(),
        plain::sample(),
        bevy::sample(),
        bevy_opted_in::sample(),
        faceted::sample(),
    );
    let with_bevy = |car: &dyn bevy_reflect::PartialReflect| {
        serde_json::to_string(&TypedReflectSerializer::new(black_box(car), registry)).unwrap()
    };
    let jobs: [(Peer, &dyn Fn() -> String); 6] = [
        (Ours, &|| serde_json::to_string(black_box(&cars.0 as &dyn Reflect)).unwrap()),
        (Floor, &|| serde_json::to_string(black_box(&cars.1)).unwrap()),
        (Bevy, &|| with_bevy(&cars.2)),
        (BevyOptedIn, &|| with_bevy(&cars.3)),
        (Facet, &|| facet_json::peek_to_string(black_box(Peek::new(&cars.4))).unwrap()),
        (Typetag, &|| serde_json::to_string(black_box(&cars.1 as &dyn Tagged)).unwrap()),
    ];
    for (peer, job) in jobs {
        let text = job();
        let text =
            text.strip_prefix(r#"{"Car":"#).map_or(&*text, |inner| &inner[..inner.len() - 1]);
        assert_eq!(serde_json::from_str(text).ok(), Some(plain::sample()), "{}", peer.name());
    }
    row(
        "Serialize, type-erased (ns)",
        &race(&jobs.map(|(peer, job)| contender(peer, job))),
        &[(Floor, 1.1)],
    );
}

fn deserialize(registry: &TypeRegistry) -> Outcome {
    let input = || serde_json::Deserializer::from_str(black_box(JSON));
    let with_ours = || asset_registry::deserialize::<ours::Car, _>(&mut input()).unwrap();
    let with_serde = || <plain::Car as serde::Deserialize>::deserialize(&mut input()).unwrap();
    let with_facet = || facet_json::from_str::<faceted::Car>(black_box(JSON)).unwrap();
    let seed = |id| TypedReflectDeserializer::new(registry.get(id).unwrap(), registry);
    // By default Bevy reads a dynamic struct, from which the real one is then made.
    let with_bevy = || {
        let dynamic = seed(TypeId::of::<bevy::Car>()).deserialize(&mut input()).unwrap();
        <bevy::Car as bevy_reflect::FromReflect>::from_reflect(&*dynamic).unwrap()
    };
    let with_opted_in =
        || seed(TypeId::of::<bevy_opted_in::Car>()).deserialize(&mut input()).unwrap();
    let tagged = format!(r#"{{"Car":{JSON}}}"#);
    let with_typetag = || serde_json::from_str::<Box<dyn Tagged>>(black_box(&tagged)).unwrap();

    assert_eq!((with_ours(), with_serde()), (ours::sample(), plain::sample()));
    assert_eq!((with_bevy(), with_facet()), (bevy::sample(), faceted::sample()));
    assert_eq!(with_opted_in().try_downcast_ref(), Some(&bevy_opted_in::sample()));
    assert_eq!(serde_json::to_string(&with_typetag())?, tagged);
    let results = race(&[
        contender(Ours, with_ours),
        contender(Floor, with_serde),
        contender(Bevy, with_bevy),
        contender(BevyOptedIn, with_opted_in),
        contender(Facet, with_facet),
        contender(Typetag, with_typetag),
    ]);
    row("Deserialize, type-erased (ns)", &results, &[(Floor, 1.2)]);
    Ok(())
}

fn get_by_path() -> Outcome {
    let cars = (ours::sample(), plain::sample(), bevy::sample(), faceted::sample());
    let (path, bevy_path): (FieldPath, _) =
        ("centre.y".parse()?, ParsedPath::parse_static("centre.y")?);
    let with_ours = || {
        *reflect::get(black_box(&cars.0 as &dyn Reflect), black_box(&path))
            .unwrap()
            .downcast::<f32>()
            .unwrap()
    };
    let direct = || black_box(&cars.1).centre.y;
    let with_bevy = || {
        *black_box(&cars.2 as &dyn bevy_reflect::Reflect)
            .path::<f32>(black_box(&bevy_path))
            .unwrap()
    };
    let steps = vec![facet_path::PathStep::Field(9), facet_path::PathStep::Field(1)];
    let facet_path = facet_path::Path { shape: <faceted::Car as facet::Facet>::SHAPE, steps };
    let with_facet = || {
        *black_box(Peek::new(&cars.3))
            .at_path(black_box(&facet_path))
            .unwrap()
            .get::<f32>()
            .unwrap()
    };
    let by_index = || {
        let steps = black_box(&[9, 1][..]).iter();
        let root = black_box(Peek::new(&cars.3));
        *steps
            .fold(root, |owner, index| owner.into_struct().unwrap().field(*index).unwrap())
            .get::<f32>()
            .unwrap()
    };
    assert_eq!([with_ours(), with_bevy(), with_facet(), by_index()], [direct(); 4]);
    let contenders = [
        contender(Ours, with_ours),
        contender(Floor, direct),
        contender(Bevy, with_bevy),
        contender(Facet, with_facet),
    ];
    row("Get by parsed path (ns)", &race(&contenders), &[(Bevy, 1.0), (Facet, 1.0)]);
    // No path at all, but facet's quickest way to a field.
    let results = race(&[contender(Ours, with_ours), contender(Facet, by_index)]);
    row("The same, facet stepping by index (ns)", &results, &[]);
    Ok(())
}

fn clone_and_override() -> Outcome {
    let cars = (
        ours::sample(),
        plain::sample(),
        bevy::sample(),
        bevy_opted_in::sample(),
        faceted::sample(),
    );
    let paths: [FieldPath; 2] = ["mass".parse()?, "gears".parse()?];
    let bevy_paths = [ParsedPath::parse_static("mass")?, ParsedPath::parse_static("gears")?];
    let with_ours = || {
        let mut copy = reflect::clone(black_box(&cars.0 as &dyn Reflect));
        *reflect::get_mut(&mut *copy, &paths[0]).unwrap().downcast().unwrap() = 950.0_f32;
        *reflect::get_mut(&mut *copy, &paths[1]).unwrap().downcast().unwrap() = 5_u32;
        copy
    };
    let direct = || plain::Car { mass: 950.0, gears: 5, ..black_box(&cars.1).clone() };
    let with_bevy = |car: &dyn bevy_reflect::Reflect| {
        let mut copy = black_box(car).reflect_clone().unwrap();
        *copy.path_mut(&bevy_paths[0]).unwrap() = 950.0_f32;
        *copy.path_mut(&bevy_paths[1]).unwrap() = 5_u32;
        copy
    };
    // facet has no safe type-erased clone, so it is spared the box and the dispatch.
    let with_facet = || {
        let mut copy = black_box(&cars.4).clone();
        let mut fields = black_box(Poke::new(&mut copy)).into_struct().unwrap();
        fields.field_by_name("mass").unwrap().set(950.0_f32).unwrap();
        fields.field_by_name("gears").unwrap().set(5_u32).unwrap();
        copy
    };
    assert_eq!(with_ours().cast::<ours::Car>().map(|car| (car.mass, car.gears)), Some((950.0, 5)));
    assert_eq!(
        with_bevy(&cars.2).downcast_ref::<bevy::Car>().map(|car| (car.mass, car.gears)),
        Some((950.0, 5))
    );
    assert_eq!((with_facet().mass, with_facet().gears), (950.0, 5));
    let results = race(&[
        contender(Ours, with_ours),
        contender(Floor, direct),
        contender(Bevy, || with_bevy(&cars.2)),
        contender(BevyOptedIn, || with_bevy(&cars.3)),
        contender(Facet, with_facet),
    ]);
    row(
        "Clone and override two fields (ns)",
        &results,
        &[(Bevy, 1.0), (BevyOptedIn, 1.0), (Facet, 1.0)],
    );
    Ok(())
}
