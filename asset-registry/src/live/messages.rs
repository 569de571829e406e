//! What a tool asks of a game, and what that replies.
//!
//! Users' values go as text, since they may be nested as deeply as a message can be.

use std::sync::Arc;

use crate::store::document::Document;
use crate::store::text::Text;
use crate::{Asset, AssetId, Bytes, Error, ErrorKind, Problem, Reflect, Result, Value, reflect};

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) enum Request {
    /// It only shows that the game is there, and that the token is right.
    #[default]
    Greeting,
    Types,
    /// Some of the assets that come after this id.
    Content {
        after: String,
    },
    Replace {
        files: Vec<File>,
    },
    Set {
        id: String,
        path: String,
        value: String,
    },
    Revert {
        id: String,
        path: String,
    },
    Instances,
    Inspect {
        name: String,
    },
    Run {
        name: String,
        path: String,
        action: String,
    },
}

/// An asset's file.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct File {
    pub(super) id: String,
    /// `None` if the asset is gone.
    pub(super) text: Option<String>,
    pub(super) attached: Option<Bytes>,
}

impl File {
    pub(super) fn of(id: &AssetId, document: Option<&Document>) -> File {
        File {
            id: id.to_string(),
            text: document.map(|document| document.file.to_string()),
            attached: document
                .and_then(|document| Some(document.attached.as_ref()?.to_vec().into())),
        }
    }

    pub(super) fn into_document(self) -> Result<(AssetId, Option<Arc<Document>>)> {
        let id = AssetId::new(&self.id);
        let Some(text) = self.text else { return Ok((id, None)) };
        let document = Document::parse(Text::from(text)).map_err(|error| error.in_asset(&id))?;
        if document.header.id != id {
            return Err(Error::new(ErrorKind::Invalid, "its file has another id").in_asset(&id));
        }
        let attached = self.attached.map(|bytes| bytes.to_vec().into());
        Ok((id, Some(Document { origin: None, attached, ..document }.into())))
    }
}

/// A part of the game's content.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Page {
    pub(super) files: Vec<ListedFile>,
    pub(super) faults: Vec<Fault>,
    /// The id to go on after, unless this is the last page.
    pub(super) last: Option<String>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct ListedFile {
    pub(super) file: File,
    pub(super) package: String,
    pub(super) is_hidden: bool,
    /// Patches apply in the order of this.
    pub(super) rank: [u32; 2],
}

/// An error, or a warning.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Fault {
    kind: String,
    message: String,
    asset: Option<String>,
    path: String,
    is_warning: bool,
}

/// Any other kind arrives as `Invalid`.
const KINDS: [ErrorKind; 9] = [
    ErrorKind::Busy,
    ErrorKind::Cycle,
    ErrorKind::Io,
    ErrorKind::Limit,
    ErrorKind::NotFound,
    ErrorKind::Panic,
    ErrorKind::ReadOnly,
    ErrorKind::UnknownType,
    ErrorKind::WrongType,
];

impl From<Problem> for Fault {
    fn from(Problem { severity, error }: Problem) -> Fault {
        Fault {
            kind: format!("{:?}", error.kind()),
            message: error.message().to_owned(),
            asset: error.asset().map(ToString::to_string),
            path: error.path().to_string(),
            is_warning: severity == crate::Severity::Warning,
        }
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Problem {
        let kind = KINDS.into_iter().find(|kind| format!("{kind:?}") == fault.kind);
        let path: crate::FieldPath = fault.path.parse().unwrap_or_default();
        let mut error =
            Error::new(kind.unwrap_or(ErrorKind::Invalid), fault.message).under(path.steps());
        if let Some(id) = &fault.asset {
            error = error.in_asset(&AssetId::new(id));
        }
        if fault.is_warning { Problem::warning(error) } else { Problem::error(error) }
    }
}

pub(super) fn reply_text(outcome: Result<Value>) -> String {
    let (key, value) = match outcome {
        Ok(value) => ("done", value),
        Err(error) => {
            ("failed", reflect::to_value(&Fault::from(Problem::error(error))).unwrap_or_default())
        }
    };
    Value::object([(key, value)]).to_string()
}

pub(super) fn read_reply<T: Reflect>(text: &str) -> Result<T> {
    let garbled = || {
        Error::new(ErrorKind::Invalid, "the reply makes no sense; is that a game of this version?")
    };
    let reply: Value = text.parse().map_err(|_| garbled())?;
    if let Some(fault) = reply.get("failed") {
        let fault: Fault = reflect::from_value(fault).map_err(|_| garbled())?;
        return Err(Problem::from(fault).error);
    }
    reply.get("done").and_then(|done| reflect::from_value(done).ok()).ok_or_else(garbled)
}
