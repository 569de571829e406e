//! What an unknown field was likely meant to be.

use super::guide::Guide;
use crate::ValueError;
use crate::metadata::{FieldInfo, Shape};

/// A field of a base, and an entity's `$prototype`, are the likeliest things to be meant.
pub(super) fn no_such_field(
    owner: &str,
    fields: &[FieldInfo],
    name: &str,
    guide: Guide<'_>,
) -> ValueError {
    let bases =
        std::iter::successors(fields.iter().find(|it| it.is_base), |base| match &base.shape {
            Shape::Named { name } => guide.registry.find(name)?.fields.iter().find(|it| it.is_base),
            _ => None,
        });
    let (mut path, mut meant) =
        (String::new(), FieldInfo::find(fields, &format!("${name}")).map(|it| it.name.clone()));
    for base in bases.take(crate::MAX_DEPTH) {
        path += &format!("{}.", base.name);
        let has_it = matches!(&base.shape, Shape::Named { name: inner } if guide.registry.find(inner).is_some_and(|it| it.field(name).is_some()));
        meant = meant.or(has_it.then(|| format!("{path}{name}")));
    }
    let known = fields.iter().map(|field| &*field.name).filter(|it| !it.starts_with('$'));
    match meant {
        Some(meant) => {
            ValueError::new(format!("`{owner}` has no field `{name}`; did you mean `{meant}`?"))
        }
        None => ValueError::no_such(&format!("`{owner}`"), "field", name, known),
    }
}
