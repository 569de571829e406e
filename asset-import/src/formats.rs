//! The importers and exporters of a program.

#[cfg(feature = "converters")]
mod converters;

use std::any::Any;
use std::fmt;

use asset_registry::__private::linked_extensions;
use asset_registry::{Asset, Descriptor, Error, ErrorKind, Result, Value, ValueError, reflect};

use crate::{Input, Outcome, Output};

pub(crate) const SETTINGS: &str = "settings";

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct About {
    pub name: &'static str,
    pub help: &'static str,
    pub extensions: &'static [&'static str],
}

type Accepts = fn(&[u8]) -> bool;

/// A function marked [`#[importer]`](macro@crate::importer).
#[derive(Clone, Copy)]
pub struct Importer {
    about: About,
    version: u32,
    folder: &'static str,
    describe: fn() -> &'static Descriptor,
    pub(crate) accepts: Option<Accepts>,
    /// The asset's type from data, with defaults for what that lacks.
    pub(crate) build: fn(&Value) -> Result<Box<dyn Asset>, ValueError>,
    pub(crate) reader: Reader,
}

#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Function(fn(&Input<'_>, &mut dyn Asset) -> Outcome),
    #[cfg(feature = "converters")]
    Program(&'static crate::converters::Converter),
}

/// A function marked [`#[exporter]`](macro@crate::exporter).
#[derive(Clone, Copy)]
pub struct Exporter {
    about: About,
    describe: fn() -> &'static Descriptor,
    pub(crate) takes: fn(&dyn Asset) -> bool,
    pub(crate) write: fn(&mut Output<'_>, &dyn Asset) -> Outcome,
}

#[doc(hidden)]
pub const fn importer<T: Asset + Default>(
    about: About,
    version: u32,
    folder: Option<&'static str>,
    accepts: Option<Accepts>,
    read: fn(&Input<'_>, &mut dyn Asset) -> Outcome,
) -> Importer {
    let folder = if let Some(folder) = folder { folder } else { "Media" };
    let build = |data: &Value| Ok(Box::new(reflect::from_value::<T>(data)?) as Box<dyn Asset>);
    Importer {
        about,
        version,
        folder,
        describe: T::reflect_describe,
        accepts,
        build,
        reader: Reader::Function(read),
    }
}

#[doc(hidden)]
pub const fn exporter<T: Asset>(
    about: About,
    write: fn(&mut Output<'_>, &dyn Asset) -> Outcome,
) -> Exporter {
    Exporter { about, describe: T::reflect_describe, takes: |it| it.cast::<T>().is_some(), write }
}

#[doc(hidden)]
pub fn exactly<T: Asset>(asset: &mut dyn Asset) -> &mut T {
    (asset as &mut dyn Any).downcast_mut().expect("the importer built it")
}

#[doc(hidden)]
pub fn seen_as<T: Asset>(asset: &dyn Asset) -> &T {
    asset.cast().expect("the exporter was chosen by it")
}

macro_rules! described {
    ($($format:ident)*) => {$(
        impl $format {
            /// Its name. Ours start with `std.`.
            pub fn name(&self) -> &'static str {
                self.about.name
            }

            /// Its doc comment.
            pub fn help(&self) -> &'static str {
                self.about.help
            }

            /// Those of its files, in lower case and without a dot.
            pub fn extensions(&self) -> &'static [&'static str] {
                self.about.extensions
            }

            /// The type of its assets.
            pub fn asset_type(&self) -> &'static Descriptor {
                (self.describe)()
            }

            pub(crate) fn is_ours(&self) -> bool {
                self.about.name.starts_with("std.")
            }

            fn has(&self, extension: &str) -> bool {
                let extension = extension.to_lowercase();
                self.about.extensions.contains(&&*extension)
            }
        }

        impl fmt::Debug for $format {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_tuple(stringify!($format)).field(&self.name()).finish()
            }
        }
    )*};
}

described!(Importer Exporter);

impl Importer {
    pub(crate) fn read(&self, input: &Input<'_>, asset: &mut dyn Asset) -> Outcome {
        match self.reader {
            Reader::Function(read) => read(input, asset),
            #[cfg(feature = "converters")]
            Reader::Program(converter) => converter.read(input, exactly(asset)),
        }
    }

    /// A new version imports every file again.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Where its assets go, unless the import names a folder.
    pub fn folder(&self) -> &'static str {
        self.folder
    }
}

/// A set of importers and exporters. For one extension, a user's own come before ours.
#[derive(Clone, Debug, Default)]
pub struct Formats {
    importers: Vec<Importer>,
    exporters: Vec<Exporter>,
}

impl Formats {
    /// All that are linked into this program, and the converters that are built in.
    pub fn linked() -> Formats {
        let mut formats = Formats::default();
        linked_extensions().for_each(|importer| formats.add_importer(*importer));
        linked_extensions().for_each(|exporter| formats.add_exporter(*exporter));
        #[cfg(feature = "converters")]
        crate::converters::built_in()
            .into_iter()
            .for_each(|converter| formats.add_converter(converter));
        formats
    }

    /// The [linked](Self::linked) ones, and the converters in the user's own settings. An import uses these.
    pub fn installed() -> Result<Formats> {
        #[cfg(feature = "converters")]
        if let Some(file) = crate::converters::settings_file().filter(|file| file.exists()) {
            let mut formats = Formats::linked();
            return formats.add_converters(file).map(|()| formats);
        }
        Ok(Formats::linked())
    }

    /// Adds the constant that `#[importer]` defines: the function's name in capitals.
    pub fn add_importer(&mut self, importer: Importer) {
        let rank = |it: &Importer| (it.is_ours(), it.accepts.is_none(), it.name(), it.extensions());
        if let Err(place) = self.importers.binary_search_by_key(&rank(&importer), rank) {
            self.importers.insert(place, importer);
        }
    }

    /// Adds the constant that `#[exporter]` defines: the function's name in capitals.
    pub fn add_exporter(&mut self, exporter: Exporter) {
        let rank = |it: &Exporter| (it.is_ours(), it.name(), it.extensions());
        if let Err(place) = self.exporters.binary_search_by_key(&rank(&exporter), rank) {
            self.exporters.insert(place, exporter);
        }
    }

    /// Every importer.
    pub fn importers(&self) -> &[Importer] {
        &self.importers
    }

    /// Every exporter.
    pub fn exporters(&self) -> &[Exporter] {
        &self.exporters
    }

    /// The importers for an extension in any letter case, in the order in which they are asked.
    pub fn importers_for(&self, extension: &str) -> impl Iterator<Item = &Importer> {
        self.importers.iter().filter(move |it| it.has(extension))
    }

    /// The exporters for an extension in any letter case, in the order in which they are asked.
    pub fn exporters_for(&self, extension: &str) -> impl Iterator<Item = &Exporter> {
        self.exporters.iter().filter(move |it| it.has(extension))
    }
}

/// The first of the importers that `accepts` lets through. Two of a user's that take every file
/// are an error, since nothing says which was meant.
pub(crate) fn choose(
    candidates: &[&Importer],
    accepts: impl Fn(Accepts) -> Result<bool>,
) -> Result<Option<Importer>> {
    for (place, importer) in candidates.iter().enumerate() {
        let rival = candidates.get(place + 1).filter(|it| !it.is_ours());
        match (importer.accepts, rival) {
            (Some(test), _) if !accepts(test)? => {}
            (None, Some(rival)) => {
                let (first, second) = (importer.name(), rival.name());
                let message = format!(
                    "the importers `{first}` and `{second}` both take it; give one of them `accepts`"
                );
                return Err(Error::new(ErrorKind::Duplicate, message));
            }
            _ => return Ok(Some(**importer)),
        }
    }
    Ok(None)
}
