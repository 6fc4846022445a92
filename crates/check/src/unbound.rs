//! Names that were bound to source before a change, and that nothing binds after it.
//!
//! While a package is missing, an unknown name is mostly in doubt, since the package may declare
//! it. But if `Voucher` meant a class of the solution a moment ago, the change has broken that use.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Entity};
use sharpsight_semantic::{Code, FileId, Name, Symbol, Usage, Use};
use sharpsight_syntax::{Node, Shape, Span, Tree};
use sharpsight_workspace::{Control, Snapshot};

use crate::Diagnostic;

/// A use that has lost its meaning, though its line is as it was.
pub(crate) struct Unbound<'s> {
    pub file: FileId,
    pub site: Span,
    pub name: Name,
    was: Entity<'s>,
    usage: Usage,
}

/// What tells a place in one version of a file from all but its like in the other.
#[derive(PartialEq, Eq, Hash)]
struct Spot<'t> {
    line: &'t str,
    column: usize,
}

impl<'t> Spot<'t> {
    fn of(tree: &'t Tree, offset: u32) -> Self {
        let (text, offset) = (tree.text(), offset as usize);
        let start = text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let end = text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length);
        Spot { line: text[start..end].trim(), column: text[start..offset].trim_start().len() }
    }
}

/// The uses that `now`, a file of `after`, has lost since it was the file `then` of `before`.
pub(crate) fn unbound_uses<'s>(
    (before, then): (&'s Snapshot, FileId),
    (after, now): (&Snapshot, FileId),
    control: &Control,
) -> Result<Vec<Unbound<'s>>, AnalysisError> {
    let (old_tree, new_tree) = (before.outline(then), after.outline(now));
    let mut fresh = FxHashMap::<_, Vec<Span>>::default();
    for &(name, site) in after.findings(now, control)?.flat_map(|body| &body.unresolved) {
        fresh.entry((name, Spot::of(new_tree, site.start))).or_default().push(site);
    }
    for &(name, site) in before.findings(then, control)?.flat_map(|body| &body.unresolved) {
        fresh.remove(&(name, Spot::of(old_tree, site.start)));
    }
    if fresh.is_empty() || sees_more((before, then), (after, now)) {
        return Ok(Vec::new());
    }
    let names: FxHashSet<Name> = fresh.keys().map(|&(name, _)| name).collect();

    let mut found = Vec::new();
    for (index, body) in before.bodies(then).iter().enumerate() {
        let text = &old_tree.text()[body.span.range()];
        if !names.iter().any(|name| text.contains(name.as_str())) {
            continue;
        }
        for Use { site, usage, target, .. } in &before.facts(then, index, control)?.uses {
            let Ok(symbol) = *target else { continue };
            let name = Name::from(&old_tree.text()[site.range()]);
            if names.contains(&name)
                && is_written(before, symbol)
                && let Some(sites) = fresh.remove(&(name, Spot::of(old_tree, site.start)))
            {
                let (was, usage) = (Entity::new(before, symbol), *usage);
                found.extend(sites.into_iter().map(|site| Unbound {
                    file: now,
                    site,
                    name,
                    was,
                    usage,
                }));
            }
        }
    }
    Ok(found)
}

/// Whether the change brought a missing package or a `using` for one, which may declare the names
/// now. That is how a class of one's own is replaced by a package's.
fn sees_more((before, then): (&Snapshot, FileId), (after, now): (&Snapshot, FileId)) -> bool {
    let was_missing: FxHashSet<_> = before.missing_references(then.compilation).collect();
    if after.missing_references(now.compilation).any(|name| !was_missing.contains(name)) {
        return true;
    }
    let model = after.model();
    let is_of_source = |directive: &str| {
        let mut namespaces = model.compilation_ids().flat_map(|id| model.source_namespaces(id));
        namespaces.any(|namespace| directive.ends_with(&format!(" {namespace};")))
    };
    let had = directives_over(before, then);
    directives_over(after, now).into_iter().any(|it| !had.contains(it) && !is_of_source(it))
}

/// The text of a file's own `using`s, and of the global ones of its compilation.
fn directives_over(snapshot: &Snapshot, file: FileId) -> FxHashSet<&str> {
    let is_global =
        |it: &Node<'_>| matches!(it.shape(), Shape::UsingDirective { is_global: true, .. });
    let others = snapshot.files_of(file.compilation).map(|id| snapshot.outline(id));
    let global = others.flat_map(|tree| tree.root().children().filter(is_global));
    snapshot.outline(file).usings().chain(global).map(Node::text).collect()
}

/// Whether someone declared it in the solution's source.
fn is_written(snapshot: &Snapshot, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Type(_) | Symbol::Member(_) => {
            let places = Entity::new(snapshot, symbol).places();
            places.iter().any(|place| snapshot.source(place.file).is_written_csharp())
        }
        Symbol::Local { .. } | Symbol::Parameter { .. } | Symbol::LambdaParameter { .. } => true,
        Symbol::TypeParameter(_) => true,
        Symbol::Namespace(_) | Symbol::Element(_) | Symbol::Structural(_) => false,
    }
}

impl Unbound<'_> {
    /// The error, for a use of which the binder said nothing because an unknown base class may
    /// declare the name. There is none for a use that only follows from another, such as `Amount`
    /// in `voucher.Amount` once `Voucher` is gone.
    pub fn error(&self, after: &Snapshot) -> Option<Diagnostic> {
        let before_name = after.outline(self.file).text()[..self.site.start as usize].trim_end();
        let is_simple_name = !before_name.ends_with('.');
        let names_type = matches!(
            self.usage,
            Usage::Type | Usage::New | Usage::Base | Usage::Attribute | Usage::Using
        );
        let code = match self.was.symbol {
            Symbol::Member(_) if names_type => return None,
            Symbol::Member(_) if !self.has_left_its_type(after) => return None,
            Symbol::Member(_) if !is_simple_name && self.was.is_static() => 117,
            Symbol::Member(_) if !is_simple_name => 1061,
            _ if !is_simple_name => return None,
            _ if names_type => 246,
            _ => 103,
        };
        let message = format!(
            "{} is gone or out of reach, so {} means nothing",
            self.was.full_name(),
            self.name
        );
        Some(Diagnostic::error(after, self.file, self.site, Code(code), message))
    }

    /// Whether the member's type is still there, and neither has nor inherits one of its name.
    fn has_left_its_type(&self, after: &Snapshot) -> bool {
        let Some(owner) = self.was.declaring_type() else { return false };
        let model = after.model();
        let project = owner.compilation().map(|id| &owner.model().input(id).assembly_name);
        let mut all = model.compilation_ids();
        let Some(home) = all.find(|&id| Some(&model.input(id).assembly_name) == project) else {
            return false;
        };
        let owner_id = owner.id();
        let types = after.files_of(home).flat_map(|file| model.types_in(file)).map(|(id, _)| id);
        let mut namesakes = types.filter(|&id| {
            model.type_def(id).name == sharpsight_navigation::name_of(owner.model(), owner.symbol)
        });
        let Some(now) = namesakes.find(|&id| model.doc_id(Symbol::Type(id)) == owner_id) else {
            return false;
        };
        let supertypes = model.self_and_supertypes(model.instance_type(now));
        let mut holders = supertypes.filter_map(|ty| model.definition(ty));
        holders.all(|id| model.members_named(id, self.name).is_empty())
    }
}
