//! Whether another file shows that no missing package has a name.
//!
//! Say that `global using Acme;` names a missing package, and that one file has `using Shop;` and
//! writes `Cart`. If `Acme` had a `Cart` too, that name would be ambiguous. So the file is a
//! *witness* that `Acme` has none, and `Cart` is an error in any file that lacks `using Shop;`.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_semantic::{
    BodySite, CompilationId, Fault, FileId, NameUse, Symbol, TypeId, Usage, Use,
};
use sharpsight_syntax::{Kind, Shape, Tree, occurrences};

use super::Judge;

/// Whether each type that was asked about has a witness in a compilation.
#[derive(Default)]
pub(super) struct Witnesses(Mutex<FxHashMap<(CompilationId, TypeId), bool>>);

impl Judge<'_> {
    /// Whether a witness shows that no namespace of a `global using` has the fault's name.
    pub(super) fn has_witness(&self, fault: &Fault, name_use: NameUse) -> bool {
        let (model, compilation) = (self.model, fault.place.file.compilation);
        let text = self.snapshot.outline(fault.place.file).text();
        // A generic type does not clash with a plain one of its name.
        let is_plain = text[fault.span.range()] == *fault.name.as_str()
            && !text[fault.span.end as usize..].trim_start().starts_with('<');
        if !is_plain || name_use == NameUse::Attribute {
            return false;
        }
        let namesakes = model.namesakes(fault, name_use).into_iter();
        namesakes.filter(|&id| model.type_def(id).arity == 0).any(|id| {
            let known = self.witnesses.0.lock().get(&(compilation, id)).copied();
            let found = known.unwrap_or_else(|| {
                self.snapshot.files_of(compilation).any(|file| self.is_witness(file, id))
            });
            self.witnesses.0.lock().insert((compilation, id), found);
            found
        })
    }

    fn is_witness(&self, file: FileId, id: TypeId) -> bool {
        let (def, outline) = (self.model.type_def(id), self.snapshot.outline(file));
        if !outline.may_mention(&def.name) || !imports_at_top(outline, &def.namespace, &def.name) {
            return false;
        }
        let text = outline.text();
        let is_simple_name = |found: &Use| {
            matches!(found.target, Ok(Symbol::Type(target)) if target == id)
                && found.usage != Usage::Doc
                && text[found.site.range()] == *def.name.as_str()
                && !text[..found.site.start as usize].trim_end().ends_with(['.', ':'])
        };
        self.snapshot.bodies(file).iter().enumerate().any(|(index, site)| {
            occurrences(&text[site.span.range()], &def.name).next().is_some()
                && self.lies_outside(site, &def.namespace)
                && (self.snapshot.facts(file, index, self.control))
                    .is_ok_and(|facts| facts.uses.iter().any(is_simple_name))
        })
    }

    /// Inside a namespace, its own types win over all that is imported.
    fn lies_outside(&self, site: &BodySite, namespace: &str) -> bool {
        let owner = match site.owner {
            Some(Symbol::Type(id)) => id,
            Some(Symbol::Member(id)) => self.model.member(id).owner,
            _ => return false,
        };
        let outermost = self.model.nesting(owner).last().unwrap_or(owner);
        let rest = self.model.type_def(outermost).namespace.as_str().strip_prefix(namespace);
        !rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// Whether a file imports a namespace on a level with the global usings, and has no directive that
/// would settle `name` before them.
fn imports_at_top(outline: &Tree, namespace: &str, name: &str) -> bool {
    let at_top = outline.root().children().filter(|it| it.kind() == Kind::UsingDirective);
    let mut imports = false;
    for directive in outline.usings() {
        match directive.shape() {
            Shape::UsingDirective { alias: Some(alias), .. } if alias.is(name) => return false,
            Shape::UsingDirective { alias: None, target, .. } => {
                imports |= target.text() == namespace;
            }
            _ => {}
        }
    }
    imports && at_top.count() == outline.usings().count()
}
