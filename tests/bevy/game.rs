//! An app on a project in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use asset_bevy::prelude::*;
use asset_registry::resources::Event as Change;
use asset_registry::{Database, Value};
use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use tempfile::TempDir;

#[derive(ContentAsset, Component, Clone, Debug, Default, PartialEq)]
#[bevy_component]
pub struct Fighter {
    pub health: u32,
    pub speed: u32,
}

#[bevy_component]
#[derive(ContentAsset, Component, Clone, Debug, Default, PartialEq)]
pub struct Blade {
    pub edge: u32,
}

#[asset_actions]
impl Blade {
    #[action]
    fn sharpen(&mut self) {
        self.edge = 3;
    }
}

#[derive(ContentAsset, Component, Clone, Debug, Default, PartialEq)]
#[bevy_component]
pub struct Guard {
    pub post: EntityLink,
}

/// An orc with a sword, and a camp with that orc and a gate.
pub const ORC: &str = r#"{
    "components": {"Fighter": {"health": 10, "speed": 2}},
    "children": {"sword": {"components": {"Blade": {"edge": 3}, "std.Link": {"pose": {"translation": [1, 0, 0]}}}}}
}"#;
pub const CAMP: &str = r#"{"children": {
    "gate": {},
    "sentry": {"$prototype": "orc", "components": {"Guard": {"post": "../gate"}, "std.Link": {"pose": {"translation": [0, 0, 5]}}}}
}}"#;

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        Database::open_or_create(project.path()).unwrap().save().unwrap();
        fs::create_dir_all(project.file("orc").parent().unwrap()).unwrap();
        project.entity("orc", ORC);
        project.entity("camp", CAMP);
        project
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self, id: &str) -> PathBuf {
        self.path().join(format!("main/assets/{id}.asset.json"))
    }

    pub fn asset(&self, id: &str, rest: &str) {
        fs::write(self.file(id), format!(r#"{{"id": "{id}", {rest}}}"#)).unwrap();
    }

    pub fn entity(&self, id: &str, data: &str) {
        self.asset(id, &format!(r#""type": "std.Entity", "data": {data}"#));
    }

    pub fn play(&self) -> Game {
        Game::new(ContentPlugin::open(self.path()))
    }
}

#[derive(Resource, Default)]
struct Heard(Vec<Change>);

pub struct Game(pub App);

impl Game {
    pub fn new(content: ContentPlugin) -> Game {
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            AssetPlugin::default(),
            TransformPlugin,
            content,
        ));
        app.init_resource::<Heard>().add_systems(
            Last,
            |mut events: MessageReader<ContentEvent>, mut heard: ResMut<Heard>| {
                heard.0.extend(events.read().map(|event| event.0.clone()));
            },
        );
        Game(app)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn content(&self) -> Content {
        self.0.world().resource::<Content>().clone()
    }

    pub fn state(&self) -> &ContentState {
        self.0.world().resource()
    }

    #[track_caller]
    pub fn until(&mut self, is_reached: impl Fn(&Game) -> bool) {
        let start = Instant::now();
        self.0.update();
        while !is_reached(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never came: {:?}", self.heard());
            std::thread::sleep(Duration::from_millis(2));
            self.0.update();
        }
    }

    #[track_caller]
    pub fn settle(&mut self) {
        self.until(|game| game.state().is_ready());
    }

    #[track_caller]
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.world().spawn(bundle).id();
        self.settle();
        entity
    }

    /// An edit that needs no watcher.
    #[track_caller]
    pub fn edit<R>(&mut self, edit: impl FnOnce(&mut Database) -> asset_registry::Result<R>) {
        self.content().resources().with_database_mut(edit).unwrap();
        self.settle();
    }

    #[track_caller]
    pub fn set(&mut self, id: &str, path: &str, json: &str) {
        self.edit(|database| database.set(id, path, json.parse::<Value>().unwrap()));
    }

    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.0.world().get(entity)
    }

    pub fn change<T: Component<Mutability = bevy_ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, T> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn names(&self, parent: Entity) -> Vec<String> {
        let children = self.get::<Children>(parent).into_iter().flatten();
        let mut names: Vec<_> =
            children.map(|child| self.get::<Name>(*child).unwrap().to_string()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn child(&self, root: Entity, path: &str) -> Entity {
        path.split('/').fold(root, |parent, name| {
            let mut children = self.get::<Children>(parent).into_iter().flatten().copied();
            let found = children
                .find(|child| self.get::<Name>(*child).is_some_and(|own| own.as_str() == name));
            found.unwrap_or_else(|| panic!("no `{name}` among {:?}", self.names(parent)))
        })
    }

    pub fn place(&self, entity: Entity) -> [f32; 3] {
        self.get::<GlobalTransform>(entity).unwrap().translation().into()
    }

    pub fn heard(&self) -> &[Change] {
        &self.0.world().resource::<Heard>().0
    }

    /// The failures and the warnings so far.
    pub fn complaints(&self) -> Vec<String> {
        let text = |change: &Change| match change {
            Change::Failed(_, error)
            | Change::LoadFailed(_, error)
            | Change::Warning(_, error)
            | Change::Problem(error) => Some(error.to_string()),
            _ => None,
        };
        self.heard().iter().filter_map(text).collect()
    }

    #[track_caller]
    pub fn assert_complaints(&self, expected: &[&str]) {
        let found = self.complaints();
        assert_eq!(found.len(), expected.len(), "{found:#?}");
        for part in expected {
            assert!(found.iter().any(|text| text.contains(part)), "no `{part}` in {found:#?}");
        }
    }
}
