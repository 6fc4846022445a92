//! Adds up what a compilation does with each field, to find those of a file that are not used.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::AnalysisError;
use sharpsight_semantic::{Fault, FileId, Name, Storage, Symbol, Touch, TypeKind};
use sharpsight_syntax::occurrences;
use sharpsight_workspace::{Control, Snapshot};

/// Code with one of these words can hand a struct to native code, and so use a field unnamed.
const NATIVE_WORDS: [&str; 2] = ["extern", "unsafe"];

/// The warnings of unused fields, events and parameters that a file declares. It gives `None` if the
/// file itself uses them all, whatever other files do.
pub(crate) fn unused_in(
    snapshot: &Snapshot,
    file: FileId,
    control: &Control,
) -> Result<Option<Vec<Fault>>, AnalysisError> {
    let model = snapshot.model();
    let declared = model.storage_in(file, snapshot.outline(file));
    if declared.is_empty() {
        return Ok(None);
    }
    // Nearly every field is used in its own file, and then no other file is bound.
    let mut tally = Tally::default();
    tally.add_file(snapshot, file, control)?;
    if declared.iter().all(|storage| storage.is_used_by(tally.of(storage))) {
        return Ok(None);
    }
    let mut faults = Vec::new();
    for storage in declared {
        if storage.is_used_by(tally.of(&storage)) || may_have_unseen_uses(snapshot, &storage) {
            continue;
        }
        for other in files_that_may_use(snapshot, file, &storage) {
            if !storage.is_used_by(tally.of(&storage)) {
                tally.add_file(snapshot, other, control)?;
            }
        }
        faults.extend(storage.fault(model, tally.of(&storage)));
    }
    Ok(Some(faults))
}

/// What the files that were read so far do with storage.
#[derive(Default)]
struct Tally<'s> {
    files: FxHashSet<FileId>,
    touches: FxHashMap<Symbol, Touch>,
    /// A name that did not bind may mean any field of that name, and do anything with it.
    unresolved: FxHashSet<Name>,
    /// So may a word in code that does not parse.
    unparsed: Vec<&'s str>,
}

impl<'s> Tally<'s> {
    fn add_file(
        &mut self,
        snapshot: &'s Snapshot,
        file: FileId,
        control: &Control,
    ) -> Result<(), AnalysisError> {
        if !self.files.insert(file) {
            return Ok(());
        }
        let outline = snapshot.outline(file);
        if !outline.errors().is_empty() {
            self.unparsed.push(outline.text());
        }
        for (site, findings) in snapshot.bodies(file).iter().zip(snapshot.findings(file, control)?)
        {
            if findings.has_syntax_errors {
                self.unparsed.push(&outline.text()[site.span.range()]);
            }
            for &(symbol, touch) in &findings.touches {
                let sum = self.touches.entry(symbol).or_default();
                *sum = sum.and(touch);
            }
            self.unresolved.extend(findings.unresolved.iter().map(|&(name, _)| name));
        }
        Ok(())
    }

    fn of(&self, storage: &Storage) -> Touch {
        let is_in_doubt = self.unresolved.contains(&storage.name)
            || self.unparsed.iter().any(|text| occurrences(text, &storage.name).next().is_some());
        if is_in_doubt {
            return Touch::BOTH;
        }
        self.touches.get(&storage.symbol).copied().unwrap_or_default()
    }
}

/// Whether a generator or markup may add code that uses it.
fn may_have_unseen_uses(snapshot: &Snapshot, storage: &Storage) -> bool {
    let model = snapshot.model();
    let is_derived = |file| {
        let source = snapshot.source(file);
        source.origin.is_some() || source.derivation.is_some()
    };
    let generators = snapshot.generators();
    let may_gain_a_part = || {
        let container = sharpsight_generators::Container::Type(storage.owner);
        let home = model.declaring_compilation(storage.owner);
        home.is_some_and(|home| generators.may_declare(home, &storage.name, container).is_some())
    };
    model.parts(storage.owner).iter().any(|part| is_derived(part.file))
        || model.is_partial(storage.owner) && may_gain_a_part()
        || matches!(storage.symbol, Symbol::Member(_))
            && generators.may_use(storage.symbol).is_some()
}

fn files_that_may_use(snapshot: &Snapshot, own: FileId, storage: &Storage) -> Vec<FileId> {
    let model = snapshot.model();
    let is_struct = model.type_def(storage.owner).kind == TypeKind::Struct;
    let parts = model.parts(storage.owner);
    let may_use = |&file: &FileId| {
        let outline = snapshot.outline(file);
        // Top-level statements are in `Program`, and are no part of it.
        let can_see = !storage.is_private
            || model.type_def(storage.owner).name == "Program"
            || parts.iter().any(|part| part.file == file);
        can_see && outline.may_mention(&storage.name)
            || is_struct && NATIVE_WORDS.iter().any(|word| outline.text().contains(word))
    };
    snapshot.files_of(own.compilation).filter(may_use).collect()
}
