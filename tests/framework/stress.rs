//! Threads that load, drop and reload at once.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicIsize};
use std::sync::mpsc::channel;
use std::time::Duration;

use asset_registry::prelude::*;
use asset_registry::resources::{Handle, LoadState, Resources};
use fastrand::Rng;

use crate::project::{Project, registry};

const CELLS: usize = 40;
static ALIVE: AtomicIsize = AtomicIsize::new(0);

struct Counted;

impl Default for Counted {
    fn default() -> Counted {
        ALIVE.fetch_add(1, SeqCst);
        Counted
    }
}

impl Clone for Counted {
    fn clone(&self) -> Counted {
        Default::default()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        ALIVE.fetch_sub(1, SeqCst);
    }
}

#[derive(Asset, Clone, Default)]
struct Cavern {
    round: u32,
    #[asset(load = "preload")]
    needs: Vec<AssetRef<Cavern>>,
    beside: Vec<AssetRef<Cavern>>,
    #[asset(skip)]
    _counted: Counted,
}

fn name(rng: &mut Rng) -> String {
    format!("c{}", rng.usize(..CELLS + 2))
}

/// Some derive from the first, and the links make rings and lead to assets that do not exist.
fn write(project: &Project, number: usize, round: u32, rng: &mut Rng) {
    let [needs, beside] =
        [(); 2].map(|()| (0..rng.usize(..4) / 2).map(|_| name(rng)).collect::<Vec<_>>());
    let kind = if number % 4 == 3 { r#""prototype": "c0""# } else { r#""type": "Cavern""# };
    let text = format!(
        r#"{{"id": "c{number}", {kind}, "data": {{"round": {round}, "needs": {needs:?}, "beside": {beside:?}}}}}"#
    );
    project.write(".new", text);
    let file = project.asset_path(&format!("c{number}"));
    while let Err(cause) = std::fs::rename(project.asset_path(".new"), &file) {
        // wine cannot replace a file while a loader has it open.
        assert_eq!(cause.kind(), std::io::ErrorKind::PermissionDenied);
    }
}

fn use_at_random(
    resources: &Resources,
    rng: &mut Rng,
    is_over: &AtomicBool,
) -> Vec<Handle<Cavern>> {
    let (mut held, mut weak) = (Vec::<Handle<Cavern>>::new(), Vec::new());
    while !is_over.load(SeqCst) {
        // Under wine each file call is a message to another process, which needs a core.
        std::thread::yield_now();
        let some = (!held.is_empty()).then(|| rng.usize(..held.len()));
        match (rng.u8(..12), some) {
            (0..3, _) => held.push(resources.load_with_priority(name(rng), rng.i32(-2..3))),
            (3, Some(some)) => drop(held[some].wait()),
            (4, Some(some)) => weak = vec![held[some].downgrade()],
            (5, _) => held.extend(weak.iter().filter_map(|it| it.upgrade())),
            (6, _) => assert!(resources.load_group([name(rng), name(rng)]).wait().is_done()),
            (7, _) => {
                let made = Cavern { needs: vec![AssetRef::new(name(rng))], ..Cavern::default() };
                drop(resources.insert(format!("c{CELLS}"), made).unwrap());
            }
            (_, Some(some)) => drop(held.swap_remove(some)),
            _ => {}
        }
    }
    held
}

fn run(seed: u64) {
    let (project, mut rng) = (Project::new(registry![Cavern]), Rng::with_seed(seed));
    (0..CELLS).for_each(|number| write(&project, number, 0, &mut rng));
    project.open().save().unwrap();
    let options =
        Resources::options().threads(seed as usize % 3).memory_budget(seed as usize % 2 * 1500);
    let (resources, is_over) = (options.start(project.open()), AtomicBool::new(false));
    let held: Vec<Handle<Cavern>> = std::thread::scope(|scope| {
        let users = [1, 2, 3].map(|number| {
            let (resources, is_over) = (&resources, &is_over);
            scope.spawn(move || {
                use_at_random(resources, &mut Rng::with_seed(seed * 10 + number), is_over)
            })
        });
        for round in 1..=40 {
            (0..5).for_each(|_| write(&project, rng.usize(..CELLS), round, &mut rng));
            resources.reload();
        }
        is_over.store(true, SeqCst);
        users.into_iter().flat_map(|user| user.join().unwrap()).collect()
    });
    // One update without news catches up with the loads that raced the last reload.
    let group: asset_registry::resources::Group = held.iter().cloned().collect();
    group.wait();
    resources.update();
    let db = project.open();
    for handle in
        held.iter().filter(|it| it.state() == LoadState::Loaded && db.info(it.id()).is_ok())
    {
        assert_eq!(
            Some(handle.get().unwrap().round),
            db.data(handle.id()).unwrap()["round"].as_integer(),
            "seed {seed}"
        );
    }
    drop((held, group, db));
    let usage = resources.usage();
    assert!(usage.bytes <= 1500 && (usage.assets == 0 || seed % 2 == 1), "seed {seed}: {usage:?}");
    drop(resources);
    assert_eq!(ALIVE.load(SeqCst), 0, "seed {seed}");
}

#[test]
fn it_ends_without_a_deadlock_and_leaves_nothing_in_memory() {
    for seed in 0..std::env::var("STRESS_SEEDS").map_or(6, |count| count.parse().unwrap()) {
        let (done, is_done) = channel();
        std::thread::spawn(move || {
            run(seed);
            done.send(()).unwrap();
        });
        is_done
            .recv_timeout(Duration::from_secs(120))
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}
