//! The one deserializer that all types share. It fills a blank value in place.

use std::any::Any;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::build::Build;
use super::record::{Slots, read_record};
use crate::assemble::{Parts, has_blank};
use crate::describe::descriptor::Kind;
use crate::describe::facts::Held;
use crate::link::{Dropped, TypeLookup};
use crate::notation::write::to_value;
use crate::ops::on_load::run_on_load;
use crate::part::PartMut;
use crate::value::deserializer::ValueDeserializer;
use crate::view::{List, Map, Optional, ViewMut, with_numbers};
use crate::{Descriptor, MAX_DEPTH, Reflect, Value, ValueError};

pub fn deserialize<'de, T: Reflect, D: Deserializer<'de>>(
    deserializer: D,
    types: &dyn TypeLookup,
) -> Result<T, D::Error> {
    let descriptor = T::reflect_describe();
    let mut value = if has_blank(descriptor) {
        let mut value = T::reflect_assemble(&mut Parts::default());
        let context = Context::new(&types);
        Fill { target: &mut value, context }.deserialize(deserializer)?;
        value
    } else {
        Parts::one(Seed { descriptor, types }.deserialize(deserializer)?).take()
    };
    if descriptor.may_hold(Held::OnLoad) {
        run_on_load(&mut value);
    }
    Ok(value)
}

/// Reads a value of a type that is known only at run time. No `on_load` runs.
#[derive(Clone, Copy)]
pub struct Seed<'a> {
    pub descriptor: &'static Descriptor,
    pub types: &'a dyn TypeLookup,
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Box<dyn Reflect>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        let context = Context::new(&self.types);
        Build { descriptor: self.descriptor, context }.deserialize(input)
    }
}

/// Reads data as the type's serde derives would.
pub fn from_serde_form(seed: Seed<'_>, data: &Value) -> Result<Box<dyn Reflect>, ValueError> {
    seed.deserialize(ValueDeserializer(data))
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// A thin pointer, so that the context travels in two registers.
    pub(super) types: &'a &'a dyn TypeLookup,
    depth: usize,
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn new(types: &'a &'a dyn TypeLookup) -> Context<'a> {
        Context { types, depth: 0 }
    }

    #[inline]
    pub(super) fn inner<E: de::Error>(self) -> Result<Self, E> {
        if self.depth > MAX_DEPTH {
            return Err(E::custom(ValueError::too_deep()));
        }
        Ok(Context { depth: self.depth + 1, ..self })
    }

    pub(super) fn note(self, dropped: impl FnOnce() -> Dropped) {
        self.types.dropped().inspect(|notes| notes.borrow_mut().push(dropped()));
    }

    /// Takes back what `read` has noted, unless `counts` says that its result counts.
    pub(super) fn tentatively<T>(
        self,
        read: impl FnOnce() -> T,
        counts: impl FnOnce(&T) -> bool,
    ) -> T {
        let Some(notes) = self.types.dropped() else { return read() };
        let known = notes.borrow().len();
        let outcome = read();
        if !counts(&outcome) {
            notes.borrow_mut().truncate(known);
        }
        outcome
    }
}

/// Reads into `target`, which must be blank.
pub(super) struct Fill<'a> {
    pub(super) target: &'a mut dyn Reflect,
    pub(super) context: Context<'a>,
}

impl<'de> DeserializeSeed<'de> for Fill<'_> {
    type Value = ();

    /// Holds only the commonest types, so that it is small enough to inline.
    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let Fill { target, context } = self;
        match target.reflect_view_mut() {
            ViewMut::F32(number) => read(number, input),
            ViewMut::U32(number) => read(number, input),
            ViewMut::I32(number) => read(number, input),
            ViewMut::Bool(flag) => read(flag, input),
            ViewMut::Text(text) => read(text, input),
            ViewMut::Record => {
                read_record(target.reflect_descriptor(), Slots::Blank(target), context, input)
                    .map(drop)
            }
            _ => fill_other(target, context, input),
        }
    }
}

#[inline]
fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    to: &mut T,
    input: D,
) -> Result<(), D::Error> {
    *to = T::deserialize(input)?;
    Ok(())
}

#[inline(never)]
fn fill_other<'de, D: Deserializer<'de>>(
    target: &mut dyn Reflect,
    context: Context<'_>,
    input: D,
) -> Result<(), D::Error> {
    let descriptor = target.reflect_descriptor();
    macro_rules! unless_number {
        ($($variant:ident($number:ty) $serialize:ident;)*) => {
            match target.reflect_view_mut() {
                $(ViewMut::$variant(number) => return read(number, input),)*
                view => view,
            }
        };
    }
    match (with_numbers!(unless_number), &descriptor.kind) {
        (ViewMut::Unit, _) => <()>::deserialize(input),
        (ViewMut::Char(letter), _) => read(letter, input),
        (ViewMut::Path(path), _) => read(path, input),
        (ViewMut::Id(id), _) => read(id, input),
        (ViewMut::Value(value), _) => read(value, input),
        (ViewMut::Pointer(target), _) => Fill { target, context }.deserialize(input),
        (ViewMut::Option(option), Kind::Option(content)) => {
            input.deserialize_option(OptionVisitor { option, content: content(), context })
        }
        (ViewMut::List(list), Kind::List(item)) if descriptor.options.is_empty() => {
            if let Some(floats) = (&mut *list as &mut dyn Any).downcast_mut::<Vec<f32>>() {
                return read(floats, input);
            }
            input.deserialize_seq(ListVisitor { list, item: item(), context: context.inner()? })
        }
        (ViewMut::List(list), &Kind::Array(_, length)) => {
            input.deserialize_tuple(length, ArrayVisitor { list, context: context.inner()? })
        }
        (ViewMut::Set(map), Kind::Set(key)) => {
            let key = Build { descriptor: key(), context: context.inner()? };
            input.deserialize_seq(MapVisitor { map, key, value: None })
        }
        (ViewMut::Map(map), Kind::Map(key, value)) => {
            let key = Build { descriptor: key(), context: context.inner()? };
            let value = Some(Build { descriptor: value(), ..key });
            input.deserialize_map(MapVisitor { map, key, value })
        }
        _ => {
            let built = Build { descriptor, context }.without_blank(input)?;
            PartMut::Reflect(target).put(built);
            Ok(())
        }
    }
}

struct OptionVisitor<'a> {
    option: &'a mut dyn Optional,
    content: &'static Descriptor,
    context: Context<'a>,
}

impl<'de> Visitor<'de> for OptionVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("option")
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let OptionVisitor { option, content: descriptor, context } = self;
        if has_blank(descriptor) {
            return Fill { target: option.put(&mut Parts::default()), context }.deserialize(input);
        }
        option.put(&mut Parts::one(Build { descriptor, context }.deserialize(input)?));
        Ok(())
    }
}

struct ListVisitor<'a> {
    list: &'a mut dyn List,
    item: &'static Descriptor,
    context: Context<'a>,
}

impl<'de> Visitor<'de> for ListVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let ListVisitor { list, item: descriptor, context } = self;
        let mut index = 0;
        if has_blank(descriptor) {
            while items.next_element_seed(Push { list, index, context })?.is_some() {
                index += 1;
            }
            return Ok(());
        }
        while let Some(item) = items.next_element_seed(Build { descriptor, context })? {
            list.insert(list.length(), &mut Parts::one(item));
        }
        Ok(())
    }
}

/// Adds a blank item only once the format has said that there is one.
struct Push<'a> {
    list: &'a mut dyn List,
    index: usize,
    context: Context<'a>,
}

impl<'de> DeserializeSeed<'de> for Push<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let target = self.list.insert(self.index, &mut Parts::default());
        Fill { target, context: self.context }.deserialize(input)
    }
}

struct ArrayVisitor<'a> {
    list: &'a mut dyn List,
    context: Context<'a>,
}

impl<'de> Visitor<'de> for ArrayVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "an array of length {}", self.list.length())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut index = 0;
        while let Some(target) = self.list.item_mut(index) {
            if items.next_element_seed(Fill { target, context: self.context })?.is_none() {
                return Err(de::Error::invalid_length(index, &self));
            }
            index += 1;
        }
        Ok(())
    }
}

struct MapVisitor<'a> {
    map: &'a mut dyn Map,
    key: Build<'a>,
    /// `None` for a set.
    value: Option<Build<'a>>,
}

impl<'de> Visitor<'de> for MapVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.value.is_some() { "a map" } else { "a sequence" })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        if self.value.is_some() {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        while let Some(key) = keys.next_element_seed(self.key)? {
            self.map.insert(&mut Parts::one(key));
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Some(value) = self.value else {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        };
        while let Some((key, value)) = entries.next_entry_seed(self.key, value)? {
            let context = self.key.context;
            if context.types.dropped().is_some() && self.map.get(&*key).is_some() {
                context.note(|| {
                    Dropped::RepeatedKey(to_value((&*key).into()).unwrap_or_default().to_string())
                });
            }
            self.map.insert(&mut Parts::two(key, value));
        }
        Ok(())
    }
}
