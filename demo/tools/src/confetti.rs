//! A node of the game's own for creation graphs.

use asset_import::graph::Context;
use asset_import::graph::nodes::Shape;
use asset_import::media::Mesh;
use asset_import::media::scene::{Attribute, Geometry, Topology};
use asset_import::{Outcome, node};

/// Turns a mesh into a sphere at the centre of each of its triangles.
#[node(category = "Effects")]
pub fn spheres(
    context: &Context<'_>,
    mesh: &Mesh,
    /// In the mesh's own unit.
    #[asset(default = 0.05, range = 0.001..=10.0)]
    radius: f32,
    #[asset(default = 6, range = 3..=32)] segments: u32,
) -> Outcome<Mesh> {
    let ball = Shape::Sphere.geometry([2.0 * radius; 3], segments);
    context.map_mesh(mesh, |source| {
        if source.topology != Topology::Triangles {
            return Ok(source);
        }
        let (mut result, mut positions) = (Geometry::default(), Vec::new());
        for triangle in source.indices.as_chunks::<3>().0 {
            context.go_on()?;
            let corners = triangle.map(|it| source.positions()[it as usize]);
            let centre = [0, 1, 2].map(|axis| corners.iter().map(|it| it[axis]).sum::<f32>() / 3.0);
            result.indices.extend(ball.indices.iter().map(|it| it + positions.len() as u32));
            positions.extend(
                ball.positions().iter().map(|it| [0, 1, 2].map(|axis| it[axis] + centre[axis])),
            );
        }
        let normals = ball.attributes["NORMAL"].values.repeat(source.indices.len() / 3);
        result.attributes.insert("NORMAL".into(), Attribute::new(3, normals));
        result.attributes.insert("POSITION".into(), positions.into_iter().collect());
        Ok(result)
    })
}
