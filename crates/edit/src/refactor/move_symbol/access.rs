//! Makes `internal` what is private and would be out of reach after a move, and says so.
//!
//! Nothing becomes `public` or `protected`, which would widen an API. The proof refuses such a move.

use sharpsight_navigation::{Entity, EntityKind, EntitySet, distinct};
use sharpsight_semantic::{Access, Symbol};
use sharpsight_syntax::{Kind, Span, lexemes};

use super::{Draft, Move};
use crate::EditError;
use crate::change::Text;
use crate::code::declarations::Declaration;

fn is_private(entity: Entity) -> bool {
    match entity.symbol {
        Symbol::Type(id) => entity.model().type_def(id).access == Access::Private,
        Symbol::Member(id) => {
            entity.model().member(id).access == Access::Private && !entity.is_synthesized()
        }
        _ => false,
    }
}

impl<'s> Move<'s> {
    pub fn widen(&self, draft: &mut Draft<'s>) -> Result<(), EditError> {
        let mut hidden = Vec::new();
        if is_private(self.entity) && self.is_used_from_outside()? {
            hidden.push(self.entity);
        }
        let names = self.pieces.iter().flat_map(|piece| &piece.reading.names);
        let used = names
            .filter(|name| self.is_moved(&name.part))
            .flat_map(|name| name.symbol.iter().chain(&name.target).chain(&name.rivals));
        hidden
            .extend(used.map(|&it| self.entity.related(it)).filter(|&it| self.is_out_of_reach(it)));
        let mut hidden = distinct(hidden);
        // What is internal cannot show a private type in its signature.
        let mut next = 0;
        while let Some(&entity) = hidden.get(next) {
            next += 1;
            for shown in types_shown_by(entity).into_iter().filter(|&it| is_private(it)) {
                if hidden.iter().all(|it| it.symbol != shown.symbol) {
                    hidden.push(shown);
                }
            }
        }
        for declaration in hidden.iter().flat_map(|&it| Declaration::all_of(it)) {
            make_internal(&declaration, draft)?;
        }
        // What other files come to see may capture their names. Some members are used without a name.
        let filter = &mut draft.plan.intent.filter;
        filter.words.extend(hidden.iter().map(|it| it.name().to_owned()));
        filter.accepts_all |= hidden.iter().any(|it| {
            matches!(
                it.kind(),
                EntityKind::Constructor | EntityKind::Operator | EntityKind::Indexer
            )
        });
        if !hidden.is_empty() {
            let mut names: Vec<_> = hidden.iter().map(Entity::short_name).collect();
            names.dedup();
            draft.plan.notes.push(format!("private becomes internal: {}", names.join(", ")));
        }
        Ok(())
    }

    fn is_used_from_outside(&self) -> Result<bool, EditError> {
        if self.target.ty.is_none() {
            return Ok(true);
        }
        for source in self.users()? {
            let reading = self.reader.read(source)?;
            let mut uses = reading.names.iter().filter(|name| self.is_used_by(name));
            if uses.any(|name| !self.is_moved(&name.part) && !self.is_in_target(&reading, name)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_out_of_reach(&self, used: Entity) -> bool {
        let is_moved =
            || self.itself.contains(used.model(), used.symbol) || used.is_within(&self.itself);
        let is_around_target =
            |holder| self.target.ty.is_some_and(|ty| ty.is_within(&EntitySet::of(holder)));
        is_private(used)
            && used.assembly().is_none()
            && !is_moved()
            && !used.containing_type().is_some_and(is_around_target)
    }
}

fn types_shown_by(entity: Entity) -> Vec<Entity> {
    let model = entity.model();
    let mut open = match entity.symbol {
        Symbol::Member(id) => {
            let signature = model.signature(id);
            signature.parameters.iter().map(|it| it.ty).chain([signature.ty]).collect()
        }
        Symbol::Type(id) => Vec::from_iter(model.bases(id).base),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    while let Some(ty) = open.pop() {
        found.extend(model.definition(ty).map(|id| entity.related(Symbol::Type(id))));
        open.extend(model.kind(ty).components());
    }
    found
}

fn make_internal(declaration: &Declaration, draft: &mut Draft) -> Result<(), EditError> {
    let (document, node) = (&declaration.document, declaration.node());
    let last_attribute = node.children().rfind(|it| it.kind() == Kind::Attribute);
    let start = last_attribute.map_or(node.span().start, |it| it.span().end);
    let header = &document.text()[start as usize..declaration.name_at as usize];
    let tokens =
        lexemes(header).into_iter().map(|it| Span::new(start + it.span.start, start + it.span.end));
    let text_of = |span: &Span| &document.text()[span.range()];
    let tokens: Vec<_> = tokens.filter(|it| !matches!(text_of(it), "]" | ",")).collect();
    if let Some(&private) = tokens.iter().find(|it| text_of(it) == "private") {
        draft.plan.change.replace(document.part(private)?, "internal");
    } else if let Some(&first) = tokens.first() {
        let first = document.part(first)?;
        draft.plan.change.replace(first.clone(), Text::of("internal ").then(first));
    }
    Ok(())
}
