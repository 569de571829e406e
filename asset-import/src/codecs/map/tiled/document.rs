//! Parses one of Tiled's files. XML is given the layout of Tiled's JSON, so that one reader serves both.

use asset_registry::{Key, Object, Result, Value};
use roxmltree::Node;

use crate::codecs::json::fields::invalid;
use crate::codecs::{json, xml};
use crate::limits;

/// `kind` is `map`, `tileset` or `template`.
pub(super) fn parse(text: &str, kind: &str) -> Result<Value> {
    let wrong = |found: &str| invalid(format!("it is no {kind} of Tiled's, but {found}"));
    if text.trim_start().starts_with('{') {
        let root = json::parse(text)?;
        return match root["type"].as_str() {
            Some(found) if found != kind => Err(wrong(&format!("has the type `{found}`"))),
            _ => Ok(root),
        };
    }
    if !text.trim_start().starts_with('<') {
        return Err(wrong("neither XML nor JSON"));
    }
    let document = xml::parse(text, limits::DEPTH / 2)?;
    let root = document.root_element();
    match root.tag_name().name() {
        found if found == kind => Ok(element(root).into()),
        found => Err(wrong(&format!("starts with `<{found}>`"))),
    }
}

/// The path from the map's folder of what the file at `referrer` calls `reference`.
pub(super) fn resolve(referrer: &str, reference: &str) -> String {
    let is_absolute = reference.starts_with(['/', '\\']) || reference.contains(':');
    if is_absolute {
        return reference.to_owned();
    }
    let mut parts: Vec<&str> = referrer.split(['/', '\\']).collect();
    parts.pop();
    for part in reference.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn element(node: Node<'_, '_>) -> Object {
    let name = node.tag_name().name();
    let has_own_type = ["object", "tile", "property", "item", "wangset"].contains(&name);
    let mut object = Object::new();
    for attribute in node.attributes() {
        let is_class = attribute.name() == "type" && !has_own_type;
        object.insert(if is_class { "class" } else { attribute.name() }, attribute.value());
    }
    match name {
        "data" | "chunk" => add_cells(&mut object, node),
        "text" => drop(object.insert("text", text_of(node))),
        "property" | "item" if !node.has_attribute("value") && children(node).next().is_none() => {
            object.insert("value", text_of(node));
        }
        _ => children(node).for_each(|child| add_child(&mut object, name, child)),
    }
    object
}

fn add_child(object: &mut Object, parent: &str, child: Node<'_, '_>) {
    let name = child.tag_name().name();
    match name {
        "layer" | "objectgroup" | "imagelayer" | "group" if parent != "tile" => {
            let mut layer = element(child);
            layer.insert("type", if name == "layer" { "tilelayer" } else { name });
            push(object, "layers", layer);
        }
        "tileset" | "object" if parent == "template" => drop(object.insert(name, element(child))),
        "tileset" | "object" | "tile" | "wangtile" => {
            push(object, &format!("{name}s"), element(child));
        }
        "wangcolor" => push(object, "colors", element(child)),
        "wangcornercolor" => push(object, "cornercolors", element(child)),
        "wangedgecolor" => push(object, "edgecolors", element(child)),
        "item" => push(object, "value", element(child)),
        "properties" | "animation" | "wangsets" | "terraintypes" => {
            let key = if name == "terraintypes" { "terrains" } else { name };
            children(child).for_each(|item| push(object, key, element(item)));
        }
        "data" => {
            object.extend(element(child).iter().map(|(key, value)| (key.clone(), value.clone())))
        }
        "image" => add_image(object, child),
        "ellipse" | "capsule" | "point" => drop(object.insert(name, true)),
        "polygon" | "polyline" => drop(object.insert(name, points(child))),
        _ => drop(object.insert(name, element(child))),
    }
}

fn add_cells(object: &mut Object, node: Node<'_, '_>) {
    let named = |name| children(node).filter(move |child| child.has_tag_name(name));
    if named("chunk").next().is_some() {
        object.insert("chunks", named("chunk").map(element).collect::<Value>());
    } else if named("tile").next().is_some() {
        let numbers = named("tile").map(|tile| tile.attribute("gid").unwrap_or("0"));
        object.insert("data", numbers.collect::<Value>());
    } else {
        object.insert("data", text_of(node).trim());
    }
}

fn add_image(object: &mut Object, image: Node<'_, '_>) {
    let keys = [
        ("source", "image"),
        ("width", "imagewidth"),
        ("height", "imageheight"),
        ("trans", "transparentcolor"),
        ("format", "imageformat"),
    ];
    let set = keys.into_iter().filter_map(|(own, key)| Some((key, image.attribute(own)?)));
    object.extend(set.map(|(key, value)| (Key::new(key), value.into())));
    if let Some(data) = children(image).find(|child| child.has_tag_name("data")) {
        object.insert("imagedata", text_of(data));
    }
}

fn points(node: Node<'_, '_>) -> Value {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        Value::object([("x", x.into()), ("y", y.into())])
    };
    node.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn children<'a, 'text>(node: Node<'a, 'text>) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(Node::is_element)
}

fn text_of(node: Node<'_, '_>) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect()
}

fn push(object: &mut Object, key: &str, item: Object) {
    match object.get_mut(key) {
        Some(Value::List(items)) => items.push(item.into()),
        _ => drop(object.insert(key, vec![Value::from(item)])),
    }
}
