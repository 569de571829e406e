//! Runs the methods that `#[asset(on_load = ..)]` names.

use super::visit_mut::for_each_part_mut;
use crate::Reflect;
use crate::describe::facts::Held;
use crate::describe::options::TypeOption;

/// Runs them on a value that was just made from data, inner values first.
#[inline]
pub fn run_on_load(value: &mut dyn Reflect) {
    if value.descriptor().may_hold(Held::OnLoad) {
        visit(value);
    }
}

fn visit(value: &mut dyn Reflect) {
    for_each_part_mut(value, |key| key.may_hold(Held::OnLoad), run_on_load);
    for option in value.descriptor().options {
        if let TypeOption::OnLoad(method) = option {
            method(value);
        }
    }
}
