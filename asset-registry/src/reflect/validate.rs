//! Ranges, validation methods and visibility.

use asset_core::__private::{self as core, FieldOption, Kind, Part, TypeOption, Validate, field};

use crate::guard::guarded;
use crate::metadata::{Range, limits};
use crate::{AsPath, Reflect, Step, Value, ValueError};

/// Every number outside its range and every complaint of a validation method, at any depth.
pub fn validate(value: &dyn Reflect) -> Vec<ValueError> {
    faults(value, true, true)
}

/// The complaints of the validation methods alone.
pub(crate) fn complaints(value: &dyn Reflect) -> Vec<ValueError> {
    faults(value, false, true)
}

/// Whether an editor should show the field at `path`, going by `hidden` and `visible_if`.
pub fn is_visible(value: &dyn Reflect, path: impl AsPath) -> Result<bool, ValueError> {
    let path = path.as_path()?;
    core::get(value, path.steps())?;
    let Some((owner, record, index)) = core::owner_of(value, path.steps()) else { return Ok(true) };
    let is_set =
        |name| record.position(name).map(|flag| field(owner, flag).as_any().downcast_ref());
    Ok(record.options(index).iter().all(|option| match *option {
        FieldOption::Hidden => false,
        FieldOption::VisibleIf(method) => method(owner),
        FieldOption::VisibleIfField(name) => is_set(name) == Some(Some(&true)),
        _ => true,
    }))
}

/// Checks a new value against its own fields' ranges and those of the fields around it.
pub(super) fn check_ranges(new: &dyn Reflect, around: &[Range]) -> Result<(), ValueError> {
    let mut found = faults(new, true, false);
    around.iter().for_each(|range| out_of_range(new.into(), range, &[], &mut found));
    found.into_iter().next().map_or(Ok(()), Err)
}

fn faults(value: &dyn Reflect, with_ranges: bool, with_methods: bool) -> Vec<ValueError> {
    let mut found = Vec::new();
    let walked = core::walk(value.into(), &mut |steps, part| {
        let Part::Reflect(owner) = part else { return Ok(()) };
        let complaint = |method: Validate, steps: &[Step]| {
            let outcome = guarded(owner.descriptor(), "a validation method", || method(owner));
            let message = outcome.unwrap_or_else(|panic| Err(panic.to_string())).err()?;
            Some(ValueError::new(message).under(steps))
        };
        let is_wrapper =
            matches!(&owner.descriptor().kind, Kind::Struct(record) if record.is_wrapper());
        if let Some(record) = core::record_of(owner) {
            for index in 0..record.options.len() {
                let step = (!is_wrapper).then(|| Step::from(record.names[index]));
                let steps: Vec<Step> = steps.iter().cloned().chain(step).collect();
                if let Some(range) = limits::range(record, index).filter(|_| with_ranges) {
                    out_of_range(field(owner, index), &range, &steps, &mut found);
                }
                for option in record.options(index).iter().filter(|_| with_methods) {
                    if let FieldOption::Validate(method) = option {
                        found.extend(complaint(*method, &steps));
                    }
                }
            }
        }
        for option in owner.descriptor().options.iter().filter(|_| with_methods) {
            if let TypeOption::Validate(method) = option {
                found.extend(complaint(*method, steps));
            }
        }
        Ok(())
    });
    found.extend(walked.err());
    found
}

/// Goes by the saved form, in which a map's keys are no numbers and a foreign number is one.
fn out_of_range(part: Part<'_>, range: &Range, steps: &[Step], found: &mut Vec<ValueError>) {
    fn visit(data: &Value, range: &Range) -> Vec<ValueError> {
        let within = |step: Step, item| {
            visit(item, range).into_iter().map(move |it| it.within(step.clone()))
        };
        match data {
            Value::Number(number) if !range.contains(number) => {
                vec![ValueError::expected(&format!("a number in {range}"), data)]
            }
            Value::List(items) => items
                .iter()
                .enumerate()
                .flat_map(|(index, item)| within(index.into(), item))
                .collect(),
            Value::Object(object) => {
                object.iter().flat_map(|(key, item)| within(key.into(), item)).collect()
            }
            _ => Vec::new(),
        }
    }
    let faults = core::to_value(part).map_or_else(|error| vec![error], |data| visit(&data, range));
    found.extend(faults.into_iter().map(|error| error.under(steps)));
}
