//! Runs an action on a component in the world.

use asset_registry::__private::invoke_at;
use asset_registry::{Error, ErrorKind, FieldPath, Result};
use bevy_ecs::prelude::{Entity, World};

use super::layout::lay_out;
use crate::Content;

impl Content {
    /// `path` is one in what [`capture`](Self::capture) gives for `root`.
    pub(crate) fn run_action(
        &self,
        world: &mut World,
        root: Entity,
        path: &FieldPath,
        action: &str,
    ) -> Result<()> {
        let missing = || {
            Error::new(
                ErrorKind::NotFound,
                "no component that is marked `#[bevy_component]` is there",
            )
            .under(path.steps())
        };
        let captured = self.capture(world, root)?;
        let tree = lay_out(world, self, root)?;
        let mut content = &*captured;
        let mut saved = &tree;
        let mut steps = path.steps();
        while let [list, name, rest @ ..] = steps
            && list.text() == "children"
        {
            content = content.child(name.text()).ok_or_else(missing)?;
            saved =
                &saved.children.iter().find(|(own, _)| own == name.text()).ok_or_else(missing)?.1;
            steps = rest;
        }
        let [_, slot, within @ ..] = steps else { return Err(missing()) };
        let component = content.component(slot.text()).ok_or_else(missing)?;
        let marked = self.0.components.get(component.descriptor().id()).ok_or_else(missing)?;
        let entity = saved.entity.id();
        // A copy, so that an action which fails leaves the world as it was.
        let mut live = marked.read(saved.entity).ok_or_else(missing)?;
        invoke_at(&mut *live, &within.iter().cloned().collect(), action)?;
        marked.write(world.entity_mut(entity), &*live);
        Ok(())
    }
}
