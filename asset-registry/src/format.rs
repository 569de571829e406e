//! The version that every file of ours carries.

use crate::{Error, ErrorKind, Result, Value, ValueError};

/// What a file states unless it needs more, so that older programs refuse only what they must.
pub(crate) const FORMAT: u32 = 1;
/// Adds relative overrides, swapped instances and patches.
pub(crate) const SECOND_FORMAT: u32 = 2;

pub(crate) fn is_second_format(file: &Value) -> bool {
    file["format"].as_integer() == Some(SECOND_FORMAT)
}

/// Refuses a file from a later release. One that states no format is in the first.
pub(crate) fn check_format(file: &Value) -> Result<()> {
    let Some(format) = file.get("format") else { return Ok(()) };
    match format.as_integer::<u64>() {
        Some(1 | 2) => Ok(()),
        Some(newer @ 3..) => Err(Error::new(
            ErrorKind::NewerFormat,
            format!(
                "written in format {newer} by a newer version; this one reads up to format {SECOND_FORMAT}, so update it"
            ),
        )),
        _ => Err(ValueError::expected("a whole number from 1", format).within("format").into()),
    }
}
