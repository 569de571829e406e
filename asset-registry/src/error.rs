//! What can go wrong, and where.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use asset_core::__private::Position;

use crate::{AssetId, FieldPath, Step, SyntaxError, ValueError};

/// The result of a call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with its cause and as much of its place as is known.
///
/// `{}` prints one line, which counts the [others](Self::others). `{:#}` prints this failure alone,
/// and adds the line of the file with a mark under the place.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    position: Option<Position>,
    asset: Option<AssetId>,
    path: FieldPath,
    others: Vec<Error>,
    cause: Cause,
}

/// The error underneath. The message repeats it, so it takes no part in comparisons.
#[derive(Clone, Default)]
struct Cause(Option<Arc<dyn std::error::Error + Send + Sync>>);

impl PartialEq for Cause {
    fn eq(&self, _: &Cause) -> bool {
        true
    }
}

impl Eq for Cause {}

// It is never changed, so no panic can leave it half done.
impl std::panic::UnwindSafe for Cause {}
impl std::panic::RefUnwindSafe for Cause {}

/// The kind of an [`Error`], for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// The folder holds no project.
    NoProject,
    /// A file is no JSON, or is ambiguous.
    Syntax,
    /// A file, a value or a path does not have the form that its place needs.
    Invalid,
    /// A file was written by a newer version of this library.
    NewerFormat,
    /// No asset or action has that name.
    NotFound,
    /// No type has that name.
    UnknownType,
    /// An asset is not of the type that was asked for.
    WrongType,
    /// Two types, assets or projects claim one name, id or folder.
    Duplicate,
    /// Assets inherit from each other, or contain each other, in a loop.
    Cycle,
    /// A file changed on disk after it was read, and the changes cannot be merged.
    Conflict,
    /// The asset's package may not be changed.
    ReadOnly,
    /// Other assets refer to the asset or inherit from it, or the folder is not empty.
    InUse,
    /// Another process is saving, a transaction is open, or the bytes of a pack are still on their way.
    Busy,
    /// The caller has cancelled the work, or the resource manager has shut down before it was done.
    Cancelled,
    /// A pack, a buffer or a saved instance is cut short or altered, or has the wrong signature or key.
    Damaged,
    /// A stated limit was passed.
    Limit,
    /// A method of the user's, or a decoder, panicked.
    Panic,
}

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line and column in that file, from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position.as_ref().map(|it| (it.line, it.column))
    }

    /// The text of that line. Of a long line it is the part around the column.
    pub fn source_line(&self) -> Option<&str> {
        self.0.position.as_ref().map(|it| &*it.excerpt)
    }

    /// The further failures that the same call found, such as the other bad cells of a table.
    pub fn others(&self) -> &[Error] {
        &self.0.others
    }

    /// Fails with the first of `errors`, which carries the rest, unless there are none.
    #[doc(hidden)]
    pub fn unless_empty(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.0.others.extend(errors);
        Err(first)
    }

    /// The asset at fault.
    pub fn asset(&self) -> Option<&AssetId> {
        self.0.asset.as_ref()
    }

    /// The field at fault. It is empty if the fault lies in no field.
    pub fn path(&self) -> &FieldPath {
        &self.0.path
    }

    /// A failure without a place. The message starts in lower case, and says what to do next.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details {
            kind,
            message: message.into(),
            file: None,
            position: None,
            asset: None,
            path: FieldPath::default(),
            others: Vec::new(),
            cause: Cause::default(),
        }))
    }

    #[doc(hidden)]
    pub fn io(doing: &str, file: &Path, cause: &io::Error) -> Error {
        // A stream, such as that of a pack's buffer, can fail only with an `io::Error`.
        if let Some(inner) = cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            return inner.clone().in_file(file);
        }
        let copy = match cause.raw_os_error() {
            Some(code) => io::Error::from_raw_os_error(code),
            None => io::Error::new(cause.kind(), cause.to_string()),
        };
        Error::new(ErrorKind::Io, format!("cannot {doing}: {cause}")).in_file(file).caused_by(copy)
    }

    /// Keeps the error underneath, which [`source`](std::error::Error::source) then gives.
    #[must_use]
    pub fn caused_by(mut self, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
        self.0.cause = Cause(Some(Arc::new(cause)));
        self
    }

    /// An error of the same kind, with this one as its cause and at the end of its message.
    pub(crate) fn leading_to(&self, consequence: &str) -> Error {
        Error::new(self.kind(), format!("{consequence}{self}")).caused_by(self.clone())
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Error {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Names the asset, unless the error already names one.
    #[must_use]
    pub fn in_asset(mut self, id: &AssetId) -> Error {
        self.0.asset.get_or_insert_with(|| id.clone());
        self
    }

    #[doc(hidden)]
    pub fn under(mut self, steps: &[Step]) -> Error {
        self.0.path = steps.iter().chain(self.0.path.steps()).cloned().collect();
        self
    }

    pub(crate) fn advising(mut self, advice: &str) -> Error {
        self.0.message = format!("{}; {advice}", self.0.message);
        self
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Error {
        self.0.kind = kind;
        self
    }

    /// Drops the first step of the path, if that is `key`.
    pub(crate) fn inside(mut self, key: &str) -> Error {
        if let Some(rest) = self.0.path.steps().strip_prefix(&[key.into()]) {
            self.0.path = rest.iter().cloned().collect();
        }
        self
    }

    pub(crate) fn at(mut self, position: Option<Position>) -> Error {
        self.0.position = self.0.position.take().or(position);
        self
    }
}

impl From<ValueError> for Error {
    fn from(cause: ValueError) -> Error {
        let kind =
            if cause.is_unknown_name() { ErrorKind::UnknownType } else { ErrorKind::Invalid };
        let mut error = Error::new(kind, cause.message());
        error.0.path = cause.path().clone();
        error.caused_by(cause)
    }
}

impl From<SyntaxError> for Error {
    fn from(cause: SyntaxError) -> Error {
        let mut error = Error::new(ErrorKind::Syntax, cause.message());
        error.0.path = cause.path().clone();
        error.at(Some(cause.position().clone())).caused_by(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.position()) {
            (Some(file), Some((line, column))) => {
                write!(formatter, "{}:{line}:{column}: ", file.display())?
            }
            (Some(file), None) => write!(formatter, "{}: ", file.display())?,
            (None, Some((line, column))) => write!(formatter, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        if let Some(asset) = self.asset() {
            write!(formatter, "asset `{asset}`: ")?;
        }
        if !self.path().is_empty() {
            write!(formatter, "`{}`: ", self.path())?;
        }
        formatter.write_str(self.message())?;
        if !self.others().is_empty() && !formatter.alternate() {
            write!(formatter, " (and {} more)", self.others().len())?;
        }
        let shown = self.0.position.as_ref().filter(|_| formatter.alternate());
        shown.map_or(Ok(()), |position| write!(formatter, "\n{position}"))
    }
}

/// Reads as the message does, because this is what a `main` that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self:#}", self.kind())?;
        self.others().iter().try_for_each(|other| write!(formatter, "\n{other:#}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.cause.0.as_deref().map(|cause| cause as _)
    }
}

/// Something wrong that did not stop the call which found it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether content is unusable because of it.
    pub severity: Severity,
    /// The place and the cause.
    pub error: Error,
}

/// How bad a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Everything works, but perhaps not as intended.
    Warning,
    /// An asset or a prototype is missing or wrong because of it.
    Error,
}

impl Problem {
    /// A warning.
    pub fn warning(error: Error) -> Problem {
        Problem { severity: Severity::Warning, error }
    }

    /// An error.
    pub fn error(error: Error) -> Problem {
        Problem { severity: Severity::Error, error }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Severity::Warning { "warning" } else { "error" })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: ", self.severity)?;
        self.error.fmt(formatter)
    }
}
