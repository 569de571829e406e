//! An asset's file: a header and data.

use std::hash::BuildHasher;
use std::sync::Arc;

use asset_core::__private::hint;

use super::header::{Header, KEYS, put_in_order};
use super::stated;
use super::text::Text;
use crate::format::{FORMAT, check_format};
use crate::inherit::instance_links;
use crate::{AssetId, Error, Key, Object, Result, Value, ValueError};

#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) header: Header,
    /// The whole file, with the keys that we do not know.
    pub(crate) file: Value,
    /// The text that edits are spliced into. `None` until the asset is first saved.
    pub(crate) origin: Option<Arc<Text>>,
    /// The content of its `data_file`.
    pub(crate) attached: Option<Arc<[u8]>>,
    /// What that file held when a new asset was made for it, where it lay.
    pub(crate) found_attached: Option<Arc<[u8]>>,
}

impl Document {
    pub(crate) fn new(header: Header) -> Document {
        let file = Value::object([("format", FORMAT.into())]);
        Document {
            header: Header::default(),
            file,
            origin: None,
            attached: None,
            found_attached: None,
        }
        .with_header(header)
    }

    pub(crate) fn parse(text: Text) -> Result<Document> {
        let parsed = text.parse().and_then(|file| {
            check_format(&file)?;
            Ok((Header::read(&file)?, file))
        });
        let (header, file) = parsed.map_err(|error: Error| {
            let position = text.position_of(error.path().steps());
            error.at(position)
        })?;
        Ok(Document {
            header,
            file,
            origin: Some(text.into()),
            attached: None,
            found_attached: None,
        })
    }

    /// Whether both say the same, however they are laid out.
    pub(crate) fn agrees_with(&self, other: &Document) -> bool {
        self.file == other.file && self.attached == other.attached
    }

    /// A hash of the bytes that it was read from. It holds only within one process.
    pub(crate) fn fingerprint(&self) -> u64 {
        let text = self.origin.as_ref().map(|text| &text.content);
        foldhash::quality::FixedState::default().hash_one((text, &self.attached))
    }

    /// Its prototypes or the target of its patch, and then those of its instances.
    pub(crate) fn sources(&self) -> Vec<AssetId> {
        let mut instances = self.data().map(instance_links).unwrap_or_default().0;
        instances.sort_unstable();
        instances.dedup();
        self.header.bases().cloned().chain(instances).collect()
    }

    pub(crate) fn data(&self) -> Option<&Value> {
        self.file.get("data")
    }

    /// Its data, in which the keys of its format count.
    pub(crate) fn layer(&self) -> Option<Value> {
        stated::layer_in(&self.file)
    }

    pub(crate) fn versions(&self) -> &Value {
        &self.file["versions"]
    }

    /// What an importer has given the asset, and its record of that.
    pub(crate) fn import(&self) -> &Value {
        &self.file["import"]
    }

    pub(crate) fn with_import(mut self, import: Option<Value>) -> Document {
        self.put("import", import);
        self
    }

    /// Rewrites the keys in which `header` differs, and only those.
    pub(crate) fn with_header(mut self, header: Header) -> Document {
        for ((key, old), (_, new)) in self.header.entries().into_iter().zip(header.entries()) {
            if old != new {
                self.put(key, new);
            }
        }
        Document { header, ..self }
    }

    pub(crate) fn with_data(
        mut self,
        data: Option<Value>,
        versions: Option<Value>,
    ) -> Result<Document, ValueError> {
        self.put("versions", versions);
        stated::put_layer(self.keys_mut(), data)?;
        // What could not be read back must not be written.
        if self.file.is_deeper_than(crate::MAX_DEPTH) {
            Err(ValueError::too_deep())
        } else {
            Ok(self)
        }
    }

    fn put(&mut self, key: &str, value: Option<Value>) {
        put_in_order(self.keys_mut(), key, value);
    }

    pub(crate) fn keys_mut(&mut self) -> &mut Object {
        self.file.as_object_mut().expect("a header was read from it")
    }

    /// The text to save. `saved` is the document as its file has it.
    pub(crate) fn text(&self, saved: Option<&Document>) -> Result<Text> {
        match (&self.origin, saved.filter(|saved| saved.origin == self.origin)) {
            (Some(text), Some(saved)) => Ok(text.edited_from(&saved.file, &self.file)),
            (Some(text), None) => text.edited(&self.file),
            (None, _) => Ok(Text::canonical(&self.file)),
        }
    }

    pub(crate) fn unknown_keys(&self) -> impl Iterator<Item = ValueError> {
        let keys = self.file.as_object().into_iter().flat_map(Object::keys).filter_map(Key::text);
        keys.filter(|key| !KEYS.contains(key)).map(|key| {
            ValueError::new(format!(
                "this key of the header is kept but not used{}",
                hint(key, &KEYS)
            ))
            .within(key)
        })
    }
}

/// Whatever stands in quotes in a file that does not parse. Its id and its references are among that.
pub(crate) fn quoted_texts(bytes: &[u8]) -> Vec<String> {
    let text = Text::decode(bytes.to_vec())
        .map_or_else(|_| String::from_utf8_lossy(bytes).replace('\0', ""), |text| text.content);
    // A lost quote swaps inside and outside, so both count.
    text.split('"').map(str::to_owned).collect()
}

/// The id in a file that does not parse, so that no other asset is given it meanwhile.
pub(crate) fn salvage_id(bytes: &[u8]) -> Option<AssetId> {
    let texts = quoted_texts(bytes);
    let found = texts.windows(3).find(|it| it[0] == "id" && it[1].trim() == ":")?;
    (!found[2].is_empty()).then(|| found[2].as_str().into())
}
