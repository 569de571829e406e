//! The examples in the help, and shell completions.

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::output::Output;

/// Each shows in the help of the verb that it starts with.
const EXAMPLES: &[&str] = &[
    "init --project content",
    "sync",
    "recover --finish",
    "types BulletVehicle",
    "list rally --type BulletVehicle",
    "list --folder Physics/Entities --json",
    "list --where 'has:Weapon Weapon.damage>=10 -is:template'",
    "show rally-car",
    "show rally-car --pack game.pack --pack patch.pack",
    "new Track --id alps --name \"High Alps\"",
    "derive BulletVehicle --id rally-car --name \"Rally Car\"",
    "set rally-car mass 950",
    r#"set rally-car tyres '{"$asset": "gravel"}'"#,
    r#"set torch components '{"$remove": ["Lamp"]}'"#,
    #[cfg(feature = "live")]
    "set rally-car mass 950 --game asset://127.0.0.1:7878/TOKEN",
    "revert rally-car mass",
    "reset BulletVehicle wheels",
    "reparent rally-car light-car off-roader",
    "reparent rally-car light-car --drop-equal",
    "rename rally-car \"Rally Car Mk 2\"",
    "move rally-car Vehicles/Rally",
    "move rally-car --package expansion",
    "exclude OilSlick",
    "restore OilSlick",
    "remove rally-car",
    "child rename castle children.door gate",
    "child move castle children.torch children.tower",
    "child duplicate castle children.tower",
    "child replace castle children.guard elite-guard",
    "child unpack castle children.tower",
    "rename-item rally-car wheels.spare reserve",
    "replace-references gravel tarmac",
    "patch orc",
    "patch goblin --remove",
    "conflicts --pack game.pack --pack hard.pack --pack fast.pack",
    "origin orc health",
    "deps gravel --reverse",
    "unused",
    "check --deny-warnings",
    "check --fix",
    "diff old.asset.json new.asset.json",
    "merge base.asset.json ours.asset.json theirs.asset.json",
    "install-git",
    "install-git --program asset",
    "schema asset.schema.json",
    "adopt Track alps.ron coast.yaml --dry-run",
    "adopt Track tracks.toml --each --prefix track-",
    "table export BulletVehicle cars.csv",
    "table export BulletVehicle cars.csv --decimal comma",
    "table export BulletVehicle heavy.csv --where 'mass>2000'",
    "table import BulletVehicle cars.xlsx --dry-run",
    "pack game.pack --used --platform linux",
    "pack patch.pack --package patch --sign studio.key",
    "pack hard.pack --name hard --version 1.0 --requires 'game>=1.2'",
    "pack update.pack --since game.pack",
    "pack game.pack --used --report",
    "verify game.pack",
    "verify patch.pack --signed-by studio.key.pub",
    "keygen sign studio.key",
    "import art",
    "import hero.png tiles.png --folder Sprites --preset pixel-art",
    "import download.zip --unpack",
    "reimport",
    "reimport hero-x7k2m9 --yes",
    "export hero-x7k2m9 hero.glb",
    "export levels-4hq0ce things.lmp --entry E1M1/THINGS.lmp",
    "export hero-x7k2m9/texture/skin skin.ktx2 --platform windows",
    "import art --share 2/8",
    "formats",
    "prune --dry-run",
    "edit",
    "render castle castle.png --width 800 --height 600",
    "watch",
    "completions bash > ~/.local/share/bash-completion/completions/asset",
];

const FIRST_STEPS: [&str; 5] =
    ["init", "derive", "set rally-car mass", "check --deny", "install-git"];

pub fn command() -> Command {
    let firsts = FIRST_STEPS.iter().filter_map(|start| examples_of(start).next());
    with_examples(Arguments::command(), "").after_help(listed(firsts))
}

fn examples_of(start: &str) -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().copied().filter(move |example| example.starts_with(start))
}

fn listed(examples: impl Iterator<Item = &'static str>) -> String {
    examples.fold("Examples:".to_owned(), |text, example| format!("{text}\n  asset {example}"))
}

fn with_examples(command: Command, verbs_before: &str) -> Command {
    command.mut_subcommands(|verb| {
        let start = format!("{verbs_before}{} ", verb.get_name());
        let own = examples_of(start.trim_end()).filter(|it| format!("{it} ").starts_with(&start));
        with_examples(verb.after_help(listed(own)), &start)
    })
}

/// The script is for the name under which this program runs, which may be a game's own.
pub fn completions(shell: Shell, output: &mut Output) {
    let program = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
    let name = program.file_stem().and_then(|stem| stem.to_str()).unwrap_or("asset");
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), name, &mut script);
    output.line(String::from_utf8_lossy(&script).trim_end());
}
