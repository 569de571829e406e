//! Asks users' serde code whether it would read what it writes.

use std::cell::RefCell;

use super::walk::walk;
use crate::describe::facts::Held;
use crate::describe::options::TypeOption;
use crate::notation::read::read_foreign;
use crate::notation::write::to_value;
use crate::part::Part;
use crate::value::serializer::ValueSerializer;
use crate::view::View;
use crate::{Descriptor, Reflect, Value, ValueError};

/// Refuses a value that could be saved and then not be read.
pub fn check_reads_back(value: &dyn Reflect) -> Result<(), ValueError> {
    if !value.descriptor().may_hold(Held::SerdeCode) {
        return Ok(());
    }
    walk(value.into(), &mut |_, part| {
        if let Part::Reflect(value) = part {
            round_trip(value)?;
        }
        if part.descriptor().is_opaque() {
            let written = to_value(part)?;
            read_foreign(part.descriptor(), &written).map_err(|cause| {
                ValueError::new(format!(
                    "it would be saved as {}, which its own `Deserialize` refuses: {cause}",
                    written.summary()
                ))
            })?;
        }
        Ok(())
    })
}

/// What serde's `into` and `from` make of a value, if its type has both.
pub(crate) fn round_trip(value: &dyn Reflect) -> Result<Option<Box<dyn Reflect>>, ValueError> {
    let convert = value.descriptor().options.iter().find_map(|option| match option {
        TypeOption::RoundTrip(convert) => Some(convert),
        _ => None,
    });
    convert.map(|convert| convert(value)).transpose().map_err(ValueError::new)
}

/// A foreign value as its own code writes it after reading it, with serde's and Rust's names of the types in it.
pub fn rewritten(
    descriptor: &'static Descriptor,
    written: &Value,
) -> Result<(Value, Vec<&'static str>), ValueError> {
    let value = read_foreign(descriptor, written)?;
    let View::Foreign(content) = value.reflect_view() else {
        unreachable!("a codec reads a foreign value")
    };
    let names = RefCell::default();
    let again =
        (descriptor.codec().to_value)(content, ValueSerializer { depth: 0, names: Some(&names) })?;
    Ok((again, names.into_inner()))
}
