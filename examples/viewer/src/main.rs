//! `viewer CONTENT ID` shows an entity, and `viewer FILE.glb` a file through Bevy's own loader.
//!
//! With `--shot FILE.png` it saves a picture and ends. An animation then stands still at `--time SECONDS`.

use std::path::PathBuf;

use asset_bevy::prelude::*;
use bevy::asset::UnapprovedPathMode;
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};

const USAGE: &str = "usage: viewer (CONTENT ID | FILE.glb) [--shot FILE.png] [--time SECONDS]";

#[derive(Resource, Default)]
struct Options {
    path: PathBuf,
    id: Option<String>,
    shot: Option<PathBuf>,
    time: f32,
}

/// The file that Bevy's loader reads.
#[derive(Resource)]
struct File(Handle<Gltf>);

#[derive(Component)]
struct Eye;

fn options() -> Option<Options> {
    let mut arguments = std::env::args().skip(1);
    let mut options = Options { path: std::path::absolute(arguments.next()?).ok()?, ..default() };
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--shot" => options.shot = Some(arguments.next()?.into()),
            "--time" => options.time = arguments.next()?.parse().ok()?,
            _ => options.id = Some(argument),
        }
    }
    Some(options)
}

fn main() -> AppExit {
    let Some(options) = options() else {
        eprintln!("{USAGE}");
        return AppExit::error();
    };
    let window = Window { title: "Viewer".into(), resolution: (512, 512).into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() })
        // Otherwise a picture could be taken before the shaders are there.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    let mut app = App::new();
    app.add_plugins(plugins);
    if options.id.is_some() {
        app.add_plugins(ContentPlugin::open(&options.path));
    }
    app.insert_resource(options)
        .add_systems(Startup, set_up)
        .add_systems(
            Update,
            (
                show_file,
                play_first_animation,
                hide_other_cameras,
                frame_and_shoot.run_if(is_loaded),
            ),
        )
        .run()
}

fn set_up(mut commands: Commands, options: Res<Options>, server: Res<AssetServer>) {
    commands.spawn((Eye, Camera3d::default()));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, ..default() },
        Transform::default().looking_to(vec3(-0.3, -1.0, -0.6), Vec3::Y),
    ));
    commands.insert_resource(GlobalAmbientLight { brightness: 300.0, ..default() });
    match &options.id {
        Some(id) => {
            commands.spawn(Prefab::new(id));
        }
        None => commands.insert_resource(File(server.load(options.path.clone()))),
    }
}

fn show_file(
    mut commands: Commands,
    file: If<Res<File>>,
    files: Res<Assets<Gltf>>,
    shown: Query<&WorldAssetRoot>,
) {
    if let Some(gltf) = files.get(&file.0.0).filter(|_| shown.is_empty())
        && let Some(scene) = gltf.default_scene.as_ref().or(gltf.scenes.first())
    {
        commands.spawn(WorldAssetRoot(scene.clone()));
    }
}

fn play_first_animation(
    mut commands: Commands,
    options: Res<Options>,
    file: Option<Res<File>>,
    files: Res<Assets<Gltf>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut players: Query<(Entity, &mut AnimationPlayer, Option<&Clips>), Added<AnimationPlayer>>,
) {
    for (entity, mut player, clips) in &mut players {
        let first = match clips {
            Some(clips) => clips.iter().next().map(|(_, index)| index),
            None => {
                file.as_ref().and_then(|file| files.get(&file.0)?.animations.first()).map(|clip| {
                    let (graph, index) = AnimationGraph::from_clip(clip.clone());
                    commands.entity(entity).insert(AnimationGraphHandle(graphs.add(graph)));
                    index
                })
            }
        };
        if let Some(first) = first {
            let speed = if options.shot.is_some() { 0.0 } else { 1.0 };
            player.play(first).repeat().set_speed(speed).seek_to(options.time);
        }
    }
}

fn hide_other_cameras(mut cameras: Query<&mut Camera, (Added<Camera>, Without<Eye>)>) {
    for mut camera in &mut cameras {
        camera.is_active = false;
    }
}

fn is_loaded(
    content: Option<Res<ContentState>>,
    file: Option<Res<File>>,
    server: Res<AssetServer>,
) -> bool {
    content.is_some_and(|content| content.is_ready())
        || file.is_some_and(|file| server.is_loaded_with_dependencies(&file.0))
}

fn frame_and_shoot(
    mut commands: Commands,
    options: Res<Options>,
    meshes: Query<(&Aabb, &GlobalTransform), With<Mesh3d>>,
    eye: Single<(&mut Transform, &mut Projection), With<Eye>>,
    mut frames: Local<u32>,
) {
    /// Bounds and poses take a few frames to settle.
    const SETTLED: u32 = 6;
    *frames = frames.saturating_add(1);
    if *frames == SETTLED {
        let corners = || {
            meshes.iter().flat_map(|(bounds, place)| {
                corners_of(bounds).map(|corner| place.transform_point(corner))
            })
        };
        let least = corners().reduce(Vec3::min).unwrap_or(Vec3::NEG_ONE);
        let greatest = corners().reduce(Vec3::max).unwrap_or(Vec3::ONE);
        info!("it measures {} m", greatest - least);
        let centre = least.midpoint(greatest);
        let size = least.distance(greatest);
        let (mut transform, mut projection) = eye.into_inner();
        *transform = Transform::from_translation(centre + vec3(0.8, 0.55, 1.0) * size)
            .looking_at(centre, Vec3::Y);
        *projection =
            PerspectiveProjection { near: size / 100.0, far: size * 10.0, ..default() }.into();
    } else if let Some(file) = options.shot.clone().filter(|_| *frames == 2 * SETTLED) {
        let end = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::Success);
        };
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(file)).observe(end);
    }
}

fn corners_of(bounds: &Aabb) -> [Vec3; 8] {
    std::array::from_fn(|corner| {
        let is_high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        Vec3::select(is_high, bounds.max().into(), bounds.min().into())
    })
}
