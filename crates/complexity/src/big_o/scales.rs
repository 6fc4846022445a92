//! Guesses how large a collection gets, from where it comes. This only orders leads, and has no
//! say in any bound.
//!
//! The ids that a method is handed, or the rows of a query, may be thousands. The few users of one
//! session, or the providers that a service was given, seldom are.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_semantic::{Bound, BoundId, Symbol, Ty, TypeKind};
use sharpsight_syntax::BinaryOp;

use super::keys;
use super::library::has;
use super::walker::Walker;

/// The variants go from the largest to the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    /// A parameter, or what a query gave.
    Bulk,
    /// The result of other code, or a part of a parameter.
    Unknown,
    /// What one object holds, or the distinct keys of something.
    Few,
    /// Batches, enums, a static table, or the parts of a string. A loop over these has no lead.
    Harmless,
}

/// What the walk has seen of where collections come from.
#[derive(Default)]
pub struct Scales {
    /// The calls that run a request.
    pub fetched: FxHashSet<BoundId>,
    /// By key, the scale of the loop that fills a collection.
    filled: FxHashMap<String, Scale>,
}

/// What these give is as large as a declaration, whatever the data.
const REFLECTING: &str = "GetCustomAttributes GetProperties GetFields GetMethods GetParameters \
                          GetConstructors GetInterfaces GetGenericArguments";
/// So many steps are followed towards a collection's origin.
const MAX_STEPS: usize = 16;

impl Walker<'_> {
    /// Notes that the current place adds to a collection.
    pub fn note_filling(&mut self, key: &str) {
        let loops = self.loops.iter().skip(self.depth_of(key));
        let Some(scale) = loops.filter_map(|it| Some(self.scale(it.data?))).min() else { return };
        // What is added only at times is fewer.
        let is_filtered = self.loops.last().is_some_and(|it| self.branches.depth > it.branches + 1);
        let scale = if is_filtered { scale.max(Scale::Unknown) } else { scale };
        let known = self.scales.filled.entry(key.to_owned()).or_insert(scale);
        *known = scale.min(*known);
    }

    /// Follows a collection back through operators and locals.
    pub fn scale(&self, collection: BoundId) -> Scale {
        let code = self.code;
        let (mut id, mut at_most) = (collection, Scale::Bulk);
        for _ in 0..MAX_STEPS {
            id = code.bare(id);
            if self.holds_enums(id) || code.key(id).is_some_and(|key| self.has_pinned_count(&key)) {
                return Scale::Harmless;
            }
            at_most = at_most.max(match code.member_name(id) {
                Some("Chunk" | "Split" | "GetValues") => Scale::Harmless,
                Some(name) if has(REFLECTING, name) => Scale::Harmless,
                Some("GroupBy" | "ToLookup" | "Take") => Scale::Few,
                _ => Scale::Bulk,
            });
            match self.source_of(id) {
                Some(source) => id = source,
                None => break,
            }
        }
        at_most.max(self.scale_of_origin(id))
    }

    /// The collection that another is made from.
    fn source_of(&self, id: BoundId) -> Option<BoundId> {
        let code = self.code;
        match code.shape(id) {
            _ if self.scales.fetched.contains(&id) => None,
            Bound::Variable { .. } if self.filled_scale(id).is_none() => {
                Some(code.resolved(id, &self.writes)).filter(|&value| value != id)
            }
            Bound::Await { get_awaiter, .. } => code.subject(get_awaiter),
            Bound::Query { translation: inner }
            | Bound::IdentitySelect { source: inner }
            | Bound::Binary { left: inner, op: BinaryOp::Coalesce, .. } => Some(inner),
            Bound::Call { .. } | Bound::Unresolved { .. } if code.key(id).is_none() => {
                let is_operator = code.member_name(id).is_none() || !code.calls_own_code(id);
                let is_data = |&it: &BoundId| {
                    code.is_sequence(it)
                        || code.type_name(it).contains("Task")
                        || code.ty(it).is_some_and(|ty| code.model.is_unknown(ty))
                };
                code.subject(id).filter(|it| is_operator && is_data(it))
            }
            Bound::Member { receiver, .. }
                if code.member_name(id).is_some_and(|name| has("Keys Values", name)) =>
            {
                receiver
            }
            _ => None,
        }
    }

    /// An enum has few values.
    fn holds_enums(&self, id: BoundId) -> bool {
        let model = self.code.model;
        let is_enum = |&ty: &Ty| {
            model.definition(ty).is_some_and(|id| model.type_def(id).kind == TypeKind::Enum)
        };
        let parts = self.code.ty(id).map(|ty| model.kind(ty).components());
        matches!(parts.as_deref(), Some([element]) if is_enum(element))
    }

    fn filled_scale(&self, id: BoundId) -> Option<Scale> {
        let key = self.code.key(id).filter(|key| keys::is_local(key))?;
        self.scales.filled.get(&key).copied()
    }

    fn scale_of_origin(&self, id: BoundId) -> Scale {
        let code = self.code;
        if self.scales.fetched.contains(&id) || has("DbSet IQueryable", code.type_name(id)) {
            return Scale::Bulk;
        }
        if let Some(scale) = self.filled_scale(id) {
            return scale;
        }
        match code.shape(id) {
            Bound::Variable { symbol: Symbol::Parameter { owner, .. }, .. } => {
                let is_own = owner.is_none_or(|it| code.model.member(it).name != ".ctor");
                if is_own { Scale::Bulk } else { Scale::Few }
            }
            Bound::Member { member, .. } if code.model.member(member.id).is_static() => {
                Scale::Harmless
            }
            Bound::Member { receiver: Some(receiver), .. } => match code.bare_shape(receiver) {
                Bound::Variable { symbol: Symbol::Parameter { .. }, .. } => Scale::Unknown,
                _ => Scale::Few,
            },
            Bound::Collection { .. } | Bound::ArrayCreation { .. } => Scale::Few,
            _ => Scale::Unknown,
        }
    }

    /// Whether the function leaves unless a collection has a certain count, as after
    /// `if (users.Count != 1) throw …`.
    fn has_pinned_count(&self, key: &str) -> bool {
        let code = self.code;
        let pins = |id| {
            let Some((count, BinaryOp::NotEqual | BinaryOp::Greater, limit)) = code.binary(id)
            else {
                return false;
            };
            code.integer(limit).is_some_and(|limit| (1..=20).contains(&limit))
                && code
                    .subject_of_any(count, &["Count", "Length"])
                    .is_some_and(|it| code.is_key(it, key))
        };
        self.unit.guards.iter().any(|&condition| code.subtree(condition).any(pins))
    }

    /// What a finding calls a collection: the variable that a chain of operators starts at.
    pub fn short_label(&self, collection: BoundId) -> String {
        let code = self.code;
        let mut id = code.bare(collection);
        while code.key(id).is_none()
            && code.member_name(id).is_some()
            && let Some(source) = self.source_of(id)
        {
            id = code.bare(source);
        }
        code.description(id)
    }
}
