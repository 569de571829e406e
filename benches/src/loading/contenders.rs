//! Each library's quickest way to load everything on two threads, and to read a value by its handle.

use std::borrow::Cow;
use std::hint::black_box;
use std::time::Instant;

use asset_registry::Database;
use asset_registry::resources::Resources;
use assets_manager::source::{FileSystem, Zip};
use assets_manager::{AssetCache, BoxedError, FileAsset};
use bevy_app::{App, TaskPoolOptions, TaskPoolPlugin};
use bevy_asset::io::Reader;
use bevy_asset::{
    AssetApp, AssetLoader, AssetMetaCheck, AssetPlugin, AssetServer, Assets, LoadContext,
};
use bevy_reflect::TypePath;

use super::Figures;
use crate::Outcome;
use crate::report::Peer;
use crate::timing::{contender, race};
use crate::workload::{ours, plain};

const ASSETS: &str = "roots/main/assets";

/// The others pass over the header, and read the data with serde's derive.
#[derive(serde::Deserialize, bevy_asset::Asset, TypePath)]
struct CarFile {
    data: plain::Car,
}

impl FileAsset for CarFile {
    const EXTENSION: &'static str = "json";

    fn from_bytes(bytes: Cow<'_, [u8]>) -> Result<CarFile, BoxedError> {
        Ok(serde_json::from_str(str::from_utf8(&bytes)?)?)
    }
}

#[derive(TypePath)]
struct CarLoader;

impl AssetLoader for CarLoader {
    type Asset = CarFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<CarFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(serde_json::from_slice(&bytes)?)
    }

    fn extensions(&self) -> &[&str] {
        &["json"]
    }
}

pub(super) fn run(name: &str, ids: &[&str]) -> Outcome<Figures> {
    match name {
        "floor" => Ok(floor(ids)),
        "loose" => ours("roots", ids),
        "pack" => ours("roots.pack", ids),
        "derived" => ours("derived", ids),
        "derived-pack" => ours("derived.pack", ids),
        "assets_manager" => {
            manager(|| Ok(AssetCache::without_hot_reloading(FileSystem::new(ASSETS)?)), ids)
        }
        "zip" => manager(|| Ok(AssetCache::without_hot_reloading(Zip::open("roots.zip")?)), ids),
        _ => bevy(ids),
    }
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (job(), start.elapsed().as_secs_f64() * 1e3)
}

fn on_two_threads<T: Send>(ids: &[&str], load: impl Fn(&&str) -> T + Sync) -> Vec<T> {
    let (first, second) = ids.split_at(ids.len() / 2);
    std::thread::scope(|scope| {
        let other = scope.spawn(|| second.iter().map(&load).collect::<Vec<_>>());
        let mut all = Vec::with_capacity(ids.len());
        all.extend(first.iter().map(&load));
        all.extend(other.join().unwrap());
        all
    })
}

/// `price` reads the asset at an index, which has that price unless it failed to load.
fn figures(
    open_ms: f64,
    load_ms: f64,
    count: usize,
    price: impl Fn(usize) -> Option<u32>,
) -> Figures {
    let failed = (0..count).filter(|index| price(*index) != Some(*index as u32)).count() as f64;
    let loaded = (0..count).find(|index| price(*index).is_some()).unwrap_or_default();
    let get_ns = race(&[contender(Peer::Ours, || price(black_box(loaded)))])[0].1;
    Figures { open_ms, load_ms, get_ns, failed, peak_mib: 0.0 }
}

fn floor(ids: &[&str]) -> Figures {
    let load = |id: &&str| {
        serde_json::from_str::<CarFile>(
            &std::fs::read_to_string(format!("{ASSETS}/{id}.json")).ok()?,
        )
        .ok()
    };
    let (cars, load_ms) = timed(|| on_two_threads(ids, load));
    figures(0.0, load_ms, ids.len(), |index| Some(cars[index].as_ref()?.data.price))
}

fn ours(content: &str, ids: &[&str]) -> Outcome<Figures> {
    // The waiting thread loads too.
    let (resources, open_ms) =
        timed(|| Database::open(content).map(|it| Resources::options().threads(1).start(it)));
    let resources = resources?;
    let (group, load_ms) =
        timed(|| Some(resources.load_group(ids)).inspect(|group| assert!(group.wait().is_done())));
    let handles: Vec<_> =
        group.iter().flat_map(|it| it.handles()).map(|it| it.cast::<ours::Car>()).collect();
    Ok(figures(open_ms, load_ms, ids.len(), |index| Some(handles[index].get()?.price)))
}

fn manager(open: impl FnOnce() -> Outcome<AssetCache>, ids: &[&str]) -> Outcome<Figures> {
    let (cache, open_ms) = timed(open);
    let cache = cache?;
    let (handles, load_ms) = timed(|| on_two_threads(ids, |id| cache.load::<CarFile>(id).ok()));
    Ok(figures(open_ms, load_ms, ids.len(), |index| Some(handles[index]?.read().data.price)))
}

/// Bevy opens a file for every load at once, so it is asked for only as many as it can open.
fn bevy(ids: &[&str]) -> Outcome<Figures> {
    const AT_ONCE: usize = 200;
    let mut app = App::new();
    let mut task_pool_options = TaskPoolOptions::default();
    (task_pool_options.io.min_threads, task_pool_options.io.max_threads) = (2, 2);
    let file_path = std::path::absolute(ASSETS)?.to_string_lossy().into_owned();
    let assets =
        AssetPlugin { file_path, meta_check: AssetMetaCheck::Never, ..AssetPlugin::default() };
    app.add_plugins((TaskPoolPlugin { task_pool_options }, assets))
        .init_asset::<CarFile>()
        .register_asset_loader(CarLoader);
    let (server, mut handles) = (app.world().resource::<AssetServer>().clone(), Vec::new());
    let ((), load_ms) = timed(|| {
        let mut done = 0;
        while done < ids.len() {
            let more = &ids[handles.len()..ids.len().min(done + AT_ONCE)];
            handles.extend(more.iter().map(|id| server.load::<CarFile>(format!("{id}.json"))));
            app.update();
            done += handles[done..]
                .iter()
                .take_while(|it| !server.load_state(*it).is_loading())
                .count();
        }
    });
    let cars = app.world().resource::<Assets<CarFile>>();
    Ok(figures(0.0, load_ms, ids.len(), |index| Some(cars.get(&handles[index])?.data.price)))
}
