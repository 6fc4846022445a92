//! What goes by the full name, the assembly or the file of what moves, where no compiler sees it.

use sharpsight_frameworks::{LinkKind, Links, Mention, MentionKind, Site};
use sharpsight_navigation::{Cause, find_references};
use sharpsight_semantic::Symbol;
use sharpsight_syntax::{Span, lexemes, occurrences};

use super::destination::Home;
use super::imports::FileEdits;
use super::{Draft, Move};
use crate::EditError;
use crate::change::Original;
use crate::code::layout::lexeme_around;
use crate::code::uses::{dotted, full_name};
use crate::refactor::Plan;

impl Move<'_> {
    pub fn add_risks(&self, draft: &mut Draft) -> Result<(), EditError> {
        let Draft { plan, files } = draft;
        let (entity, snapshot, control) = (self.entity, self.reader.snapshot, self.reader.control);
        let name = entity.short_name();
        let leaves_file = self
            .pieces
            .iter()
            .any(|it| !matches!(&it.home, Home::Own(path) if *path == it.part.file.path));
        if !self.changes_name() && !self.changes_project() && !leaves_file {
            return Ok(());
        }
        self.add_resources(plan);
        if !self.changes_name() && !self.changes_project() {
            return Ok(());
        }
        let links = Links::new(snapshot, control);
        let mut blindness = find_references(entity, true, control)?.blindness;
        blindness.sites.retain(|it| {
            Site::at(snapshot, it.location)
                .is_none_or(|site| self.may_break(it.cause, &site, files.get(&site.path)))
        });
        let Symbol::Type(id) = entity.symbol else {
            plan.add_frameworks(&links, entity);
            return Ok(plan.add_unseen_uses(&links, entity, &blindness)?);
        };
        plan.add_unbound_uses(entity, &blindness);

        let full = full_name(entity.model(), id);
        self.follow_strings(&full, plan);
        for Mention { kind, site, .. } in links.mentions_in_files(entity) {
            let spells_in_full =
                || snapshot.read_beside(&site.path).is_none_or(|text| text.contains(&full));
            if matches!(kind, MentionKind::Code(_) | MentionKind::Markup)
                || kind != MentionKind::FileName && spells_in_full()
            {
                plan.add_risk(format!("{name}: {}", kind.describe()), [site]);
            }
        }
        for link in links.to(entity).iter().filter(|link| link.is_sure) {
            let has_namespace = link
                .name
                .as_ref()
                .is_some_and(|it| !self.namespace.is_empty() && it.text.contains(self.namespace));
            if has_namespace || self.changes_project() && link.kind == LinkKind::Discovers {
                plan.add_risk(format!("{name}: {}", link.describe()), []);
            }
        }
        Ok(())
    }

    /// Whether a site that is not bound, if it is a use, may be wrong after the move.
    fn may_break(&self, cause: Cause, site: &Site, edits: Option<&FileEdits>) -> bool {
        let text = self.reader.snapshot.read_beside(&site.path).unwrap_or_default();
        let qualifier = text.get(..site.start as usize).and_then(|before| before.strip_suffix('.'));
        let is_inside = self
            .pieces
            .iter()
            .any(|it| it.part.file.path == site.path && it.part.span.contains(site.start));
        let is_mended =
            edits.is_some_and(|it| it.served_anew.iter().any(|span| span.contains(site.start)));
        let holder = self.entity.containing_type();
        let keeps_simple_name =
            self.entity.is_type() && holder.is_none() && self.target.ty.is_none();
        match cause {
            // A generator follows the move.
            Cause::GeneratedUse | Cause::UnrecordedUse => false,
            _ if is_mended || is_inside && self.entity.is_type() => false,
            // An unbound call of an extension has got its `using`.
            Cause::MissingPackage if !self.extensions.is_empty() && qualifier.is_some() => false,
            // XAML names a type by a prefix, which has been mended, or else by a default namespace.
            Cause::Markup if keeps_simple_name && site.file.ends_with("xaml") => {
                ["clr-namespace", "using"]
                    .iter()
                    .any(|it| text.contains(&format!("xmlns=\"{it}:{}", self.namespace)))
            }
            // The compiled uses in its file have brought the new namespace into scope.
            _ if keeps_simple_name => {
                qualifier.is_some() || edits.is_none_or(|it| it.served_anew.is_empty())
            }
            // A member of a value is no static member.
            Cause::Dynamic => {
                qualifier.zip(holder).is_none_or(|(before, holder)| before.ends_with(holder.name()))
            }
            _ => true,
        }
    }

    /// A `.resx` file beside a type's file gets its resource name from that type.
    fn add_resources(&self, plan: &mut Plan) {
        let snapshot = self.reader.snapshot;
        for piece in &self.pieces {
            let resources = piece.part.file.path.with_extension("resx");
            if piece.home.path() != piece.part.file.path
                && piece.is_alone
                && snapshot.disk().is_file(&resources)
            {
                plan.add_risk(
                    format!(
                        "{} takes its name from the file beside it, and stays",
                        snapshot.relative(&resources)
                    ),
                    [],
                );
            }
        }
    }

    /// Documentation ids, as in `Target = "~M:Shop.Cart.Add"`, follow. Any other string is a risk.
    fn follow_strings(&self, full: &str, plan: &mut Plan) {
        let snapshot = self.reader.snapshot;
        let new = dotted(&self.target.container(), self.entity.name());
        let sources = snapshot
            .files()
            .iter()
            .filter(|it| it.is_written_csharp() && full.contains('.') && it.text.contains(full));
        for source in sources {
            let (text, lexemes) = (&*source.text, lexemes(&source.text));
            for at in occurrences(text, full).filter(|&at| !text[..at].ends_with('.')) {
                let span = Span::new(at as u32, (at + full.len()) as u32);
                let quoted = text[..at]
                    .rsplit(['"', '\n'])
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches('~');
                let is_id =
                    matches!(quoted.as_bytes(), [b'T' | b'M' | b'P' | b'F' | b'E', b':', ..]);
                if is_id && new != full {
                    plan.change.replace(Original::of(source).part(span), new.as_str());
                } else if !is_id
                    && lexeme_around(&lexemes, span.start + 1).is_some_and(|it| it.is_quoted)
                {
                    let message =
                        format!("{}: a string spells its full name", self.entity.short_name());
                    plan.add_risk(message, [Site::in_source(snapshot, source, span)]);
                }
            }
        }
    }
}
