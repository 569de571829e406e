//! What can be wrong with a value or a path.

use std::fmt;

use crate::{FieldPath, MAX_DEPTH, Step, Value};

/// A value or a path that does not fit its type, with the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    path: FieldPath,
    message: String,
    is_unknown_name: bool,
}

impl ValueError {
    /// Where the fault lies, from the value that the call was given.
    pub fn path(&self) -> &FieldPath {
        &self.0.path
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

#[doc(hidden)]
impl ValueError {
    #[cold]
    pub fn new(message: impl Into<String>) -> ValueError {
        let path = FieldPath::default();
        ValueError(Box::new(Details { path, message: message.into(), is_unknown_name: false }))
    }

    #[cold]
    pub fn expected(expected: &str, found: &Value) -> ValueError {
        ValueError::new(format!("expected {expected}, found {}", found.summary()))
    }

    #[cold]
    pub fn too_deep() -> ValueError {
        ValueError::new(format!("nested more than {MAX_DEPTH} levels deep"))
    }

    /// `owner` has no field, variant or key called `name`.
    #[cold]
    pub fn no_such<'a>(
        owner: &str,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> ValueError {
        let known: Vec<&str> = known.into_iter().collect();
        ValueError::new(format!(
            "{owner} has no {what} `{name}`{}",
            crate::suggest::hint(name, &known)
        ))
    }

    #[cold]
    pub fn past_the_end(index: usize, length: usize) -> ValueError {
        ValueError::new(format!("expected an index below {length}, found {index}"))
    }

    /// Marks the cause as a type or variant that another program may well know.
    pub fn of_unknown_name(mut self) -> ValueError {
        self.0.is_unknown_name = true;
        self
    }

    pub fn is_unknown_name(&self) -> bool {
        self.0.is_unknown_name
    }

    pub fn within(mut self, step: impl Into<Step>) -> ValueError {
        self.0.path.prepend(step.into());
        self
    }

    pub fn under(mut self, steps: &[Step]) -> ValueError {
        self.0.path = steps.iter().chain(self.0.path.steps()).cloned().collect();
        self
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path().is_empty() {
            write!(formatter, "`{}`: ", self.path())?;
        }
        formatter.write_str(self.message())
    }
}

impl std::error::Error for ValueError {}
