//! Finds a symbol's documentation: its own, its owner's for a parameter, and what it inherits.

use sharpsight_semantic::{BodyKind, MemberId, MemberRef, Place, Symbol};
use sharpsight_syntax::Span;

use crate::documentation::{DocSection, comment_xml, sections};
use crate::entity::{Entity, EntityKind, EntitySet, name_of};

impl<'s> Entity<'s> {
    pub fn documentation(&self) -> Vec<DocSection> {
        let found = self.with_inherited(&mut EntitySet::default());
        if found.is_empty() { self.as_parameter().into_iter().collect() } else { found }
    }

    pub fn summary(&self) -> Option<String> {
        self.documentation()
            .into_iter()
            .find(|section| section.tag == "summary")
            .map(|section| section.text)
    }

    /// What the declaration around a parameter, a type parameter or a record's positional property
    /// says of it.
    fn as_parameter(&self) -> Option<DocSection> {
        let owner = match self.declared_at {
            Some((file, at))
                if !matches!(
                    self.symbol,
                    Symbol::Local { .. } | Symbol::LambdaParameter { .. }
                ) =>
            {
                Entity::around(self.snapshot, file, at)
            }
            _ => self
                .containing_type()
                .filter(|_| self.kind() == EntityKind::Property && self.is_synthesized()),
        };
        let name = name_of(self.model(), self.symbol);
        let is_its = |it: &DocSection| {
            it.tag.ends_with("param") && it.subject.as_deref() == Some(name.as_str())
        };
        let section = owner?.documentation().into_iter().find(is_its)?;
        Some(DocSection { tag: "summary".to_owned(), subject: None, ..section })
    }

    fn with_inherited(&self, visited: &mut EntitySet) -> Vec<DocSection> {
        if self.declared_at.is_some() || !visited.insert(*self) {
            return Vec::new();
        }
        let comment = self.comment();
        let xml = comment.as_ref().map(|(_, xml)| xml.clone()).or_else(|| self.compiled_xml());
        let (inherits, mut found): (Vec<_>, Vec<_>) = xml
            .iter()
            .flat_map(|xml| sections(xml))
            .partition(|section| section.tag == "inheritdoc");
        let inherit = inherits.into_iter().next();
        let donors = match inherit.as_ref().map(|section| section.subject.as_deref()) {
            Some(Some(cref)) => {
                self.named_by(cref, comment.map(|(place, _)| place)).into_iter().collect()
            }
            Some(None) => self.donors(),
            // An undocumented override means what its base in the solution does.
            None if xml.is_none() && !self.is_type() && self.kind() != EntityKind::Constructor => {
                self.donors().into_iter().filter(|base| base.assembly().is_none()).collect()
            }
            None => Vec::new(),
        };
        let inherited =
            donors.iter().map(|donor| donor.with_inherited(visited)).find(|all| !all.is_empty());
        let Some(mut inherited) = inherited else {
            // A `cref` that leads nowhere is still worth knowing.
            found.extend(inherit.filter(|section| section.subject.is_some()));
            return found;
        };
        inherited.retain(|new| {
            !found.iter().any(|own| (&own.tag, &own.subject) == (&new.tag, &new.subject))
        });
        found.extend(inherited);
        found.sort_by_key(|section| section.tag != "summary");
        found
    }

    /// The first of its declarations to have a doc comment, and that comment's XML.
    fn comment(&self) -> Option<(Place, String)> {
        // The members that the compiler declares have their type's place.
        let is_own = !self.is_synthesized() || self.kind() == EntityKind::Constructor;
        self.all_places().into_iter().filter(|_| is_own).find_map(|place| {
            let tree = self.snapshot.outline(place.file);
            Some((place, comment_xml(tree.doc_comment(tree.node(place.node))?.text)))
        })
    }

    fn compiled_xml(&self) -> Option<String> {
        let assembly = self.model().declaring_assembly(self.model().owner_of(self.symbol)?)?;
        self.snapshot.compiled_documentation(assembly, &self.id()?)
    }

    /// What a plain `inheritdoc` may take from, in order.
    fn donors(&self) -> Vec<Self> {
        match self.member() {
            Some(id) if self.kind() == EntityKind::Constructor => self.base_constructors_like(id),
            _ => self.bases().into_iter().map(|base| base.entity).collect(),
        }
    }

    /// The constructors of the base class that take the same parameters as `constructor`.
    fn base_constructors_like(&self, constructor: MemberId) -> Vec<Self> {
        let model = self.model();
        let member = model.member(constructor);
        let Some(base) = model.bases(member.owner).base else { return Vec::new() };
        let Some(class) = model.definition(base) else { return Vec::new() };
        let own = &model.signature(constructor).parameters;
        let is_alike = |&id: &MemberId| {
            let signature = model.signature_of(&MemberRef::new(id, base));
            let mut pairs = signature.parameters.iter().zip(own);
            signature.parameters.len() == own.len()
                && pairs.all(|(a, b)| a.ref_kind == b.ref_kind && model.same_type(a.ty, b.ty))
        };
        let constructors = model.members_named(class, member.name).into_iter();
        constructors.filter(is_alike).map(|id| self.related(Symbol::Member(id))).collect()
    }

    /// What the `cref` of an `inheritdoc` means: an id, or in source a name that binds where it is
    /// written.
    fn named_by(&self, cref: &str, place: Option<Place>) -> Option<Self> {
        let Some(place) = place.filter(|_| cref.as_bytes().get(1) != Some(&b':')) else {
            return crate::select::matching(self.snapshot, cref)?.into_iter().next();
        };
        let (model, tree) = (self.model(), self.snapshot.outline(place.file));
        let comment = tree.doc_comment(tree.node(place.node))?;
        let tag = comment.text.find("<inheritdoc")?;
        let end = tag + comment.text[tag..].find(['(', '[', '>'])?;
        let name = Span::new(comment.span.start + tag as u32, comment.span.start + end as u32);
        let site = self.snapshot.bodies(place.file).iter().find(|site| {
            matches!(site.kind, BodyKind::Doc { .. }) && site.place.node == place.node
        })?;
        let uses = self.snapshot.uncancellable_semantics().uninterrupted_body(site).uses(model);
        // In `List{T}.Add`, the last name that is no type parameter is the one that is meant.
        let last = uses.into_iter().rfind(|found| {
            name.covers(found.site) && !matches!(found.target, Ok(Symbol::TypeParameter(_)))
        })?;
        Some(self.related(last.target.ok()?))
    }
}
