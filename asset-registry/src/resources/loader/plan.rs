//! What loading needs to know about a type, worked out once.

use std::any::TypeId;

use asset_core::__private::{Held, Kind, TypeLookup, TypeOption, same_name};
use foldhash::{HashMap, HashSet};

use crate::{Descriptor, Registry};

pub(super) struct Plan {
    pub(super) descriptor: &'static Descriptor,
    /// The types with migrations that a value may hold. A file must state just these versions.
    pub(super) versions: Vec<(String, u32)>,
    pub(super) may_refer: bool,
    pub(super) may_have_on_load: bool,
    /// Whether its fields can be filled one by one, because nothing in it is required or converted.
    pub(super) is_plain: bool,
    /// Whether an override can be read onto its prototype's value, because no code of the user's has converted that.
    pub(super) takes_overrides: bool,
    /// Whether a clone is as good as a second reading. A skipped field may hold state that clones would share.
    pub(super) may_be_copied: bool,
}

#[derive(Default)]
pub(super) struct Plans {
    all: Vec<(String, Plan)>,
    places: HashMap<String, usize>,
    /// Assets of one type often come in a row.
    last: usize,
}

impl Plans {
    pub(super) fn of(&mut self, name: &str, registry: &Registry) -> Option<&Plan> {
        if self.all.get(self.last).is_none_or(|(own, _)| !same_name(own, name)) {
            if !self.places.contains_key(name) {
                self.all.push((name.to_owned(), plan(registry.descriptor(name).ok()?, registry)));
                self.places.insert(name.to_owned(), self.all.len() - 1);
            }
            self.last = self.places[name];
        }
        Some(&self.all[self.last].1)
    }
}

fn plan(descriptor: &'static Descriptor, registry: &Registry) -> Plan {
    let is_plain = !descriptor.holds(Held::RequiredField) && !descriptor.holds(Held::SerdeCode);
    let mut plan = Plan {
        descriptor,
        versions: Vec::new(),
        may_refer: false,
        may_have_on_load: false,
        is_plain,
        takes_overrides: !descriptor.holds(Held::SerdeCode),
        may_be_copied: true,
    };
    let mut waiting = vec![descriptor];
    let mut seen = HashSet::<TypeId>::default();
    while let Some(next) = waiting.pop() {
        if !seen.insert(next.id()) {
            continue;
        }
        if next.options.iter().any(|option| matches!(option, TypeOption::Migrate(..))) {
            let version = registry.find_by_id(next.id()).and_then(|info| info.version);
            plan.versions.push((next.name().into_owned(), version.unwrap_or(1)));
        }
        plan.may_have_on_load |= next.holds(Held::OnLoad);
        plan.may_be_copied &=
            !next.options.iter().any(|option| matches!(option, TypeOption::SkipsFields));
        match next.kind {
            Kind::Reference(_) => plan.may_refer = true,
            Kind::Option(inner)
            | Kind::List(inner)
            | Kind::Array(inner, _)
            | Kind::Set(inner)
            | Kind::Pointer(inner) => waiting.push(inner()),
            Kind::Map(key, item) => waiting.extend([key(), item()]),
            Kind::Trait => waiting
                .extend(registry.descriptors().filter(|descriptor| descriptor.fits_box_of(next))),
            _ => waiting
                .extend(next.records().iter().flat_map(|record| record.types).map(|field| field())),
        }
    }
    plan
}
