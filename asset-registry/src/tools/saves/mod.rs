//! Instances and entities as bytes, for save games and network messages.
//!
//! JSON starts with `{`. The binary forms start with a byte that no JSON text does, and end with a checksum.

pub(crate) mod fingerprint;
mod places;

pub use fingerprint::Fingerprint;

use super::saves::places::{changed_places, layer_of_places};
use crate::binary::{Decoder, Encoder};
use crate::entity::ENTITY;
use crate::format::{check_format, is_second_format};
use crate::inherit::{Bases, Carrier, Guide, overlay, overrides, stamped};
use crate::metadata::Shape;
use crate::resolve::Resolver;
use crate::resolve::resolved::EditBases;
use crate::resolve::save_games::{IfMissing, MOVES};
use crate::resolve::typed::{SeenAs, check_can_be_saved};
use crate::store::text::{MAX_FILE_BYTES, Text};
use crate::{
    Asset, Entity, Error, ErrorKind, Instance, Problem, Reflect, Result, Value, ValueError, reflect,
};

/// Starts a whole saved value, with its names.
const NAMED: u8 = 0x80;

/// With the number of changes added, starts those changes and then the prototype's id.
const PLACES: u8 = 0xA0;

const MOST_PLACES: usize = 31;

/// How an instance is written as bytes. Decoding tells them apart by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Text, in the notation of asset files.
    Json,
    /// The same in fewer bytes. Like JSON, it is migrated and outlives changes of content, so it
    /// suits save games.
    Binary,
    /// For messages. Up to 31 changes of plain values are written with a hash in place of their
    /// paths, so that one number takes at most 24 bytes beyond the id. Anything else is `Binary`.
    ///
    /// Fields may be added, reordered and aliased meanwhile. If a changed value has left the
    /// prototype, or its type has a new version, decoding is an error.
    Compact,
}

pub(crate) fn encode_instance<T: Asset>(
    resolver: &Resolver,
    instance: &Instance<T>,
    encoding: Encoding,
) -> Result<Vec<u8>> {
    let saved = resolver.save_instance(instance)?;
    let source = &instance.link.source;
    let changes = (encoding == Encoding::Compact).then(|| {
        changed_places(resolver, source, saved.get("data")).filter(|_| !is_second_format(&saved))
    });
    let Some(changes) = changes.flatten().filter(|changes| changes.len() <= MOST_PLACES) else {
        return Ok(whole(&saved, encoding));
    };
    let mut encoder = Encoder::default();
    encoder.bytes.push(PLACES + changes.len() as u8);
    for (place, value) in &changes {
        encoder.bytes.extend(place.to_le_bytes());
        encoder.value(value);
    }
    encoder.bytes.extend(source.id().as_str().as_bytes());
    Ok(sealed(encoder.bytes))
}

pub(crate) fn decode_instance<T: Asset>(
    resolver: &Resolver,
    bytes: &[u8],
    if_missing: IfMissing,
) -> Result<(Instance<T>, Vec<Problem>)> {
    resolver.load_instance(&decoded(resolver, bytes)?, if_missing)
}

pub(crate) fn encode_entity(
    resolver: &Resolver,
    entity: &Entity,
    encoding: Encoding,
) -> Result<Vec<u8>> {
    check_can_be_saved(entity)?;
    let data = resolver.saved_form_of_today(entity)?;
    let shape = Shape::Named { name: ENTITY.into() };
    let EditBases { stored: bases, seen: seen_bases } =
        &resolver.bases_for(&Bases::default(), &data, SeenAs::Typed);
    let guide = Guide::new(&resolver.registry, &shape).with_bases(bases);
    let layer = overrides(None, &Carrier { seen_bases }.added(&data, guide), None, guide);
    let saved = resolver.save_game(("type", ENTITY.into()), entity, layer, None, guide)?;
    Ok(whole(&saved, encoding))
}

pub(crate) fn decode_entity(
    resolver: &Resolver,
    bytes: &[u8],
    if_missing: IfMissing,
) -> Result<(Entity, Vec<Problem>)> {
    let saved = decoded(resolver, bytes)?;
    check_format(&saved)?;
    let no_entity =
        || ValueError::new("this is no saved entity; an instance needs `decode_instance`");
    if saved["type"].as_str() != Some(ENTITY) {
        return Err(no_entity().into());
    }
    let shape = Shape::Named { name: ENTITY.into() };
    let saved = resolver.saved_layer(&saved, None, &shape, if_missing)?.ok_or_else(no_entity)?;
    let data = overlay(None, &saved.layer, &saved.bases).unwrap_or_default();
    let mut entity = reflect::build(Entity::reflect_describe(), &data, &resolver.registry)?;
    reflect::run_on_load(&mut *entity)?;
    let mut entity: Entity =
        *(entity as Box<dyn std::any::Any>).downcast().expect("it was built as one");
    let problems = saved.left_out.keep_in(&mut entity);
    Ok((entity, problems))
}

/// Any form, as `save_instance` gives it.
fn decoded(resolver: &Resolver, bytes: &[u8]) -> Result<Value> {
    let first = match bytes.first() {
        _ if bytes.len() as u64 > MAX_FILE_BYTES => {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("larger than {} MiB", MAX_FILE_BYTES >> 20),
            ));
        }
        Some(&first @ (NAMED | PLACES..=0xBF)) => first,
        Some(0x81..0xA0) | None => return Err(damaged()),
        Some(_) => return Text::decode(bytes.to_vec())?.parse(),
    };
    let end =
        bytes.len().checked_sub(checksum_size(first)).filter(|end| *end > 0).ok_or_else(damaged)?;
    if !blake3::hash(&bytes[..end]).as_bytes().starts_with(&bytes[end..]) {
        return Err(damaged());
    }
    let mut decoder = Decoder::new(&bytes[1..end], &[]);
    if first == NAMED {
        return decoder.whole().ok_or_else(damaged);
    }
    let change = |_| Some((u32::from_le_bytes(decoder.array()?), decoder.value()?));
    let changes: Vec<_> = (PLACES..first).map(change).collect::<Option<_>>().ok_or_else(damaged)?;
    let source = resolver.resolve(str::from_utf8(decoder.rest).map_err(|_| damaged())?)?;
    let layer =
        layer_of_places(resolver, source, &changes).map_err(|error| error.in_asset(source.id()))?;
    let versions =
        stamped(&Value::Null, layer.as_ref(), Some(&source.data), source.guide(&resolver.registry));
    let moves = layer.as_ref().and_then(|layer| resolver.move_counts(layer, Some(source)));
    let entries = [
        ("prototype", Some(source.id().into())),
        ("versions", versions),
        ("data", layer),
        (MOVES, moves),
    ];
    Ok(Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?)))))
}

fn damaged() -> Error {
    Error::new(ErrorKind::Damaged, "these bytes are no saved instance, or are cut short or altered")
}

/// How many bytes of checksum a form has.
fn checksum_size(first: u8) -> usize {
    if first == NAMED { 8 } else { 2 }
}

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend_from_slice(&blake3::hash(&bytes).as_bytes()[..checksum_size(bytes[0])]);
    bytes
}

fn whole(saved: &Value, encoding: Encoding) -> Vec<u8> {
    if encoding == Encoding::Json {
        return saved.to_string().into_bytes();
    }
    let mut encoder = Encoder::default();
    encoder.bytes.push(NAMED);
    encoder.value(saved);
    sealed(encoder.bytes)
}
