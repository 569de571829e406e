//! Finds the paths that lead from the components of a scene to its entities.

use super::{Resolved, Resolver};
use crate::entity::{CHILDREN, COMPONENTS, ENTITY, ENTITY_PATH};
use crate::inherit::walk;
use crate::{EntityPath, FieldPath, Key, Step, Value};

/// A path that is set, and where it stands.
#[derive(PartialEq)]
pub(crate) struct HeldPath {
    /// The names that lead to the entity with the component.
    pub(crate) holder: Vec<String>,
    /// From that entity to the field.
    pub(crate) field: Vec<Step>,
    pub(crate) path: EntityPath,
}

impl HeldPath {
    pub(crate) fn place(&self) -> FieldPath {
        let entity = self.holder.iter().flat_map(|name| [CHILDREN.into(), name.as_str().into()]);
        entity.chain(self.field.iter().cloned()).collect()
    }
}

impl Resolver {
    pub(crate) fn entity_paths(&self, scene: &Resolved) -> Vec<HeldPath> {
        let mut found = Vec::new();
        if scene.type_name != ENTITY || !self.registry.has_entity_paths() {
            return found;
        }
        walk(&scene.data, None, scene.guide(&self.registry), &mut |node| {
            if let Some(text) = node.value.as_str().filter(|text| !text.is_empty())
                && node.types().any(|info| info.name == ENTITY_PATH)
            {
                let holder = names_in(node.path);
                let field = node.path[2 * holder.len()..].to_vec();
                if field.first().is_some_and(|step| step.text() == COMPONENTS) {
                    found.push(HeldPath { holder, field, path: EntityPath::new(text) });
                }
            }
            true
        });
        found
    }
}

/// The names of the children that a path starts with.
pub(crate) fn names_in(steps: &[Step]) -> Vec<String> {
    let children = steps.as_chunks().0.iter().take_while(|[field, _]| field.text() == CHILDREN);
    children.map(|[_, name]| name.text().to_owned()).collect()
}

pub(crate) fn entity_named<'a>(scene: &'a Value, names: &[String]) -> Option<&'a Value> {
    names.iter().try_fold(scene, |entity, name| entity.get(CHILDREN)?.get(&Key::new(name)))
}
