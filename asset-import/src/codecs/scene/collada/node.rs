//! COLLADA's visual scene, with its cameras and lights.

use std::collections::HashMap;

use roxmltree::NodeId;

use super::skin::{Controlled, follow};
use super::{
    Element, File, MOST_LEVELS, Places, at, children, fault, label, mesh, numbers, transform, value,
};
use crate::codecs::scene::{MeshBuilder, bytes_of, is_sheared};
use crate::media::scene::{
    DccAsset, DccCamera, DccLight, DccMesh, DccNode, DccSkin, LightKind, Pose, Projection,
};
use crate::{Outcome, limits};

/// The material for each of a geometry's symbols.
type Bindings<'a> = Vec<(&'a str, &'a str)>;

struct Converter<'a, 's> {
    file: &'a File<'a>,
    /// Those of the materials, cameras and lights.
    places: Places,
    /// A geometry or a controller becomes a mesh for each choice of materials.
    meshes: HashMap<(NodeId, Bindings<'a>), usize>,
    /// The joints of each mesh.
    joints: Vec<Vec<(&'a str, [f32; 16])>>,
    /// Each node with a skin, its mesh, and the element that gives it those.
    skinned: Vec<(usize, usize, Element<'a>)>,
    /// The element of each node that has one.
    elements: Vec<(usize, Element<'a>)>,
    scene: &'s mut DccAsset,
}

/// Returns the element of each node that has one, by its position.
pub(super) fn convert<'a>(
    file: &'a File<'a>,
    mut places: Places,
    scene: &mut DccAsset,
) -> Outcome<Vec<(usize, Element<'a>)>> {
    for (place, element) in
        file.library("library_cameras", "camera").filter(Element::has_children).enumerate()
    {
        places.insert(element.id(), place);
        scene.cameras.push(DccCamera { key: place.to_string(), ..camera(element) });
    }
    for (place, element) in
        file.library("library_lights", "light").filter(Element::has_children).enumerate()
    {
        places.insert(element.id(), place);
        scene.lights.push(DccLight { key: place.to_string(), ..light(element)? });
    }
    let mut converter = Converter {
        file,
        places,
        meshes: HashMap::new(),
        joints: Vec::new(),
        skinned: Vec::new(),
        elements: Vec::new(),
        scene,
    };
    let named = at(file.root, "scene/instance_visual_scene")
        .and_then(|it| file.find(it.attribute("url")?, &["visual_scene"]));
    let shown = named.or(file.library("library_visual_scenes", "visual_scene").next());
    for other in
        file.library("library_visual_scenes", "visual_scene").filter(|other| Some(*other) != shown)
    {
        file.input.warn(format!(
            "the scene `{}` is not the one that is shown, and is left out",
            label(other)
        ));
    }
    match shown {
        Some(root) => children(root, "node").try_for_each(|it| converter.node(it, None, 0))?,
        None => file
            .library("library_geometries", "geometry")
            .try_for_each(|it| converter.mesh(it, Vec::new()).map(drop))?,
    }
    converter.skins().map(|()| converter.elements)
}

impl<'a> Converter<'a, '_> {
    fn add(&mut self, name: String, parent: Option<usize>) -> Outcome<usize> {
        let place = self.scene.nodes.len();
        limits::check(place as u64, limits::ITEMS, "nodes or more")?;
        self.scene.nodes.push(DccNode {
            key: place.to_string(),
            name,
            parent: parent.map(|it| it.to_string()),
            ..DccNode::default()
        });
        Ok(place)
    }

    fn node(&mut self, element: Element<'a>, parent: Option<usize>, depth: u64) -> Outcome {
        if depth > MOST_LEVELS {
            return Err(fault(element, "it is an instance of itself, or nests too deeply"));
        }
        let (place, matrix) =
            (self.add(label(element), parent)?, transform::matrix(&transform::steps(element)?));
        if is_sheared(matrix) {
            self.file
                .input
                .warn(format!("the node `{}` is sheared, which is left out", label(element)));
        }
        self.scene.nodes[place].pose = Pose::of(matrix);
        self.scene.nodes[place].is_hidden = is_hidden(element);
        self.elements.push((place, element));
        for child in element.children() {
            let kind = child.tag_name().name();
            let Some(wanted) = kind.strip_prefix("instance_") else {
                (kind == "node").then(|| self.node(child, Some(place), depth + 1)).transpose()?;
                continue;
            };
            let url = child.attribute("url").unwrap_or_default();
            match self.file.find(url, &[wanted]) {
                Some(target) if wanted == "node" => self.node(target, Some(place), depth + 1)?,
                Some(target) => self.attach(place, child, target)?,
                None => self
                    .file
                    .input
                    .warn(format!("the {wanted} `{url}` is not in this file, and is left out")),
            }
        }
        Ok(())
    }

    /// A second thing of one kind gets a node of its own.
    fn attach(&mut self, mut place: usize, instance: Element<'a>, target: Element<'a>) -> Outcome {
        type Slot = fn(&mut DccNode) -> &mut Option<String>;
        let (slot, item): (Slot, _) = match target.tag_name().name() {
            "camera" => (|it| &mut it.camera, self.places.get(&target.id()).copied()),
            "light" => (|it| &mut it.light, self.places.get(&target.id()).copied()),
            "geometry" | "controller" => {
                let bound =
                    instance.descendants().filter(|it| it.has_tag_name("instance_material"));
                let bound = bound
                    .filter_map(|it| it.attribute("symbol").zip(it.attribute("target")))
                    .collect();
                (|it| &mut it.mesh, Some(self.mesh(target, bound)?))
            }
            _ => return Ok(()),
        };
        if slot(&mut self.scene.nodes[place]).is_some() {
            place = self.add(label(target), Some(place))?;
        }
        *slot(&mut self.scene.nodes[place]) = item.map(|it| it.to_string());
        let mesh =
            item.filter(|it| target.has_tag_name("controller") && !self.joints[*it].is_empty());
        self.skinned.extend(mesh.map(|mesh| (place, mesh, instance)));
        Ok(())
    }

    fn mesh(&mut self, start: Element<'a>, bound: Vec<(&'a str, &'a str)>) -> Outcome<usize> {
        let variant = (start.id(), bound);
        if let Some(known) = self.meshes.get(&variant) {
            return Ok(*known);
        }
        let Controlled { geometry, influences, joints, morphs } = follow(self.file, start)?;
        let (mut builder, place) = (MeshBuilder::default(), self.scene.meshes.len());
        for mesh::Part { symbol, mut corners, vertices } in mesh::parts(self.file, geometry)? {
            let last = vertices.iter().max().map_or(0, |it| *it as usize);
            if influences.values().chain(morphs.iter().map(|it| &it.2)).any(|it| it.count() <= last)
            {
                return Err(fault(start, "its vertices are not those of its mesh"));
            }
            let size = 12 * morphs.len() as u64 * vertices.len() as u64;
            limits::check(size, limits::DECODED, "bytes of morph targets")?;
            corners
                .attributes
                .extend(influences.iter().map(|(name, it)| (name.clone(), it.picked(&vertices))));
            corners.morph_targets = morphs
                .iter()
                .map(|(.., it)| [("POSITION".to_owned(), it.picked(&vertices))].into())
                .collect();
            let id = variant.1.iter().find(|(own, _)| *own == symbol).map_or(symbol, |(_, id)| id);
            let material =
                self.file.find(id, &["material"]).and_then(|it| self.places.get(&it.id()));
            builder.add(&corners.welded(), material.copied())?;
        }
        let (morph_names, weights) =
            morphs.into_iter().map(|(name, weight, _)| (name, weight)).unzip();
        self.scene.meshes.push(DccMesh {
            morph_names,
            weights,
            ..builder.finish(self.file.input, place, &label(geometry))?
        });
        self.joints.push(joints);
        Ok(*self.meshes.entry(variant).or_insert(place))
    }

    /// A joint is named by its `sid` under the instance's skeletons, or else by its id or its name.
    fn skins(&mut self) -> Outcome {
        let mut named = HashMap::<&str, Vec<(usize, Element<'a>)>>::new();
        for attribute in ["sid", "id", "name"] {
            for (name, node) in
                self.elements.iter().filter_map(|it| Some((it.1.attribute(attribute)?, *it)))
            {
                named.entry(name).or_default().push(node);
            }
        }
        for (node, mesh, instance) in std::mem::take(&mut self.skinned) {
            let roots: Vec<_> = children(instance, "skeleton")
                .filter_map(|it| self.file.find(super::words(it), &["node"]))
                .collect();
            let joint = |(name, _): &(&str, _)| {
                let all = named.get(name).ok_or_else(|| {
                    fault(instance, format!("its joint `{name}` is not in the scene"))
                })?;
                let own = all
                    .iter()
                    .find(|(_, element)| element.ancestors().any(|it| roots.contains(&it)));
                Ok(own.unwrap_or(&all[0]).0.to_string())
            };
            let key =
                self.scene.nodes[node].skin.insert(self.scene.skins.len().to_string()).clone();
            self.scene.skins.push(DccSkin {
                key,
                name: self.scene.meshes[mesh].name.clone(),
                joints: self.joints[mesh].iter().map(joint).collect::<Outcome<_>>()?,
                inverse_binds: self
                    .file
                    .input
                    .store(&bytes_of(self.joints[mesh].iter().flat_map(|it| it.1)))?,
                ..DccSkin::default()
            });
        }
        Ok(())
    }
}

/// The format has no word for it, but the exporters for Maya and 3ds Max agree on one.
fn is_hidden(node: Element<'_>) -> bool {
    let mut techniques = children(node, "extra").flat_map(|extra| children(extra, "technique"));
    techniques.any(|technique| {
        at(technique, "visibility").is_some_and(|flag| ["0", "false"].contains(&super::words(flag)))
    })
}

/// A lens gives two of width, height and their ratio, or only one.
fn camera(element: Element<'_>) -> DccCamera {
    let lens = at(element, "optics/technique_common").and_then(|it| it.first_element_child());
    let given = |name: &str| value(lens?, name);
    let half = |name| given(name).map(|degrees| (degrees.to_radians() / 2.0).tan());
    let is_flat = lens.is_some_and(|it| it.has_tag_name("orthographic"));
    let (across, down) =
        if is_flat { (given("xmag"), given("ymag")) } else { (half("xfov"), half("yfov")) };
    let aspect = across.zip(down).map(|(across, down)| across / down).or(given("aspect_ratio"));
    let down = down.or(across.map(|it| it / aspect.unwrap_or(1.0))).unwrap_or(0.5);
    let projection = match is_flat {
        true => Projection::Orthographic { size: [2.0 * down * aspect.unwrap_or(1.0), 2.0 * down] },
        false => Projection::Perspective { field_of_view: 2.0 * down.atan(), aspect },
    };
    DccCamera {
        name: label(element),
        projection,
        near: given("znear").unwrap_or(0.1),
        far: given("zfar"),
        ..DccCamera::default()
    }
}

fn light(element: Element<'_>) -> Outcome<DccLight> {
    let shape = at(element, "technique_common")
        .and_then(|it| it.first_element_child())
        .ok_or_else(|| fault(element, "it has no kind"))?;
    let kind = match shape.tag_name().name() {
        "ambient" => LightKind::Ambient,
        "directional" => LightKind::Directional,
        "spot" => LightKind::Spot {
            inner: 0.0,
            outer: value(shape, "falloff_angle").unwrap_or(180.0).to_radians() / 2.0,
        },
        _ => LightKind::Point,
    };
    let colour = at(shape, "color")
        .map(numbers::<f32>)
        .transpose()?
        .and_then(|it| it.first_chunk().copied())
        .unwrap_or([1.0; 3]);
    let intensity = colour.into_iter().fold(1.0, f32::max);
    let others = shape.children().filter_map(|it| {
        Some((it.tag_name().name().to_owned(), value(shape, it.tag_name().name())?.into()))
    });
    Ok(DccLight {
        name: label(element),
        kind,
        colour: colour.map(|it| it / intensity),
        intensity,
        extensions: others.collect(),
        ..DccLight::default()
    })
}
