//! [`Speller`]: writes types as the code at a place would, and notes the `using`s that it needs.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use sharpsight_semantic::{BodySite, Model, Qualify, Ty, TyKind, TypeId, TypeName};
use sharpsight_syntax::is_name_char;

use super::{Document, usings};
use crate::EditError;
use crate::change::SourceChange;

pub(crate) struct Speller<'d, 's> {
    document: &'d Document<'s>,
    site: Option<&'s BodySite>,
    /// The namespaces that the file must import for what has been spelled.
    needed: BTreeSet<String>,
}

/// `Shop.Cart.Line`, which is the same in every framework.
fn dotted(model: &Model, id: TypeId) -> String {
    let mut names: Vec<_> = model.nesting(id).map(|id| model.type_def(id).name.as_str()).collect();
    let outermost = model.nesting(id).last().unwrap_or(id);
    names.extend(Some(model.type_def(outermost).namespace.as_str()).filter(|it| !it.is_empty()));
    names.reverse();
    Qualify::Source.name(&names.join("."))
}

impl<'d, 's> Speller<'d, 's> {
    pub fn at(document: &'d Document<'s>, offset: u32) -> Self {
        Self { document, site: document.site_at(offset), needed: BTreeSet::new() }
    }

    /// It gives `None` for a type that has no name: an anonymous one, or one that is not known.
    pub fn ty(&mut self, ty: Ty) -> Option<String> {
        let model = self.document.snapshot.model();
        let (mut open, mut definitions) = (vec![ty], Vec::new());
        while let Some(ty) = open.pop() {
            match model.kind(ty) {
                TyKind::Anonymous(_) | TyKind::AnonymousDelegate(_) => return None,
                TyKind::Unknown { name, .. } if name.is_empty() => return None,
                TyKind::Named { def, .. } => definitions.extend(model.nesting(*def)),
                _ => {}
            }
            open.extend(model.kind(ty).components());
        }
        let mut text = model.display(ty, Qualify::Source);
        // A nested type comes before the one around it, since it may be in scope by itself.
        definitions.sort_by_cached_key(|&id| Reverse(dotted(model, id).len()));
        for id in definitions {
            let full = format!("global::{}", dotted(model, id));
            let ends_name = |&at: &usize| !text[at + full.len()..].starts_with(is_name_char);
            let starts: Vec<_> =
                text.match_indices(&full).map(|(at, _)| at).filter(ends_name).collect();
            if let Some(short) = starts.first().and_then(|_| self.short_name(id)) {
                for at in starts.into_iter().rev() {
                    text.replace_range(at..at + full.len(), &short);
                }
            }
        }
        Some(text)
    }

    /// The name of a type of the framework, such as `Task`, without its type arguments.
    pub fn named(&mut self, namespace: &str, name: &str, arity: u16) -> String {
        let model = self.document.snapshot.model();
        let id = model.find_type(self.document.file.compilation, namespace, name, arity);
        id.and_then(|id| self.short_name(id)).unwrap_or_else(|| format!("{namespace}.{name}"))
    }

    /// The name of a definition, without its type arguments.
    pub fn definition(&mut self, id: TypeId) -> String {
        let model = self.document.snapshot.model();
        let def = model.type_def(id);
        self.short_name(id).unwrap_or_else(|| match def.enclosing {
            Some(outer) => {
                format!("{}.{}", self.definition(outer), Qualify::Source.name(&def.name))
            }
            None => dotted(model, id),
        })
    }

    /// The shortest name of a definition. A nested one that is not in scope has none of its own.
    fn short_name(&mut self, id: TypeId) -> Option<String> {
        let (snapshot, model) = (self.document.snapshot, self.document.snapshot.model());
        let def = model.type_def(id);
        let meaning =
            |site| snapshot.uncancellable_semantics().type_name(site, def.name, def.arity.into());
        let simple = Qualify::Source.name(&def.name);
        match self.site.map(meaning) {
            Some(TypeName::Of(found)) if dotted(model, found) == dotted(model, id) => Some(simple),
            _ if def.enclosing.is_some() => None,
            Some(TypeName::Free) if !self.document.is_markup() && !def.namespace.is_empty() => {
                self.needed.insert(Qualify::Source.name(&def.namespace));
                Some(simple)
            }
            _ if def.namespace.is_empty() => None,
            _ => Some(dotted(model, id)),
        }
    }

    /// The namespaces that the spelled types need, for a caller that adds the directives itself.
    pub fn into_needed(self) -> BTreeSet<String> {
        self.needed
    }

    /// Adds the `using` directives that the spelled types need.
    pub fn finish(self, change: &mut SourceChange) -> Result<(), EditError> {
        self.needed.iter().try_for_each(|namespace| usings::add(change, self.document, namespace))
    }
}
