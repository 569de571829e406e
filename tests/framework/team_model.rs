//! Several databases on one folder, with loading threads, failing transactions and kills, beside a
//! plain model of the folder.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Error, ErrorKind, Result, Search, Severity};
use fastrand::Rng;

use crate::project::{Project, id, lines, registry};

const MEMBERS: usize = 3;
const IDS: [&str; 5] = ["a", "b", "c", "d", "e"];
/// Only transactions that fail ever set this.
const REJECTED: u8 = 255;
const FOLDER_TO_SAVE_IN: &str = "TEAM_MODEL_FOLDER";

/// Each member has a field of their own, so their edits of one file merge.
#[derive(Asset, Clone, Default)]
struct Tally {
    m0: u8,
    m1: u8,
    m2: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Row {
    parent: Option<String>,
    own: BTreeMap<String, u8>,
}

type Model = BTreeMap<String, Row>;

/// What a member's next save does to the folder.
enum Step {
    Add(String, Row),
    Remove(String),
    Reparent(String, String),
    Set(String, String, u8),
}

struct Member {
    resources: Resources,
    unsaved: Vec<Step>,
}

fn join(project: &Project) -> Member {
    Member { resources: Resources::options().threads(1).start(project.open()), unsaved: Vec::new() }
}

fn edit(db: &mut Database, member: usize, random: &mut Rng) -> Result<Step> {
    let [own, other] = [(); 2].map(|()| random.choice(IDS).unwrap().to_owned());
    let field = format!("m{member}");
    // Each id is added by one member only, or two additions would merge or conflict by their values.
    let may_add = IDS.iter().position(|id| *id == own).unwrap() % MEMBERS == member;
    match random.u8(..8) {
        0 if may_add => {
            let own_values = (0..MEMBERS).map(|member| (format!("m{member}"), 0)).collect();
            db.add(Tally::default(), id(&own))
                .map(|_| Step::Add(own, Row { parent: None, own: own_values }))
        }
        1 | 2 if may_add => db
            .derive(&other, id(&own))
            .map(|_| Step::Add(own, Row { parent: Some(other), ..Row::default() })),
        3 | 6 => db.remove(&[&own]).map(|()| Step::Remove(own)),
        4 if may_add => db.reparent(&own, &[&other]).map(|()| Step::Reparent(own, other)),
        5 => db.transaction("Rejected", |db| {
            db.set(&own, &*field, REJECTED)?;
            std::thread::sleep(Duration::from_millis(1));
            Err(Error::new(ErrorKind::Invalid, "rejected"))
        }),
        _ => {
            let value = random.u8(1..200);
            db.set(&own, &*field, value).map(|()| Step::Set(own, field, value))
        }
    }
}

fn apply(step: Step, model: &mut Model) {
    match step {
        Step::Add(id, row) => drop(model.insert(id, row)),
        Step::Remove(id) => drop(model.remove(&id)),
        Step::Reparent(id, parent) => model.entry(id).or_default().parent = Some(parent),
        Step::Set(id, field, value) => drop(model.entry(id).or_default().own.insert(field, value)),
    }
}

#[track_caller]
fn on_disk(project: &Project) -> Model {
    let db = project.open();
    let errors = db.check().into_iter().filter(|problem| problem.severity == Severity::Error);
    assert_eq!(lines(errors.collect()), "");
    let row = |asset: asset_registry::AssetInfo| {
        let file: asset_registry::Value =
            std::fs::read_to_string(project.root().join(&asset.file)).unwrap().parse().unwrap();
        let fields = file["data"].as_object().unwrap().iter();
        let own = fields
            .map(|(field, value)| (field.written().to_owned(), value.as_integer().unwrap()))
            .collect();
        (
            asset.id.to_string(),
            Row { parent: asset.prototypes.first().map(ToString::to_string), own },
        )
    };
    db.search(&Search::all()).into_iter().map(row).collect()
}

fn load_until(is_over: &AtomicBool, resources: &Resources) {
    while !is_over.load(Ordering::Relaxed) {
        for handle in IDS.map(|id| resources.load::<Tally>(id)) {
            if let Ok(tally) = handle.wait() {
                assert!(![tally.m0, tally.m1, tally.m2].contains(&REJECTED));
            }
        }
    }
}

#[test]
fn the_folder_agrees_with_a_plain_model_whatever_a_team_does() {
    let mut refusals = Vec::new();
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let project = Project::new(registry![Tally]);
        let mut model = Model::new();
        let mut members: Vec<Member> = (0..MEMBERS).map(|_| join(&project)).collect();
        for round in 0..120 {
            let number = random.usize(..MEMBERS);
            let Member { resources, unsaved } = &mut members[number];
            let is_over = AtomicBool::new(false);
            std::thread::scope(|scope| {
                scope.spawn(|| load_until(&is_over, resources));
                unsaved.extend((0..3).filter_map(|_| {
                    resources.with_database_mut(|db| edit(db, number, &mut random)).ok()
                }));
                is_over.store(true, Ordering::Relaxed);
            });
            match random.u8(..6) {
                0 => members[number] = join(&project),
                1 | 2 => {}
                _ => match resources.with_database_mut(Database::save) {
                    Ok(()) => {
                        unsaved.drain(..).for_each(|step| apply(step, &mut model));
                        resources.reload();
                    }
                    Err(error) => {
                        refusals.push(error.kind());
                        members[number] = join(&project);
                    }
                },
            }
            assert_eq!(on_disk(&project), model, "seed {seed}, round {round}");
        }
    }
    for kind in [ErrorKind::InUse, ErrorKind::NotFound, ErrorKind::Conflict] {
        assert!(refusals.contains(&kind), "{refusals:?}");
    }
}

fn all_ids(db: &Database) -> Vec<AssetId> {
    db.search(&Search::all()).into_iter().map(|asset| asset.id).collect()
}

/// The test runs itself as the process to kill.
#[test]
fn a_process_that_is_killed_while_it_saves_leaves_one_whole_state() {
    if let Some(folder) = std::env::var_os(FOLDER_TO_SAVE_IN) {
        let mut db = Database::options().registry(registry![Tally]).open(folder).unwrap();
        for value in 1..=200 {
            all_ids(&db).iter().for_each(|id| db.set(id, "m0", value).unwrap());
            eprintln!("saving");
            db.save().unwrap();
        }
        return;
    }
    let mut random = Rng::with_seed(5);
    let project = Project::new(registry![Tally]);
    let mut colleague = project.open();
    (0..30).for_each(|number| drop(colleague.add(Tally::default(), id(&format!("t{number}")))));
    colleague.save().unwrap();
    for round in 1..=12 {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["a_process_that_is_killed_while_it_saves", "--nocapture"])
            .env(FOLDER_TO_SAVE_IN, project.root())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(said.any(|line| line.unwrap() == "saving"));
        std::thread::sleep(Duration::from_micros(random.u64(..25_000)));
        child.kill().unwrap();
        child.wait().unwrap();

        let values = |db: Database| {
            all_ids(&db).iter().map(|id| db.get::<Tally>(id).unwrap().m0).collect::<Vec<_>>()
        };
        let found = values(project.open());
        assert_eq!(found, [found[0]; 30]);
        let has_journal = project.root().join(".save.journal").exists();
        assert_eq!(project.open().interrupted_saves().len(), usize::from(has_journal));
        colleague.set("t0", "m1", round).unwrap();
        colleague.save().unwrap();
        assert_eq!(values(project.open()), found);
        let is_ours = |file: &std::path::Path| {
            file.extension().is_some_and(|it| it == "json") || file.ends_with(".gitignore")
        };
        assert_eq!(project.files().into_keys().find(|file| !is_ours(file)), None);
    }
}
