//! The configuration keys that code has begun or ceased to read, and those that it reads and that
//! are no longer set.

use std::collections::BTreeMap;

use sharpsight_frameworks::{KeyUse, KeyUseKind, configuration_keys};
use sharpsight_navigation::{AnalysisError, Entity, code_of};
use sharpsight_workspace::{Control, Snapshot};

use super::application::{Finding, Topic};
use super::{Baseline, Change};

/// Code that reads a key spells one of these, in some case.
const WORDS: &[&str] = &["config", "section", "getvalue", "connectionstring", "settings"];

/// The first use of each key, by the key in lower case.
type Keys<'k> = BTreeMap<String, &'k KeyUse>;

/// Whether a file of settings differs, or a body that may read one.
pub(super) fn may_differ(baseline: &Baseline, changes: &[Change]) -> bool {
    let may_read = |entity: Entity| {
        code_of(entity).into_iter().any(|(_, site)| {
            let declaration = entity.snapshot.outline(site.place.file).node(site.place.node);
            let text = declaration.text().to_lowercase();
            WORDS.iter().any(|word| text.contains(word))
        })
    };
    let in_product = changes.iter().filter(|change| !change.location.in_test);
    in_product.flat_map(|change| change.before.into_iter().chain(change.after)).any(may_read)
        || baseline.other_files().iter().any(|file| file.ends_with(".json"))
}

pub(super) fn compare<'s>(
    before: &Snapshot,
    after: &Snapshot,
    control: &Control,
) -> Result<Vec<Finding<'s>>, AnalysisError> {
    let (then, now) = (configuration_keys(before, control)?, configuration_keys(after, control)?);
    let ((was_read, was_set), (is_read, is_set)) = (by_key(&then), by_key(&now));
    let place = |used: &KeyUse| format!("{}:{}", used.site.file, used.site.line);
    let mut found = Vec::new();
    let mut add = |change, used: &KeyUse, detail: String| {
        found.push(Finding {
            topic: Topic::ConfigurationKeys,
            change,
            subject: used.key.clone(),
            was: None,
            now: None,
            detail: Some(detail),
            location: None,
        });
    };
    for (key, old) in was_read.iter().filter(|(key, _)| !is_read.contains_key(*key)) {
        let setting = setting_of(key, &is_set).map(|it| format!("still set at {}", place(it)));
        add("no longer read", old, setting.unwrap_or_else(|| format!("was in {}", old.site.file)));
    }
    for (key, new) in &is_read {
        let setting = setting_of(key, &is_set);
        if !was_read.contains_key(key) {
            let unset = if setting.is_none() { ", and the repository does not set it" } else { "" };
            add("now read", new, format!("at {}{unset}", place(new)));
        } else if setting.is_none() && setting_of(key, &was_set).is_some() {
            add("no longer set", new, format!("read at {}", place(new)));
        }
    }
    Ok(found)
}

/// The keys that are read or bound, and those that are set.
fn by_key(uses: &[KeyUse]) -> (Keys<'_>, Keys<'_>) {
    let (mut read, mut set) = (Keys::new(), Keys::new());
    for used in uses {
        let keys = if used.kind == KeyUseKind::Set { &mut set } else { &mut read };
        keys.entry(used.key.to_lowercase()).or_insert(used);
    }
    (read, set)
}

/// A setting of a key or of one under it. A `*` in the key stands for any segment.
fn setting_of<'k>(key: &str, set: &Keys<'k>) -> Option<&'k KeyUse> {
    let is_within = |other: &str| {
        let mut segments = other.split(':');
        key.split(':').all(|own| segments.next().is_some_and(|it| own == "*" || own == it))
    };
    set.iter().find(|(other, _)| is_within(other)).map(|(_, &used)| used)
}
