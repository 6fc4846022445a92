//! Configuration keys: where code reads them, and where the repository sets them.
//!
//! A key is a path such as `Mail:Host`, and its case does not count. A `*` in one stands for a
//! segment that only a run would tell, such as a position in a list.

mod key;
mod reads;
mod renaming;
mod settings;

use sharpsight_navigation::{AnalysisError, Entity};
use sharpsight_semantic::CompilationId;
use sharpsight_workspace::{Control, Snapshot};

use crate::context::Context;
use crate::links::data::Handed;
use crate::links::unbound::Unbound;
use crate::links::{Links, Site};

/// One place that reads or sets a key.
#[derive(Clone, Debug)]
pub struct KeyUse {
    pub key: String,
    pub kind: KeyUseKind,
    pub site: Site,
    /// The selector of the member that reads it, or of the property that it fills.
    pub member: Option<String>,
    /// Where each segment is spelled, if it is.
    spellings: Vec<Spelling>,
    compilation: Option<CompilationId>,
    /// The type of the property that it fills.
    value: Option<Handed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyUseKind {
    Read,
    /// A property of an options class is filled from it.
    Bound,
    Set,
}

impl KeyUseKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Bound => "bound",
            Self::Set => "set",
        }
    }
}

/// What gives one segment of a key its text.
#[derive(Clone, Debug, PartialEq)]
enum Spelling {
    Unknown,
    Text(Site),
    /// The name of the type or member with this documentation id.
    NameOf(String),
}

/// A key up to the segment that a symbol names.
pub(crate) struct NamedKey {
    pub key: String,
    pub is_bound: bool,
}

pub(crate) struct Configuration {
    uses: Vec<KeyUse>,
}

fn segments(key: &str) -> impl Iterator<Item = &str> {
    key.split(':')
}

/// Whether `key` is `section`, or lies under it.
fn is_within(key: &str, section: &str) -> bool {
    let mut own = segments(key);
    let fits = |a: &str, b: &str| a == "*" || b == "*" || a.eq_ignore_ascii_case(b);
    segments(section).all(|wanted| own.next().is_some_and(|segment| fits(segment, wanted)))
}

impl Configuration {
    pub fn of(cx: &Context, unbound: &Unbound) -> Self {
        let mut uses = reads::find(cx);
        uses.extend(settings::find(cx.snapshot, unbound));
        uses.sort_by(|a, b| (a.kind, &a.site, &a.key).cmp(&(b.kind, &b.site, &b.key)));
        uses.dedup_by(|a, b| (a.kind, &a.site, &a.key) == (b.kind, &b.site, &b.key));
        Self { uses }
    }

    /// The keys of which a symbol's name is the last segment.
    pub fn keys_named_by(&self, entity: Entity) -> Vec<NamedKey> {
        let mut found = Vec::new();
        let name = entity.name();
        for used in
            self.uses.iter().filter(|it| it.kind != KeyUseKind::Set && it.key.contains(name))
        {
            let is_its_name = |it: &Spelling| matches!(it, Spelling::NameOf(id) if Some(id) == entity.id().as_ref());
            if let Some(position) = used.spellings.iter().position(is_its_name) {
                let key: Vec<_> = segments(&used.key).take(position + 1).collect();
                let is_bound =
                    used.kind == KeyUseKind::Bound && used.member == Some(entity.selector());
                found.push(NamedKey { key: key.join(":"), is_bound });
            }
        }
        found.sort_by_key(|it| !it.is_bound);
        found
    }

    /// The types of the properties that are filled.
    pub fn bound_types(&self) -> Vec<Handed> {
        self.uses.iter().filter_map(|used| used.value).collect()
    }
}

/// Every read of a key, every bound property, and every setting, in that order.
pub fn configuration_keys<'s>(
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<Vec<KeyUse>, AnalysisError> {
    let uses = Links::new(snapshot, control).configuration().uses.clone();
    control.check()?;
    Ok(uses)
}

/// The uses of a key and of those under it. The second list has the reads that may be of it, since
/// part of their key is known only at run time.
pub fn uses_of_key<'s>(
    snapshot: &'s Snapshot,
    key: &str,
    control: &'s Control,
) -> Result<(Vec<KeyUse>, Vec<KeyUse>), AnalysisError> {
    let key = key.replace("__", ":");
    let mut uses = configuration_keys(snapshot, control)?;
    let is_below_unknown = |used: &KeyUse| {
        let rest = used.key.strip_prefix("*:");
        rest.is_some_and(|rest| {
            key.match_indices(':').any(|(at, _)| is_within(rest, &key[at + 1..]))
        })
    };
    // A string that only a run would tell may hold several segments.
    let is_above = |used: &KeyUse| {
        used.kind == KeyUseKind::Read && used.key.ends_with('*') && is_within(&key, &used.key)
    };
    uses.retain(|used| is_within(&used.key, &key) || is_below_unknown(used) || is_above(used));
    let depth = segments(&key).count();
    Ok(uses.into_iter().partition(|used| {
        let mut known = segments(&used.key).zip(segments(&key)).take(depth);
        known.all(|(own, wanted)| own != "*" || wanted.parse::<u32>().is_ok())
            && !used.key.starts_with('*')
    }))
}
