//! Reads COLLADA 1.4 and 1.5.
//!
//! The crates for it refuse much that real tools write, so this works on the XML.

mod material;
mod mesh;
mod motion;
mod node;
mod skin;
mod transform;

use std::collections::HashMap;
use std::str::FromStr;

use roxmltree::{Node, NodeId};

use super::unescaped;
use crate::codecs::xml;
use crate::media::scene::{Attribute, Axes, Axis, DccAsset};
use crate::{Input, Outcome, importer, limits};

type Element<'a> = Node<'a, 'a>;

/// A skeleton nests as deeply as its longest chain of bones.
const MOST_LEVELS: u64 = 1024;
/// In bytes. Each instance of a node has a copy of its name.
const LONGEST_NAME: usize = 1024;

struct File<'a> {
    input: &'a Input<'a>,
    root: Element<'a>,
    /// Some tools give one id to things of several kinds.
    ids: HashMap<&'a str, Vec<Element<'a>>>,
}

/// The position in the scene of what each element has become.
type Places = HashMap<NodeId, usize>;

/// COLLADA. Animations are sampled 30 times a second where they curve or turn.
#[importer(name = "std.collada", extensions("dae"), version = 2, folder = "Media/Models")]
fn read_collada(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    let text = input.text()?;
    let document = xml::parse(&text, MOST_LEVELS)?;
    let mut file = File { input, root: document.root_element(), ids: HashMap::new() };
    if !file.root.has_tag_name("COLLADA") {
        return Err("it is no COLLADA file".into());
    }
    for (id, element) in document.descendants().filter_map(|it| Some((it.attribute("id")?, it))) {
        file.ids.entry(id).or_default().push(element);
    }
    scene.unit =
        at(file.root, "asset/unit").and_then(|it| number(it.attribute("meter")?)).unwrap_or(1.0);
    scene.axes = match at(file.root, "asset/up_axis").map(words) {
        Some("Z_UP") => Axes::Z_UP,
        Some("X_UP") => Axes { right: Axis::NegativeY, up: Axis::X, front: Axis::Z },
        _ => Axes::default(),
    };
    if let Some(tool) = at(file.root, "asset/contributor/authoring_tool") {
        scene.extensions.insert("creator".to_owned(), words(tool).into());
    }
    let materials = material::convert(&file, scene)?;
    let nodes = node::convert(&file, materials, scene)?;
    if scene.settings.animations {
        scene.animations = motion::convert(&file, &nodes)?;
    }
    for (library, what) in
        [("library_physics_models", "physics"), ("library_kinematics_models", "kinematics")]
    {
        if children(file.root, library).any(|library| library.first_element_child().is_some()) {
            input.warn(format!("its {what} are left out"));
        }
    }
    super::dialects::settle(input, scene)
}

impl<'a> File<'a> {
    /// The element of one of these kinds that an id or a `#id` names.
    fn find(&self, url: &str, kinds: &[&str]) -> Option<Element<'a>> {
        let id = url.trim().trim_start_matches('#');
        let named = self.ids.get(id).or_else(|| self.ids.get(&*unescaped(id)))?;
        let fitting = named.iter().copied().filter(|it| kinds.contains(&it.tag_name().name()));
        fitting.min_by_key(|it| !it.has_children())
    }

    /// What an attribute of `element` names.
    fn target(
        &self,
        element: Element<'a>,
        attribute: &str,
        kinds: &[&str],
    ) -> Outcome<Element<'a>> {
        let url = element.attribute(attribute).unwrap_or_default();
        self.find(url, kinds)
            .ok_or_else(|| fault(element, format!("`{url}` names no {} of this file", kinds[0])))
    }

    /// The items of every library of one kind.
    fn library(
        &self,
        library: &'a str,
        kind: &'a str,
    ) -> impl Iterator<Item = Element<'a>> + use<'a> {
        children(self.root, library).flat_map(move |it| children(it, kind))
    }

    /// The `<source>` of the input of `owner` that has this meaning.
    fn source_for(&self, owner: Element<'a>, meaning: &str) -> Outcome<Option<Element<'a>>> {
        let input = children(owner, "input").find(|it| it.attribute("semantic") == Some(meaning));
        input.map(|it| self.target(it, "source", &["source"])).transpose()
    }

    /// The numbers of a `<source>`.
    fn attribute(&self, source: Element<'a>) -> Outcome<Attribute> {
        let accessor = at(source, "technique_common/accessor");
        let named = accessor
            .and_then(|it| self.find(it.attribute("source")?, &["float_array", "int_array"]));
        let array = named
            .or(at(source, "float_array"))
            .ok_or_else(|| fault(source, "it has no numbers"))?;
        let all: Vec<f32> = numbers(array)?;
        let stated = |name| accessor.and_then(|it| number::<usize>(it.attribute(name)?));
        let (stride, offset) =
            (stated("stride").unwrap_or(1).max(1), stated("offset").unwrap_or(0));
        let rest = all.get(offset..).unwrap_or_default();
        let count = stated("count").unwrap_or(usize::MAX).min(rest.len() / stride);
        // A parameter without a name is passed over, unless none has one.
        let parameters: Vec<bool> = accessor
            .into_iter()
            .flat_map(|it| children(it, "param"))
            .map(|it| it.has_attribute("name"))
            .collect();
        let is_used = |place: &usize| {
            parameters.len() != stride || !parameters.contains(&true) || parameters[*place]
        };
        let used: Vec<usize> = (0..stride.min(16)).filter(is_used).collect();
        let values = rest
            .chunks(stride)
            .take(count)
            .flat_map(|item| used.iter().map(|it| item[*it]))
            .collect::<Vec<_>>();
        self.input.count_stored(4 * all.len() as u64)?;
        limits::check(4 * values.len() as u64, limits::DECODED, "bytes in one source")?;
        Ok(Attribute::new(used.len(), values))
    }
}

fn fault(
    element: Element<'_>,
    cause: impl std::fmt::Display,
) -> Box<dyn std::error::Error + Send + Sync> {
    let line = element.document().text_pos_at(element.range().start).row;
    format!("line {line}, <{}>: {cause}", element.tag_name().name()).into()
}

fn children<'a>(parent: Element<'a>, kind: &'a str) -> impl Iterator<Item = Element<'a>> + Clone {
    parent.children().filter(move |it| it.has_tag_name(kind))
}

/// The first element at a path such as `asset/unit`.
fn at<'a>(start: Element<'a>, path: &'a str) -> Option<Element<'a>> {
    path.split('/').try_fold(start, |parent, kind| children(parent, kind).next())
}

fn words(element: Element<'_>) -> &str {
    element
        .children()
        .filter(Node::is_text)
        .filter_map(|it| it.text())
        .map(str::trim)
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

/// The names in a `<source>`.
fn names(source: Element<'_>) -> Vec<&str> {
    at(source, "Name_array")
        .or(at(source, "IDREF_array"))
        .map(words)
        .unwrap_or_default()
        .split_whitespace()
        .collect()
}

fn label(element: Element<'_>) -> String {
    let name = element.attribute("name").or(element.attribute("id")).unwrap_or_default();
    name[..name.floor_char_boundary(LONGEST_NAME)].to_owned()
}

/// Some exporters write the decimal mark of their machine.
fn number<T: FromStr>(text: &str) -> Option<T> {
    text.trim().parse().ok().or_else(|| text.trim().replace(',', ".").parse().ok())
}

fn numbers<T: FromStr>(element: Element<'_>) -> Outcome<Vec<T>> {
    let all = element
        .children()
        .filter(Node::is_text)
        .filter_map(|it| it.text())
        .flat_map(str::split_ascii_whitespace);
    // Old versions of Visual C++ print what is no number as `-1.#IND`.
    let one = |word: &str| number(if word.contains('#') { "NaN" } else { word });
    all.map(|word| {
        one(word)
            .ok_or_else(|| fault(element, format!("`{word}` is no number that can stand here")))
    })
    .collect()
}

/// The number in the element at a path.
fn value(start: Element<'_>, path: &str) -> Option<f32> {
    number(words(at(start, path)?))
}
