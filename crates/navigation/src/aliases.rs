//! The names that `using Ledger = Dictionary<string, int>;` declares.
//!
//! The binder sees through an alias, so a use of one is bound to its target. This file tells such
//! uses by their spelling and their scope. As an entity, an alias is a local of its directive.

use sharpsight_semantic::{FileId, MemberKind, Role, Symbol, Use};
use sharpsight_syntax::{Kind, Name, Node, Shape, Span, Tree, identifier_at};
use sharpsight_workspace::Snapshot;

use crate::entity::{Entity, name_of};
use crate::location::At;

/// All the aliases that have one name.
pub struct Aliases<'s> {
    snapshot: &'s Snapshot,
    name: Name,
    directives: Vec<Directive<'s>>,
}

struct Directive<'s> {
    name_at: At,
    is_global: bool,
    /// The file or the namespace declaration that has it.
    scope: Node<'s>,
    target: &'s str,
}

fn directives_in(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let holds_usings = |node: Node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace);
    tree.root().descendants_where(holds_usings).filter(|node| node.kind() == Kind::UsingDirective)
}

/// The alias whose directive has its name at an offset.
pub(crate) fn declared_at(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Entity<'_>> {
    let node = snapshot.outline(file).node_at(offset);
    let Shape::UsingDirective { alias: Some(alias), .. } = node.shape() else { return None };
    let at = alias.span().start;
    let symbol = Symbol::Local { name: alias.name(), at };
    alias
        .span()
        .contains(offset)
        .then_some(Entity { declared_at: Some((file, at)), ..Entity::new(snapshot, symbol) })
}

impl<'s> Entity<'s> {
    pub fn is_alias(&self) -> bool {
        self.declared_at.is_some_and(|(file, at)| declared_at(self.snapshot, file, at).is_some())
    }

    /// The only files that can use a local, a lambda's parameter or an alias. Anything else has
    /// no such list.
    pub fn own_files(&self) -> Option<Vec<FileId>> {
        let (Symbol::Local { .. } | Symbol::LambdaParameter { .. }, Some((file, at))) =
            (self.symbol, self.declared_at)
        else {
            return None;
        };
        let (snapshot, copies) = (self.snapshot, &self.snapshot.source(file).ids);
        let is_global = matches!(
            snapshot.outline(file).node_at(at).shape(),
            Shape::UsingDirective { is_global: true, .. }
        );
        Some(match is_global {
            true => copies.iter().flat_map(|copy| snapshot.files_of(copy.compilation)).collect(),
            false => copies.clone(),
        })
    }
}

impl<'s> Aliases<'s> {
    pub fn named(snapshot: &'s Snapshot, name: &str) -> Self {
        let mut directives = Vec::new();
        let files = snapshot.files().iter().flat_map(|file| &file.ids);
        for &file in files.filter(|&&file| snapshot.outline(file).may_mention(name)) {
            for node in directives_in(snapshot.outline(file)) {
                if let Shape::UsingDirective { is_global, alias: Some(alias), target, .. } =
                    node.shape()
                    && alias.name() == name
                    && let Some(scope) = node.parent()
                {
                    let name_at = (file, alias.span().start);
                    directives.push(Directive { name_at, is_global, scope, target: target.text() });
                }
            }
        }
        Self { snapshot, name: name.into(), directives }
    }

    /// Each of them, once for all the compilations of its file.
    pub(crate) fn entities(&self) -> Vec<Entity<'s>> {
        let first_copies = self
            .directives
            .iter()
            .map(|it| it.name_at)
            .filter(|&(file, _)| self.snapshot.source(file).ids.first() == Some(&file));
        first_copies.filter_map(|(file, at)| declared_at(self.snapshot, file, at)).collect()
    }

    /// The alias through which a use goes, if it goes through one of these.
    pub fn used_by(&self, file: FileId, used: &Use) -> Option<Entity<'s>> {
        if self.directives.is_empty() || !matches!(used.role, Role::Name | Role::New | Role::Doc) {
            return None;
        }
        let (snapshot, model) = (self.snapshot, self.snapshot.model());
        let named = match used.target {
            Ok(Symbol::Member(id)) if model.member(id).kind == MemberKind::Constructor => {
                Some(Symbol::Type(model.member(id).owner))
            }
            Ok(symbol @ (Symbol::Type(_) | Symbol::Namespace(_))) => Some(symbol),
            Ok(Symbol::Structural(_)) | Err(_) => None,
            Ok(_) => return None,
        };
        let directive = self.in_scope(file, used.site.start)?;
        // A type of that very name may be nearer than the alias, and so be another than its target.
        if let Some(symbol) = named.filter(|&symbol| name_of(model, symbol) == self.name) {
            let target = directive.target.trim_start_matches("global::").split('<').next()?;
            let own = Entity::new(snapshot, symbol).full_name();
            own.split('<').next().filter(|own| own.ends_with(target))?;
        }
        declared_at(snapshot, directive.name_at.0, directive.name_at.1)
    }

    /// The alias that the simple name at an offset can mean.
    pub(crate) fn at(&self, file: FileId, offset: u32) -> Option<Entity<'s>> {
        let (file, at) = self.in_scope(file, offset)?.name_at;
        declared_at(self.snapshot, file, at)
    }

    fn in_scope(&self, file: FileId, offset: u32) -> Option<&Directive<'s>> {
        let tree = self.snapshot.outline(file);
        let (span, spelled): (Span, _) = identifier_at(tree.text(), offset)?;
        let before = tree.text()[..offset as usize].trim_end();
        let is_qualified = before.ends_with('.') || before.ends_with("::");
        if *spelled != *self.name
            || is_qualified
            || tree.text()[span.end as usize..].starts_with('<')
        {
            return None;
        }
        // A directive does not see the aliases that stand beside it.
        let own_scope = tree
            .node_at(offset)
            .ancestors()
            .find(|it| it.kind() == Kind::UsingDirective)
            .and_then(Node::parent);
        let is_seen = |it: &&Directive| {
            let (declaring, _) = it.name_at;
            if it.is_global {
                declaring.compilation == file.compilation
                    && own_scope.is_none_or(|scope| scope.parent().is_some())
            } else {
                declaring == file && it.scope.span().contains(offset) && own_scope != Some(it.scope)
            }
        };
        self.directives
            .iter()
            .filter(is_seen)
            .min_by_key(|it| (it.is_global, it.scope.span().len()))
    }
}
