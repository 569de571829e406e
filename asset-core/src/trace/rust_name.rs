//! What the names of Rust types tell, as `std::any::type_name` gives them.

/// The path and the generic arguments.
pub fn split(name: &str) -> (&str, Option<&str>) {
    let generic = name.strip_suffix('>').and_then(|name| name.split_once('<'));
    generic.map_or((name, None), |(path, arguments)| (path, Some(arguments)))
}

/// The last part of the path.
pub fn identifier(name: &str) -> &str {
    split(name).0.rsplit("::").next().unwrap_or_default()
}

/// The name without the paths in it: `Curve<Vec2>`.
pub fn short(name: &str) -> String {
    let is_boundary = |letter: char| !letter.is_alphanumeric() && !"_:".contains(letter);
    name.split_inclusive(is_boundary).filter_map(|path| path.rsplit("::").next()).collect()
}

/// The name without the pointers around it, which serde sees through.
pub(super) fn without_pointers(mut name: &str) -> &str {
    while let ("alloc::boxed::Box" | "alloc::sync::Arc", Some(target)) = split(name) {
        name = target;
    }
    name
}

pub fn has_chosen_order(map: &str) -> bool {
    ["IndexMap", "LinkedHashMap", "OrderMap"].contains(&identifier(map))
}

pub(crate) fn has_random_order(list: &str) -> bool {
    identifier(list) == "HashSet"
}
