//! Learns the shape of a foreign type from its own `Deserialize`.
//!
//! The type is run once for each place in it, led there by a path and stopped as soon as it says what it expects.
//! So it need not accept any value of ours, except for the keys and items that come before a place.

pub(crate) mod probe;
pub mod rust_name;
mod sample;

use std::collections::HashSet;

use probe::{Expected, Halt, Prober, Sight, Turn};

use crate::Descriptor;

/// Past these the shape counts as unknown.
const MOST_TURNS: usize = 48;
const MOST_PLACES: usize = 20_000;
const LONGEST_TUPLE: usize = 256;

/// One place in a foreign type.
pub struct Node {
    /// The Rust type that is declared here, if that shows. Otherwise it is empty.
    pub declared: &'static str,
    /// The Rust type that reads the data, which differs if that is then converted.
    pub read: &'static str,
    pub outline: Outline,
}

pub enum Outline {
    /// A primitive or `String`, by its name.
    Plain(&'static str),
    Id,
    Option(Box<Node>),
    Newtype(Box<Node>),
    List(Box<Node>),
    Tuple(Vec<Node>),
    Map(Box<Node>, Box<Node>),
    Struct(Vec<Member>),
    Enum(Vec<Member>),
    /// The content of a variant that has none.
    Empty,
    /// A type that an earlier node with the same `read` has laid out.
    Again,
    /// The type takes whatever comes, as an untagged enum does, or refused the way to this place.
    Unknown,
}

/// A field or a variant.
pub struct Member {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    pub is_required: bool,
    pub node: Node,
}

pub fn trace(foreign: &Descriptor) -> Node {
    Tracer { run: foreign.codec().probe, path: Vec::new(), laid_out: HashSet::new(), places: 0 }
        .node()
}

struct Tracer {
    run: fn(Prober<'_>) -> Result<(), Halt>,
    path: Vec<Turn>,
    laid_out: HashSet<&'static str>,
    places: usize,
}

impl Tracer {
    /// Follows the path with each kind of sample, until `judge` has its answer.
    fn attempt<T>(
        &self,
        judge: impl Fn(Option<Sight>, Result<(), Halt>) -> Option<T>,
    ) -> Option<T> {
        sample::TEXTS.into_iter().find_map(|text| {
            let sight = Default::default();
            let outcome = (self.run)(Prober::new(&self.path, &sight, text));
            judge(sight.into_inner(), outcome)
        })
    }

    fn below(&mut self, turn: Turn) -> Node {
        self.path.push(turn);
        let node = self.node();
        self.path.pop();
        node
    }

    fn node(&mut self) -> Node {
        self.places += 1;
        let is_affordable = self.path.len() <= MOST_TURNS && self.places <= MOST_PLACES;
        let Some(Sight { declared, read, expected }) =
            is_affordable.then(|| self.attempt(|sight, _| sight)).flatten()
        else {
            return Node { declared: "", read: "", outline: Outline::Unknown };
        };
        let may_recur = matches!(
            expected,
            Expected::Newtype | Expected::Struct(_) | Expected::Enum(_) | Expected::TupleStruct(_)
        );
        // The content of a struct variant is read as the enum itself.
        let is_variant = matches!(self.path.last(), Some(Turn::Variant(_))) && declared.is_empty();
        if may_recur && !is_variant && !self.laid_out.insert(read) {
            return Node { declared, read, outline: Outline::Again };
        }
        let outline = self.outline(expected);
        Node { declared, read: if is_variant { "" } else { read }, outline }
    }

    fn outline(&mut self, expected: Expected) -> Outline {
        match expected {
            Expected::Plain(name) => Outline::Plain(name),
            Expected::Id => Outline::Id,
            Expected::Nothing => Outline::Empty,
            Expected::Anything | Expected::Identifier => Outline::Unknown,
            Expected::Option => Outline::Option(self.below(Turn::Content).into()),
            Expected::Newtype => Outline::Newtype(self.below(Turn::Content).into()),
            Expected::List => Outline::List(self.below(Turn::Item(0)).into()),
            Expected::Tuple(length) if length > LONGEST_TUPLE => Outline::Unknown,
            Expected::Tuple(length) | Expected::TupleStruct(length) => {
                Outline::Tuple((0..length).map(|index| self.below(Turn::Item(index))).collect())
            }
            Expected::Map => match self.below(Turn::Key) {
                // Its keys are names of fields, as under `flatten`.
                Node { outline: Outline::Unknown, .. } => Outline::Unknown,
                key => Outline::Map(key.into(), self.below(Turn::Entry).into()),
            },
            Expected::Struct(names) => Outline::Struct(self.fields(names)),
            Expected::Enum(names) => Outline::Enum(
                names.iter().map(|name| self.member(name, Turn::Variant(name))).collect(),
            ),
        }
    }

    fn member(&mut self, name: &'static str, turn: Turn) -> Member {
        Member { name, aliases: Vec::new(), is_required: false, node: self.below(turn) }
    }

    /// serde lists a field's aliases beside its name, and tells them apart only by calling them repeats.
    fn fields(&mut self, names: &'static [&'static str]) -> Vec<Member> {
        let mut fields: Vec<Member> = Vec::new();
        for name in names {
            let repeated = fields.last().and_then(|last| self.objection_to(vec![last.name, name]));
            match (repeated, fields.last_mut()) {
                (Some(Halt::Repeated(own)), Some(last)) => {
                    let spellings = [std::mem::replace(&mut last.name, own), name];
                    last.aliases.extend(spellings.into_iter().filter(|other| *other != own));
                    last.aliases.dedup();
                }
                _ => fields.push(self.member(name, Turn::Field(name))),
            }
        }
        let mut required = Vec::new();
        while let Some(Halt::Missing(name)) = self.objection_to(required.clone())
            && !required.contains(&name)
        {
            required.push(name);
        }
        fields.iter_mut().for_each(|field| field.is_required = required.contains(&field.name));
        fields
    }

    /// What the struct here says to samples of just these fields.
    fn objection_to(&mut self, given: Vec<&'static str>) -> Option<Halt> {
        self.path.push(Turn::Given(given));
        let objection =
            self.attempt(|_, outcome| outcome.err().filter(|halt| *halt != Halt::Other));
        self.path.pop();
        objection
    }
}
