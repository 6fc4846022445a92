//! Tells by their spelling which names a generator may derive from which.

/// The part of a name that derived names keep: `Total` of `_total`, and `Save` of `OnSaveAsync`.
pub fn stem_of(name: &str) -> String {
    let is_word = |rest: &&str| rest.starts_with(char::is_uppercase);
    let name = name.strip_prefix("m_").unwrap_or(name).trim_start_matches('_');
    let name = ["On", "I"]
        .iter()
        .find_map(|start| name.strip_prefix(start).filter(is_word))
        .unwrap_or(name);
    let mut letters =
        name.strip_suffix("Async").filter(|rest| !rest.is_empty()).unwrap_or(name).chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether a stem is one or more whole words of a name, as `Car` is of `CarBuilder` but not of
/// `Cart`.
pub fn has_stem(name: &str, stem: &str) -> bool {
    if stem.is_empty() {
        return false;
    }
    let name = stem_of(name);
    let mut rests = name.match_indices(stem).map(|(at, _)| &name[at + stem.len()..]);
    rests.any(|rest| rest == "s" || !rest.starts_with(char::is_lowercase))
}
