//! An edit within a few entities of a large scene. The panels read only those again.

use asset_registry::{AssetId, Change, Database, FieldPath};

use crate::parts::is_within;

/// Each costs a little of the whole scene, so for more it is as quick to read that.
const MOST_ENTITIES: usize = 32;

pub(crate) struct LocalEdit {
    pub(crate) scene: AssetId,
    /// None of them lies within another.
    pub(crate) entities: Vec<EditedEntity>,
    /// Whether only poses have changed.
    pub(crate) is_move: bool,
}

pub(crate) struct EditedEntity {
    pub(crate) path: FieldPath,
    /// In it, the scene lacks the entities that do not lead to this one.
    pub(crate) narrowed: Database,
}

impl LocalEdit {
    pub(super) fn of(database: &Database, changes: &[Change]) -> Option<LocalEdit> {
        let mut own = changes.iter().filter(|change| !matches!(change, Change::Inherited(_)));
        let (Some(Change::Edited(scene, paths)), None) = (own.next(), own.next()) else {
            return None;
        };
        let mut holders: Vec<FieldPath> = paths.iter().map(holder_of).collect();
        holders.sort_by_key(|path| path.steps().len());
        let mut entities: Vec<EditedEntity> = Vec::new();
        for path in holders {
            if entities.len() > MOST_ENTITIES {
                return None;
            } else if !entities.iter().any(|outer| is_within(&path, &outer.path)) {
                entities.push(EditedEntity { narrowed: database.narrowed(scene, &path)?, path });
            }
        }
        let is_move = paths
            .iter()
            .all(|path| is_within(path, &holder_of(path).join("components").join("std.Link")));
        Some(LocalEdit { scene: scene.clone(), entities, is_move })
    }
}

/// The innermost entity that has `path` inside it.
fn holder_of(path: &FieldPath) -> FieldPath {
    let above = path.steps().split_last().map_or(&[][..], |(_, above)| above);
    let pairs = above.chunks_exact(2).take_while(|pair| pair[0].text() == "children");
    pairs.flatten().cloned().collect()
}
