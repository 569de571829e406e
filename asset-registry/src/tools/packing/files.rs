//! What a pack holds of each asset, and of its types.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::{FORMAT, is_second_format};
use crate::inherit::{stamped, walk_deep};
use crate::metadata::{Shape, TypeInfo};
use crate::resolve::layers::MERGES;
use crate::resolve::{Resolved, Resolver};
use crate::store::document::Document;
use crate::store::header::{Header, put_in_order};
use crate::store::stated::{ADDED, MOVED};
use crate::workspace::imported::with_layer;
use crate::{Result, Value, reflect};

/// An asset's own layer, in today's notation and versions as far as this program knows them.
pub(super) fn packed_file(resolver: &Resolver, asset: &Resolved) -> Result<Value> {
    let header = Header {
        type_name: asset.document.header.patch.is_none().then(|| asset.type_name.as_str().into()),
        source: None,
        data_file: None,
        ..asset.document.header.clone()
    };
    let stated = asset.document.versions();
    let guide = asset.guide(&resolver.registry);
    let (data, versions) = match &asset.layers.blocked_by {
        _ if asset.layers.lacks_loader => {
            return resolver.check_up_to_date(asset).map(|()| Value::Null);
        }
        Some(_) => {
            (asset.document.layer(), Some(stated.clone()).filter(|versions| !versions.is_null()))
        }
        None => (
            asset.layers.own.clone(),
            stamped(stated, asset.layers.own.as_ref(), asset.layers.inherited.as_ref(), guide),
        ),
    };
    // The importer's record names files on the artist's machine.
    let import = asset.document.import();
    let record = Value::object(import.get(MERGES).map(|merges| (MERGES, merges.clone())));
    let import = import.get("data").map(|_| with_layer(record, |key| import.get(key).cloned()));
    let mut file = Document::new(header).with_import(import).with_data(data, versions)?.file;
    let is_second = is_second_format(&file);
    if let Some(keys) = file.as_object_mut() {
        keys.retain(|key, _| is_second || key.written() != "format");
        for key in [ADDED, MOVED] {
            put_in_order(keys, key, asset.document.file.get(key).cloned());
        }
    }
    Ok(file)
}

/// The names of the known types that an asset has values of.
pub(super) fn types_in(resolver: &Resolver, asset: &Resolved) -> BTreeSet<String> {
    let part = resolver.own_part(asset);
    let asset = part.as_ref().unwrap_or(asset);
    let mut found = BTreeSet::from([asset.type_name.clone()]);
    let complete = asset.complete(&resolver.registry);
    walk_deep(&complete, None, asset.guide(&resolver.registry), &mut |node| {
        for info in node.guide.newtypes().chain(node.guide.type_info(&node.tags)) {
            if !info.is_inner() && !found.contains(&info.name) {
                found.insert(info.name.clone());
            }
        }
        true
    });
    found
}

/// These types and those that they mention, for tools. Others would make the pack depend on what is linked.
pub(super) fn saved_types(resolver: &Resolver, names: BTreeSet<String>) -> Result<Value> {
    let mut waiting = Vec::from_iter(names);
    let mut found = BTreeMap::<&str, &TypeInfo>::new();
    while let Some(name) = waiting.pop() {
        let Some(info) =
            resolver.registry.find(&name).filter(|info| found.insert(&info.name, info).is_none())
        else {
            continue;
        };
        waiting.extend(info.stands_for.clone());
        let shapes = info.all_fields().flat_map(|field| field.traced.iter().chain([&field.shape]));
        shapes.chain(&info.traced).for_each(|shape| mentioned(shape, &mut waiting));
    }
    found.retain(|name, info| *name != crate::entity::ENTITY && !info.is_inner());
    let types =
        found.into_values().map(|info| reflect::to_value(info)).collect::<Result<_, _>>()?;
    Ok(Value::object([("format", FORMAT.into()), ("types", types)]))
}

fn mentioned(shape: &Shape, names: &mut Vec<String>) {
    match shape {
        Shape::Named { name } => names.push(name.clone()),
        Shape::Option { content: item }
        | Shape::List { item }
        | Shape::Set { item }
        | Shape::Array { item, .. } => mentioned(item, names),
        Shape::Map { key, item } => {
            [key, item].into_iter().for_each(|shape| mentioned(shape, names))
        }
        Shape::Tuple { items } => items.iter().for_each(|item| mentioned(item, names)),
        _ => {}
    }
}
