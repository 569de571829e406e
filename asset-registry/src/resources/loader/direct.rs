//! Reads an asset straight into its type: a root into a new value, and a derived one onto a copy
//! of its prototype's. It gives up, with `None`, at whatever it is unsure of.

use std::borrow::Cow;
use std::sync::Arc;

use asset_core::__private::{Kind, Mode, Reader, run_on_load};

use super::fields::{Filler, Part, plain_struct, self_contained};
use super::input::{Input, Json};
use super::library::Shared;
use super::plan::{Plan, Plans};
use super::{Built, Sources};
use crate::content::Reading;
use crate::format::FORMAT;
use crate::guard::guarded;
use crate::source::Encoded;
use crate::{AssetId, Key, Reflect, Registry, Value};

/// A longer chain of prototypes, and so any loop, is left to the resolver.
const LONGEST_CHAIN: usize = 32;

#[derive(Default)]
pub(super) struct Direct {
    pub(super) plans: Plans,
    /// One for each file of a chain that is open at once, the innermost last.
    readings: Vec<Reading>,
    /// Siblings often come in a row.
    last_prototype: Option<Arc<Prototype>>,
}

/// A value before any `on_load` has run.
struct Typed {
    value: Box<dyn Reflect>,
    sources: Sources,
    /// Whether the files have given every field of every struct in it.
    is_complete: bool,
    may_refer: bool,
    may_have_on_load: bool,
    may_be_copied: bool,
}

pub(super) struct Prototype {
    typed: Typed,
    /// Its own id, and then its sources.
    lineage: Arc<Vec<AssetId>>,
}

/// What a file says before its data.
#[derive(Default)]
struct Heading<'a> {
    type_name: Option<Cow<'a, str>>,
    prototype: Option<Cow<'a, str>>,
    versions: Value,
}

impl Direct {
    pub(super) fn build(&mut self, id: &str, shared: &Shared) -> Option<Built> {
        let Typed { mut value, sources, may_refer, may_have_on_load, .. } =
            self.read(id, shared, 0)?;
        if may_have_on_load {
            guarded(value.descriptor(), "", || run_on_load(&mut *value)).ok()?;
        }
        Some(Built { value: value.reflect_into_asset()?, sources, may_refer, findings: None })
    }

    fn read(&mut self, id: &str, shared: &Shared, depth: usize) -> Option<Typed> {
        if depth > LONGEST_CHAIN {
            return None;
        }
        let mut reading = self.readings.pop().unwrap_or_default();
        let typed = match shared.snapshot.encoded(id, &mut reading) {
            Some(Encoded::Json(text)) => {
                Json::new(text).and_then(|mut input| self.file(&mut input, id, shared, depth))
            }
            #[cfg(feature = "packs")]
            Some(Encoded::Binary(mut input)) => self.file(&mut input, id, shared, depth),
            None => None,
        };
        self.readings.push(reading);
        typed
    }

    fn file<'a>(
        &mut self,
        input: &mut impl Input<'a>,
        id: &str,
        shared: &Shared,
        depth: usize,
    ) -> Option<Typed> {
        let mut cursor = input.enter(false)?;
        let heading = heading(input, &mut cursor, id)?;
        let typed = match &heading.prototype {
            None => self.root(input, &heading, shared.snapshot.registry()),
            Some(prototype) => {
                let base = self.copy_of(prototype, shared, depth)?;
                self.derived(input, &heading, base, shared.snapshot.registry())
            }
        };
        typed.filter(|_| input.has_more(false, &mut cursor) == Some(false) && input.is_done())
    }

    fn root<'a>(
        &mut self,
        input: &mut impl Input<'a>,
        heading: &Heading<'_>,
        registry: &Registry,
    ) -> Option<Typed> {
        let plan = self.plans.of(heading.type_name.as_ref()?, registry)?;
        let descriptor = plan.descriptor;
        if !is_current(plan, &heading.versions, registry) || matches!(descriptor.kind, Kind::Trait)
        {
            return None;
        }
        let read = || {
            let reader = Reader::new(registry, Mode::Exact);
            match plain_struct(descriptor).zip(descriptor.default).filter(|_| plan.is_plain) {
                Some((record, default)) => {
                    let mut value = default();
                    let mut filler = Filler {
                        reader: reader.for_new_value(),
                        part: Part::Root,
                        is_complete: true,
                    };
                    filler.fields(input, &mut *value, record)?;
                    Some((value, filler.is_complete))
                }
                None => Some((reader.build(descriptor, &self_contained(input)?).ok()?, false)),
            }
        };
        let (value, is_complete) = guarded(descriptor, "", read).ok()??;
        let Plan { may_refer, may_have_on_load, may_be_copied, .. } = *plan;
        Some(Typed {
            value,
            sources: None,
            is_complete,
            may_refer,
            may_have_on_load,
            may_be_copied,
        })
    }

    fn derived<'a>(
        &mut self,
        input: &mut impl Input<'a>,
        heading: &Heading<'_>,
        mut base: Typed,
        registry: &Registry,
    ) -> Option<Typed> {
        let descriptor = base.value.descriptor();
        let type_name = heading.type_name.clone().unwrap_or_else(|| descriptor.name());
        let plan = self.plans.of(&type_name, registry)?;
        let is_same_type = plan.descriptor.id() == descriptor.id();
        if !is_same_type || !plan.takes_overrides || !is_current(plan, &heading.versions, registry)
        {
            return None;
        }
        let record = plain_struct(descriptor)?;
        let reader = Reader::new(registry, Mode::Exact);
        let mut filler = Filler { reader, part: Part::Overrides, is_complete: base.is_complete };
        guarded(descriptor, "", || filler.fields(input, &mut *base.value, record)).ok()??;
        Some(base)
    }

    /// A prototype's value, to be overridden.
    fn copy_of(&mut self, id: &str, shared: &Shared, depth: usize) -> Option<Typed> {
        let last = self.last_prototype.take().filter(|last| last.lineage[0] == id);
        let prototype =
            last.or_else(|| shared.prototype(id, || self.read_prototype(id, shared, depth)))?;
        let original = &prototype.typed;
        let value = if original.may_be_copied {
            guarded(original.value.descriptor(), "", || original.value.clone()).ok()?
        } else {
            self.read(id, shared, depth + 1)?.value
        };
        let copy = Typed { value, sources: Some(Arc::clone(&prototype.lineage)), ..*original };
        self.last_prototype = Some(prototype);
        Some(copy)
    }

    fn read_prototype(&mut self, id: &str, shared: &Shared, depth: usize) -> Option<Prototype> {
        let typed = self.read(id, shared, depth + 1)?;
        let ancestors = typed.sources.iter().flat_map(|sources| sources.iter().cloned());
        let lineage: Vec<AssetId> = std::iter::once(id.into()).chain(ancestors).collect();
        // Prototypes that were read earlier must not make a chain longer than it may be.
        (lineage.len() <= LONGEST_CHAIN).then(|| Prototype { lineage: lineage.into(), typed })
    }
}

/// Reads up to the value of `data`.
fn heading<'a>(input: &mut impl Input<'a>, cursor: &mut usize, id: &str) -> Option<Heading<'a>> {
    const ID: u32 = 1 << 1;
    let mut heading = Heading::default();
    let mut seen = 0_u32;
    while input.has_more(false, cursor)? {
        // Each key has a bit, which shows one that is repeated.
        let bit = match &*input.key()? {
            "format" => input.integer().filter(|format| *format == i64::from(FORMAT)).map(|_| 1),
            "id" => input.pass_text(Some(id)).map(|()| ID),
            "type" => input.text().map(|name| heading.type_name = Some(name)).map(|()| 1 << 2),
            "name" => input.pass_text(None).map(|()| 1 << 3),
            "group" => input.pass_text(None).map(|()| 1 << 4),
            "category" => input.pass_text(None).map(|()| 1 << 5),
            "source" => input.pass_text(None).map(|()| 1 << 6),
            "template" => input.flag().map(|_| 1 << 7),
            "excluded" => input.flag().map(|_| 1 << 8),
            "versions" => {
                input.value().map(|versions| heading.versions = versions).map(|()| 1 << 9)
            }
            "prototype" => {
                input.text().map(|prototype| heading.prototype = Some(prototype)).map(|()| 1 << 10)
            }
            "data" => return (seen & ID != 0).then_some(heading),
            _ => None,
        }?;
        if seen & bit != 0 {
            return None;
        }
        seen |= bit;
    }
    None
}

fn is_current(plan: &Plan, stated: &Value, registry: &Registry) -> bool {
    let is_todays = |(name, version): (&Key, &Value)| {
        registry
            .find(name.written())
            .is_some_and(|info| version.as_integer() == Some(info.version.unwrap_or(1)))
    };
    stated.as_object().map_or(stated.is_null(), |all| all.iter().all(is_todays))
        && plan
            .versions
            .iter()
            .all(|(name, version)| stated[&**name].as_integer() == Some(*version))
}
