//! Object keys, which keep users' text apart from the notation's `$` keys.

use std::borrow::Borrow;
use std::fmt;

use smol_str::{SmolStr, format_smolstr};

use super::marker::ID_KEY_PREFIX;

/// A key of an [`Object`](super::Object).
///
/// Keys that start with one `$` belong to the notation, so a user's key that starts with `$` is
/// written with a second.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(SmolStr);

impl Key {
    /// The key for a field name or for any text of a user's.
    pub fn new(text: &str) -> Key {
        Key(if text.starts_with('$') { format_smolstr!("${text}") } else { text.into() })
    }

    /// The key that is spelt like this in a file, such as `$type`.
    pub fn from_written(written: &str) -> Key {
        Key(written.into())
    }

    /// The key for an asset id, marked so that tools see the reference.
    pub fn for_id(id: &str) -> Key {
        Key(format_smolstr!("{ID_KEY_PREFIX}{id}"))
    }

    pub(super) const fn fixed(written: &'static str) -> Key {
        Key(SmolStr::new_static(written))
    }

    /// The key as it is spelt in a file.
    #[inline]
    pub fn written(&self) -> &str {
        &self.0
    }

    /// The user's text, or `None` for a key of the notation.
    pub fn text(&self) -> Option<&str> {
        match self.0.strip_prefix('$') {
            None => Some(&self.0),
            Some(rest) if rest.starts_with('$') => Some(rest),
            Some(_) => self.id(),
        }
    }

    /// The asset that this key refers to, if it is marked as an id.
    pub fn id(&self) -> Option<&str> {
        self.0.strip_prefix(ID_KEY_PREFIX)
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A [`Key`], or a user's text that stands for one.
pub trait AsKey: sealed::Sealed {
    /// The key.
    fn to_key(&self) -> Key;

    /// Calls `visit` with the key as it is spelt in a file.
    #[doc(hidden)]
    fn with_written<R>(&self, visit: impl FnOnce(&str) -> R) -> R;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Key {}
    impl Sealed for str {}
}

impl AsKey for Key {
    fn to_key(&self) -> Key {
        self.clone()
    }

    fn with_written<R>(&self, visit: impl FnOnce(&str) -> R) -> R {
        visit(&self.0)
    }
}

impl AsKey for str {
    fn to_key(&self) -> Key {
        Key::new(self)
    }

    fn with_written<R>(&self, visit: impl FnOnce(&str) -> R) -> R {
        if self.starts_with('$') { visit(Key::new(self).written()) } else { visit(self) }
    }
}
