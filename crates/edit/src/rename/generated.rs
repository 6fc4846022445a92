//! What a rename does about generated code.
//!
//! A generator may derive names from the user's: `Total` and `OnTotalChanged` from an observable
//! field `total`, or `Json.Default.ListTodo` from the type `Todo`. Where it has a model, the model
//! is run over the renamed source, and the derived names follow. Any other generator cannot be
//! asked, so a rename is refused if code uses a name that seems to be derived.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sharpsight_generators::{Generator, NameBinding, has_stem, names_in_string, stem_of};
use sharpsight_navigation::{AnalysisError, Entity, Filter, Location, direct_bases, name_of};
use sharpsight_semantic::{BodySite, FileId, Symbol, Use};
use sharpsight_syntax::is_name_char;
use sharpsight_workspace::{BodyFacts, Control, Slot, Snapshot};

use super::group::Group;
use super::sites::Sites;
use super::{Conflict, proof, refusal};

/// Refuses a symbol whose name a generator decides.
pub(super) fn check_subject(entity: Entity) -> Result<(), AnalysisError> {
    let (name, model) = (entity.full_name(), entity.model());
    if let Some(source) = entity.generated_from() {
        let source = source.short_name();
        return Err(refusal(format!("{name} is generated: rename {source}, and it follows")));
    }
    if is_decided_by_generator(entity) {
        let input = entity.location().filter(|at| entity.is_modelled() && !at.is_generated);
        let input = input.map_or("the generator's input".to_owned(), |at| at.to_string());
        return Err(refusal(format!("{name} is generated: rename it in {input}")));
    }
    let Some(id) = entity.member() else { return Ok(()) };
    if model.lacks_defining_part(id) {
        return Err(refusal(format!(
            "{name} implements a partial member that no source defines, so a generator decides \
             its name"
        )));
    }
    Ok(())
}

/// Refuses a group of which a generator looks for one member by its name.
pub(super) fn check_group(group: &Group) -> Result<(), AnalysisError> {
    for member in &group.members {
        let binding =
            member.entity.member().and_then(|id| group.snapshot.generators().name_binding(id));
        if let Some(NameBinding::Fixed(generator)) = binding {
            let name = member.entity.full_name();
            return Err(refusal(format!("{} looks for {name} by its name", generator.name)));
        }
    }
    Ok(())
}

/// Whether a generated mapper goes by the name of one of a group's members. For a parameter, the
/// constructor decides.
pub(super) fn is_paired(group: &Group) -> bool {
    let generators = group.snapshot.generators();
    group.members.iter().any(|member| {
        let entity = parameter_owner(member.entity).unwrap_or(member.entity);
        let binding = entity.member().and_then(|id| generators.name_binding(id));
        matches!(binding, Some(NameBinding::Paired(_)))
    })
}

fn parameter_owner(entity: Entity) -> Option<Entity> {
    let (file, at) = entity.declared_at?;
    let is_parameter = matches!(entity.symbol, Symbol::Parameter { .. });
    Entity::around(entity.snapshot, file, at).filter(|_| is_parameter)
}

/// Whether only generated code defines a symbol. An implementation of the user's interface member
/// is not such a one, since it takes its name from there.
fn is_decided_by_generator(entity: Entity) -> bool {
    let (snapshot, model) = (entity.snapshot, entity.model());
    let is_generated = |file| snapshot.source(file).is_generated;
    match (entity.symbol, entity.declared_at) {
        (_, Some((file, _))) => snapshot.source(file).derivation.is_some(),
        (Symbol::Type(id), _) => {
            let parts = model.parts(id);
            !parts.is_empty() && parts.iter().all(|part| is_generated(part.file))
        }
        (Symbol::Member(id), _) => {
            model.place(id).is_some_and(|place| is_generated(place.file))
                && direct_bases(model, id).is_empty()
        }
        _ => false,
    }
}

/// Adds to a group the modelled symbols that get other names when `sites` are edited. Gives whether
/// there are any.
pub(super) fn add_derived_names<'s>(
    group: &mut Group<'s>,
    sites: &Sites<'s>,
    control: &Control,
) -> Result<bool, AnalysisError> {
    let before = group.snapshot;
    let stem = stem_of(&group.old);
    let mut modelled = modelled_files(before);
    modelled.retain(|&(_, file)| before.source(file).text.contains(&stem));
    if modelled.is_empty() || group.subject().declared_at.is_some() {
        return Ok(false);
    }
    let after = proof::change_of(before, sites, &[])?.outcome()?.snapshot(before, true, control)?;
    let successors: FxHashMap<_, _> = modelled_files(&after).into_iter().collect();
    let count = group.members.len();
    for (slot, file) in modelled {
        let lost = || {
            refusal(format!("{} would declare less under the name {}", slot.generator, group.new))
        };
        let Some(&successor) = successors.get(&slot) else { return Err(lost()) };
        let (old, new) = (before.model().declarations(file), after.model().declarations(successor));
        // A name that clashes costs a declaration, as `Depth` does for an observable field.
        if new.len() < old.len() {
            return Err(lost());
        }
        // The old name had a clash. The proof then finds any use that changes.
        if new.len() > old.len() {
            continue;
        }
        for (old, new) in old.iter().zip(&new) {
            let entity = Entity::new(before, old.symbol);
            let old_name = name_of(before.model(), old.symbol);
            let new_name = name_of(after.model(), new.symbol);
            if old_name != new_name && !group.has(entity) {
                group.add_derived(entity, &old_name, &new_name);
            }
        }
    }
    Ok(group.members.len() > count)
}

fn modelled_files(snapshot: &Snapshot) -> Vec<(Slot, FileId)> {
    let files = snapshot.files().iter();
    files.filter_map(|file| Some((file.derivation.as_ref()?.slot, *file.ids.first()?))).collect()
}

/// A generator that spells the subject's name in its own code, if generated code uses the subject.
/// It may go on writing the old name.
pub(super) fn speller<'s>(group: &Group<'s>, sites: &Sites<'s>) -> Option<&'s Generator> {
    if sites.output_edits.in_sources.is_empty() {
        return None;
    }
    group.asked_for().find_map(|entity| group.snapshot.generators().speller_of(entity.symbol))
}

/// The places at which a rename would leave the code of a generator without a model behind.
pub(super) fn conflicts<'s>(
    group: &Group<'s>,
    sites: &Sites<'s>,
    control: &Control,
) -> Result<Vec<Conflict>, AnalysisError> {
    let (snapshot, subject) = (group.snapshot, group.subject());
    let mut conflicts = Vec::new();
    for entity in group.asked_for() {
        if is_decided_by_generator(entity)
            && let Some(at) = entity.location()
        {
            let message = "a build generates this declaration: rename it in the generator's input";
            conflicts.push(Conflict::at(at, message.to_owned()));
        }
    }
    // A package cannot know the user's names, and spells one by chance or by convention.
    if let Some(own) = speller(group, sites).filter(|generator| generator.is_solutions_own)
        && let Some(at) = subject.location()
    {
        let message = format!(
            "{} spells {} in its own code, and would go on writing it",
            own.name, group.old
        );
        conflicts.push(Conflict::at(at, message));
    }
    conflicts.extend(strings_that_name(group));
    let deriving = |entity: Entity| snapshot.generators().may_derive_from(entity.symbol);
    let Some(generator) = group.asked_for().find_map(deriving) else { return Ok(conflicts) };

    // A private field may give rise to a public property, so every project is searched.
    let stem = stem_of(&group.old);
    let written = snapshot.files().iter().filter(|file| !file.is_generated);
    let files: Vec<_> = written.clone().flat_map(|file| &file.ids).copied().collect();
    let mut words = BTreeSet::new();
    for file in written.filter(|file| file.text.contains(&stem)) {
        let all = file.text.split(|c| !is_name_char(c));
        words.extend(all.filter(|word| has_stem(word, &stem)).map(str::to_owned));
    }
    let conflict_at = |at: Location| {
        let (generator, name, old) = (&generator.name, at.name(), &group.old);
        let message = format!(
            "{generator} may derive {name} from {old}, and would then give it another name"
        );
        Conflict::at(at, message)
    };
    let in_body = |site: &BodySite, facts: &'s BodyFacts| {
        let file = site.place.file;
        let derived =
            facts.uses.iter().filter(|used| is_derived(group, generator, &stem, file, used));
        derived
            .map(|used| conflict_at(Location::new(snapshot, file, used.site.start)))
            .collect::<Vec<_>>()
    };
    let filter = Filter::of_words(words.into_iter().collect::<Vec<_>>());
    conflicts.extend(filter.scan(snapshot, &files, control, in_body)?);
    let hooks = group.asked_for().flat_map(|entity| derived_hooks(entity, &stem));
    conflicts.extend(hooks.map(conflict_at));
    Ok(conflicts)
}

/// Whether a use is of a name with the stem that a generator without a model declares, or may.
fn is_derived(group: &Group, generator: &Generator, stem: &str, file: FileId, used: &Use) -> bool {
    let snapshot = group.snapshot;
    match &used.target {
        Ok(symbol @ (Symbol::Type(_) | Symbol::Member(_))) => {
            let entity = Entity::new(snapshot, *symbol);
            has_stem(entity.name(), stem)
                && is_decided_by_generator(entity)
                && !entity.is_modelled()
        }
        Ok(_) => false,
        Err(failure) => {
            let generators = snapshot.generators();
            let may_be_declared = || {
                !generator.is_known() && failure.is_own_fault()
                    || generators.may_declare_anywhere(file.compilation, &failure.name).is_some()
            };
            has_stem(&failure.name, stem) && failure.candidates.is_empty() && may_be_declared()
        }
    }
}

/// The attributes in whose strings a modelled generator reads one of the old names.
fn strings_that_name(group: &Group) -> Vec<Conflict> {
    let (snapshot, model) = (group.snapshot, group.snapshot.model());
    let mut conflicts = Vec::new();
    for member in &group.members {
        let method = parameter_owner(member.entity);
        let marked: Vec<Entity> = match (method, member.entity.member()) {
            (Some(method), _) => vec![method],
            (None, Some(id)) => {
                let siblings = model.members(model.member(id).owner);
                siblings.map(|id| member.entity.related(Symbol::Member(id))).collect()
            }
            (None, None) => Vec::new(),
        };
        for attribute in marked.iter().flat_map(|entity| entity.attributes()) {
            if names_in_string(attribute, &member.old, method.is_some()) {
                let at = Location::new(snapshot, attribute.file(), attribute.span().start);
                let message = format!("a generator reads `{}` from a string here", member.old);
                conflicts.push(Conflict::at(at, message));
            }
        }
    }
    conflicts
}

/// The partial methods with the stem that the subject's type implements for such a generator.
fn derived_hooks<'s>(subject: Entity<'s>, stem: &str) -> Vec<Location<'s>> {
    let (snapshot, model) = (subject.snapshot, subject.model());
    let members = model.owner_of(subject.symbol).into_iter().flat_map(|id| model.members(id));
    let mut hooks = Vec::new();
    for id in members.filter(|&id| has_stem(&model.member(id).name, stem)) {
        let is_defined_by_build = model.place(id).is_some_and(|place| {
            let source = snapshot.source(place.file);
            source.is_generated && source.derivation.is_none()
        });
        if is_defined_by_build || model.lacks_defining_part(id) {
            let halves = subject.related(Symbol::Member(id)).locations();
            hooks.extend(halves.into_iter().filter(|half| !half.is_generated));
        }
    }
    hooks
}
