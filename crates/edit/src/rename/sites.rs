//! Finds the names in code that a rename replaces, and how the new name is spelled at each.

use std::collections::BTreeSet;

use sharpsight_navigation::{AnalysisError, At, Filter, Scope};
use sharpsight_semantic::{BodySite, FileId, Role, Symbol, Usage, Use};
use sharpsight_syntax::{identifier_at, is_keyword};
use sharpsight_workspace::{BodyFacts, Control, Snapshot};

use super::Edits;
use super::group::{Group, Names, name_at};
use crate::proof::{Spot, spot};

pub(super) struct Sites<'s> {
    pub edits: Edits<'s>,
    /// The edits of the last build's output. They are never written, and only show the proof what
    /// the next build would generate.
    pub output_edits: Edits<'s>,
    /// The uses that stay as they are, and that the proof passes over: a `nameof` that also stands
    /// for overloads which keep their name.
    pub exempt: BTreeSet<Spot<'s>>,
    /// All the files that can see one of the symbols.
    pub files: Vec<FileId>,
}

/// What a name stands in.
#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// In C#, a keyword needs `@` to be a name.
    Code,
    /// In `<param name="class">` it does not.
    Xml,
}

impl<'s> Edits<'s> {
    /// Replaces the name at a place in code, if it is `old` there.
    pub fn add(&mut self, snapshot: &'s Snapshot, at: At, old: &str, new: &str) {
        self.add_spelled(snapshot, at, Names { old, new }, Syntax::Code);
    }

    fn add_spelled(&mut self, snapshot: &'s Snapshot, at: At, names: Names, syntax: Syntax) {
        let (file, offset) = at;
        let document = snapshot.outline(file).text();
        let span = match identifier_at(document, offset) {
            Some((span, name)) if name == names.old => span,
            _ => return,
        };
        // Markup may spell a name in its own way, as `mail-to` does for `MailTo`.
        let origin = snapshot.source(file).origin.as_ref();
        if let Some((spelling, length)) = origin.and_then(|origin| origin.map.respelling(offset)) {
            self.put(snapshot, at, length, spelling.of(names.new));
            return;
        }
        if !snapshot.is_authored(file, offset) {
            return;
        }
        let (source, _) = snapshot.authored_at(file, offset);
        let needs_mark = syntax == Syntax::Code
            && is_keyword(names.new)
            && !source.relative_path.ends_with("xaml");
        // An `@` that the old name did not need stays, so that the reverse rename restores it.
        let had_spare_mark = document[span.range()].starts_with('@') && !is_keyword(names.old);
        let mark = if needs_mark || had_spare_mark { "@" } else { "" };
        self.put(snapshot, at, span.len(), format!("{mark}{}", names.new));
    }
}

/// A use of one of the group's symbols.
struct Site<'g> {
    at: At,
    names: Names<'g>,
    syntax: Syntax,
    /// Whether it is a `nameof` that also stands for an overload which keeps its name.
    is_shared: bool,
}

pub(super) fn find<'s>(group: &Group<'s>, control: &Control) -> Result<Sites<'s>, AnalysisError> {
    let snapshot = group.snapshot;
    let subject = group.subject();
    let seeing =
        || Scope::seeing(snapshot, group.members.iter().map(|member| member.entity)).files();
    let files = subject.own_files().unwrap_or_else(seeing);
    let mut sites = Sites {
        edits: Edits::default(),
        output_edits: Edits::default(),
        exempt: BTreeSet::new(),
        files,
    };
    for &at in &group.declarations {
        let old = name_at(snapshot, at).unwrap_or_default();
        if let Some(new) = group.new_name_at(at, &old) {
            sites.edits.add(snapshot, at, &old, new);
        }
    }

    let filter = Filter::of_words(group.old_words());
    let in_body = |body: &BodySite, facts: &'s BodyFacts| sites_in(group, body.place.file, facts);
    for site in filter.scan(snapshot, &sites.files, control, in_body)? {
        if site.is_shared {
            sites.exempt.insert(spot(snapshot, site.at));
            continue;
        }
        sites.edits.add_spelled(snapshot, site.at, site.names, site.syntax);
        // `[Audit]` names the class `AuditAttribute`, and stays short if the new name allows that.
        let Names { old, new } = site.names;
        if subject.is_type()
            && let Some(short_old) = old.strip_suffix("Attribute")
        {
            let short_new = new.strip_suffix("Attribute").filter(|short| !short.is_empty());
            sites.edits.add(snapshot, site.at, short_old, short_new.unwrap_or(new));
        }
    }
    sites.output_edits.in_sources =
        sites.edits.in_sources.extract_if(.., |_, edit| edit.source.is_generated).collect();
    Ok(sites)
}

fn sites_in<'g>(group: &'g Group, file: FileId, facts: &BodyFacts) -> Vec<Site<'g>> {
    let mut sites = Vec::new();
    for same_name in facts.uses.chunk_by(|a, b| a.at == b.at) {
        let is_shared = same_name.iter().any(|used| {
            used.usage == Usage::NameOf
                && used.role == Role::Name
                && names_of(group, file, used).is_none()
        });
        for used in same_name {
            let Some(names) = names_of(group, file, used) else { continue };
            let is_cref = matches!(
                used.target,
                Ok(Symbol::Type(_) | Symbol::Member(_) | Symbol::Namespace(_))
            );
            let syntax =
                if used.role == Role::Doc && !is_cref { Syntax::Xml } else { Syntax::Code };
            sites.push(Site { at: (file, used.site.start), names, syntax, is_shared });
        }
    }
    sites
}

/// A call that does not bind still names the group if all its candidates are of it.
fn names_of<'g>(group: &'g Group, file: FileId, used: &Use) -> Option<Names<'g>> {
    let at = (file, used.site.start);
    // The uses of an alias keep its name, though that may be the name of its target too.
    let (subject, alias) = (group.subject(), group.aliases.used_by(file, used));
    if subject.is_alias() || alias.is_some() {
        let is_of_subject = alias?.location()?.key() == subject.location()?.key();
        return is_of_subject.then_some(Names { old: &group.old, new: &group.new });
    }
    match &used.target {
        Ok(_) if used.role == Role::Var => None,
        Ok(symbol) => group.names_of(*symbol, at),
        Err(failure) => {
            let model = group.snapshot.model();
            let candidates = failure.candidates.iter();
            let names: Vec<_> = candidates
                .map(|&id| group.names_of(model.symbol_of(id), at))
                .collect::<Option<_>>()?;
            names.first().copied()
        }
    }
}
