//! Opening and following content, which needs no window.

use std::fs;
use std::path::Path;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use asset_macroquad::Content;
use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::Event;
use asset_registry::{ErrorKind, Result};
use macroquad::math::{Vec2, vec2};
use tempfile::TempDir;

#[derive(Asset, Clone, Default)]
struct Ball {
    /// Only with glam 0.27 as macroquad configures it.
    velocity: Vec2,
}

fn open(path: &Path) -> Result<Content> {
    let opening = std::pin::pin!(Content::open(path));
    match opening.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(content) => content,
        Poll::Pending => panic!("only the web has to wait"),
    }
}

fn write_ball(project: &Path, velocity: &str) {
    let text = format!(r#"{{"id": "ball", "type": "Ball", "data": {{"velocity": {velocity}}}}}"#);
    fs::write(project.join("main/assets/ball.json"), text).unwrap();
}

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    Database::open_or_create(folder.path()).unwrap();
    fs::create_dir_all(folder.path().join("main/assets")).unwrap();
    write_ball(folder.path(), "[1, 2]");
    folder
}

fn failures(events: &[Event]) -> Vec<String> {
    let failure = |event: &Event| match event {
        Event::Failed(_, error) | Event::LoadFailed(_, error) | Event::Problem(error) => {
            Some(error.to_string())
        }
        _ => None,
    };
    events.iter().filter_map(failure).collect()
}

/// Updates until `is_done`, and some frames more. It gives the failures.
fn play(content: &mut Content, is_done: impl Fn(&mut Content, &[String]) -> bool) -> Vec<String> {
    let mut told = Vec::new();
    for _ in 0..12_000 {
        told.extend(failures(&content.update()));
        if is_done(content, &told) {
            (0..5).for_each(|_| told.extend(failures(&content.update())));
            return told;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the change never came; the failures were {told:?}");
}

fn velocity(content: &mut Content) -> Vec2 {
    content.get::<Ball>("ball").unwrap().velocity
}

#[test]
fn an_asset_follows_its_file_and_outlasts_mistakes() {
    let folder = project();
    let mut content = open(folder.path()).unwrap();
    assert_eq!(velocity(&mut content), vec2(1.0, 2.0));

    write_ball(folder.path(), "[3, 4]");
    play(&mut content, |content, _| velocity(content) == vec2(3.0, 4.0));

    write_ball(folder.path(), r#""fast""#);
    let told = play(&mut content, |_, told| !told.is_empty());
    assert!(matches!(&told[..], [one] if one.contains("ball.json:1:")), "{told:?}");
    assert_eq!(velocity(&mut content), vec2(3.0, 4.0));

    fs::remove_file(folder.path().join("main/assets/ball.json")).unwrap();
    assert_eq!(play(&mut content, |_, told| !told.is_empty()).len(), 1);
    assert_eq!(velocity(&mut content), vec2(3.0, 4.0));

    write_ball(folder.path(), "[5, 6]");
    play(&mut content, |content, _| velocity(content) == vec2(5.0, 6.0));
}

#[test]
fn a_wrong_id_is_told_once_and_an_unset_reference_never() {
    let folder = project();
    let mut content = open(folder.path()).unwrap();
    let mut told = Vec::new();
    for _ in 0..3 {
        assert_eq!(content.get::<Ball>("bal").unwrap_err().kind(), ErrorKind::NotFound);
        assert!(content.texture("bal").is_none());
        assert!(content.font("ball").is_none());
        assert!(content.font(AssetRef::default()).is_none());
        told.extend(failures(&content.update()));
    }
    assert_eq!(told.len(), 2, "{told:?}");
    assert_eq!(told[1], "asset `ball`: expected a `std.Font`, found a `Ball`");
}

#[test]
fn a_pack_opens_alone_and_an_asset_stays_until_it_is_unloaded() {
    let shipped = tempfile::tempdir().unwrap();
    let pack = shipped.path().join("game.pack");
    assert!(open(&pack).unwrap_err().to_string().contains("game.pack"));
    let folder = project();
    Database::open(folder.path()).unwrap().pack(&pack, &PackOptions::default()).unwrap();
    folder.close().unwrap();

    let mut content = open(&pack).unwrap();
    content.preload("ball").unwrap();
    content.update();
    assert_eq!(content.resources().usage().assets, 1);
    assert_eq!(velocity(&mut content), vec2(1.0, 2.0));
    content.unload("ball");
    content.update();
    assert_eq!(content.resources().usage().assets, 0);
}

#[cfg(feature = "import")]
mod importing {
    use asset_import::media::Texture;
    use asset_import::{Import, find_by_source};

    use super::*;

    /// One grey pixel.
    fn write_image(project: &Path, name: &str, grey: u8) {
        let tga = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, grey];
        fs::create_dir_all(project.join("main/sources")).unwrap();
        fs::write(project.join("main/sources").join(name), tga).unwrap();
    }

    fn fresh_clone() -> (TempDir, AssetId) {
        let folder = project();
        write_image(folder.path(), "dot.tga", 10);
        let mut database = Database::open(folder.path()).unwrap();
        let source = folder.path().join("main/sources/dot.tga");
        let id = Import::files([source]).run(&mut database).unwrap().remove(0).id.unwrap();
        database.save().unwrap();
        fs::remove_dir_all(database.cache_folder()).unwrap();
        (folder, id)
    }

    fn grey(content: &mut Content, id: &AssetId) -> u8 {
        let texture = content.get::<Texture>(id).unwrap();
        let read = |database: &Database| database.read_buffer(&texture.image.pixels);
        content.resources().with_database(read).unwrap()[0]
    }

    #[test]
    fn a_fresh_clone_runs_and_follows_its_sources() {
        let (folder, id) = fresh_clone();
        let mut content = open(folder.path()).unwrap();
        assert_eq!(grey(&mut content, &id), 10);

        write_image(folder.path(), "dot.tga", 20);
        play(&mut content, |content, _| grey(content, &id) == 20);

        fs::write(folder.path().join("main/sources/dot.tga"), "no image").unwrap();
        let told = play(&mut content, |_, told| !told.is_empty());
        assert!(matches!(&told[..], [one] if one.contains("dot.tga")), "{told:?}");
        assert_eq!(grey(&mut content, &id), 20);
    }

    #[test]
    fn a_source_that_changed_before_the_start_is_ready_for_the_first_frame() {
        let (folder, id) = fresh_clone();
        write_image(folder.path(), "dot.tga", 30);
        assert_eq!(grey(&mut open(folder.path()).unwrap(), &id), 30);
    }

    #[test]
    fn a_new_source_becomes_one_saved_asset_even_with_two_games_running() {
        let (folder, _) = fresh_clone();
        let mut first = open(folder.path()).unwrap();
        let second = std::cell::RefCell::new(open(folder.path()).unwrap());
        write_image(folder.path(), "new.tga", 40);
        let source = folder.path().join("main/sources/new.tga");
        let assets = |database: &Database| find_by_source(database, &source);
        let has_saved_one = |content: &Content| {
            let check = |base: &Database| assets(base).len() == 1 && !base.has_unsaved_changes();
            content.resources().with_database(check)
        };
        let told = play(&mut first, |first, _| {
            assert_eq!(failures(&second.borrow_mut().update()), [""; 0]);
            has_saved_one(first) && has_saved_one(&second.borrow())
        });
        assert_eq!(told, [""; 0]);
        assert_eq!(assets(&Database::open(folder.path()).unwrap()).len(), 1);
    }
}
