//! What could hide a result: sites that could not be bound, and text that was never bound at all.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_semantic::{self as semantic, FileId};
use sharpsight_syntax::Span;
use sharpsight_syntax::occurrences;
use sharpsight_workspace::{Snapshot, SourceFile};

use crate::entity::Entity;
use crate::location::Location;
use crate::scope::Scope;

/// Why a site is unresolved, in the order in which answers list the causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    NoMatchingOverload,
    Ambiguous,
    Inaccessible,
    SyntaxError,
    Dynamic,
    InactiveCode,
    NotFound,
    NotBuilt,
    GeneratedUse,
    /// The same, where no build would settle it.
    UnrecordedUse,
    Markup,
    MissingPackage,
    TooComplex,
    TooDeep,
}

impl Cause {
    /// A stable name, how it reads, and what mends it.
    pub fn describe(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::NoMatchingOverload => (
                "no-matching-overload",
                "no matching overload",
                "make the arguments fit a signature",
            ),
            Self::Ambiguous => ("ambiguous", "ambiguous", "qualify the name or cast an argument"),
            Self::Inaccessible => ("inaccessible", "inaccessible", "widen the accessibility"),
            Self::SyntaxError => ("syntax-error", "syntax error", "finish the code"),
            Self::Dynamic => ("dynamic", "dynamic", "bound only at run time, so read the site"),
            Self::InactiveCode => (
                "inactive-if",
                "inactive #if",
                "read the site, or pick a configuration with reload_workspace",
            ),
            Self::NotFound => ("not-found", "undeclared name", "declare it, or read the site"),
            Self::NotBuilt => (
                "not-built",
                "generated, not built",
                "run get_diagnostics with mode compiler, or build, and ask again",
            ),
            Self::GeneratedUse => (
                "generated-use",
                "may be used by generated code",
                "run get_diagnostics with mode compiler, or build, and ask again",
            ),
            Self::UnrecordedUse => (
                "generated-use",
                "may be used by generated code",
                "keep it, unless a build passes without it",
            ),
            Self::Markup => ("markup", "in markup, matched by name only", "read the site"),
            Self::MissingPackage => {
                ("missing-package", "missing package or reference", "run dotnet restore")
            }
            Self::TooComplex => {
                ("too-complex", "circular or too complex to bind", "give lambdas explicit types")
            }
            Self::TooDeep => (
                "too-complex",
                "nested past the limit of 2,000",
                "flatten the code, or read the site",
            ),
        }
    }

    /// Why the binder failed in a file. A name that is not found may be one that a build would
    /// generate.
    pub fn of(snapshot: &Snapshot, file: FileId, failure: &semantic::Unresolved) -> Self {
        let cause = Self::from(failure.cause);
        let generator =
            || snapshot.generators().may_declare_anywhere(file.compilation, &failure.name);
        if cause == Self::NotFound && generator().is_some() { Self::NotBuilt } else { cause }
    }
}

impl From<semantic::Cause> for Cause {
    fn from(cause: semantic::Cause) -> Self {
        match cause {
            semantic::Cause::MissingReference => Self::MissingPackage,
            semantic::Cause::NotFound => Self::NotFound,
            semantic::Cause::NoMatchingOverload => Self::NoMatchingOverload,
            semantic::Cause::Ambiguous => Self::Ambiguous,
            semantic::Cause::Inaccessible => Self::Inaccessible,
            semantic::Cause::Dynamic => Self::Dynamic,
            semantic::Cause::SyntaxError => Self::SyntaxError,
            semantic::Cause::Circular | semantic::Cause::TooComplex => Self::TooComplex,
        }
    }
}

/// A site that may be a result.
#[derive(Clone, Copy)]
pub struct Unresolved<'s> {
    pub cause: Cause,
    pub location: Location<'s>,
    pub enclosing: Option<Entity<'s>>,
    pub compilation: semantic::CompilationId,
    /// The generator that the cause speaks of.
    pub generator: Option<&'s str>,
}

impl<'s> Unresolved<'s> {
    pub fn new(snapshot: &'s Snapshot, cause: Cause, file: FileId, offset: u32) -> Self {
        let location = Location::new(snapshot, file, offset);
        Self {
            cause,
            location,
            enclosing: Entity::around(snapshot, file, offset),
            compilation: file.compilation,
            generator: None,
        }
    }
}

/// All that an answer could not see.
#[derive(Default)]
pub struct Blindness<'s> {
    /// By cause, then by position.
    pub sites: Vec<Unresolved<'s>>,
    /// One sentence for each project or file that was not read.
    pub gaps: Vec<String>,
    /// What the projects of the `MissingPackage` sites lack.
    pub missing_references: Vec<&'s str>,
}

impl<'s> Blindness<'s> {
    /// What any of several answers could not see, each site once.
    pub fn merged<'a>(snapshot: &'s Snapshot, all: impl Iterator<Item = &'a Self> + Clone) -> Self
    where
        's: 'a,
    {
        let gaps: BTreeSet<_> = all.clone().flat_map(|each| &each.gaps).cloned().collect();
        let sites = all.flat_map(|each| &each.sites).copied().collect();
        Self::new(snapshot, sites, gaps.into_iter().collect(), |_| false)
    }

    /// Lists each site once, and none that `is_result` already.
    pub fn new(
        snapshot: &'s Snapshot,
        mut sites: Vec<Unresolved<'s>>,
        gaps: Vec<String>,
        is_result: impl Fn(&Location) -> bool,
    ) -> Self {
        sites.retain(|site| !is_result(&site.location));
        for site in
            sites.iter_mut().filter(|site| matches!(site.cause, Cause::NotFound | Cause::NotBuilt))
        {
            let generators = snapshot.generators();
            if let Some(generator) =
                generators.may_declare_anywhere(site.compilation, site.location.name())
            {
                site.cause = Cause::NotBuilt;
                site.generator = Some(&generator.name);
            }
        }
        sites.sort_by_key(|site| (site.location.key(), site.cause, site.compilation));
        sites.dedup_by_key(|site| site.location.key());
        sites.sort_by_key(|site| (site.cause, site.generator));
        let lacking: BTreeSet<_> = sites
            .iter()
            .filter(|site| site.cause == Cause::MissingPackage)
            .map(|site| site.compilation)
            .collect();
        let mut seen = BTreeSet::new();
        let missing = lacking
            .into_iter()
            .flat_map(|id| snapshot.missing_references(id))
            .filter(|&name| seen.insert(name));
        Self { sites, gaps, missing_references: missing.collect() }
    }
}

/// The offsets of the words in a part of a text, outside comments and directives that fill their
/// line.
pub(crate) fn mentions<'a>(
    text: &'a str,
    part: Span,
    words: &'a [String],
) -> impl Iterator<Item = u32> + 'a {
    let offsets = words
        .iter()
        .flat_map(move |word| occurrences(&text[part.range()], word))
        .map(move |at| part.start + at as u32);
    offsets.filter(|&at| {
        let line = text[..at as usize].rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
        !line.starts_with("//") && !line.starts_with('#')
    })
}

/// The words in code that `#if` excludes from every compilation of its file.
pub(crate) fn in_inactive_code<'s>(
    snapshot: &'s Snapshot,
    files: &[FileId],
    words: &[String],
) -> Vec<Unresolved<'s>> {
    let in_file = |&file: &FileId| {
        let (tree, source) = (snapshot.outline(file), snapshot.source(file));
        let is_inactive = move |&at: &u32| {
            source.ids.iter().all(|&id| {
                snapshot.outline(id).inactive_spans().iter().any(|span| span.contains(at))
            })
        };
        let offsets =
            tree.inactive_spans().iter().flat_map(|&span| mentions(tree.text(), span, words));
        offsets
            .filter(is_inactive)
            .map(move |at| Unresolved::new(snapshot, Cause::InactiveCode, file, at))
    };
    files.par_iter().flat_map_iter(in_file).collect()
}

/// The words in those parts of markup files that may name a symbol and are not bound.
pub(crate) fn in_markup<'s>(scope: &Scope<'s>, words: &[String]) -> Vec<Unresolved<'s>> {
    let snapshot = scope.snapshot;
    let origins = snapshot.files().iter().filter_map(|file| file.origin.as_ref());
    let origins: FxHashMap<_, _> = origins.map(|origin| (origin.file, origin)).collect();
    let in_file = |(position, file): (usize, &'s SourceFile)| {
        let compilation = file.compilations.iter().copied().find(|&id| scope.contains(id))?;
        let is_in_doubt =
            |at: u32| origins.get(&position).is_none_or(|origin| origin.is_in_doubt(at));
        let offsets =
            words.iter().flat_map(|word| occurrences(&file.text, word)).map(|at| at as u32);
        let site = |at| {
            let location = Location::in_file(snapshot, compilation, file, at);
            Unresolved {
                cause: Cause::Markup,
                location,
                enclosing: None,
                compilation,
                generator: None,
            }
        };
        Some(offsets.filter(|&at| is_in_doubt(at)).map(site).collect::<Vec<_>>())
    };
    snapshot.markup().par_iter().enumerate().filter_map(in_file).flatten_iter().collect()
}
