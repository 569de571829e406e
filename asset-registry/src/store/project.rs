//! `asset-project.json`.

use std::borrow::Cow;
use std::path::Path;

use asset_core::__private::hint;

use super::journal::{FileChange, RealDisk, Writer};
use super::text::Text;
use crate::format::{FORMAT, check_format};
use crate::inherit::{Carrier, Guide};
use crate::metadata::Shape;
use crate::{Asset, Error, ErrorKind, Problem, Registry, Result, Value, ValueError, reflect};

pub(crate) const PROJECT_FILE: &str = "asset-project.json";
pub(crate) const TYPES_FILE: &str = "asset-types.json";
/// Marks the types in a mod's pack. They are the game's as they once were, so the game's own count first.
pub(crate) const ARE_BORROWED: &str = "borrowed";
const FIRST_PACKAGE: &str = "main";
const IGNORED_BY_GIT: &str = ".cache/\n.*.tmp\n.save.*\n";

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(crate) struct Project {
    format: u32,
    pub(crate) packages: Vec<Package>,
    pub(crate) default_package: Option<String>,
    /// Whether unknown names, and missing fields without a default, are errors.
    pub(crate) strict: bool,
    pub(crate) groups: Vec<Group>,
    /// The ids that only code refers to.
    pub(crate) roots: Vec<String>,
    /// The types whose reimports wait to be confirmed.
    pub(crate) confirm_reimport: Vec<String>,
    /// The graph for each kind of object in an imported scene.
    pub(crate) rig: std::collections::BTreeMap<String, String>,
    /// That of the tables and sources that are not Unicode.
    pub(crate) encoding: Option<String>,
    /// The text of each saved query, by name.
    pub(crate) searches: std::collections::BTreeMap<String, String>,
    /// The crates whose types get prototypes. `None` means all.
    inspect_crates: Option<Vec<String>>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(crate) struct Package {
    pub(crate) name: String,
    /// From the project's folder. The name, if absent.
    pub(crate) path: Option<String>,
    pub(crate) read_only: bool,
    pub(crate) hidden: bool,
    /// Whether imported data goes to its `buffers` rather than to the cache.
    pub(crate) keep_buffers: bool,
    /// The pack that has its assets in place of a folder, from the project's folder.
    pub(crate) pack: Option<String>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(crate) struct Group {
    pub(crate) name: String,
    /// The types and traits that it takes. Empty means all.
    pub(crate) types: Vec<String>,
    /// The categories that exist even while they are empty.
    pub(crate) categories: Vec<String>,
}

/// The project, with the file that says so.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) project: Project,
    pub(crate) file: Value,
    /// The text that edits are spliced into.
    pub(crate) origin: Text,
    pub(crate) warnings: Vec<Problem>,
}

impl Package {
    pub(crate) fn folder(&self) -> Cow<'_, str> {
        match self.path.as_ref().unwrap_or(&self.name) {
            folder if folder.is_empty() => ".".into(),
            folder if folder.contains('\\') => {
                folder.replace('\\', "/").trim_end_matches('/').to_owned().into()
            }
            folder => folder.trim_end_matches('/').into(),
        }
    }

    /// Whether both have the same files, whatever their other settings.
    pub(crate) fn is_same_place(&self, other: &Package) -> bool {
        self.name == other.name && self.folder() == other.folder() && self.pack == other.pack
    }

    pub(crate) fn check_is_writable(&self) -> Result<()> {
        if self.read_only {
            let advice = if self.pack.is_some() {
                "; `asset patch` starts a patch of an asset in it"
            } else {
                ""
            };
            let message = format!("the package `{}` is read-only{advice}", self.name);
            return Err(Error::new(ErrorKind::ReadOnly, message));
        }
        Ok(())
    }

    pub(crate) fn assets_folder(&self) -> String {
        format!("{}/assets", self.folder())
    }

    pub(crate) fn manifest(&self) -> String {
        format!("{}/{}.manifest.json", self.folder(), self.name)
    }
}

impl Settings {
    /// The project file of a new project.
    pub(crate) fn first_text() -> Result<Text> {
        let project = Project {
            format: FORMAT,
            packages: vec![Package { name: FIRST_PACKAGE.into(), ..Package::default() }],
            default_package: Some(FIRST_PACKAGE.into()),
            ..Project::default()
        };
        Ok(Text::canonical(&project.to_value()?))
    }

    /// Writes an empty project, unless another process has been quicker.
    pub(crate) fn create(root: &Path) -> Result<()> {
        let assets = root.join(FIRST_PACKAGE).join("assets");
        std::fs::create_dir_all(&assets)
            .map_err(|cause| Error::io("create the folder", &assets, &cause))?;
        let files = [
            (".gitignore", IGNORED_BY_GIT.into()),
            (PROJECT_FILE, Settings::first_text()?.to_bytes()),
        ];
        let mut disk = RealDisk;
        let mut writer = Writer::begin(root, Vec::new(), &mut disk, &mut Vec::new())?;
        let lacking = files.into_iter().filter(|(path, _)| !root.join(path).exists());
        let create = |(path, bytes): (&str, Vec<u8>)| FileChange {
            path: path.to_owned(),
            old: None,
            new: Some(bytes),
            is_derived: true,
        };
        writer.write(lacking.map(create).collect(), &mut Vec::new())
    }

    pub(crate) fn parse(origin: Text, root: &Path) -> Result<Settings> {
        let locate = |error: Error| {
            let position =
                origin.position_of(error.path().steps()).filter(|_| !error.path().is_empty());
            error.at(position).in_file(&root.join(PROJECT_FILE))
        };
        let file = origin.parse().map_err(locate)?;
        check_format(&file).map_err(locate)?;
        let unknown = unknown_keys::<Project>(&file)
            .chain(unknown_keys_in::<Package>(&file, "packages"))
            .chain(unknown_keys_in::<Group>(&file, "groups"));
        #[cfg(feature = "encodings")]
        let unknown = unknown.chain(
            super::encodings::legacy_encoding(file["encoding"].as_str())
                .err()
                .map(|error| ValueError::new(error.message()).within("encoding")),
        );
        let warnings = unknown.map(|error| Problem::warning(locate(error.into()))).collect();
        let project = reflect::from_value::<Project>(&file).and_then(Project::checked);
        Ok(Settings {
            project: project.map_err(|error| locate(error.into()))?,
            file,
            origin,
            warnings,
        })
    }

    /// These settings with another project. What the file says besides stays.
    pub(crate) fn with_project(&self, project: Project) -> Result<Settings> {
        let project =
            project.checked().map_err(|error| Error::new(ErrorKind::Invalid, error.message()))?;
        let (before, after) = (self.project.to_value()?, project.to_value()?);
        let registry = Registry::new();
        let file = Carrier::PLAIN.carry(
            Some(&self.file),
            &before,
            &after,
            Guide::new(&registry, &Shape::Value),
        );
        Ok(Settings { project, file, origin: self.origin.clone(), warnings: self.warnings.clone() })
    }
}

impl Project {
    /// Without the newer keys that are not set, of which older programs would warn.
    fn to_value(&self) -> Result<Value> {
        let mut value = reflect::to_value(self)?;
        if let Some(keys) = value.as_object_mut().filter(|_| self.encoding.is_none()) {
            keys.remove("encoding");
        }
        if let Some(keys) = value.as_object_mut().filter(|_| self.searches.is_empty()) {
            keys.remove("searches");
        }
        if let Some(Value::List(packages)) = value.get_mut("packages") {
            for package in packages.iter_mut().filter_map(Value::as_object_mut) {
                package.retain(|key, pack| key.written() != "pack" || !pack.is_null());
            }
        }
        Ok(value)
    }

    fn checked(mut self) -> Result<Project, ValueError> {
        for package in &mut self.packages {
            package.read_only |= package.pack.is_some();
        }
        if self.packages.iter().all(|package| package.pack.is_some()) {
            self.packages.push(Package { name: FIRST_PACKAGE.into(), ..Package::default() });
        }
        for (index, package) in self.packages.iter().enumerate() {
            let is_repeat =
                |other: &Package| other.name == package.name || other.folder() == package.folder();
            let fault = if package.name.is_empty()
                || package.name.contains(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it))
                || package.name.starts_with('.')
            {
                "a package needs a `name` that can be a file's; its folder goes in `path`"
            } else if self.packages[..index].iter().any(is_repeat) {
                "another package has this name or folder"
            } else {
                continue;
            };
            return Err(ValueError::new(fault).within(index).within("packages"));
        }
        let names = self.packages.iter().map(|package| &*package.name);
        match &self.default_package {
            Some(name) if !names.clone().any(|own| own == name) => {
                Err(ValueError::no_such("the project", "package", name, names)
                    .within("default_package"))
            }
            _ => Ok(self),
        }
    }

    /// The name of the package that takes new assets.
    pub(crate) fn default_package(&self) -> &str {
        let first = self.packages.iter().find(|package| package.pack.is_none());
        self.default_package.as_ref().unwrap_or(&first.unwrap_or(&self.packages[0]).name)
    }

    pub(crate) fn package_mut(&mut self, name: &str) -> Result<&mut Package> {
        let index = self.package_index(name)?;
        Ok(&mut self.packages[index])
    }

    pub(crate) fn package_index(&self, name: &str) -> Result<usize> {
        self.packages.iter().position(|package| package.name == name).ok_or_else(|| {
            let known = self.packages.iter().map(|package| &*package.name);
            Error::new(
                ErrorKind::NotFound,
                ValueError::no_such("the project", "package", name, known).message(),
            )
        })
    }

    /// The group of that name, which is added if need be.
    pub(crate) fn group_mut(&mut self, name: &str) -> &mut Group {
        let index = self.groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            self.groups.push(Group { name: name.to_owned(), ..Group::default() });
            self.groups.len() - 1
        });
        &mut self.groups[index]
    }

    /// Cargo's `my-game` and Rust's `my_game` are one crate.
    pub(crate) fn inspects(&self, crate_name: &str) -> bool {
        let is_it = |name: &String| name.replace('-', "_") == crate_name;
        self.inspect_crates.as_ref().is_none_or(|names| names.iter().any(is_it))
    }
}

fn unknown_keys<T: Asset>(value: &Value) -> impl Iterator<Item = ValueError> {
    let known = T::reflect_describe().records()[0].names;
    let keys =
        value.as_object().into_iter().flat_map(|object| object.keys()).filter_map(|key| key.text());
    let unknown = keys.filter(|key| !known.contains(key));
    unknown
        .map(|key| ValueError::new(format!("this key is not used{}", hint(key, known))).within(key))
}

fn unknown_keys_in<T: Asset>(file: &Value, list: &'static str) -> impl Iterator<Item = ValueError> {
    let items = file[list].as_list().unwrap_or_default().iter().enumerate();
    items.flat_map(move |(index, item)| {
        unknown_keys::<T>(item).map(move |it| it.within(index).within(list))
    })
}
