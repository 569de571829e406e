//! The version that every file of ours carries.

use crate::{Error, ErrorKind, Result, Value, ValueError};

pub(crate) const FORMAT: u32 = 1;

/// Refuses a file from a later release. One that states no format is in the first.
pub(crate) fn check_format(file: &Value) -> Result<()> {
    let Some(format) = file.get("format") else { return Ok(()) };
    match format.as_integer::<u64>() {
        Some(1) => Ok(()),
        Some(newer @ 2..) => Err(Error::new(
            ErrorKind::NewerFormat,
            format!(
                "written in format {newer} by a newer version; this one reads format {FORMAT}, so update it"
            ),
        )),
        _ => Err(ValueError::expected("a whole number from 1", format).within("format").into()),
    }
}
