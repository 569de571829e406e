//! Several packs as one content. Of two assets with one id, the later pack's counts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use smol_str::SmolStr;

#[cfg(feature = "resources")]
use super::{Cursor, Encoded};
use super::{FileNames, Layer, Save, Source};
use crate::pack::{BufferReader, Pack, Place, Recent, buffer_search_order};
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
    above: HashMap<SmolStr, Option<(usize, Place)>>,
}

impl Layers {
    pub(crate) fn new(packs: Vec<Pack>) -> Result<Layers> {
        if packs.is_empty() {
            return Err(Error::new(ErrorKind::NoProject, "no pack was given"));
        }
        let mut above = HashMap::default();
        for (level, pack) in packs.iter().enumerate().skip(1) {
            above.extend(pack.removed().map(|id| (id.into(), None)));
            above.extend(pack.ids()?.map(|(id, place)| (id.into(), Some((level, place)))));
        }
        Ok(Layers { names: packs.iter().map(Pack::shown_name).collect(), packs, above })
    }

    /// What the index of each pack says besides its tables, the top one first.
    fn facts(&self) -> impl Iterator<Item = &Value> {
        self.packs.iter().rev().map(Pack::facts)
    }

    pub(crate) fn asset_count(&self) -> usize {
        self.packs.iter().map(Pack::asset_count).sum()
    }

    /// The level of the topmost pack that has the id, if any has. It reads nothing.
    fn level_of(&self, id: &str) -> Option<usize> {
        self.above.get(id).map_or(Some(0), |found| found.map(|(level, _)| level))
    }

    /// That pack, and the asset's place in it. `likely` is tried first.
    #[inline]
    fn find(&self, id: &str, likely: Place) -> Result<Option<(&Pack, Place)>> {
        Ok(match self.above.get(id) {
            Some(found) => found.map(|(level, place)| (&self.packs[level], place)),
            None => self.packs[0].find(id, likely)?.map(|place| (&self.packs[0], place)),
        })
    }

    fn counts_at(&self, id: &str, level: usize) -> bool {
        self.level_of(id) == Some(level)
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

    fn list(&self, package: &Package, problems: &mut Vec<Problem>) -> FileNames {
        let mut files = FileNames::default();
        for (level, pack) in self.packs.iter().enumerate() {
            let ids = pack.ids().map_err(|error| problems.push(Problem::error(error)));
            let counts = |(id, place): &(&str, Place)| {
                // As a package of a project, it has the assets of all its own packages.
                (package.pack.is_some() || pack.package_at(*place) == Some(&package.name))
                    && self.counts_at(id, level)
            };
            files.extend(ids.into_iter().flatten().filter(counts).map(|(id, _)| id.into()));
        }
        files
    }

    fn expect_all_reads(&self) {
        for pack in self.packs.iter().filter(|pack| pack.is_elsewhere()) {
            // A failure is met again by the reads.
            let _ = pack.ids().and_then(|ids| pack.fetch_assets(ids.map(|(_, place)| place)));
        }
    }

    fn package_of(&self, id: &str) -> Option<&str> {
        let (pack, place) = self.find(id, Place::default()).ok()??;
        pack.package_at(place)
    }

    fn packs(&self) -> &[Pack] {
        &self.packs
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
        self.level_of(id).map_or(Layer::of(package), |level| Layer {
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
            (pack.ids().into_iter().flatten())
                .filter(|(id, _)| !id.starts_with("std."))
                .for_each(|(id, _)| givers.entry(id).or_default().push(name.clone()));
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
        // For a missing id the topmost pack is named, but it is not worth a request to know that.
        let is_there = |level: &usize| {
            self.packs[*level].is_elsewhere()
                || matches!(self.find(id, Place::default()), Ok(Some(_)))
        };
        self.level_of(id)
            .filter(is_there)
            .map_or(self.root(), |level| self.packs[level].path())
            .to_owned()
    }

    fn document(&self, _: &Package, id: &str) -> Result<Option<Document>> {
        self.find(id, Place::default())?
            .map(|(pack, place)| pack.document(place, &mut Recent::default()))
            .transpose()
    }

    #[cfg(feature = "resources")]
    fn encoded<'a>(&'a self, _: &Package, id: &str, cursor: &'a mut Cursor) -> Option<Encoded<'a>> {
        let (pack, place) = self.find(id, cursor.next).ok()??;
        cursor.next = place.next();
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
        let mut found =
            buffer_search_order(&self.packs).map(|level| self.packs[level].buffer(hash));
        found.find_map(Result::transpose).transpose()
    }

    fn add_buffer(&self, _: &Package, _: &mut dyn std::io::Read) -> Result<blake3::Hash> {
        Err(self.refusal())
    }
}
