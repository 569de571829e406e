//! The calls that work on the whole project.

#[cfg(feature = "packs")]
use std::io::Read;
use std::path::Path;

use super::Database;
#[cfg(feature = "packs")]
use crate::pack::{Buffer, BufferReader, PackOptions, PackReport};
use crate::tools::check;
#[cfg(feature = "adopt")]
use crate::{AdoptOptions, AdoptReport};
use crate::{Asset, FieldPath, Problem, Result, ValueError, reflect};
#[cfg(feature = "tables")]
use crate::{AssetId, Cells, TableOptions, TableReport};

impl Database {
    /// What has gone wrong without stopping the database, among the files read so far.
    ///
    /// That is broken files, duplicate ids, prototypes that could not be created, unknown types,
    /// fields and variants, stale overrides and missing references.
    pub fn problems(&self) -> Vec<Problem> {
        check::problems(&self.workspace)
    }

    /// Every problem in the project. It reads all the files, and runs the linked types' validation.
    /// Warnings say what could not be checked.
    ///
    /// No other process saves meanwhile. It keeps nothing that it reads, unless the database is [observed](Self::observe).
    pub fn check(&self) -> Vec<Problem> {
        check::project(&self.workspace)
    }

    /// What [`check`](Self::check) finds in one asset, so that a tool can spread the work over time.
    /// A file that cannot be read is among the [`file_problems`](Self::file_problems) afterwards.
    pub fn check_asset(&self, id: impl AsRef<str>) -> Vec<Problem> {
        check::asset(self.resolver(), id.as_ref())
    }

    /// What validation methods object to in an asset, after an edit at `path`. In a large scene it
    /// looks only at the entities that the path leads through. A template, or an asset that does not load, has none.
    pub fn validate_at(&self, id: impl AsRef<str>, path: &FieldPath) -> Vec<ValueError> {
        let id = id.as_ref();
        let focus = self.workspace.focus(id, path.steps());
        let resolver = &focus.as_ref().map_or(&self.workspace, |focus| &focus.draft).resolver;
        let is_finished = resolver.document(id).is_ok_and(|document| !document.header.is_template);
        match resolver.get::<dyn Asset>(id) {
            Ok(asset) if is_finished => reflect::validate(&*asset),
            _ => Vec::new(),
        }
    }

    /// The problems that belong to no readable asset, such as broken files and duplicate ids.
    pub fn file_problems(&self) -> Vec<Problem> {
        check::file_problems(&self.workspace)
    }

    /// Repairs what can be repaired without a guess, saves, and returns the problems that are gone.
    ///
    /// It rebuilds stale manifests and `asset-types.json`, and rewrites the files that hold an old
    /// version of a linked type or use an alias. No resolved value changes. Unsaved edits are saved too.
    pub fn fix(&mut self) -> Result<Vec<Problem>> {
        self.workspace.fix()
    }

    /// Fails if writing `file` would replace one of a project's own files, such as an asset, a
    /// manifest or a source. Packs and exports ask this themselves.
    pub fn check_output(&self, file: impl AsRef<Path>) -> Result<()> {
        self.resolver().content().unlisted().check_output(file.as_ref())
    }

    /// Writes the content, with its unsaved edits, as one file that needs no other.
    ///
    /// The same content gives the same bytes. If [`check`](Self::check) has errors about what would
    /// be packed, those are the error. After any error `file` is as it was.
    #[cfg(feature = "packs")]
    pub fn pack(&self, file: impl AsRef<Path>, options: &PackOptions) -> Result<PackReport> {
        self.check_output(&file)?;
        crate::tools::packing::pack(&self.workspace, file.as_ref(), options)
    }

    /// What these assets, and all that they use, still need of packs that are
    /// [elsewhere](crate::pack::PackReader::open_source).
    ///
    /// Only an asset's own data says what it uses, so that is fetched now. Buffers are only counted.
    #[cfg(feature = "packs")]
    pub fn download(
        &self,
        ids: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<crate::pack::Download> {
        let ids = ids.into_iter().map(|id| id.as_ref().into()).collect();
        crate::tools::download::download(&mut self.scratch().workspace.resolver, ids)
    }

    /// Stores data in the default package, and returns its name for an asset's field.
    ///
    /// The file is written at once, and no undo removes it. Equal data is stored once.
    #[cfg(feature = "packs")]
    pub fn add_buffer(&self, mut data: impl Read) -> Result<Buffer> {
        self.resolver().content().unlisted().add_buffer(&mut data)
    }

    /// A buffer's data as a stream, from the project or from a pack. It may outlive the database.
    ///
    /// A loose file is first checked against its hash. If the cache's is damaged, that file is deleted, and
    /// the next reimport makes it again.
    #[cfg(feature = "packs")]
    pub fn open_buffer(&self, buffer: &Buffer) -> Result<BufferReader> {
        let opened = self.resolver().content().unlisted().open_buffer(buffer);
        opened.map_err(|error| self.resolver().blame_buffer(error, buffer))
    }

    /// All of a buffer's data.
    #[cfg(feature = "packs")]
    pub fn read_buffer(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        let read = self.resolver().content().unlisted().read_buffer(buffer);
        read.map_err(|error| self.resolver().blame_buffer(error, buffer))
    }

    /// The fingerprint of this program's types and this content. It reads every asset, and fails if one is broken.
    #[cfg(feature = "saves")]
    pub fn fingerprint(&self) -> Result<crate::Fingerprint> {
        crate::tools::saves::fingerprint::fingerprint(&self.workspace)
    }

    /// Writes the assets of exactly one type as CSV, or as TSV if `file` ends in `.tsv`.
    ///
    /// Cells show resolved values, inherited or not. An asset that cannot be read is left out and
    /// reported. The type need not be linked.
    #[cfg(feature = "tables")]
    pub fn export_table(
        &self,
        type_name: &str,
        file: impl AsRef<Path>,
        options: &TableOptions,
    ) -> Result<TableReport> {
        self.check_output(&file)?;
        let survey = self.workspace.survey().locked()?;
        crate::tools::table::export::export_table(&survey.resolver, type_name, file, options)
    }

    /// The values of some assets at some paths, as [`export_table`](Self::export_table) would write
    /// them. A cell is blank where an asset has no such place.
    #[cfg(feature = "tables")]
    pub fn cells(&self, ids: &[AssetId], paths: &[FieldPath]) -> Result<Cells> {
        crate::tools::table::range::read(self.resolver(), ids, paths)
    }

    /// Sets the values of some assets at some paths, by the rules of [`import_table`](Self::import_table).
    /// `cells` is repeated to fill the range.
    ///
    /// A number may be a sum, such as `1200*2`. `*1.1`, `/2`, `+=5` and `-=5` start from each asset's
    /// own value, and what was inherited stays so if its prototype is in the range too. The report
    /// warns of each result that was rounded, and of each asset that has no such place.
    #[cfg(feature = "tables")]
    pub fn set_cells(
        &mut self,
        ids: &[AssetId],
        paths: &[FieldPath],
        cells: &Cells,
    ) -> Result<TableReport> {
        crate::tools::table::range::write(&mut self.workspace, ids, paths, cells)
    }

    /// Creates and updates assets of one type from a CSV, TSV or xlsx file, in one transaction.
    ///
    /// Only cells that differ from their asset's value are stored, so inherited ones stay inherited.
    /// If any cell is bad nothing changes, and the error has the [others](crate::Error::others) with it.
    #[cfg(feature = "tables")]
    pub fn import_table(
        &mut self,
        type_name: &str,
        file: impl AsRef<Path>,
        options: &TableOptions,
    ) -> Result<TableReport> {
        crate::tools::table::import::import_table(&mut self.workspace, type_name, file, options)
    }

    /// Adds an asset of a linked type for each RON, YAML, TOML or JSON file, which is read as the
    /// type's serde derive would read it. Its id is the file's name without the extension.
    ///
    /// It is one transaction. An error has those of the other files in [`Error::others`](crate::Error::others). An asset
    /// that would not read back equal to what was read is an error too.
    #[cfg(feature = "adopt")]
    pub fn adopt(
        &mut self,
        type_name: &str,
        files: &[impl AsRef<Path>],
        options: &AdoptOptions,
    ) -> Result<AdoptReport> {
        crate::tools::adopt::adopt(&mut self.workspace, type_name, files, options)
    }

    /// Like [`Registry::json_schema`](crate::Registry::json_schema), and it also knows the type of each template, and of each asset
    /// that another derives from today.
    #[cfg(feature = "schema")]
    pub fn json_schema(&self) -> crate::Value {
        self.rescan();
        crate::tools::schema::of_project(&self.snapshot())
    }

    /// Makes git merge and diff this project's files with `program`, which is the `asset` command
    /// or a game's own. Returns the `.gitattributes` files that it changed, which are to be committed.
    ///
    /// Git does not share a repository's settings, so each clone needs this once. Other working trees
    /// of the repository keep their settings.
    #[cfg(feature = "git")]
    pub fn install_git_drivers(
        &self,
        program: impl AsRef<Path>,
    ) -> Result<Vec<std::path::PathBuf>> {
        crate::tools::git_drivers::install_git_drivers(&self.workspace, program)
    }
}
