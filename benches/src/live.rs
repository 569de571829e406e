//! From an edit in a tool to the end of the update in which a game has it, on loopback.

use asset_registry::Database;
use asset_registry::live::{Edits, Game};
use asset_registry::pack::PackOptions;
use asset_registry::resources::Resources;

use crate::Outcome;
use crate::database::{FAMILY, fill, id};
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, row};
use crate::timing::milliseconds;
use crate::workload::ours::Car;

const ASSETS: usize = 10_000;
const EDITS: u32 = 201;
/// At 60 a second, in milliseconds.
const FRAME: f64 = 1000.0 / 60.0;

pub fn run() -> Outcome {
    let folder = tempfile::tempdir()?;
    let project = folder.path().join("game");
    let pack = folder.path().join("game.pack");
    fill(&project, ASSETS, FAMILY)?;
    let mut editor = Database::open(&project)?;
    editor.pack(&pack, &PackOptions::default())?;
    header(&[Ours, Floor]);
    for (kind, content) in [("folder", &project), ("pack", &pack)] {
        let resources = Resources::new(Database::open(content)?);
        let all = resources.load_group((0..ASSETS).map(id));
        all.wait();
        let heir = resources.load_now::<Car>(id(401))?;
        let listener = resources.listen("127.0.0.1:0")?;
        let mut game = Game::connect(listener.url())?;
        let edit = |number: u32| {
            milliseconds(|| {
                let mass = 1000.0 + number as f32;
                editor.set(id(400), "mass", mass)?;
                game.send(&Edits::of(&editor, [id(400)]))?;
                resources.update();
                assert_eq!(heir.wait()?.mass, mass);
                Ok(())
            })
        };
        let times = (0..EDITS).map(edit).collect::<Outcome<Vec<f64>>>()?;
        let slowest = times.iter().copied().fold(0.0, f64::max);
        for (which, time) in [("median", median(times)), ("slowest", slowest)] {
            let title =
                format!("An edit reaches a game that runs from a {kind}, {which}; a frame (µs)");
            row(&title, &[(Ours, time * 1e3), (Floor, FRAME * 1e3)], &[(Floor, 1.0)]);
        }
    }
    Ok(())
}
