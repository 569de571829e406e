//! What 100 mods of 100 patches each add to loading a game.
//!
//! With a path, the game is that project, whose assets must be entities. Otherwise it is generated.

mod model;

use std::fs;
use std::path::{Path, PathBuf};

use asset_registry::pack::{Pack, PackOptions};
use asset_registry::resources::Resources;
use asset_registry::{AssetId, Database, FieldPath, OpenOptions, Registry, Search, Value};

use model::{Change, Model};

use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, row};
use crate::timing::milliseconds;

const MODS: usize = 100;
const PATCHES: usize = 100;
const ROUNDS: usize = 7;
const GENERATED: usize = 5_000;

pub fn run(project: Option<&String>) -> Outcome {
    let folder = tempfile::tempdir()?;
    let top = folder.path();
    let game = project.map_or_else(|| generate(&top.join("game")), |path| Ok(path.into()))?;
    let game = untyped().open(game)?;
    game.pack(top.join("game.pack"), &PackOptions::default())?;
    let ids: Vec<AssetId> = game.search(&Search::all()).into_iter().map(|asset| asset.id).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut files = vec![top.join("game.pack")];
    let mut model = Model::of(&game)?;
    for number in 0..MODS {
        files.push(write_mod(
            &game,
            &ids,
            &top.join(format!("mod{number}")),
            &mut random,
            &mut model,
        )?);
    }
    let compared = model.check(&untyped().open_packs(open_all(&files)?)?)?;
    println!("{compared} numbers are as a simple model of patching says");

    let mut modded = Vec::new();
    let mut plain = Vec::new();
    for _ in 0..ROUNDS {
        modded.push(milliseconds(|| load(&files, &ids))?);
        plain.push(milliseconds(|| load(&files[..1], &ids))?);
    }
    header(&[Ours, Floor]);
    let title = format!("Open and load {} entities with the mods, and without (ms)", ids.len());
    row(&title, &[(Ours, median(modded)), (Floor, median(plain))], &[(Floor, 1.25)]);
    Ok(())
}

/// The components are held as data, since the names of this program's types may be among theirs.
fn untyped() -> OpenOptions {
    Database::options().registry(Registry::new())
}

/// Each entity has three components of its own, and two earlier entities as prototypes.
fn generate(root: &Path) -> Outcome<PathBuf> {
    untyped().create(true).open(root)?;
    let mut random = fastrand::Rng::with_seed(2);
    for number in 0..GENERATED {
        let slots = [(); 3].map(|()| format!("Part{}", random.u8(..40)));
        let fields = || {
            Value::object([("size", number.into()), ("label", format!("Number {number}").into())])
        };
        let components = Value::object(slots.iter().map(|slot| (&**slot, fields())));
        let parents = [number / 8, number / 50].into_iter().filter(|parent| *parent != number);
        let file = Value::object([
            ("id", format!("e{number}").into()),
            ("type", "std.Entity".into()),
            ("prototype", parents.map(|parent| format!("e{parent}")).collect()),
            ("data", Value::object([("components", components)])),
        ]);
        fs::write(root.join(format!("main/assets/e{number}.json")), file.to_string())?;
    }
    Ok(root.into())
}

/// Each patch changes one number of one component, or gives a component a new one.
fn write_mod(
    game: &Database,
    ids: &[AssetId],
    root: &Path,
    random: &mut fastrand::Rng,
    model: &mut Model,
) -> Outcome<PathBuf> {
    fs::create_dir_all(root.join("main/assets"))?;
    let packages = r#"{"packages": [{"name": "game", "pack": "../game.pack"}, {"name": "main"}]}"#;
    fs::write(root.join("asset-project.json"), packages)?;
    let mut database = untyped().open(root)?;
    for id in random.choose_multiple(ids, PATCHES) {
        let numbers: Vec<_> = model::numbers_in(&game.data(id)?).into_keys().collect();
        database.patch(id)?;
        let (slot, field, change) = match random.choice(numbers) {
            Some((slot, field)) if random.bool() => (slot, field, Change::AddOne),
            Some((slot, field)) => (slot, field, Change::Set(random.u8(..))),
            None => ("Modded".to_owned(), "level".to_owned(), Change::Set(1)),
        };
        let component = FieldPath::default().join("components").join(&*slot);
        match change {
            _ if slot == "Modded" => {
                database.set(id, component, Value::object([("level", 1.into())]))
            }
            Change::AddOne => {
                database.set(id, component.join(&*field), r#"{"$add": 1}"#.parse::<Value>()?)
            }
            Change::Set(number) => database.set(id, component.join(&*field), number),
        }?;
        model.patch(id, (slot, field), change);
    }
    let file = root.with_extension("pack");
    database.pack(&file, &PackOptions::default())?;
    Ok(file)
}

fn open_all(files: &[PathBuf]) -> Outcome<Vec<Pack>> {
    Ok(files.iter().map(Pack::open).collect::<Result<_, _>>()?)
}

fn load(files: &[PathBuf], ids: &[AssetId]) -> Outcome<impl Sized> {
    let resources = Resources::new(untyped().open_packs(open_all(files)?)?);
    let group = resources.load_group(ids);
    assert_eq!(group.wait().loaded, ids.len());
    Ok((group, resources))
}
