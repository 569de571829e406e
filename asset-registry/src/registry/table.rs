//! The types of a registry, in order of name, and the ways to find one.

use std::any::TypeId;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use asset_core::__private::{FieldOption, Held, Kind, TypeOption, nearest};
use foldhash::{HashMap, HashMapExt, HashSet};

use crate::metadata::TypeInfo;
use crate::metadata::describe::type_info;
use crate::plugin::Hooks;
use crate::{Descriptor, Error, ErrorKind, Result};

const MOST_SUGGESTIONS: usize = 10_000;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: Cow<'static, str>,
    /// `None` for a type that is known only from a saved description.
    pub(super) descriptor: Option<&'static Descriptor>,
    /// Built on first use, which keeps start-up cheap.
    info: OnceLock<Arc<TypeInfo>>,
}

impl Entry {
    pub(super) fn info(&self) -> &TypeInfo {
        self.info
            .get_or_init(|| Arc::new(type_info(self.descriptor.expect("it is linked or saved"))))
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) entries: Vec<Entry>,
    /// Built on first use.
    by_name: OnceLock<HashMap<Cow<'static, str>, usize>>,
    by_id: OnceLock<HashMap<TypeId, usize>>,
    inner_types: OnceLock<HashMap<String, TypeInfo>>,
    has_required_fields: OnceLock<bool>,
    has_build_steps: OnceLock<bool>,
    has_entity_paths: OnceLock<bool>,
    hooks: OnceLock<Vec<&'static Hooks>>,
    /// For each unknown name, the one that is most like it. Thousands of values may have one unknown type.
    suggestions: Mutex<HashMap<String, Option<String>>>,
    /// Aliases and UUIDs.
    by_other_name: HashMap<Cow<'static, str>, usize>,
}

/// The older names of a type, with its generic arguments.
pub(crate) fn aliases(descriptor: &Descriptor) -> impl Iterator<Item = Cow<'static, str>> {
    descriptor.options.iter().filter_map(move |option| match option {
        TypeOption::Alias(alias) => Some(match descriptor.argument_names() {
            Some(arguments) => format!("{alias}<{arguments}>").into(),
            None => Cow::Borrowed(*alias),
        }),
        _ => None,
    })
}

impl Table {
    /// A table of exactly these types. A saved one gives way to a linked one of its name.
    pub(super) fn new(
        linked: Vec<&'static Descriptor>,
        saved: Vec<Arc<TypeInfo>>,
    ) -> Result<Table> {
        let entry = |it: &'static Descriptor| Entry {
            name: it.name(),
            descriptor: Some(it),
            info: OnceLock::new(),
        };
        let table = Table::indexed(linked.into_iter().map(entry).collect())?;
        if saved.is_empty() {
            return Ok(table);
        }
        let mut extra: HashMap<&str, &Arc<TypeInfo>> = HashMap::new();
        extra.extend(
            saved.iter().filter(|it| table.find(&it.name).is_none()).map(|it| (&*it.name, it)),
        );
        let extra = extra.into_values().map(|info| Entry {
            name: info.name.clone().into(),
            descriptor: None,
            info: Arc::clone(info).into(),
        });
        Table::indexed(table.entries.iter().cloned().chain(extra).collect())
    }

    fn indexed(mut entries: Vec<Entry>) -> Result<Table> {
        // Most names differ in their first bytes, which are compared without a call to `memcmp`.
        let start = |entry: &Entry| {
            let padded = entry.name.bytes().chain([0; 8]).take(8);
            padded.fold(0, |start, byte| start << 8 | u64::from(byte))
        };
        entries.sort_by_cached_key(start);
        for alike in entries.chunk_by_mut(|left, right| start(left) == start(right)) {
            alike.sort_unstable_by(|left, right| left.name.cmp(&right.name));
        }
        let same_name = entries.windows(2).filter(|pair| pair[0].name == pair[1].name);
        let mut clashes: Vec<String> =
            same_name.map(|pair| clash(&pair[0].name, &pair[0], &pair[1])).collect();
        let mut table = Table { entries, ..Table::default() };
        for index in 0..table.entries.len() {
            let Some(descriptor) = table.entries[index].descriptor else { continue };

            let uuid = descriptor.options.iter().filter_map(|option| match option {
                TypeOption::Uuid(uuid) => Some(Cow::Borrowed(*uuid)),
                _ => None,
            });
            for name in aliases(descriptor).chain(uuid) {
                match table.position(&name).filter(|other| *other != index) {
                    Some(other) => {
                        clashes.push(clash(&name, &table.entries[other], &table.entries[index]))
                    }
                    None => drop(table.by_other_name.insert(name, index)),
                }
            }
        }
        for (index, entry) in
            table.entries.iter().enumerate().filter(|it| it.1.descriptor.is_none())
        {
            for name in entry.info().aliases.iter().chain(&entry.info().uuid) {
                table.by_other_name.entry(name.clone().into()).or_insert(index);
            }
        }
        if clashes.is_empty() {
            Ok(table)
        } else {
            Err(Error::new(ErrorKind::Duplicate, clashes.join("\n")))
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let by_name = self.entries.binary_search_by(|entry| (*entry.name).cmp(name));
        by_name.ok().or_else(|| self.by_other_name.get(name).copied())
    }

    pub(super) fn find(&self, name: &str) -> Option<&Entry> {
        let names = || self.entries.iter().map(|entry| entry.name.clone()).zip(0..).collect();
        let index = self.by_name.get_or_init(names).get(name);
        self.entries.get(*index.or_else(|| self.by_other_name.get(name))?)
    }

    pub(super) fn inner_type(&self, name: &str) -> Option<&TypeInfo> {
        let all = || self.entries.iter().rev().flat_map(|entry| &entry.info().inner_types);
        self.inner_types
            .get_or_init(|| all().map(|info| (info.name.clone(), info.clone())).collect())
            .get(name)
    }

    pub(super) fn has_required_fields(&self) -> bool {
        let has_any = |entry: &Entry| match entry.descriptor {
            Some(linked) => linked.holds(Held::RequiredField),
            None => entry.info().all_fields().any(|field| field.required),
        };
        *self.has_required_fields.get_or_init(|| self.entries.iter().any(has_any))
    }

    pub(super) fn has_build_steps(&self) -> bool {
        *self
            .has_build_steps
            .get_or_init(|| self.entries.iter().any(|entry| entry.info().has_build_step))
    }

    pub(super) fn find_by_id(&self, id: TypeId) -> Option<&Entry> {
        let ids = self
            .entries
            .iter()
            .zip(0..)
            .filter_map(|(entry, index)| Some((entry.descriptor?.type_id, index)));
        self.entries.get(*self.by_id.get_or_init(|| ids.collect()).get(&id)?)
    }

    pub(super) fn linked(&self) -> impl Iterator<Item = &'static Descriptor> {
        self.entries.iter().filter_map(|entry| entry.descriptor)
    }

    pub(super) fn most_like(&self, name: &str) -> Option<String> {
        let mut known = self.suggestions.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() > MOST_SUGGESTIONS {
            known.clear();
        }
        let names = || self.entries.iter().map(|it| &*it.name);
        let find = || {
            nearest(name, names())
                .or_else(|| {
                    nearest(
                        &format!("std.{name}"),
                        names().filter(|it| {
                            it.get(4..).is_some_and(|it| it.eq_ignore_ascii_case(name))
                        }),
                    )
                })
                .map(str::to_owned)
        };
        known.entry(name.to_owned()).or_insert_with(find).clone()
    }

    /// Whether a field of any type holds one. Most games are spared the search for them.
    pub(super) fn has_entity_paths(&self) -> bool {
        *self.has_entity_paths.get_or_init(|| {
            let mut fields = self.entries.iter().flat_map(|entry| entry.info().all_fields());
            fields.any(|field| field.shape.to_string().contains(crate::entity::ENTITY_PATH))
        })
    }

    pub(super) fn hooks(&self) -> &[&'static Hooks] {
        self.hooks.get_or_init(|| self.linked().filter_map(Hooks::of).collect())
    }

    pub(super) fn saved(&self) -> Vec<Arc<TypeInfo>> {
        let saved = self.entries.iter().filter(|entry| entry.descriptor.is_none());
        saved.filter_map(|entry| entry.info.get().cloned()).collect()
    }
}

fn clash(name: &str, first: &Entry, second: &Entry) -> String {
    let mut places = [first, second].map(|entry| match entry.descriptor.and_then(|it| it.source) {
        Some(at) => format!("`{}::{}` at {}:{}", at.module, at.identifier, at.file, at.line),
        None => "a saved description".to_owned(),
    });
    places.sort();
    let [first, second] = places;
    format!(
        "two types are stored as `{name}`: {first} and {second}; give one of them another `#[asset(name = \"..\")]`, alias or UUID"
    )
}

/// `roots` and every derived type or trait that they mention, each once. This is how a generic
/// instantiation that is the type of a field gets registered.
pub(super) fn with_mentioned(
    roots: impl Iterator<Item = &'static Descriptor>,
) -> Vec<&'static Descriptor> {
    let mut found = Found { seen: HashSet::default(), list: Vec::new() };
    let roots: Vec<_> = roots.collect();
    found.seen.reserve(roots.len());
    found.list.reserve(roots.len());
    roots.into_iter().for_each(|root| found.add(root));
    let mut next = 0;
    while let Some(&descriptor) = found.list.get(next) {
        found.add_parts(descriptor);
        descriptor.traits().for_each(|(target, _)| found.add(target));
        descriptor
            .annotations
            .selector
            .and_then(|it| it.filter)
            .into_iter()
            .for_each(|it| found.add(it()));
        next += 1;
    }
    found.list
}

struct Found {
    seen: HashSet<TypeId>,
    list: Vec<&'static Descriptor>,
}

impl Found {
    #[inline]
    fn add(&mut self, descriptor: &'static Descriptor) {
        if descriptor.source.is_some() {
            if self.seen.insert(descriptor.type_id) {
                self.list.push(descriptor);
            }
        } else if !matches!(descriptor.kind, Kind::Plain) {
            self.add_parts(descriptor);
        }
    }

    fn add_parts(&mut self, descriptor: &'static Descriptor) {
        match descriptor.kind {
            Kind::Option(inner)
            | Kind::List(inner)
            | Kind::Array(inner, _)
            | Kind::Set(inner)
            | Kind::Pointer(inner)
            | Kind::Reference(inner) => self.add(inner()),
            Kind::Map(key, item) => [key, item].into_iter().for_each(|inner| self.add(inner())),
            _ => {}
        }
        for record in descriptor.records() {
            record.types.iter().for_each(|field| self.add(field()));
            for option in record.options.iter().copied().flatten() {
                if let FieldOption::Allowed(allowed) = option {
                    self.add(allowed());
                }
            }
        }
    }
}
