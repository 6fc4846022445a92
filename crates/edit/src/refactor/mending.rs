//! Mends the names whose meaning a plan would change only because the scopes around them change.
//!
//! Binding the result shows these exactly, so no refactoring has to foresee them. A name that
//! another would hide gets its qualifier, and a `using` for a namespace that is gone is removed.

use sharpsight_navigation::{AnalysisError, EntitySet, inputs_of, project_of};
use sharpsight_semantic::{Model, Qualify, Role, Symbol, TypeId, Usage};
use sharpsight_syntax::Span;
use sharpsight_workspace::{Control, Snapshot};

use super::Plan;
use crate::change::{Text, remove_using_items};
use crate::code::layout::{line_after, line_before};
use crate::code::reading::{Import, Reader, Reading};
use crate::code::uses::{Name, Through, dotted, namespace_of};
use crate::proof::Difference;

/// The first round writes full names. The second adds `global::` where those are hidden too.
pub(super) const ROUNDS: usize = 2;

/// What a plan moves, which the full names must follow.
#[derive(Default)]
pub struct Mending {
    pub moved: EntitySet,
    /// The full name of the namespace or the type that it moves to.
    pub container: String,
}

impl Mending {
    /// The full name, after the change, of what holds a symbol. A generic type has none.
    fn container_of(&self, model: &Model, symbol: Symbol) -> Option<String> {
        if self.moved.contains(model, symbol) {
            return Some(self.container.clone());
        }
        let name_of_type = |id: TypeId| {
            let def = model.type_def(id);
            let outer = self.container_of(model, Symbol::Type(id)).filter(|_| def.arity == 0)?;
            Some(dotted(&outer, &Qualify::Source.name(&def.name)))
        };
        match symbol {
            Symbol::Namespace(name) => {
                Some(Qualify::Source.name(name.rsplit_once('.').unwrap_or_default().0))
            }
            Symbol::Type(id) => match model.type_def(id).enclosing {
                Some(outer) => name_of_type(outer),
                None => Some(Qualify::Source.name(namespace_of(model, id))),
            },
            Symbol::Member(id) => name_of_type(model.member(id).owner),
            _ => None,
        }
    }
}

impl Plan {
    /// Gives a name another qualifier, which ends in its dot, or is empty.
    pub(crate) fn requalify(&mut self, name: &Name, qualifier: &str) {
        // The constructor of an attribute or a base is known by the start of the whole name.
        if name.role == Role::New && name.at == name.whole().span.start {
            for offset in [name.at, name.offset()] {
                self.intent.rebound.insert((name.part.file.path.clone(), offset));
            }
        }
        self.change.withdraw(&name.whole());
        self.change.replace(name.whole(), Text::of(qualifier).then(name.part.clone()));
    }

    /// Gives whether it has changed the plan.
    pub(super) fn mend(
        &mut self,
        (before, after): (&Snapshot, &Snapshot),
        differences: &[Difference],
        round: usize,
        control: &Control,
    ) -> Result<bool, AnalysisError> {
        let Some(mending) = self.mending.take() else { return Ok(false) };
        let reader = Reader::new(before, control);
        let mut is_changed = round == 0 && self.drop_using_items(&reader, after)?;
        let mut lost: Vec<_> = differences.iter().filter_map(|it| it.was).collect();
        lost.sort_by_key(|&((file, _), _)| file);
        for in_file in lost.chunk_by(|a, b| a.0.0 == b.0.0) {
            let file = in_file[0].0.0;
            let reading = reader.read(before.source(file))?;
            for &((_, offset), symbol) in in_file {
                let (source, offset) = before.authored_at(file, offset);
                let is_it = |name: &&Name| {
                    name.file == file
                        && name.offset() == offset
                        && name.target == Some(symbol)
                        && name.part.file.path == source.path
                };
                if let Some(name) = reading.names.iter().find(is_it).filter(|it| it.is_spelled) {
                    is_changed |= if imports_nothing_now(after, name, symbol, round) {
                        self.drop_directive(&reading, name)
                    } else {
                        self.qualify(before.model(), &mending, name, round)
                    };
                }
            }
        }
        self.mending = Some(mending);
        Ok(is_changed)
    }

    fn qualify(&mut self, model: &Model, mending: &Mending, name: &Name, round: usize) -> bool {
        let Some(symbol) = name.symbol else { return false };
        let is_by_scope = matches!(
            name.through,
            Through::Namespace(_) | Through::OuterNamespace | Through::Holder(_)
        );
        let is_moved =
            mending.moved.contains(model, symbol) && !matches!(name.through, Through::Extension(_));
        let Some(container) =
            mending.container_of(model, symbol).filter(|_| is_by_scope || is_moved)
        else {
            return false;
        };
        let root = if round > 0 || container.is_empty() { "global::" } else { "" };
        self.requalify(name, &format!("{root}{}", dotted(&container, "")));
        true
    }

    /// Takes out the `using` that a name is in. In Razor that is the name's line.
    fn drop_directive(&mut self, reading: &Reading, name: &Name) -> bool {
        let (text, at) = (&name.part.file.text, name.offset());
        let mut directives = reading.directives.iter().filter(|_| !reading.document.is_markup());
        let span =
            directives.find(|it| it.file == name.file && it.span.contains(at)).map(|it| it.span);
        let start = at - line_before(text, at).trim_start().len() as u32;
        let line = line_after(text, start).trim_end();
        let in_razor =
            line.starts_with("@using").then(|| Span::new(start, start + line.len() as u32));
        let Some(span) = span.or(in_razor) else { return false };
        self.change.take_out(name.part.with(span));
        true
    }

    /// Removes the `Using` items of project files whose namespaces are gone.
    fn drop_using_items(
        &mut self,
        before: &Reader,
        after: &Snapshot,
    ) -> Result<bool, AnalysisError> {
        let snapshot = before.snapshot;
        let mut is_changed = false;
        for compilation in snapshot.model().compilation_ids() {
            let Some(generated) = &inputs_of(snapshot, compilation).global_usings else { continue };
            let is_named = |word: &&String| generated.text.contains(&format!("{word};"));
            if !self.intent.filter.words.iter().any(|word| is_named(&word)) {
                continue;
            }
            let directives_in = |reader: &Reader| {
                let mut files = reader.snapshot.files_of(compilation);
                let file = files.find(|&it| reader.snapshot.source(it).path == generated.path);
                file.map_or(Ok(Vec::new()), |file| reader.directives_of(file))
            };
            let now = directives_in(&Reader::new(after, before.control))?;
            for (old, new) in directives_in(before)?.iter().zip(now) {
                if let (Import::Namespace(namespace), Import::Unknown) = (old.import, new.import) {
                    remove_using_items(
                        snapshot,
                        &mut self.change,
                        project_of(snapshot, compilation),
                        namespace,
                    );
                    is_changed = true;
                }
            }
        }
        Ok(is_changed)
    }
}

/// Whether a name that has lost its meaning is that of a `using` which no qualifier can mend.
fn imports_nothing_now(after: &Snapshot, name: &Name, meant: Symbol, round: usize) -> bool {
    let was_qualified_in_vain = round > 0;
    name.usage == Usage::Using
        && matches!(meant, Symbol::Namespace(_))
        && (name.through != Through::OuterNamespace
            || was_qualified_in_vain
            || is_gone(after, name))
}

/// Whether source no longer declares the namespace that a name means. If it does, the name of a
/// `using` inside a namespace has only lost its start.
fn is_gone(after: &Snapshot, name: &Name) -> bool {
    let (model, Some(Symbol::Namespace(namespace))) = (after.model(), name.symbol) else {
        return false;
    };
    let mut declared = model.compilation_ids().flat_map(|id| model.source_namespaces(id));
    !declared.any(|it| crate::code::uses::encloses(&namespace, &it))
}
