//! What changed in a file around its declarations: its directives, its inactive code, their order.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use sharpsight_navigation::Location;
use sharpsight_syntax::{Kind, Node, Span, Tree};
use sharpsight_workspace::{Snapshot, SourceFile};

use super::digests::versions;
use super::tokens::{Tokens, digest};
use super::{Change, FilePair};

pub struct FileChange<'s> {
    pub location: Location<'s>,
    pub what: &'static str,
}

#[derive(Default)]
pub(super) struct Comparison<'s> {
    pub file_changes: Vec<FileChange<'s>>,
    /// The files that differ in layout and comments alone.
    pub reformatted: Vec<&'s str>,
}

pub(super) fn compare<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    files: &[FilePair<'s>],
    changes: &[Change],
) -> Comparison<'s> {
    let with_changes: FxHashSet<_> = changes.iter().map(|change| change.location.file).collect();
    let mut comparison = Comparison::default();
    for pair in files {
        let (Some(then), Some(now)) = (pair.before, pair.after) else { continue };
        let old = Frame::of(before, then);
        let new = Frame::of(after, now);
        let has_changes = with_changes.contains(pair.path);
        let mut differences = Vec::new();
        if old.directives != new.directives {
            differences.push("using directives or assembly attributes");
        }
        if old.inactive != new.inactive {
            differences.push("code that #if excludes");
        }
        if old.code != new.code && old.directives == new.directives && !has_changes {
            differences.push("order or place of declarations");
        }
        // In markup, what is no C# may matter all the same.
        if differences.is_empty() && !has_changes && now.origin.is_none() {
            comparison.reformatted.push(pair.path);
        }
        let location = Location::in_file(after, now.compilations[0], now, 0);
        let file_changes = differences.into_iter().map(|what| FileChange { location, what });
        comparison.file_changes.extend(file_changes);
    }
    comparison
}

/// Whether a file's `global using`s may have changed, which bears on every file of its project.
pub(super) fn may_change_global_usings(
    before: &Snapshot,
    after: &Snapshot,
    pair: &FilePair,
) -> bool {
    let directives =
        |snapshot, file: Option<&SourceFile>| Some(Frame::of(snapshot, file?).directives);
    pair.before.into_iter().chain(pair.after).any(|file| file.text.contains("global using"))
        && directives(before, pair.before) != directives(after, pair.after)
}

/// The digests of a whole file.
struct Frame {
    /// There is one for each using directive, extern alias and assembly attribute, since their
    /// order does not matter.
    directives: BTreeSet<u64>,
    /// The text that no framework compiles.
    inactive: u64,
    /// The declarations, in order.
    code: u64,
}

impl Frame {
    fn of(snapshot: &Snapshot, file: &SourceFile) -> Self {
        let trees: Vec<&Tree> = versions(snapshot, file).map(|id| snapshot.outline(id)).collect();
        let is_scope = |node: Node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace);
        let mut directives = BTreeSet::new();
        let mut code = Vec::new();
        for tree in &trees {
            let tokens = Tokens::of(tree);
            for node in tree.root().descendants_where(is_scope).filter(|&node| !is_scope(node)) {
                let texts = tokens.texts(node.span(), &[]);
                if matches!(node.kind(), Kind::UsingDirective | Kind::ExternAlias | Kind::Attribute)
                {
                    directives.insert(digest(texts));
                } else {
                    code.extend(texts);
                }
            }
        }
        let is_never_active = |span: &&Span| {
            trees.iter().all(|tree| tree.inactive_spans().iter().any(|it| it.covers(**span)))
        };
        let spans = trees.iter().take(1).flat_map(|tree| tree.inactive_spans());
        let inactive: String = spans
            .filter(is_never_active)
            .flat_map(|span| file.text[span.range()].split_whitespace())
            .collect();
        Self { directives, inactive: digest([inactive.as_str()]), code: digest(code) }
    }
}
