//! The names that may stand at a cursor.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{LocalKind, MemberKind, Qualifier, Scopes, Symbol, Visible};
use sharpsight_syntax::{Kind, Node, Shape, is_identifier_start, is_keyword, is_name_char};
use sharpsight_workspace::Control;

use super::{Cursor, Mended, PLACEHOLDER};
use crate::entity::{Entity, EntityKind};
use crate::error::AnalysisError;
use crate::signature::constructed_signature;

const KEYWORDS: &str = "abstract as async await base bool break byte case catch char class const \
    continue decimal default delegate do double else enum event false finally float for foreach get \
    if in init int interface internal is lock long nameof namespace new null object operator out \
    override params partial private protected public readonly record ref required return sealed set \
    short static string struct switch this throw true try typeof uint ulong using var virtual void \
    when where while yield";

pub struct Completion {
    pub name: String,
    /// A keyword has none.
    pub kind: Option<EntityKind>,
    /// A member's signature, or a type's full name.
    pub detail: Option<String>,
}

/// Each name once, the nearest first, that has the letters typed so far in their order.
pub fn completions(
    cursor: Cursor,
    limit: usize,
    control: &Control,
) -> Result<Vec<Completion>, AnalysisError> {
    let (before, after) = cursor.sides();
    let typed = &before[before.trim_end_matches(is_name_char).len()..];
    if typed.starts_with(|first| !is_identifier_start(first)) {
        return Ok(Vec::new());
    }
    let is_wanted = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        name.starts_with(is_identifier_start)
            && name.chars().all(is_name_char)
            && typed.chars().flat_map(char::to_lowercase).all(|it| letters.any(|own| own == it))
    };
    // The placeholder also keeps `in`, the start of `index`, from being read as a keyword.
    let ends_line = after.lines().next().is_none_or(|rest| rest.trim().is_empty());
    let endings = if ends_line { [";", "", ");", " x;"] } else { ["", ";", ")", " x;"] };
    for ending in endings {
        let Some(mended) = Mended::new(cursor, &format!("{PLACEHOLDER}{ending}"), control)? else {
            break;
        };
        if let Some(mut found) = mended.completions(&is_wanted, limit)? {
            let mut seen = FxHashSet::default();
            found.retain(|it| seen.insert(it.name.clone()));
            found.truncate(limit);
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

impl Mended<'_> {
    /// It gives `None` if the text does not parse or bind so that the cursor is on a name.
    fn completions(
        &self,
        is_wanted: &dyn Fn(&str) -> bool,
        limit: usize,
    ) -> Result<Option<Vec<Completion>>, AnalysisError> {
        let (node, semantics) = (self.node_at(self.offset), self.snapshot.semantics(self.control));
        let Some(site) = self.site().filter(|_| node.kind() == Kind::Name) else { return Ok(None) };
        if let Some(Shape::MemberAccess { target, name }) = node.parent().map(Node::shape)
            && name == node
        {
            let members =
                self.qualifier(target)?.map(|it| semantics.visible_after(site, it, is_wanted));
            return Ok(members.map(|members| self.describe(members, limit)));
        }
        let mut found = Vec::new();
        if let Some(creation) = creation_initialized_by(node)
            && let Some(created @ Qualifier::Value(_)) = self.qualifier(creation)?
        {
            let mut members = semantics.visible_after(site, created, is_wanted);
            let model = self.snapshot.model();
            members.retain(|it| {
                it.member.as_ref().is_some_and(|it| model.member(it.id).kind != MemberKind::Method)
            });
            found = self.describe(members, limit);
        }
        found.extend(self.locals().into_iter().filter(|it| is_wanted(&it.name)));
        let (members, types): (Vec<_>, Vec<_>) =
            semantics.visible_at(site, is_wanted).into_iter().partition(|it| it.member.is_some());
        found.extend(self.describe(members, limit));
        let keyword = |word: &str| Completion { name: word.to_owned(), kind: None, detail: None };
        found.extend(KEYWORDS.split(' ').filter(|word| is_wanted(word)).map(keyword));
        found.extend(self.describe(types, limit));
        Ok(Some(found))
    }

    /// The variables that are declared before the cursor, and the local functions.
    fn locals(&self) -> Vec<Completion> {
        let (tree, mut found) = (self.snapshot.outline(self.file), Vec::new());
        let scopes = Scopes::around(tree, self.offset);
        for local in scopes.all_at(self.offset) {
            let kind = match local.kind {
                LocalKind::Function => EntityKind::Method,
                _ if local.declared.end > self.offset => continue,
                LocalKind::Parameter | LocalKind::LambdaParameter => EntityKind::Parameter,
                LocalKind::TypeParameter => EntityKind::TypeParameter,
                _ => EntityKind::Local,
            };
            found.push(Completion { name: escaped(&local.name), kind: Some(kind), detail: None });
        }
        found.reverse();
        // The members of a type see the parameters of its primary constructor.
        let innermost = tree.node_at(self.offset);
        let types = innermost
            .ancestors()
            .filter(|it| matches!(it.kind(), Kind::TypeDecl | Kind::Extension));
        for node in types.take(1).flat_map(Node::children) {
            if let Shape::Parameter { name, .. } = node.shape() {
                found.push(Completion {
                    name: escaped(&name.name()),
                    kind: Some(EntityKind::Parameter),
                    detail: None,
                });
            }
        }
        found
    }

    fn describe(&self, mut all: Vec<Visible>, limit: usize) -> Vec<Completion> {
        let mut seen = FxHashSet::default();
        all.retain(|it| seen.insert(it.name));
        let describe = |visible: Visible| {
            let entity = Entity::new(&self.snapshot, visible.symbol);
            let detail = match (&visible.member, visible.symbol) {
                (Some(member), _) => Some(constructed_signature(self.snapshot.model(), member)),
                (None, Symbol::Type(_)) => Some(entity.full_name()),
                _ => None,
            };
            Completion { name: escaped(&visible.name), kind: Some(entity.kind()), detail }
        };
        all.into_iter().take(limit).map(describe).collect()
    }
}

fn escaped(name: &str) -> String {
    format!("{}{name}", if is_keyword(name) { "@" } else { "" })
}

/// The `new Cart { ... }` in whose braces a name starts an element.
fn creation_initialized_by(name: Node) -> Option<Node> {
    let element = name
        .parent()
        .filter(|it| matches!(it.shape(), Shape::Assignment { left, .. } if left == name));
    let list = element.unwrap_or(name).parent().filter(|it| it.kind() == Kind::Initializer)?;
    list.parent().filter(|it| it.kind() == Kind::ObjectCreation)
}
