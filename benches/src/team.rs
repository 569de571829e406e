//! A fresh clone with a warm team cache, beside one that builds all itself.
//!
//! The server is `rclone`, which must be on the `PATH`.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use asset_import::{Import, team_cache};
use asset_registry::Database;
use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, row};
use crate::timing::milliseconds;

pub const TRIAL: &str = "team-trial";
const MODELS: u32 = 20;
const SIDE: u32 = 1024;
const ROUNDS: usize = 3;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn run() -> Outcome {
    let folder = tempfile::tempdir()?;
    let [art, project, store] = ["art", "game", "store"].map(|name| folder.path().join(name));
    make_art(&art)?;
    let mut database = Database::open_or_create(&project)?;
    Import::files([&art]).run(&mut database)?;
    database.save()?;

    fs::create_dir_all(store.join("team"))?;
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let mut rclone = Command::new("rclone");
    rclone.args(["serve", "s3", "--auth-key", "bench,bench", "--addr", &address]).arg(&store);
    let _server = Server(
        rclone
            .stderr(Stdio::null())
            .spawn()
            .map_err(|cause| format!("cannot start rclone: {cause}"))?,
    );
    let is_up = || {
        TcpStream::connect(&address)
            .inspect_err(|_| std::thread::sleep(Duration::from_millis(100)))
            .is_ok()
    };
    (0..100).find(|_| is_up()).ok_or("rclone does not listen")?;

    let fresh_clone = |team: &str| -> Outcome<f64> {
        fs::remove_dir_all(project.join(".cache"))?;
        let mut trial = Command::new(std::env::current_exe()?);
        trial.arg(TRIAL).arg(&project).env("ASSET_TEAM_CACHE", team);
        trial
            .env("AWS_ENDPOINT_URL", format!("http://{address}"))
            .env_remove("AWS_ENDPOINT_URL_S3");
        trial.envs(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, "bench")));
        milliseconds(|| {
            Ok(trial.status()?.success().then_some(()).ok_or("the trial has failed")?)
        })
    };
    let filling = fresh_clone("s3://team")?;
    let mut warm = Vec::new();
    let mut cold = Vec::new();
    for _ in 0..ROUNDS {
        warm.push(fresh_clone("s3://team")?);
        cold.push(fresh_clone("")?);
    }
    let cold = median(cold);
    header(&[Ours, Floor]);
    row(
        &format!("A fresh clone of {MODELS} models with a warm team cache, and without one (ms)"),
        &[(Ours, median(warm)), (Floor, cold)],
        &[],
    );
    row("The clone that fills that cache (ms)", &[(Ours, filling), (Floor, cold)], &[]);
    Ok(())
}

/// The cache is named by the environment, so each takes a process.
pub fn trial(project: &str) -> Outcome {
    let problems = Import::changed().rebuild(&Database::open(project)?)?;
    team_cache::wait_for_uploads();
    problems
        .into_iter()
        .chain(team_cache::take_warning())
        .next()
        .map_or(Ok(()), |problem| Err(problem.error.into()))
}

/// Each model is a triangle with a texture of its own, which rigging compresses.
fn make_art(art: &Path) -> Outcome {
    fs::create_dir(art)?;
    let corners: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    fs::write(art.join("corners.bin"), corners.map(f32::to_le_bytes).as_flattened())?;
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..MODELS {
        let mut grainy = |level: u32| (level / 8) as u8 ^ random.u8(..8);
        let image = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            Rgba([grainy(x + number), grainy(y), grainy(x + y), 255])
        });
        image.save(art.join(format!("{number}.png")))?;
        let model = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"uri": format!("{number}.png")}],
            "buffers": [{"uri": "corners.bin", "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"},
            ],
        });
        fs::write(art.join(format!("{number}.gltf")), model.to_string())?;
    }
    Ok(())
}
