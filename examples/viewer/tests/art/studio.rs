//! An app without a window, on a project that it imports into.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use asset_bevy::prelude::*;
use asset_import::{Import, Report};
use asset_registry::resources::Event as Change;
use asset_registry::{Database, Value};
use bevy::prelude::*;
use tempfile::TempDir;

#[derive(Resource, Default)]
struct Complaints(Vec<String>);

pub struct Studio {
    pub app: App,
    folder: TempDir,
}

impl Studio {
    pub fn new() -> Studio {
        let folder = tempfile::tempdir().unwrap();
        Database::open_or_create(folder.path().join("content")).unwrap().save().unwrap();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin))
            .add_plugins((
                bevy::animation::AnimationPlugin,
                ContentPlugin::open(folder.path().join("content")),
            ))
            .init_resource::<Complaints>()
            .add_systems(Last, note_complaints);
        Studio { app, folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn content(&self) -> Content {
        self.app.world().resource::<Content>().clone()
    }

    pub fn edit<R>(&mut self, edit: impl FnOnce(&mut Database) -> asset_registry::Result<R>) -> R {
        let saved = |database: &mut Database| {
            let result = edit(database)?;
            database.save().map(|()| result)
        };
        let result = self.content().resources().with_database_mut(saved).unwrap();
        self.settle();
        result
    }

    /// Importing a file again updates its asset.
    pub fn import(&mut self, file: &Path) -> Report {
        let report =
            self.edit(|database| Import::files([file]).confirmed(true).run(database)).remove(0);
        assert_eq!(report.error, None);
        report
    }

    pub fn set(&mut self, id: &str, path: &str, json: &str) {
        self.edit(|database| {
            database.set(id, path, json.parse::<Value>().unwrap())?;
            Import::changed().confirmed(true).run(database)
        });
    }

    pub fn settle(&mut self) {
        let start = Instant::now();
        let mut calm_frames = 0;
        while calm_frames < 3 {
            assert!(start.elapsed() < Duration::from_secs(60), "{:?}", self.complaints());
            self.app.update();
            let is_ready = self.app.world().resource::<ContentState>().is_ready();
            calm_frames = if is_ready { calm_frames + 1 } else { 0 };
        }
    }

    pub fn spawn(&mut self, id: &ContentId) -> Entity {
        let entity = self.app.world_mut().spawn(Prefab::new(id)).id();
        self.settle();
        entity
    }

    #[track_caller]
    pub fn asset<A: Asset>(&mut self, handle: &Handle<A>) -> &A {
        self.settle();
        let found = self.app.world().resource::<Assets<A>>().get(handle);
        found.unwrap_or_else(|| panic!("{:?}", self.complaints()))
    }

    #[track_caller]
    pub fn only<T: Component + Clone>(&mut self) -> (Entity, T) {
        let mut query = self.app.world_mut().query::<(Entity, &T)>();
        let (entity, component) = query.single(self.app.world()).unwrap();
        (entity, component.clone())
    }

    pub fn complaints(&self) -> &[String] {
        &self.app.world().resource::<Complaints>().0
    }
}

fn note_complaints(mut events: MessageReader<ContentEvent>, mut complaints: ResMut<Complaints>) {
    for event in events.read() {
        if let Change::Failed(_, error)
        | Change::LoadFailed(_, error)
        | Change::Warning(_, error)
        | Change::Problem(error) = &event.0
        {
            complaints.0.push(error.to_string());
        }
    }
}
