//! `asset-project.json`.

use std::path::{Path, PathBuf};

use asset_core::__private::hint;

use super::format::{FORMAT, check_format};
use super::text::Text;
use super::write::Batch;
use crate::{Asset, Error, ErrorKind, Problem, Result, Value, ValueError, reflect};

pub(crate) const PROJECT_FILE: &str = "asset-project.json";
pub(crate) const TYPES_FILE: &str = "asset-types.json";
const FIRST_PACKAGE: &str = "main";

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(crate) struct Project {
    format: u32,
    pub(crate) packages: Vec<Package>,
    default_package: Option<String>,
    /// The crates whose types get prototypes. `None` means all.
    inspect_crates: Option<Vec<String>>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(crate) struct Package {
    pub(crate) name: String,
    /// From the project's folder. The name, if absent.
    path: Option<String>,
    pub(crate) read_only: bool,
}

impl Package {
    pub(crate) fn folder(&self) -> PathBuf {
        self.path.as_ref().unwrap_or(&self.name).replace('\\', "/").into()
    }

    pub(crate) fn assets_folder(&self) -> PathBuf {
        self.folder().join("assets")
    }

    pub(crate) fn manifest(&self) -> PathBuf {
        self.folder().join(format!("{}.manifest.json", self.name))
    }
}

impl Project {
    /// Writes an empty project.
    pub(crate) fn create(root: &Path) -> Result<()> {
        let package = Package { name: FIRST_PACKAGE.into(), ..Package::default() };
        let assets = root.join(package.assets_folder());
        std::fs::create_dir_all(&assets)
            .map_err(|cause| Error::io("create the folder", &assets, &cause))?;
        let project = Project {
            format: FORMAT,
            packages: vec![package],
            default_package: Some(FIRST_PACKAGE.into()),
            inspect_crates: None,
        };
        let mut batch = Batch::default();
        if !root.join(".gitignore").exists() {
            batch.stage(&root.join(".gitignore"), &Text::from(".cache/\n.*.tmp\n".to_owned()))?;
        }
        batch.stage(&root.join(PROJECT_FILE), &Text::canonical(&reflect::to_value(&project)?))?;
        batch.commit()
    }

    pub(crate) fn read(root: &Path, problems: &mut Vec<Problem>) -> Result<Project> {
        let file = root.join(PROJECT_FILE);
        let text = Text::read(&file)?.ok_or_else(|| {
            let message = format!("this folder has no {PROJECT_FILE}; create a project with `asset init` or `Database::open_or_create`");
            Error::new(ErrorKind::NoProject, message).in_file(root)
        })?;
        let locate = |error: Error| {
            let position =
                text.position_of(error.path().steps()).filter(|_| !error.path().is_empty());
            error.at(position).in_file(&file)
        };
        let value = text.parse().map_err(locate)?;
        check_format(&value).map_err(locate)?;
        problems.extend(
            unknown_keys::<Project>(&value).map(|error| Problem::warning(locate(error.into()))),
        );
        for (index, package) in value["packages"].as_list().unwrap_or_default().iter().enumerate() {
            let unknown = unknown_keys::<Package>(package)
                .map(|error| error.within(index).within("packages"));
            problems.extend(unknown.map(|error| Problem::warning(locate(error.into()))));
        }
        let project = reflect::from_value::<Project>(&value).and_then(Project::checked);
        project.map_err(|error| locate(error.into()))
    }

    fn checked(mut self) -> Result<Project, ValueError> {
        if self.packages.is_empty() {
            self.packages.push(Package { name: FIRST_PACKAGE.into(), ..Package::default() });
        }
        for (index, package) in self.packages.iter().enumerate() {
            let is_repeat =
                |other: &Package| other.name == package.name || other.folder() == package.folder();
            let fault = if package.name.is_empty()
                || package.name.contains(['/', '\\', ':'])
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

    /// The index of the package that takes new assets.
    pub(crate) fn default_package(&self) -> usize {
        let is_it = |package: &Package| Some(&package.name) == self.default_package.as_ref();
        self.packages.iter().position(is_it).unwrap_or(0)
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
