//! An asset's header, as `--json` prints it.

use asset_registry::{AssetInfo, Key, Object, Value};

use crate::output::with_slashes;

pub fn header(asset: &AssetInfo) -> Object {
    let entries: [(&str, Value); 11] = [
        ("id", asset.id.as_str().into()),
        ("type", asset.type_name.as_str().into()),
        ("name", asset.name.as_str().into()),
        ("group", asset.group.as_str().into()),
        ("category", asset.category.as_str().into()),
        ("prototype", asset.prototypes.iter().map(|id| id.as_str()).collect()),
        ("template", asset.is_template.into()),
        ("excluded", asset.is_excluded.into()),
        ("package", asset.package.as_str().into()),
        ("file", with_slashes(&asset.file).into()),
        ("source", asset.source.as_deref().map_or(Value::Null, Value::from)),
    ];
    let patch = asset.patch_of.as_ref().map(|target| ("patch", target.as_str().into()));
    entries.into_iter().chain(patch).map(|(key, value)| (Key::new(key), value)).collect()
}
