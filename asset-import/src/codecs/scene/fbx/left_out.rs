//! Names what FBX and OBJ can hold and a scene cannot.

use ufbx::{BakedAnim, Scene};

use crate::Input;

pub(super) fn warn(input: &Input<'_>, source: &Scene) {
    let count = |is_counted: fn(&ufbx::Mesh) -> bool| {
        source.meshes.iter().filter(|mesh| is_counted(mesh)).count()
    };
    let between_shapes =
        source.blend_channels.iter().map(|channel| channel.keyframes.len().saturating_sub(1));
    for (count, what, advice) in [
        (source.nurbs_surfaces.len(), "NURBS surfaces", "convert them to meshes"),
        (source.nurbs_curves.len() + source.line_curves.len(), "curves", "convert them to meshes"),
        (source.constraints.len(), "constraints", "bake them into the animation"),
        (source.cache_deformers.len(), "geometry caches", "use blend shapes or a skin"),
        (source.lod_groups.len(), "LOD groups", "all their levels show"),
        (source.audio_clips.len(), "sounds", "import those alone"),
        (between_shapes.sum(), "in-between blend shapes", "only the full shapes are kept"),
        (
            count(|mesh| mesh.skin_deformers.len() > 1),
            "further skins of one mesh",
            "only the first is kept",
        ),
    ] {
        if count > 0 {
            input.warn(format!("its {count} {what} are left out; {advice}"));
        }
    }
    for texture in source.textures.iter().filter(|texture| texture.layers.len() > 1) {
        input.warn(format!(
            "of the layered texture `{}`, only the first layer is used",
            texture.element.name
        ));
    }
}

/// Tools key every property at once, so only those that change count.
pub(super) fn warn_of_properties(input: &Input<'_>, source: &Scene, baked: &BakedAnim) {
    const KEPT: [&str; 4] = ["DeformPercent", "Lcl Translation", "Lcl Rotation", "Lcl Scaling"];
    for element in baked.elements.iter() {
        for property in element.props.iter().filter(|property| !KEPT.contains(&&*property.name)) {
            let mut values = property.keys.iter().map(|key| super::triple(key.value));
            let first = values.next();
            if values.any(|value| Some(value) != first) {
                let owner = &source.elements[element.element_id as usize].name;
                input
                    .warn(format!("the animation of `{}` in `{owner}` is left out", property.name));
            }
        }
    }
}
