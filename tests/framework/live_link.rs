//! Tuning a game that runs.

use std::io::{Read, Write};
use std::net::TcpStream;

use asset_registry::live::{Edits, Game, Listener};
use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::{Event, Resources};
use asset_registry::{ErrorKind, Search};

use crate::packs::{Shader, mount, packed};
use crate::project::{Project, assert_mentions, id, json, lines, registry};

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Leaper {
    #[asset(range = 0..=100)]
    height: u32,
    speed: u32,
    steps: Vec<u8>,
    prey: Option<AssetRef<Leaper>>,
}

#[asset_actions]
impl Leaper {
    #[action]
    fn rest(&mut self) {
        self.speed = 0;
    }
}

fn project() -> Project {
    let project = Project::new(registry![Leaper, Shader]);
    project
        .asset("frog", r#""type": "Leaper", "data": {"height": 3, "speed": 1, "steps": [1, 2]}"#);
    project.asset("toad", r#""prototype": "frog", "data": {"speed": 2}"#);
    project.open().sync().unwrap();
    project
}

fn from_pack(project: &Project) -> Database {
    mount(&project.registry, &[&packed(&project.open(), &PackOptions::default()).unwrap()])
}

fn play(db: Database) -> (Resources, Listener, Game) {
    let resources = Resources::new(db);
    let listener = resources.listen("127.0.0.1:0").unwrap();
    let game = Game::connect(listener.url()).unwrap();
    (resources, listener, game)
}

#[test]
fn an_edit_reaches_the_next_update_and_lasts_until_it_is_reverted() {
    let project = project();
    let files = project.files();
    for db in [project.open(), from_pack(&project)] {
        let (resources, listener, mut game) = play(db);
        let toad = resources.load_now::<Leaper>("toad").unwrap();
        let now = || {
            resources.update();
            let leaper = Leaper::clone(&toad.wait().unwrap());
            assert_eq!(*resources.instantiate::<Leaper>("toad").unwrap(), leaper);
            (leaper.height, leaper.speed, leaper.steps)
        };
        assert_eq!(now(), (3, 2, vec![1, 2]));
        game.set("frog", "height", 9).unwrap();
        assert_eq!(toad.wait().unwrap().height, 3);
        assert!(resources.update().contains(&Event::Reloaded("toad".into())));
        game.set("toad", "speed", json(r#"{"$add": 5}"#)).unwrap();
        game.set("frog", "steps[0]", 7).and(game.set("frog", "steps[1]", 8)).unwrap();
        assert_mentions(game.set("frog", "height", 101).unwrap_err(), &["height", "100"]);
        assert_eq!(game.set("newt", "height", 1).unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(now(), (9, 6, vec![7, 8]));
        let copy = game.content().unwrap();
        assert_eq!(
            (copy.search(&Search::all()).len(), &copy.data("toad").unwrap()["speed"]),
            (2, &json("6"))
        );

        game.revert("frog", "steps[0]").and(game.revert("toad", "speed")).unwrap();
        assert_eq!(now(), (9, 2, vec![1, 8]));
        assert_mentions(game.revert("toad", "speed").unwrap_err(), &["no live edit"]);
        drop(listener);
        assert_eq!(game.set("frog", "height", 1).unwrap_err().kind(), ErrorKind::Io);
        resources.reload();
        assert_eq!(now(), (9, 2, vec![1, 8]));
        let listener = resources.listen("127.0.0.1:0").unwrap();
        Game::connect(listener.url()).unwrap().revert("frog", "").unwrap();
        assert_eq!(now(), (3, 2, vec![1, 2]));
    }
    assert_eq!(project.files(), files);
}

#[test]
fn a_game_that_saves_never_writes_a_live_edit() {
    let project = project();
    let (resources, _listener, mut game) = play(project.open());
    let before = project.read("frog");
    game.set("frog", "height", 9).unwrap();
    resources.update();
    resources.with_database_mut(|db| {
        assert!(!db.has_unsaved_changes());
        assert_eq!(db.set("frog", "speed", 4).unwrap_err().kind(), ErrorKind::Busy);
        db.set("toad", "speed", 4).and_then(|()| db.sync()).and_then(|()| db.fix()).unwrap();
    });
    assert_eq!((project.read("frog"), project.stored("toad")), (before, json(r#"{"speed": 4}"#)));
    assert_eq!(resources.load_now::<Leaper>("toad").unwrap().wait().unwrap().height, 9);
}

#[test]
fn an_editors_unsaved_assets_come_and_go_and_a_saved_edit_no_longer_hides_its_file() {
    let project = project();
    let mut editor = project.open();
    let (resources, _listener, mut game) = play(project.open());
    let height = |id: &str| {
        resources.update();
        resources.reload();
        resources.load_now::<Leaper>(id).map(|leaper| leaper.wait().unwrap().height).ok()
    };
    editor.derive("frog", id("newt")).and_then(|_| editor.set("frog", "height", 5)).unwrap();
    editor.remove(&["toad"]).unwrap();
    assert_eq!(game.send(&Edits::of(&editor, editor.unsaved())).unwrap(), []);
    assert_eq!([height("newt"), height("toad")], [Some(5), None]);
    assert_eq!(resources.with_database(|db| db.info("newt")).unwrap().type_name, "Leaper");
    editor.undo().unwrap();
    game.send(&Edits::of(&editor, ["toad"])).unwrap();
    assert_eq!(height("toad"), Some(5));

    editor.save().unwrap();
    assert_eq!(height("frog"), Some(5));
    editor.set("frog", "height", 6).and_then(|()| editor.save()).unwrap();
    assert_eq!(height("frog"), Some(6));
}

#[test]
fn a_file_that_changes_under_a_live_edit_counts_for_its_other_values() {
    let project = project();
    let mut colleague = project.open();
    let (resources, _listener, mut game) = play(project.open());
    let frog = resources.load_now::<Leaper>("frog").unwrap();
    let seen = || {
        resources.reload();
        resources.update();
        frog.wait().map(|frog| (frog.height, frog.speed)).unwrap()
    };
    game.set("frog", "height", 9).unwrap();
    assert_eq!(seen(), (9, 1));
    colleague.set("frog", "speed", 5).and_then(|()| colleague.save()).unwrap();
    assert_eq!(seen(), (9, 5));
    colleague.set("frog", "height", 4).and_then(|()| colleague.save()).unwrap();
    assert_eq!(seen(), (9, 5));
    game.revert("frog", "height").unwrap();
    assert_eq!(seen(), (4, 5));
    colleague.set("frog", "speed", 6).and_then(|()| colleague.save()).unwrap();
    assert_eq!(seen(), (4, 6));
}

#[test]
fn a_live_reference_to_nothing_gets_a_warning() {
    let project = project();
    for db in [project.open(), from_pack(&project)] {
        let (_resources, _listener, mut game) = play(db);
        assert_eq!(game.set("frog", "prey", json(r#"{"$asset": "toad"}"#)).unwrap(), []);
        let warnings = game.set("frog", "prey", json(r#"{"$asset": "fly"}"#)).unwrap();
        assert_mentions(lines(warnings), &["no asset has the id `fly`"]);
    }
}

#[test]
fn a_modders_patch_is_tuned_over_the_shipped_pack() {
    let project = project();
    let folder = tempfile::tempdir().unwrap();
    project.open().pack(folder.path().join("game.pack"), &PackOptions::default()).unwrap();
    std::fs::write(
        folder.path().join("asset-project.json"),
        r#"{"packages": [{"name": "game", "pack": "game.pack"}, {"name": "main"}]}"#,
    )
    .unwrap();
    let mut modder = Database::options().registry(Registry::new()).open(folder.path()).unwrap();
    let (resources, _listener, mut game) = play(from_pack(&project));
    let toad = resources.load_now::<Leaper>("toad").unwrap();
    let patch = modder.patch("frog").unwrap();
    let mut height_after = |modder: &Database| {
        assert_eq!(game.send(&Edits::of(modder, [&patch])).unwrap(), []);
        resources.update();
        toad.wait().unwrap().height
    };
    for add in [1, 2] {
        modder.set("frog", "height", json(&format!(r#"{{"$add": {add}}}"#))).unwrap();
        assert_eq!(height_after(&modder), 3 + add);
    }
    modder.remove(&[&patch]).unwrap();
    assert_eq!(height_after(&modder), 3);
}

#[test]
fn other_types_and_what_a_pack_cannot_take_are_reported() {
    let project = project();
    project.asset(
        "glow",
        r#""type": "Shader", "data": {"source": "a", "compiled": "", "quality": 1}"#,
    );
    let (resources, _listener, mut game) = play(from_pack(&project));
    assert_eq!(game.compare_types(project.open().registry()).unwrap(), []);
    let file = project.root().join("asset-types.json");
    let types = std::fs::read_to_string(&file).unwrap();
    std::fs::write(file, types.replace("speed", "bounce").replace("Shader", "Shadow")).unwrap();
    let mut editor = project.open_with(Registry::new());
    assert_mentions(
        lines(game.compare_types(editor.registry()).unwrap()),
        &["`Leaper` is not the same", "`Shader` is in the game"],
    );

    editor.set("frog", "bounce", 1).and_then(|()| editor.set("glow", "quality", 2)).unwrap();
    assert_mentions(
        lines(game.send(&Edits::of(&editor, ["frog", "glow"])).unwrap()),
        &["bounce", "build step"],
    );
    resources.update();
    assert_eq!(resources.with_database(|db| db.data("glow")).unwrap()["quality"], json("1"));
}

#[test]
fn instances_are_listed_compared_and_acted_on_between_frames() {
    let project = project();
    let (resources, _listener, mut game) = play(from_pack(&project));
    let mut hopper = resources.instantiate::<Leaper>("toad").unwrap();
    hopper.height = 40;
    assert_eq!(game.run_action("hopper", "", "rest").unwrap_err().kind(), ErrorKind::Busy);
    resources.show_instances(|_| panic!("nobody is waiting"));

    let tool = std::thread::spawn(move || {
        let listed = game.instances().unwrap();
        assert_eq!((&*listed[0].name, listed[0].prototype.as_str()), ("hopper", "toad"));
        assert_mentions(game.inspect("nobody").unwrap_err(), &["no instance `nobody`"]);
        assert_mentions(game.run_action("hopper", "", "fly").unwrap_err(), &["no action `fly`"]);
        game.run_action("hopper", "", "rest").unwrap();
        game.inspect("hopper").unwrap()
    });
    while !tool.is_finished() {
        resources.show_instances(|instances| instances.add("hopper", &mut hopper));
        std::thread::yield_now();
    }
    let state = tool.join().unwrap();
    let differences: Vec<String> = state.differences.iter().map(ToString::to_string).collect();
    assert_eq!(differences, ["~ height: 3 -> 40", "~ speed: 2 -> 0"]);
    assert_eq!((&*state.actions[0].1.name, hopper.speed), ("rest", 0));
}

#[test]
fn only_the_token_opens_it_and_no_peer_keeps_a_tool_out() {
    let project = project();
    let (resources, listener, mut game) = play(project.open());
    let (start, token) = listener.url().rsplit_once('/').unwrap();
    let address = start.strip_prefix("asset://").unwrap();
    assert!(!format!("{listener:?} {game:?}").contains(token));
    assert_ne!(resources.listen("127.0.0.1:0").unwrap().url().rsplit_once('/').unwrap().1, token);
    assert_mentions(
        Game::connect(&format!("{start}/{}", "0".repeat(32))).unwrap_err(),
        &["token is wrong"],
    );
    assert_mentions(Game::connect(start).unwrap_err(), &["asset://HOST:PORT/"]);

    let request = |token: &str, length: u32, body: &str| {
        [b"ASSETLV1", token.as_bytes(), &length.to_le_bytes(), body.as_bytes()].concat()
    };
    let reply_to = |bytes: &[u8]| {
        let mut peer = TcpStream::connect(address).unwrap();
        peer.write_all(bytes).and_then(|()| peer.shutdown(std::net::Shutdown::Write)).unwrap();
        let mut reply = Vec::new();
        peer.read_to_end(&mut reply).unwrap();
        String::from_utf8_lossy(&reply).into_owned()
    };
    assert_mentions(reply_to(b"GET / HTTP/1.1\r\n\r\n"), &["another version"]);
    assert_mentions(reply_to(&request(token, u32::MAX, "")), &["64 MiB"]);
    assert_mentions(reply_to(&request(token, 3, "{{{")), &["failed"]);
    let greetings =
        [request(token, 10, r#""Greeting""#), request(&"0".repeat(32), 10, r#""Greeting""#)];
    assert_mentions(reply_to(&greetings.concat()), &["done", "token is wrong"]);

    let mut silent: Vec<_> = (0..40).map(|_| TcpStream::connect(address).unwrap()).collect();
    silent[39].write_all(&request(token, 1000, "{")).unwrap();
    Game::connect(listener.url()).unwrap().set("frog", "height", 8).unwrap();
    game.set("frog", "speed", 8).unwrap();
    resources.update();
    assert_eq!(
        resources.instantiate::<Leaper>("frog").map(|frog| (frog.height, frog.speed)),
        Ok((8, 8))
    );

    let tools: Vec<_> = (0..17).map(|_| Game::connect(listener.url())).collect();
    assert!(tools[0].is_ok() && tools[16].is_err());
}
