//! Points the XML prefixes by which XAML names a type at its new namespace and assembly.

use std::sync::Arc;

use sharpsight_navigation::inputs_of;
use sharpsight_syntax::{Span, is_name_char};
use sharpsight_vfs::path;
use sharpsight_workspace::SourceFile;

use super::Move;
use crate::change::{Original, Part, Text};
use crate::code::layout::{line_before, starts_line};
use crate::code::uses::dotted;
use crate::refactor::Plan;

pub(super) fn is_xaml(source: &SourceFile) -> bool {
    path::has_extension(&source.path, "xaml") || path::has_extension(&source.path, "axaml")
}

/// `xmlns:local="clr-namespace:Shop.Views"`
struct Prefix<'t> {
    name: &'t str,
    start: u32,
    uri: Part,
}

fn prefixes(file: &Arc<Original>) -> Vec<Prefix<'_>> {
    let text = &*file.text;
    let read = |(start, _): (usize, &str)| {
        let (name, rest) = text[start + "xmlns:".len()..].split_once('=')?;
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|it| matches!(it, '"' | '\''))?;
        let at = (text.len() - rest.len() + 1) as u32;
        let uri = file.part(Span::new(at, at + rest[1..].find(quote)? as u32));
        Some(Prefix { name: name.trim(), start: start as u32, uri })
    };
    text.match_indices("xmlns:").filter_map(read).collect()
}

/// Each place at which a prefix stands before a name, with that name.
fn uses<'t>(text: &'t str, prefix: &str) -> Vec<(Span, &'t str)> {
    let read = |at: usize| {
        let end = at + prefix.len();
        let rest =
            text[end..].strip_prefix([':', '|']).filter(|_| !text[..at].ends_with("xmlns:"))?;
        let name = &rest[..rest.find(|c| !is_name_char(c)).unwrap_or(rest.len())];
        Some((Span::new(at as u32, end as u32), name))
    };
    sharpsight_syntax::occurrences(text, prefix).filter_map(read).collect()
}

impl Move<'_> {
    /// Changes the `x:Class` of the file that declares it.
    pub fn set_class(&self, file: &Arc<Original>, plan: &mut Plan) {
        let name = self.entity.name();
        let old = format!("Class=\"{}\"", dotted(self.namespace, name));
        if let Some(at) = file.text.find(&old) {
            let start = (at + "Class=\"".len()) as u32;
            let own = file.part(Span::new(
                (at + old.len() - name.len() - 1) as u32,
                (at + old.len() - 1) as u32,
            ));
            let new = Text::of(dotted(&self.target.namespace, "")).then(own.clone());
            plan.change.replace(file.part(Span::new(start, own.span.end)), new);
        }
    }

    /// What this does not mend, such as a static member, the proof refuses.
    pub fn mend_xaml(&self, markup: &SourceFile, plan: &mut Plan) {
        if !self.entity.is_type()
            || self.target.ty.is_some()
            || self.entity.containing_type().is_some()
        {
            return;
        }
        let file = &Original::of(markup);
        let all = prefixes(file);
        let own = self.entity.name();
        let is_it = |name: &str| matches!(own.strip_prefix(name), Some("" | "Extension"));
        for prefix in &all {
            let Some(uri) = self.new_uri(markup, prefix.uri.text()) else { continue };
            let (moved, others): (Vec<_>, Vec<_>) =
                uses(&file.text, prefix.name).into_iter().partition(|(_, name)| is_it(name));
            let existing = all.iter().find(|other| other.uri.text() == uri);
            if moved.is_empty() || uri == prefix.uri.text() {
                continue;
            }
            if others.is_empty() && existing.is_none() {
                plan.change.replace(prefix.uri.clone(), uri);
                continue;
            }
            let name = existing.map_or_else(|| self.free_prefix(&all), |it| it.name.to_owned());
            if existing.is_none() {
                let gap = if starts_line(&file.text, prefix.start) {
                    format!("\n{}", line_before(&file.text, prefix.start))
                } else {
                    " ".to_owned()
                };
                plan.change.insert(
                    file,
                    prefix.uri.span.end + 1,
                    format!("{gap}xmlns:{name}=\"{uri}\""),
                );
            } else if others.is_empty() {
                let start = file.text[..prefix.start as usize].trim_end().len() as u32;
                plan.change.remove(file.part(Span::new(start, prefix.uri.span.end + 1)));
            }
            for (span, _) in moved {
                plan.change.replace(file.part(span), name.as_str());
            }
        }
    }

    /// The URI for the new place, in the form of one for the old. Any other URI gives `None`.
    fn new_uri(&self, markup: &SourceFile, old: &str) -> Option<String> {
        let (scheme, rest) = old.split_once(':')?;
        if !matches!(scheme, "clr-namespace" | "using")
            || rest.split(';').next()?.trim() != self.namespace
        {
            return None;
        }
        let home = inputs_of(self.reader.snapshot, *self.pieces.first()?.compilations.first()?);
        let is_own =
            inputs_of(self.reader.snapshot, *markup.compilations.first()?).project == home.project;
        let assembly = if is_own || scheme == "using" {
            String::new()
        } else {
            format!(";assembly={}", home.assembly_name)
        };
        Some(format!("{scheme}:{}{assembly}", self.target.namespace))
    }

    fn free_prefix(&self, taken: &[Prefix]) -> String {
        let stem = self.target.namespace.rsplit('.').next().unwrap_or_default().to_lowercase();
        let mut names =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}{number}")));
        names.find(|name| taken.iter().all(|it| it.name != name)).unwrap_or_default()
    }
}
