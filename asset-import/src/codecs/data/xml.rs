//! XML as data.

use asset_registry::{Key, Object, Value};
use roxmltree::{NS_XML_URI, Node};

use crate::{Input, Outcome, limits};

pub(super) fn parse(input: &Input<'_>, text: &str) -> Outcome<Value> {
    let document = crate::codecs::xml::parse(text, limits::DEPTH / 2)?;
    for instruction in document.descendants().filter_map(|node| node.pi()) {
        input.warn(format!("the processing instruction `{}` is left out", instruction.target));
    }
    if text.contains("<!ATTLIST") {
        input.warn("the attribute defaults of its `ATTLIST` declarations are left out");
    }
    Ok(of_element(document.root_element(), false))
}

fn of_element(element: Node<'_, '_>, inherits_space: bool) -> Value {
    let keeps_space =
        element.attribute((NS_XML_URI, "space")).map_or(inherits_space, |mode| mode == "preserve");
    let is_words = |node: Node<'_, '_>| text_of(node).is_some_and(|text| !text.trim().is_empty());
    let has_words = element.children().any(is_words);
    let is_leaf = element.first_element_child().is_none();
    // Space alone is layout, unless it stands within a sentence or is all of a one-line element.
    let is_content = |node: Node<'_, '_>, text: &str| {
        let is_inner = node.prev_sibling().is_some() && node.next_sibling().is_some();
        let is_inline = !text.contains('\n');
        keeps_space
            || is_words(node)
            || (has_words && (is_inner || is_inline))
            || (is_leaf && is_inline)
    };
    let child = |node: Node<'_, '_>| match text_of(node) {
        Some(text) => is_content(node, text).then(|| text.into()),
        None => node.is_element().then(|| of_element(node, keeps_space)),
    };
    let name = element.tag_name();
    Value::object([
        ("name", written(element, name.namespace(), name.name()).into()),
        ("attributes", attributes(element).into()),
        ("children", element.children().filter_map(child).collect()),
    ])
}

fn text_of<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.is_text().then(|| node.text())?
}

/// With the namespaces that the element declares.
fn attributes(element: Node<'_, '_>) -> Object {
    let mut all = Object::new();
    for namespace in element.namespaces() {
        let inherited =
            element.parent().and_then(|parent| parent.lookup_namespace_uri(namespace.name()));
        if inherited != Some(namespace.uri()) {
            let name = namespace.name().map_or("xmlns".into(), |prefix| format!("xmlns:{prefix}"));
            all.insert(&Key::new(&name), namespace.uri());
        }
    }
    for attribute in element.attributes() {
        let name = written(element, attribute.namespace(), attribute.name());
        all.insert(&Key::new(&name), attribute.value());
    }
    all
}

fn written(element: Node<'_, '_>, namespace: Option<&str>, name: &str) -> String {
    let prefix = namespace.and_then(|uri| element.lookup_prefix(uri));
    prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}:{name}"))
}
