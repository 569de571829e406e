//! Every asset's header, kept until the lists change.

use std::collections::{BTreeMap, HashMap, HashSet};

use asset_registry::{AssetId, AssetInfo, Database, PackageInfo, Search};

pub(crate) struct Listed {
    pub(crate) info: AssetInfo,
    /// Its name and id in lower case, for searching and sorting.
    pub(crate) words: String,
    pub(crate) is_hidden: bool,
    /// Whether another of its type and folder has its name.
    pub(crate) is_namesake: bool,
    /// Whether another of its type has its name, in any folder.
    has_common_name: bool,
}

pub(crate) struct Catalogue {
    /// In order of name, without the excluded.
    pub(crate) assets: Vec<Listed>,
    places: HashMap<AssetId, usize>,
    pub(crate) packages: Vec<PackageInfo>,
    /// The assets whose edits go to a patch.
    patched: HashSet<AssetId>,
    /// Groups and categories, even empty ones.
    pub(crate) folders: Vec<String>,
    /// How many assets each type has.
    pub(crate) types: BTreeMap<String, usize>,
    /// The assets that inherit directly from each, as positions in `assets`.
    heirs: HashMap<AssetId, Vec<usize>>,
}

impl Catalogue {
    pub(super) fn of(database: &Database) -> Catalogue {
        let packages = database.packages();
        let listed = |info: AssetInfo| Listed {
            words: format!("{}\t{}", info.name, info.id).to_lowercase(),
            is_namesake: false,
            has_common_name: false,
            is_hidden: packages.iter().all(|it| it.name != info.package || it.is_hidden),
            info,
        };
        let mut assets: Vec<Listed> =
            database.search(&Search::all().with_hidden()).into_iter().map(listed).collect();
        assets.sort_unstable_by(|left, right| left.words.cmp(&right.words));
        for alike in assets
            .chunk_by_mut(|left, right| left.info.name == right.info.name)
            .filter(|it| it.len() > 1)
        {
            let mut counts = HashMap::<_, usize>::new();
            let place = |it: &Listed| (it.info.type_name.clone(), it.info.folder());
            alike.iter().for_each(|it| *counts.entry(place(it)).or_default() += 1);
            let mut of_type = HashMap::<&str, usize>::new();
            counts.iter().for_each(|((name, _), count)| *of_type.entry(name).or_default() += count);
            for listed in alike {
                listed.is_namesake = counts[&place(listed)] > 1;
                listed.has_common_name = of_type[&*listed.info.type_name] > 1;
            }
        }
        let mut types = BTreeMap::<&str, usize>::new();
        assets
            .iter()
            .filter(|it| !it.is_hidden)
            .for_each(|it| *types.entry(&it.info.type_name).or_default() += 1);
        let mut folders = Vec::new();
        for group in database.groups() {
            folders.push(group.name.clone());
            folders.extend(group.categories.iter().map(|it| format!("{}/{it}", group.name)));
        }
        let mut patches = database.search(&Search::all().with_hidden().patches());
        patches.retain(|patch| {
            packages.iter().any(|package| package.name == patch.package && !package.is_read_only)
        });
        let mut heirs = HashMap::<AssetId, Vec<usize>>::new();
        for (place, listed) in assets.iter().enumerate() {
            listed
                .info
                .prototypes
                .iter()
                .for_each(|id| heirs.entry(id.clone()).or_default().push(place));
        }
        Catalogue {
            heirs,
            patched: patches.into_iter().filter_map(|patch| patch.patch_of).collect(),
            types: types.into_iter().map(|(name, count)| (name.to_owned(), count)).collect(),
            places: assets.iter().map(|it| it.info.id.clone()).zip(0..).collect(),
            assets,
            packages,
            folders,
        }
    }

    pub(crate) fn find(&self, id: &AssetId) -> Option<&Listed> {
        self.assets.get(*self.places.get(id)?)
    }

    pub(crate) fn position_of(&self, id: &AssetId) -> Option<usize> {
        self.places.get(id).copied()
    }

    pub(crate) fn heirs_of(&self, id: &AssetId) -> impl Iterator<Item = &AssetId> {
        self.heirs.get(id).into_iter().flatten().map(|place| &self.assets[*place].info.id)
    }

    /// The other assets that inherit from any of these, at any distance.
    pub(crate) fn descendants<'a>(
        &'a self,
        ids: impl Iterator<Item = &'a AssetId>,
    ) -> Vec<&'a AssetId> {
        let mut waiting: Vec<&AssetId> = ids.collect();
        let mut seen: HashSet<&AssetId> = waiting.iter().copied().collect();
        let mut found = Vec::new();
        while let Some(id) = waiting.pop() {
            for heir in self.heirs_of(id).filter(|heir| seen.insert(heir)) {
                found.push(heir);
                waiting.push(heir);
            }
        }
        found
    }

    /// An asset's name, or its id if it is not listed.
    pub(crate) fn name_of<'a>(&'a self, id: &'a AssetId) -> &'a str {
        self.find(id).map_or(id.as_str(), |it| &it.info.name)
    }

    /// What stands beside an asset's name: its id if the name does not tell it apart, and else `usual`.
    pub(crate) fn detail<'a>(&self, id: &'a AssetId, usual: &'a str) -> &'a str {
        if self.find(id).is_some_and(|it| it.is_namesake) { id.as_str() } else { usual }
    }

    /// The same for a list without folders, where the innermost folder tells equal names apart.
    pub(crate) fn flat_detail(&self, id: &AssetId, usual: &str) -> String {
        let folder = self.find(id).filter(|it| it.has_common_name).map(|it| it.info.folder());
        let innermost = folder.as_ref().and_then(|it| it.rsplit('/').next());
        self.detail(id, innermost.filter(|it| !it.is_empty()).unwrap_or(usual)).to_owned()
    }

    pub(crate) fn takes_edits(&self, asset: &AssetInfo) -> bool {
        self.is_writable(&asset.package) || self.patched.contains(&asset.id)
    }

    pub(crate) fn is_writable(&self, package: &str) -> bool {
        self.packages.iter().any(|it| it.name == package && !it.is_read_only)
    }
}
