//! Several packs as one content. Of two assets with one id, the later pack's counts.

use std::path::{Path, PathBuf};

#[cfg(feature = "resources")]
use super::{Cursor, Encoded};
use super::{FileNames, Save, Source};
use crate::pack::{BufferReader, Pack, Recent};
use crate::store::document::Document;
use crate::store::journal::Disk;
use crate::store::project::{Package, Settings};
use crate::store::text::Text;
use crate::{Error, ErrorKind, Key, Object, Problem, Result, Value};

/// The game's own pack comes first.
pub(crate) struct Layers(Vec<Pack>);

impl Layers {
    pub(crate) fn new(packs: Vec<Pack>) -> Result<Layers> {
        if packs.is_empty() {
            return Err(Error::new(ErrorKind::NoProject, "no pack was given"));
        }
        Ok(Layers(packs))
    }

    /// What the index of each pack says besides its tables, the top one first.
    pub(crate) fn facts(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().rev().map(Pack::facts)
    }

    pub(crate) fn asset_count(&self) -> usize {
        self.0.iter().map(|pack| pack.info().assets).sum()
    }

    /// The topmost pack that has the id, and the asset's place in it. `likely` is tried first.
    fn find(&self, id: &str, likely: usize) -> Option<(&Pack, usize)> {
        self.0.iter().rev().find_map(|pack| Some((pack, pack.find(id, likely)?)))
    }

    /// The items of a list in all layers. Of two with one name, the upper counts.
    fn merged_list(&self, list: &str) -> Vec<Value> {
        let mut by_name = Object::new();
        for item in self.facts().flat_map(|facts| facts[list].as_list().unwrap_or_default()) {
            let name = Key::new(item["name"].as_str().or(item.as_str()).unwrap_or_default());
            if !by_name.contains(&name) {
                by_name.insert(&name, item.clone());
            }
        }
        by_name.iter().map(|(_, item)| item.clone()).collect()
    }

    fn refusal(&self) -> Error {
        Error::new(ErrorKind::ReadOnly, "a pack cannot be changed").in_file(self.root())
    }
}

impl Source for Layers {
    fn root(&self) -> &Path {
        self.0.last().expect("there is at least one layer").path()
    }

    fn is_sealed(&self) -> bool {
        true
    }

    fn bytes(&self, _: &str) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn settings(&self) -> Result<Settings> {
        let mut packages = self.merged_list("packages");
        for package in packages.iter_mut().filter_map(Value::as_object_mut) {
            package.insert("read_only", true);
        }
        // The game decides, and not a mod on top of it.
        let is_strict = self.0[0].facts()["strict"] == true.into();
        let project = Value::object([
            ("packages", packages.into()),
            ("strict", is_strict.into()),
            ("groups", self.merged_list("groups").into()),
            ("roots", self.merged_list("roots").into()),
        ]);
        Settings::parse(Text::canonical(&project), self.root())
    }

    fn list(&self, package: &Package, _: &mut Vec<Problem>) -> FileNames {
        let mut files = FileNames::default();
        for (level, pack) in self.0.iter().enumerate() {
            let is_replaced =
                |id: &str| self.0[level + 1..].iter().any(|above| above.find(id, 0).is_some());
            files.extend(pack.ids_in(&package.name).filter(|id| !is_replaced(id)).map(Into::into));
        }
        files
    }

    fn relative_path(&self, package: &Package, id: &str) -> String {
        self.path(package, id).to_string_lossy().into_owned()
    }

    fn path(&self, _: &Package, id: &str) -> PathBuf {
        self.find(id, 0).map_or(self.root(), |(pack, _)| pack.path()).to_owned()
    }

    fn document(&self, _: &Package, id: &str) -> Result<Option<Document>> {
        self.find(id, 0)
            .map(|(pack, place)| pack.document(place, &mut Recent::default()))
            .transpose()
    }

    #[cfg(feature = "resources")]
    fn encoded<'a>(&'a self, _: &Package, id: &str, cursor: &'a mut Cursor) -> Option<Encoded<'a>> {
        let (pack, place) = self.find(id, cursor.next)?;
        cursor.next = place + 1;
        pack.decoder(place, &mut cursor.recent, &mut cursor.bytes).map(Encoded::Binary)
    }

    fn begin_save<'a>(
        &self,
        _: &[&Package],
        _: &'a mut dyn Disk,
        _: &mut Vec<Problem>,
    ) -> Result<Box<dyn Save + 'a>> {
        Err(self.refusal())
    }

    fn open_buffer(&self, _: &[Package], hash: blake3::Hash) -> Result<Option<BufferReader>> {
        Ok(self.0.iter().rev().find_map(|pack| pack.buffer(hash)))
    }

    fn add_buffer(&self, _: &Package, _: &mut dyn std::io::Read) -> Result<blake3::Hash> {
        Err(self.refusal())
    }
}
