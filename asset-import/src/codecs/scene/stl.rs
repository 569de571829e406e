//! STL, as text or binary.

use glam::Vec3;

use super::MeshBuilder;
use crate::media::scene::{DccAsset, DccNode, Geometry};
use crate::{Input, Outcome, importer};

type Facet = [[f32; 3]; 3];

/// STL. Each solid becomes a mesh, with flat normals.
#[importer(name = "std.stl", extensions("stl"), folder = "Media/Models")]
fn read_stl(input: &Input<'_>, scene: &mut DccAsset) -> Outcome {
    let bytes = input.bytes()?;
    let stated = bytes
        .get(80..)
        .and_then(|it| it.first_chunk())
        .map(|it| u64::from(u32::from_le_bytes(*it)));
    // Many binary files start with `solid` too, so the size decides.
    let is_exact = stated.is_some_and(|count| 84 + 50 * count == bytes.len() as u64);
    let text = (!is_exact).then(|| input.text().ok()).flatten().filter(|it| !it.contains('\0'));
    let solids = match text
        .filter(|it| it.trim_start().get(..5).is_some_and(|it| it.eq_ignore_ascii_case("solid")))
    {
        Some(text) => of_text(&text)?,
        None => {
            let count = stated
                .filter(|count| 84 + 50 * count <= bytes.len() as u64)
                .ok_or("it is no STL, or is cut short")?;
            // Some tools put a colour into the two bytes that end each facet.
            let records = &bytes[84..].as_chunks::<50>().0[..count as usize];
            if records.array_windows().any(|[first, second]| first[48..] != second[48..]) {
                input.warn("the colours of its facets are left out");
            }
            let facet = |record: &[u8; 50]| {
                let number = |place: usize| f32::from_le_bytes(record.as_chunks().0[place]);
                [3, 6, 9].map(|first| [first, first + 1, first + 2].map(number))
            };
            vec![(String::new(), records.iter().map(facet).collect())]
        }
    };
    for (key, (name, facets)) in solids.into_iter().enumerate() {
        // The stated normals are often missing or wrong.
        let normal = |facet: &Facet| {
            let [a, b, c] = facet.map(Vec3::from);
            [(b - a).cross(c - a).normalize_or(Vec3::Z).to_array(); 3]
        };
        let attributes = [
            ("POSITION".to_owned(), facets.iter().flatten().copied().collect()),
            ("NORMAL".to_owned(), facets.iter().flat_map(normal).collect()),
        ];
        let corners = Geometry {
            indices: (0..3 * facets.len() as u32).collect(),
            attributes: attributes.into(),
            ..Geometry::default()
        };
        let mut mesh = MeshBuilder::default();
        mesh.add(&corners.welded(), None)?;
        scene.meshes.push(mesh.finish(input, key, &name)?);
        scene.nodes.push(DccNode {
            key: key.to_string(),
            name,
            mesh: Some(key.to_string()),
            ..DccNode::default()
        });
    }
    Ok(())
}

fn of_text(text: &str) -> Outcome<Vec<(String, Vec<Facet>)>> {
    let (mut solids, mut corners, mut is_in_facet) =
        (Vec::<(String, Vec<Facet>)>::new(), Vec::new(), false);
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    for (number, line) in (1..).zip(text.split(ending)) {
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            match &*word.to_ascii_lowercase() {
                "solid" => {
                    let name =
                        words.clone().take_while(|it| !it.eq_ignore_ascii_case("facet")).count();
                    solids.push((
                        words.by_ref().take(name).collect::<Vec<_>>().join(" "),
                        Vec::new(),
                    ));
                }
                "endsolid" => break,
                "facet" => is_in_facet = true,
                "vertex" => {
                    let point =
                        [(); 3].map(|()| words.next()?.replace(',', ".").parse::<f32>().ok());
                    let [Some(x), Some(y), Some(z)] = point else {
                        return Err(format!("line {number}: a vertex needs three numbers").into());
                    };
                    corners.push([x, y, z]);
                }
                "endfacet" if corners.len() < 3 => {
                    return Err(format!("line {number}: a facet needs three vertices").into());
                }
                "endfacet" => {
                    let facets = corners.array_windows().skip(1).map(|[b, c]| [corners[0], *b, *c]);
                    solids.last_mut().ok_or("it starts with no `solid`")?.1.extend(facets);
                    corners.clear();
                    is_in_facet = false;
                }
                _ => {}
            }
        }
    }
    let is_closed =
        text.rsplit(ending).take(4).any(|it| it.to_ascii_lowercase().contains("endsolid"));
    match is_in_facet || (!is_closed && solids.iter().all(|(_, facets)| facets.is_empty())) {
        true => Err("it is cut short".into()),
        false => Ok(solids),
    }
}
