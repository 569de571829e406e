//! What follows from a type's fields at any depth, worked out once for each type.

use std::any::TypeId;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::descriptor::{Descriptor, Kind};
use super::options::TypeOption;

#[derive(Default)]
pub struct Facts {
    /// Which variant is the type's blank value.
    pub(crate) blank: AtomicU32,
    /// The bits of `Held`, with `KNOWN`.
    held: AtomicU8,
}

impl Facts {
    pub const fn new() -> Facts {
        Facts { blank: AtomicU32::new(0), held: AtomicU8::new(0) }
    }
}

/// What calls for extra work, which the values of other types are spared.
#[derive(Clone, Copy)]
pub enum Held {
    OnLoad = 1,
    RequiredField = 2,
    /// A value that users' serde code saves or checks.
    SerdeCode = 4,
    /// A trait object, which may hold any of the others.
    TraitObject = 8,
}

const KNOWN: u8 = 0x80;

#[doc(hidden)]
impl Descriptor {
    /// Whether that is in the type itself or in its fields, as far as those are declared.
    #[inline]
    pub fn holds(&self, what: Held) -> bool {
        self.held() & what as u8 != 0
    }

    /// Like `holds`, but a trait object may hold anything.
    #[inline]
    pub fn may_hold(&self, what: Held) -> bool {
        self.held() & (what as u8 | Held::TraitObject as u8) != 0
    }

    #[inline]
    fn held(&self) -> u8 {
        self.known().unwrap_or_else(|| {
            let held = self.search(&mut Vec::new());
            self.facts.inspect(|facts| facts.held.store(held | KNOWN, Relaxed));
            held
        })
    }

    #[inline]
    fn known(&self) -> Option<u8> {
        match self.kind {
            Kind::Plain | Kind::Id | Kind::Reference(_) => Some(0),
            _ => self.facts.map(|facts| facts.held.load(Relaxed)).filter(|held| held & KNOWN != 0),
        }
    }

    fn search(&self, seen: &mut Vec<TypeId>) -> u8 {
        if let Some(held) = self.known() {
            return held;
        } else if seen.contains(&self.type_id) {
            return 0;
        }
        // Only a derived type can contain itself.
        seen.extend(self.source.map(|_| self.type_id));
        self.parts().fold(self.own(), |held, part| held | part.search(seen))
    }

    fn own(&self) -> u8 {
        let has = |is_it: fn(&TypeOption) -> bool| self.options.iter().any(is_it);
        let mut records = self.records().iter();
        let facts = [
            (Held::OnLoad, has(|option| matches!(option, TypeOption::OnLoad(_)))),
            (
                Held::RequiredField,
                records.any(|record| (0..record.len()).any(|index| record.is_required(index))),
            ),
            (
                Held::SerdeCode,
                self.is_opaque() || has(|option| matches!(option, TypeOption::RoundTrip(_))),
            ),
            (Held::TraitObject, matches!(self.kind, Kind::Trait)),
        ];
        facts.into_iter().filter(|(_, holds)| *holds).fold(0, |held, (fact, _)| held | fact as u8)
    }
}
