//! A project with a folder of art beside it.

use std::fs;
use std::path::{Path, PathBuf};

use asset_import::{Import, Report, Status};
use asset_registry::{Asset, AssetId, Database, Shared, Value};

pub struct Studio {
    folder: tempfile::TempDir,
    pub db: Database,
}

impl Studio {
    pub fn new() -> Studio {
        let folder = tempfile::tempdir().unwrap();
        Studio { db: open(&folder.path().join("content")), folder }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_dir_all(self.path(path)).or_else(|_| fs::remove_file(self.path(path))).unwrap();
    }

    /// Saves and opens the project again, so that every test goes through the files.
    pub fn run(&mut self, import: Import) -> Vec<Report> {
        let reports = import.run(&mut self.db).unwrap();
        self.db.save().unwrap();
        self.reopen();
        reports
    }

    pub fn reopen(&mut self) {
        self.db = open(&self.path("content"));
    }

    pub fn import(&mut self, path: &str) -> Vec<Report> {
        self.run(Import::files([self.path(path)]))
    }

    pub fn reimport(&mut self) -> Vec<Report> {
        self.run(Import::changed())
    }

    pub fn try_add(&mut self, name: &str, content: impl AsRef<[u8]>) -> Report {
        self.write(&format!("art/{name}"), content);
        self.import(&format!("art/{name}")).remove(0)
    }

    #[track_caller]
    pub fn add(&mut self, name: &str, content: impl AsRef<[u8]>) -> AssetId {
        let report = self.try_add(name, content);
        assert_eq!(report.status, Status::Imported, "{report:?}");
        report.id.unwrap()
    }

    #[track_caller]
    pub fn get<T: Asset>(&mut self, name: &str, content: impl AsRef<[u8]>) -> Shared<T> {
        let id = self.add(name, content);
        assert_eq!(self.db.check(), []);
        self.db.get(id).unwrap()
    }

    /// Changes a setting, and imports again.
    #[track_caller]
    pub fn with<T: Asset>(&mut self, id: &AssetId, setting: &str, value: &str) -> Shared<T> {
        self.db.set(id, &*format!("settings.{setting}"), json(value)).unwrap();
        let report = self.run(Import::assets([id])).remove(0);
        assert_eq!(report.status, Status::Imported, "{report:?}");
        self.db.get(id).unwrap()
    }

    #[track_caller]
    pub fn refusal(&mut self, name: &str, content: impl AsRef<[u8]>) -> asset_registry::Error {
        let report = self.try_add(name, content);
        assert_eq!(report.status, Status::Failed, "{report:?}");
        let error = report.error.unwrap();
        assert!(error.file().unwrap().ends_with(name), "{error}");
        error
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        files_under(&self.path(folder))
    }
}

pub fn open(root: &Path) -> Database {
    Database::options().create(true).cache_folder(root.join(".cache")).open(root).unwrap()
}

pub fn files_under(root: &Path) -> Vec<String> {
    let (mut files, mut waiting) = (Vec::new(), vec![root.to_owned()]);
    while let Some(path) = waiting.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => waiting.extend(entries.map(|it| it.unwrap().path())),
            Err(_) if path == root => {}
            Err(_) => {
                files.push(path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/"))
            }
        }
    }
    files.sort();
    files
}

/// What git would check out: all but the cache.
pub fn clone_project(from: &Path, to: &Path) {
    for file in files_under(from).iter().filter(|it| !it.starts_with(".cache")) {
        fs::create_dir_all(to.join(file).parent().unwrap()).unwrap();
        fs::copy(from.join(file), to.join(file)).unwrap();
    }
}

pub fn json(text: &str) -> Value {
    text.parse().unwrap()
}

/// Such as `a.png Imported decoded`, for each report.
pub fn summary(reports: &[Report]) -> Vec<String> {
    let line = |it: &Report| {
        let work = if it.was_decoded { " decoded" } else { "" };
        format!("{} {:?}{work}", it.source.file_name().unwrap().display(), it.status)
    };
    reports.iter().map(line).collect()
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    parts.iter().for_each(|part| assert!(message.contains(part), "no {part:?} in: {message}"));
}

#[track_caller]
pub fn assert_near(found: &[f32], wanted: &[f32]) {
    let is_near = found.len() == wanted.len()
        && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= 1e-4 * b.abs().max(1.0));
    assert!(is_near, "{found:?} is not {wanted:?}");
}
