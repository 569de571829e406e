//! Opens the demo's project, and prints what the annotations have put in it.
//!
//! The project is `demo/content`, or the folder given as the only argument.

#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};

use asset_registry::metadata::{FieldInfo, TypeInfo};
use asset_registry::{AssetInfo, Database, Result, Search, Value};
use demo::physics::BulletVehicle;

fn main() -> Result<()> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("content");
    let mut db =
        Database::open_or_create(std::env::args_os().nth(1).map_or_else(default, PathBuf::from))?;
    // A misspelt or missing field is then an error, rather than a zero.
    db.set_strict(true)?;
    db.sync()?;
    db.problems().iter().for_each(|problem| eprintln!("{problem}"));

    let mut assets = db.search(&Search::all());
    assets.sort_by_key(|asset| (asset.group.clone(), asset.category.clone()));
    for group in assets.chunk_by(|left, right| left.group == right.group) {
        println!("{}", group[0].group);
        for category in group.chunk_by(|left, right| left.category == right.category) {
            println!("  {}", category[0].category);
            category.iter().try_for_each(|asset| print_asset(&db, asset))?;
        }
    }

    let on_demand: Vec<&str> =
        db.registry().common_types("", false).map(|info| &*info.display_name).collect();
    println!("\nOffered on demand: {}", on_demand.join(", "));
    println!("The vehicle prototype weighs {} kg.", db.prototype::<BulletVehicle>()?.body.mass);
    match db.created().len() {
        0 => println!("Created nothing: every prototype was already there."),
        count => println!("Created {count} prototypes."),
    }
    Ok(())
}

fn print_asset(db: &Database, asset: &AssetInfo) -> Result<()> {
    let (info, data) = (db.registry().require(&asset.type_name)?, db.data(&asset.id)?);
    println!("    {} ({}): {}", asset.name, asset.type_name, info.help);
    type_notes(info).iter().for_each(|note| println!("      * {note}"));
    for field in &info.fields {
        let value = match &data[&*field.name] {
            Value::List(items) if field.child_nodes.is_some() => format!("{} items", items.len()),
            value => value.to_string(),
        };
        println!("      {} = {value}  [{}]", field.display_name, field_notes(field).join(", "));
    }
    Ok(())
}

fn type_notes(info: &TypeInfo) -> Vec<String> {
    let mut notes: Vec<String> =
        info.supertypes.iter().map(|name| format!("is a {name}")).collect();
    notes.extend(info.handles_double_click.then(|| "handles a double click".to_owned()));
    notes.extend(
        info.selector.iter().map(|selector| format!("picked from the list \"{}\"", selector.name)),
    );
    notes.extend(info.actions.iter().map(|action| format!("action \"{}\"", action.label)));
    notes
}

fn field_notes(field: &FieldInfo) -> Vec<String> {
    let notes = [
        Some(field.shape.to_string()),
        field.required.then(|| "required".to_owned()),
        field.range.as_ref().map(ToString::to_string),
        field.unit.clone(),
        field.widget.map(|widget| format!("{widget:?} widget")),
        field.section.as_ref().map(|section| format!("section {section}")),
        field.load.map(|load| format!("{load:?}")),
    ];
    notes.into_iter().flatten().collect()
}
