//! A game's repository, and the commands that its makers type there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub const BEFORE: &str = env!("CARGO_BIN_EXE_crypt-before");
pub const AFTER: &str = env!("CARGO_BIN_EXE_crypt-after");

pub struct Workshop(tempfile::TempDir);

impl Workshop {
    pub fn new() -> Workshop {
        Workshop(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Whether it succeeded, and all that it printed. Spaces part the arguments.
    pub fn attempt(&self, program: &str, line: &str) -> (bool, String) {
        let mut command = Command::new(program);
        command.args(line.split_whitespace()).current_dir(&self.0).env_remove("ASSET_CACHE");
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        let output = command.output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// Runs the program once for each line.
    #[track_caller]
    pub fn run(&self, program: &str, lines: &str) -> String {
        let mut all = String::new();
        for line in lines.lines().filter(|it| !it.trim().is_empty()) {
            let (succeeded, printed) = self.attempt(program, line);
            assert!(succeeded, "{line}: {printed}");
            all += &printed;
        }
        all
    }

    pub fn commit(&self) {
        self.run("git", "add --all\ncommit --message work");
    }

    /// The id that an import gives the file.
    pub fn import(&self, file: &str) -> String {
        let printed = self.run(BEFORE, &format!("--json import {file}"));
        let row: asset_registry::Value = printed.lines().next().unwrap().parse().unwrap();
        row["id"].as_str().unwrap().to_owned()
    }

    pub fn paint(&self, grey: u8) {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let image = image::RgbaImage::from_pixel(2, 2, [grey, grey, grey, 255].into());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        self.write("art/hero.png", bytes.into_inner());
    }
}
