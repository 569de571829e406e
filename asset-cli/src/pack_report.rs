//! `pack --report`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use asset_registry::Value;
use asset_registry::pack::{PackReport, PackedAsset};

use crate::output::{Output, aligned};

/// `asked` says why an asset is in that no other leads to.
pub fn print(report: &PackReport, asked: &str, output: &mut Output) {
    let share = |size: u64| format!("{:.1}%", 100.0 * size as f64 / report.info.size as f64);
    let columns = |asset: &PackedAsset| {
        let why = asset.used_by.as_ref().map_or(asked.to_owned(), |user| format!("used by {user}"));
        [
            asset.size.to_string(),
            share(asset.size),
            asset.id.to_string(),
            asset.type_name.clone(),
            why,
        ]
    };
    output.remark("bytes by asset:".to_owned());
    let lines = aligned(&report.assets.iter().map(columns).collect::<Vec<_>>());
    for (asset, line) in report.assets.iter().zip(lines) {
        output.row(|| json(asset), || format!("  {line}"));
    }

    let types = by_type(&report.assets);
    let columns = |(name, (size, count)): &(&str, (u64, usize))| {
        [size.to_string(), share(*size), (*name).to_owned(), format!("assets: {count}")]
    };
    output.remark("bytes by type:".to_owned());
    for ((name, (size, count)), line) in
        types.iter().zip(aligned(&types.iter().map(columns).collect::<Vec<_>>()))
    {
        let json = || {
            Value::object([
                ("type", (*name).into()),
                ("assets", (*count).into()),
                ("size", (*size).into()),
            ])
        };
        output.row(json, || format!("  {line}"));
    }
    let rest = report.info.size - report.assets.iter().map(|asset| asset.size).sum::<u64>();
    output.remark(format!("the index and the types take {rest} bytes, {}", share(rest)));
}

fn json(asset: &PackedAsset) -> Value {
    Value::object([
        ("id", asset.id.as_str().into()),
        ("type", asset.type_name.as_str().into()),
        ("size", asset.size.into()),
        ("buffer_size", asset.buffer_size.into()),
        ("used_by", asset.used_by.as_ref().map_or(Value::Null, |user| user.as_str().into())),
    ])
}

/// Each with its size and its count, the largest first.
fn by_type(assets: &[PackedAsset]) -> Vec<(&str, (u64, usize))> {
    let mut types = BTreeMap::<&str, (u64, usize)>::new();
    for asset in assets {
        let (size, count) = types.entry(&asset.type_name).or_default();
        *size += asset.size;
        *count += 1;
    }
    let mut types = Vec::from_iter(types);
    types.sort_by_key(|(_, (size, _))| Reverse(*size));
    types
}
