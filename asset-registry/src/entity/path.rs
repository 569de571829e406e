//! A reference from a component to another entity of its tree.

use std::fmt;

use crate::Asset;

/// The way from the entity that holds a component to another entity of the same tree.
///
/// It is written as a file's path is: `lid` is a child, `..` the parent, `../door/handle` a
/// sibling's child and `.` the entity itself. A `\` makes the next character part of a name. The
/// empty path is not set. Renaming or moving a child rewrites the paths that concern it.
///
/// ```
/// use asset_registry::EntityPath;
///
/// let path = EntityPath::new("../door/handle");
/// assert_eq!(path.target(&["hall", "lever"]).unwrap(), ["hall", "door", "handle"]);
/// ```
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
pub struct EntityPath(String);

impl EntityPath {
    /// The path with this text.
    pub fn new(text: impl Into<String>) -> EntityPath {
        EntityPath(text.into())
    }

    /// The path from one entity to another. Each is given by the names that lead to it from the root.
    pub fn between(holder: &[impl AsRef<str>], target: &[impl AsRef<str>]) -> EntityPath {
        let pairs = holder.iter().zip(target);
        let shared = pairs.take_while(|(left, right)| left.as_ref() == right.as_ref()).count();
        let up = holder[shared..].iter().map(|_| "..".to_owned());
        let down = target[shared..].iter().map(|name| escaped(name.as_ref()));
        let steps: Vec<String> = up.chain(down).collect();
        EntityPath(if steps.is_empty() { ".".to_owned() } else { steps.join("/") })
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is not set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names that lead from the root to its target, given those that lead to its holder.
    /// `None` if it is not set, or leads above the root.
    pub fn target(&self, holder: &[impl AsRef<str>]) -> Option<Vec<String>> {
        if self.is_empty() {
            return None;
        }
        let mut names: Vec<String> = holder.iter().map(|name| name.as_ref().to_owned()).collect();
        let mut characters = self.0.chars().peekable();
        while characters.peek().is_some() {
            let mut name = String::new();
            let mut is_escaped = false;
            while let Some(character) = characters.next().filter(|next| *next != '/') {
                let literal = if character == '\\' { characters.next() } else { None };
                is_escaped |= literal.is_some();
                name.push(literal.unwrap_or(character));
            }
            match name.as_str() {
                ".." if !is_escaped => drop(names.pop()?),
                "." | "" if !is_escaped => {}
                _ => names.push(name),
            }
        }
        Some(names)
    }
}

fn escaped(name: &str) -> String {
    match name {
        "." | ".." => format!("\\{name}"),
        _ => name.replace('\\', "\\\\").replace('/', "\\/"),
    }
}

impl fmt::Display for EntityPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
