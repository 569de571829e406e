//! Several packs as one content. Of two assets with one id, the later pack's counts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use smol_str::SmolStr;

#[cfg(feature = "resources")]
use super::{Cursor, Encoded};
use super::{FileNames, Layer, Save, Source};
use crate::pack::{BufferReader, Pack, Recent};
use crate::store::document::Document;
use crate::store::header::Patch;
use crate::store::journal::Disk;
use crate::store::project::{Package, Settings};
use crate::store::text::Text;
use crate::{AssetId, Error, ErrorKind, Key, Object, Problem, Result, Value};

pub(crate) struct Layers {
    /// The game's own comes first.
    packs: Vec<Pack>,
    /// What each is called in messages.
    names: Vec<String>,
    /// The level and the place of each id that a pack above the first gives. `None` if one removes it.
    above: HashMap<SmolStr, Option<(usize, usize)>>,
}

impl Layers {
    pub(crate) fn new(packs: Vec<Pack>) -> Result<Layers> {
        if packs.is_empty() {
            return Err(Error::new(ErrorKind::NoProject, "no pack was given"));
        }
        let mut above = HashMap::default();
        for (level, pack) in packs.iter().enumerate().skip(1) {
            above.extend(pack.removed().map(|id| (id.into(), None)));
            above.extend(
                pack.ids().enumerate().map(|(place, id)| (id.into(), Some((level, place)))),
            );
        }
        Ok(Layers { names: packs.iter().map(Pack::shown_name).collect(), packs, above })
    }

    /// What the index of each pack says besides its tables, the top one first.
    fn facts(&self) -> impl Iterator<Item = &Value> {
        self.packs.iter().rev().map(Pack::facts)
    }

    pub(crate) fn asset_count(&self) -> usize {
        self.packs.iter().map(|pack| pack.ids().len()).sum()
    }

    /// The level of the topmost pack that has the id, and the asset's place in it. `likely` is tried first.
    fn locate(&self, id: &str, likely: usize) -> Option<(usize, usize)> {
        match self.above.get(id) {
            Some(found) => *found,
            None => Some((0, self.packs[0].find(id, likely)?)),
        }
    }

    fn find(&self, id: &str, likely: usize) -> Option<(&Pack, usize)> {
        self.locate(id, likely).map(|(level, place)| (&self.packs[level], place))
    }

    fn counts_at(&self, id: &str, level: usize) -> bool {
        self.above.get(id).is_none_or(|found| found.is_some_and(|(top, _)| top == level))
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
        self.packs.last().expect("there is at least one layer").path()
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
        let is_strict = self.packs[0].facts()["strict"] == true.into();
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
        for (level, pack) in self.packs.iter().enumerate() {
            // As a package of a project, it has the assets of all its own packages.
            let ids: Vec<&str> = if package.pack.is_some() {
                pack.ids().collect()
            } else {
                pack.ids_in(&package.name).collect()
            };
            files.extend(ids.into_iter().filter(|id| self.counts_at(id, level)).map(Into::into));
        }
        files
    }

    fn packed_types(&self, _: &[Package]) -> Vec<Value> {
        self.facts().map(|facts| facts["types"].clone()).collect()
    }

    fn patches(&self) -> Vec<(AssetId, Patch)> {
        let of_level = |(level, pack): (usize, &Pack)| {
            pack.patches().filter(|(id, _)| self.counts_at(id.as_str(), level)).collect::<Vec<_>>()
        };
        self.packs.iter().enumerate().flat_map(of_level).collect()
    }

    fn layer_of<'a>(&'a self, package: &'a Package, id: &str) -> Layer<'a> {
        self.locate(id, 0).map_or(Layer::of(package), |(level, _)| Layer {
            name: &self.names[level],
            level,
            is_verified: self.packs[level].is_verified(),
        })
    }

    fn replaced_twice(&self) -> Vec<(AssetId, Vec<String>)> {
        let mut givers = BTreeMap::<&str, Vec<String>>::new();
        for (pack, name) in
            self.packs.iter().zip(&self.names).skip(1).filter(|(pack, _)| !pack.is_update())
        {
            // Each pack brings the built-in assets that it uses.
            pack.ids()
                .filter(|id| !id.starts_with("std."))
                .for_each(|id| givers.entry(id).or_default().push(name.clone()));
        }
        givers
            .into_iter()
            .filter(|(_, names)| names.len() > 1)
            .map(|(id, names)| (id.into(), names))
            .collect()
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
        // A pack only claims its buffers' hashes, so a mod must not be believed over the game.
        let verified = self.packs.iter().filter(|pack| pack.is_verified());
        Ok(verified.chain(&self.packs).find_map(|pack| pack.buffer(hash)))
    }

    fn add_buffer(&self, _: &Package, _: &mut dyn std::io::Read) -> Result<blake3::Hash> {
        Err(self.refusal())
    }
}
