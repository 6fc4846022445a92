//! Where settings name a type in full, or one of its members: `Shop.CsvExporter`, or
//! `Shop::Shop.Function::Handle`.
//!
//! A queue, a database or a package may have the same dotted name. So a spelling follows a rename
//! only where the text around it shows that code is meant, and any other is just named.

use sharpsight_navigation::{Entity, Scope, inputs_of, source_types};
use sharpsight_semantic::Symbol;
use sharpsight_syntax::{is_name_char, occurrences};

use super::unbound::{File, Sort, Unbound, file_name};
use super::{Mention, MentionKind, Site};

/// How the keys end whose values are code, in lower case.
const KEYS_OF_CODE: [&str; 8] = [
    "type",
    "typename",
    "class",
    "classname",
    "handler",
    "entrypoint",
    "startupobject",
    "implementation",
];
/// The keys under which a project has the name of a package, an assembly or a namespace.
const KEYS_OF_PROJECTS: [&str; 6] = [
    "packagereference",
    "packageversion",
    "reference",
    "packageid",
    "assemblyname",
    "rootnamespace",
];
/// The sections whose keys are the categories of loggers, and so the names of classes.
const LOG_SECTIONS: [&str; 2] = ["\"LogLevel\"", "\"Override\""];

/// A dotted name in a text.
struct Spelled<'t> {
    before: &'t str,
    name: &'t str,
    after: &'t str,
}

pub(super) fn in_settings<'s>(unbound: &Unbound<'s>, entity: Entity<'s>) -> Vec<Mention> {
    let mut found = Vec::new();
    if entity.declared_at.is_some() || entity.member().is_some() && entity.is_private() {
        return found;
    }
    let name = entity.name().rsplit('.').next().unwrap_or_default();
    let full_name = full_name(entity);
    for file in unbound.files(Sort::Settings).iter().filter(|file| !lists_packages(file)) {
        for offset in occurrences(&file.text, name) {
            let spelled = Spelled::ending_with(&file.text, offset, name, entity);
            if !spelled.may_mean(entity, &full_name) {
                continue;
            }
            // A type of the global namespace has a full name that could be any word.
            let follows = full_name.contains('.')
                && spelled.is_code(entity)
                && !may_be_data(file)
                && !unbound.is_foreign(&file.path, entity);
            let source = spelled.name.to_owned();
            let site = Site { source, ..unbound.site(file, offset, name.len()) };
            found.push(Mention { kind: MentionKind::Settings, site, follows });
        }
    }
    found
}

/// The documentation id without its prefix, its parameters and its own arity.
fn full_name(entity: Entity) -> String {
    let id = entity.id().unwrap_or_default();
    let name = id.get(2..).unwrap_or_default().split('(').next().unwrap_or_default();
    let without_digits = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if without_digits.ends_with('`') { without_digits.trim_end_matches('`') } else { name }
        .to_owned()
}

fn lists_packages(file: &File) -> bool {
    let name = file_name(&file.path);
    name == "packages.config" || name.ends_with(".lock.json") || name.ends_with(".deps.json")
}

/// A saved document or a test's sample stands for others like it, which keep the old name.
fn may_be_data(file: &File) -> bool {
    let name = file_name(&file.path).to_ascii_lowercase();
    (name.ends_with(".json") || name.ends_with(".xml"))
        && !["settings", "config", "defaults"].iter().any(|word| name.contains(word))
}

impl<'t> Spelled<'t> {
    /// The dotted name whose last word is at an offset.
    fn ending_with(text: &'t str, offset: usize, word: &str, entity: Entity) -> Self {
        let mut before = text[..offset].trim_end_matches(|c| is_name_char(c) || ".+`".contains(c));
        if let Some(rest) = before.strip_suffix("::").filter(|_| entity.member().is_some()) {
            before = rest.trim_end_matches(|c| is_name_char(c) || c == '.');
        }
        let end = offset + word.len();
        Self { before, name: &text[before.len()..end], after: &text[end..] }
    }

    fn may_mean(&self, entity: Entity, full_name: &str) -> bool {
        let is_value = self.before.ends_with(['"', '>']) && self.after.starts_with(['"', ',', '<']);
        self.name.replace("::", ".").replace('+', ".") == full_name
            && (full_name.contains('.') || is_value && !self.is_key())
            && !self.before.ends_with(['/', '\\', '-'])
            && !KEYS_OF_PROJECTS.contains(&self.key().as_str())
            && (self.is_followed_fitly(entity)
                || self.is_log_category() && matches!(entity.symbol, Symbol::Namespace(_)))
    }

    /// The rest of the dotted name, as the `.Total` after `Shop.Cart`.
    fn rest(&self) -> &'t str {
        let end = self.after.find(|c| !is_name_char(c) && !".+`".contains(c));
        &self.after[..end.unwrap_or(self.after.len())]
    }

    fn is_key(&self) -> bool {
        self.after[self.rest().len()..].starts_with("\":")
    }

    fn is_log_category(&self) -> bool {
        let holder = self.before.rsplit('{').nth(1).unwrap_or_default();
        let holder = holder.trim_end().trim_end_matches(':').trim_end();
        self.is_key() && LOG_SECTIONS.iter().any(|section| holder.ends_with(section))
    }

    /// The key, attribute or element of which it is the value, in lower case. For an item of
    /// MSBuild that is the item's type.
    fn key(&self) -> String {
        let before = self.before.strip_suffix(" Include=\"").unwrap_or(self.before);
        let before = before.trim_end_matches([' ', '\t', '"', '\'', ':', '=', '>']);
        let start = before.trim_end_matches(|c| is_name_char(c) || c == '$').len();
        before[start..].to_ascii_lowercase()
    }

    /// Whether the text around it shows that it names code of the symbol's assembly.
    fn is_code(&self, entity: Entity) -> bool {
        if let Some(assembly) = self.assembly() {
            let own = entity.compilation().map(|id| inputs_of(entity.snapshot, id));
            // A namespace belongs to no one assembly, and the type after it has shown what it is.
            return own.is_none_or(|own| own.assembly_name == assembly);
        }
        if self.is_key() {
            // Other assemblies may log under a namespace too.
            return self.is_log_category() && self.is_followed_fitly(entity);
        }
        let key = self.key();
        KEYS_OF_CODE.iter().any(|ending| key.ends_with(ending))
    }

    /// The `App` of `Shop.Cart, App` and of `App::Shop.Cart`.
    fn assembly(&self) -> Option<&'t str> {
        match self.before.strip_suffix("::") {
            Some(before) => Some(&before[before.trim_end_matches(is_of_assembly).len()..]),
            None => assembly_after(&self.after[self.rest().len()..]),
        }
    }

    /// Whether what follows fits the symbol. `Shop.Cart.cs` is a file, and a namespace is told from
    /// a project or a package only by a type that comes after it.
    fn is_followed_fitly(&self, entity: Entity) -> bool {
        let model = entity.model();
        let dotted = self.rest().split(['+', '`']).next().unwrap_or_default();
        let next = dotted.split('.').nth(1).filter(|next| !next.is_empty());
        match entity.symbol {
            Symbol::Namespace(namespace) => {
                let full_name = format!("{namespace}{dotted}");
                let is_it = |id| {
                    let def = model.type_def(id);
                    full_name.rsplit_once('.') == Some((&def.namespace, &def.name))
                };
                next.is_some()
                    && source_types(&Scope::everything(entity.snapshot)).into_iter().any(is_it)
            }
            Symbol::Type(id) => next.is_none_or(|next| {
                !model.members_named(id, next.into()).is_empty()
                    || model.nested_types(id).any(|nested| model.type_def(nested).name == next)
            }),
            _ => next.is_none(),
        }
    }
}

/// The `App` of the `, App` that follows a type's name.
pub(super) fn assembly_after(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(',')?.trim_start_matches(' ');
    rest.split(|c| !is_of_assembly(c)).next().filter(|name| !name.is_empty())
}

fn is_of_assembly(c: char) -> bool {
    is_name_char(c) || ".-".contains(c)
}
