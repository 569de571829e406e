//! What an importer reads from, and stores through.

use std::fmt;
use std::io::{Read, Seek};
use std::sync::Mutex;

use asset_registry::__private::{UNNAMED_ENCODING, legacy_encoding};
use asset_registry::pack::Buffer;
use asset_registry::{Error, ErrorKind, Object, Result, Value};

use super::cache::Decoded;
use super::encoding::Choice;
use super::links::Links;
use super::locate::is_remote;
use crate::files::store::Proof;
use crate::files::text::{decode_in, own_encoding};
use crate::limits;
use crate::outcome::lock;

/// The file that is being imported.
///
/// An importer reads only through this, because its result is cached by all that it has read. The
/// file's name is withheld for the same reason.
pub struct Input<'a> {
    links: &'a Links<'a>,
    extension: &'a str,
    encoding: &'a Choice,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    references: Vec<String>,
    read_as: String,
    facts: Object,
    warnings: Vec<String>,
    further_warnings: usize,
    stored: u64,
    /// What an importer may take for a mere missing file, but which says nothing about the source.
    trouble: Option<Error>,
}

impl<'a> Input<'a> {
    pub(super) fn new(links: &'a Links<'a>, extension: &'a str, encoding: &'a Choice) -> Input<'a> {
        Input { links, extension, encoding, notes: Mutex::default() }
    }

    /// The file's extension, in lower case.
    pub fn extension(&self) -> &'a str {
        self.extension
    }

    /// The file's size in bytes.
    pub fn size(&self) -> u64 {
        self.links.main.source.size
    }

    /// The file's content.
    pub fn bytes(&self) -> Result<&'a [u8]> {
        self.links.context.disk.bytes(&self.links.main.source)
    }

    /// The file's content as text, as [`decode`](Self::decode) gives it.
    pub fn text(&self) -> Result<String> {
        self.decode(self.bytes()?)
    }

    /// Text from UTF-8 or UTF-16, or else from the encoding that its XML declaration, the import or
    /// the project names. Without any it is read as Windows-1252, with a warning.
    pub fn decode(&self, bytes: &[u8]) -> Result<String> {
        if let Some(own) = own_encoding(bytes) {
            return decode_in(bytes, own);
        }
        lock(&self.notes).read_as = self.encoding.name().to_owned();
        let text = decode_in(bytes, legacy_encoding(self.encoding.label())?)?;
        // An importer may only be finding out that its file is binary.
        if self.encoding.label().is_none() && !text.contains('\0') {
            self.warn(UNNAMED_ENCODING);
        }
        Ok(text)
    }

    /// The file's content as a stream, for one that need not fit in memory.
    pub fn open(&self) -> Result<impl Read + Seek + Send + 'a> {
        self.links.context.disk.open(&self.links.main.source)
    }

    /// A file that this one refers to. It is copied along, and a change to it causes a reimport.
    ///
    /// Letter case and the kind of slash do not matter. Nothing is fetched from a network, and of an
    /// absolute path only the name is looked for. A missing file is `ErrorKind::NotFound`.
    pub fn read(&self, reference: &str) -> Result<Vec<u8>> {
        self.referred(reference.trim_end_matches('/'), "file")
    }

    /// The names of the files in a folder that this one refers to, in order.
    pub fn list(&self, folder: &str) -> Result<Vec<String>> {
        let names =
            self.referred(&format!("{}/", folder.trim_end_matches(['/', '\\'])), "folder")?;
        Ok(String::from_utf8_lossy(&names).lines().map(str::to_owned).collect())
    }

    fn referred(&self, reference: &str, kind: &str) -> Result<Vec<u8>> {
        self.go_on()?;
        let mut notes = lock(&self.notes);
        if !notes.references.iter().any(|it| it == reference) {
            notes.references.push(reference.to_owned());
        }
        drop(notes);
        let Some(found) = self.noted(self.links.find(reference))? else {
            let why = if is_remote(reference) {
                "is on a network, and is not fetched"
            } else {
                "is missing"
            };
            return Err(Error::new(ErrorKind::NotFound, format!("the {kind} `{reference}` {why}")));
        };
        self.noted(self.links.context.disk.bytes(&found.source).map(<[u8]>::to_vec))
    }

    /// Stores large data by its hash, for a field of the asset.
    pub fn store(&self, bytes: &[u8]) -> Result<Buffer> {
        self.go_on()?;
        self.count_stored(bytes.len() as u64)?;
        let context = self.links.context;
        self.noted(context.store.blobs.add_to_cache(bytes).map(Buffer::of))
    }

    /// Stores the file as it is, without holding it in memory.
    pub fn store_file(&self) -> Result<Buffer> {
        let context = self.links.context;
        let hash = self.noted(
            context.store.blobs.stream_to_cache(&mut self.open()?, &|| !context.is_cancelled()),
        )?;
        self.links.main.source.check(hash.into()).map(|()| Buffer::of(hash))
    }

    /// What [`store`](Self::store) was given.
    #[cfg(feature = "scenes")]
    pub(crate) fn stored(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        self.noted(self.links.context.store.read(buffer))
    }

    pub(crate) fn count_stored(&self, size: u64) -> Result<()> {
        let mut notes = lock(&self.notes);
        notes.stored += size;
        let stored = notes.stored;
        drop(notes);
        self.noted(limits::check(stored, limits::TOTAL, "decoded bytes or more"))
    }

    /// Reports something that was counted, such as `width`.
    pub fn fact(&self, name: &str, value: impl Into<Value>) {
        lock(&self.notes).facts.insert(name, value);
    }

    /// Tells the user of something that the result lacks.
    pub fn warn(&self, text: impl Into<String>) {
        let (text, mut notes) = (text.into(), lock(&self.notes));
        match notes.warnings.len() {
            _ if notes.warnings.contains(&text) => {}
            limits::WARNINGS => notes.further_warnings += 1,
            _ => notes.warnings.push(text),
        }
    }

    /// Fails once the job is cancelled. A slow importer calls it now and then.
    pub fn go_on(&self) -> Result<()> {
        self.noted(self.links.context.go_on())
    }

    fn noted<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|error| {
            lock(&self.notes).trouble.get_or_insert_with(|| error.clone());
        })
    }

    /// Decodes an image once in a job, however many models use it. With it comes what it lacks.
    #[cfg(feature = "textures")]
    pub(crate) fn image_once(
        &self,
        bytes: &[u8],
        decode: impl FnOnce() -> Result<(crate::media::texture::Image, Vec<String>)>,
    ) -> Result<(crate::media::texture::Image, Vec<String>)> {
        let (images, key) = (&self.links.context.images, crate::digest::Digest::of(bytes));
        let known = lock(images).get(&key).cloned();
        known.map_or_else(
            || decode().inspect(|image| drop(lock(images).insert(key, image.clone()))),
            Ok,
        )
    }

    /// The image that a file with this hash has given in this job.
    #[cfg(feature = "converters")]
    pub(crate) fn decoded_image(
        &self,
        hash: crate::digest::Digest,
    ) -> Option<crate::media::texture::Image> {
        lock(&self.links.context.images).get(&hash).map(|(image, _)| image.clone())
    }

    pub(super) fn finish(self, data: Value) -> Result<Decoded> {
        let Notes { references, read_as, facts, mut warnings, further_warnings, trouble, .. } =
            std::mem::take(&mut *lock(&self.notes));
        trouble.map_or(Ok(()), Err)?;
        warnings.extend(
            (further_warnings > 0).then(|| format!("and {further_warnings} more warnings")),
        );
        let file = |reference: String| self.links.hash_of(&reference).map(|hash| (reference, hash));
        let files = references.into_iter().map(file).collect::<Result<_>>()?;
        let mut lookalikes: Vec<_> = self.links.context.store.lacking(&data, Proof::Name).collect();
        lookalikes.sort();
        Ok(Decoded { files, read_as, facts: facts.into(), warnings, lookalikes, data })
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Input").field(&self.links.main.source.path).finish()
    }
}
