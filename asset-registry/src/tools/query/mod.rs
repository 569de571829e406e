//! Finds assets by what they are and by what they hold.

mod matching;
mod parse;
mod paths;

use std::fmt;
use std::str::FromStr;

pub(crate) use matching::{check_names, find};

use crate::{AssetInfo, Error, FieldPath, Problem, Result};

/// Which assets to find, as in `has:Weapon Weapon.damage>=10 -is:template`.
///
/// | Term | Finds those |
/// |---|---|
/// | `rusty`, `"rusty axe"` | With that text in their id or name |
/// | `type:Car` | Of that type or trait, subtypes included |
/// | `has:Weapon` | With that component, or any value at that path |
/// | `from:orc` | That inherit from that asset, at any distance |
/// | `uses:gravel` | That refer to it, inherit from it directly or have an instance of it |
/// | `overrides:mass` | That override something at or below that path, or with `*` anything |
/// | `in:Enemies/Flying`, `package:main` | In that folder or below; in that package |
/// | `is:template`, `is:derived`, `is:imported`, `is:unsaved` | That are so |
/// | `mass>1000` | Whose value compares so, by `=`, `!=`, `<`, `<=`, `>`, `>=`, or `~` for "contains" |
/// | `saved:heavy` | That a [saved search](crate::Database::save_search) finds |
///
/// All terms must hold. `or` joins alternatives, `-` or `not` negates, and brackets group. In a
/// path `*` stands for every item or entry, and an entity's `components.` may be left out.
///
/// ```
/// use asset_registry::{Asset, Database, NewAsset, Search};
///
/// #[derive(Asset, Clone)]
/// struct Crate {
///     mass: f32,
/// }
///
/// let mut db = Database::in_memory()?;
/// db.add(Crate { mass: 5.0 }, NewAsset::from("light"))?;
/// db.add(Crate { mass: 80.0 }, NewAsset::from("heavy"))?;
/// let found = db.query(&"type:Crate mass>10".parse()?, &Search::all())?.assets;
/// assert_eq!(found.iter().map(|asset| &asset.name).collect::<Vec<_>>(), ["heavy"]);
/// # Ok::<(), asset_registry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    text: String,
    root: Term,
}

/// What [`Database::query`](crate::Database::query) found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QueryReport {
    /// The assets that fit, in order of id.
    pub assets: Vec<AssetInfo>,
    /// A warning for each asset that is left out because the query needs its data, which cannot be read.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    All(Vec<Term>),
    Any(Vec<Term>),
    Not(Box<Term>),
    /// In lower case.
    Words(String),
    Type(String),
    Folder(String),
    Package(String),
    Is(State),
    Saved(String),
    From(String),
    Uses(String),
    Has(FieldPath),
    Overrides(FieldPath),
    Compare(FieldPath, Operator, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Template,
    Derived,
    Imported,
    Unsaved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
}

impl Query {
    /// Whether it has only words, so that no edit of a value can change what it finds.
    #[doc(hidden)]
    pub fn is_only_words(&self) -> bool {
        self.root.leaves().iter().all(|term| matches!(term, Term::Words(_)))
    }

    /// The paths that it asks about, which a table shows first.
    #[doc(hidden)]
    pub fn paths(&self) -> Vec<FieldPath> {
        let path_of = |term: &Term| match term {
            Term::Has(path) | Term::Overrides(path) | Term::Compare(path, ..) => Some(path.clone()),
            _ => None,
        };
        self.root.leaves().into_iter().filter_map(path_of).collect()
    }
}

impl Term {
    fn leaves(&self) -> Vec<&Term> {
        match self {
            Term::All(terms) | Term::Any(terms) => terms.iter().flat_map(Term::leaves).collect(),
            Term::Not(term) => term.leaves(),
            leaf => vec![leaf],
        }
    }
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(text: &str) -> Result<Query> {
        Ok(Query { root: parse::parse(text)?, text: text.to_owned() })
    }
}

/// As it was written.
impl fmt::Display for Query {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
