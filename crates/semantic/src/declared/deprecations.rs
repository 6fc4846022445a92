//! What `[Obsolete]` and `[Experimental]` say of a type or a member.

use sharpsight_metadata as metadata;
use sharpsight_syntax::{AccessorKind, Kind, Modifiers, Node, Shape};

use super::attributes::{ArgumentValue, imported_values};
use super::{Header, each, last_ident};
use crate::lazy::racing;
use crate::{Constant, MemberId, Model, Name, Origin, Place, Symbol, Synthesized, TypeId};

const OBSOLETE: &str = "System.ObsoleteAttribute";
const EXPERIMENTAL: &str = "System.Diagnostics.CodeAnalysis.ExperimentalAttribute";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeprecationKind {
    Obsolete,
    Experimental,
}

/// One such attribute.
#[derive(Clone, Debug)]
pub(crate) struct Deprecation {
    pub kind: DeprecationKind,
    pub message: Option<String>,
    pub is_error: bool,
    /// The id under which a use is reported, in place of the compiler's code.
    pub id: Option<Name>,
}

/// Those of one symbol. Only a property in source has any for its accessors.
#[derive(Debug, Default)]
pub(crate) struct Deprecations {
    pub own: Option<Deprecation>,
    pub getter: Option<Deprecation>,
    pub setter: Option<Deprecation>,
}

impl Deprecation {
    fn new(kind: DeprecationKind, arguments: impl Iterator<Item = ArgumentValue>) -> Self {
        let mut deprecation = Deprecation { kind, message: None, is_error: false, id: None };
        let unnamed_text = match kind {
            DeprecationKind::Obsolete => "message",
            DeprecationKind::Experimental => "diagnosticId",
        };
        for (name, value) in arguments {
            match (name.map_or(unnamed_text, |name| name.as_str()), value) {
                (_, Some(Constant::Bool(is_error))) => deprecation.is_error = is_error,
                ("message" | "Message", Some(Constant::String(text))) => {
                    deprecation.message = Some(text.to_string());
                }
                ("diagnosticId" | "DiagnosticId", Some(Constant::String(id))) => {
                    deprecation.id = (!id.trim().is_empty()).then(|| Name::from(&id));
                }
                _ => {}
            }
        }
        deprecation
    }

    fn imported(attributes: &[metadata::Attribute]) -> Option<Self> {
        let named = |class: &str| attributes.iter().find(|attribute| attribute.name == class);
        let (kind, attribute) = match named(OBSOLETE) {
            Some(attribute) => (DeprecationKind::Obsolete, attribute),
            None => (DeprecationKind::Experimental, named(EXPERIMENTAL)?),
        };
        Some(Self::new(kind, imported_values(attribute)))
    }
}

impl Model {
    /// The attributes that warn against a type or a member. Most symbols have none.
    pub(crate) fn deprecations(&self, symbol: Symbol) -> Option<&Deprecations> {
        let cell = match symbol {
            Symbol::Type(id) => &self.type_def(id).deprecations,
            Symbol::Member(id) => &self.member(id).deprecations,
            _ => return None,
        };
        let read = || {
            let all = match symbol {
                Symbol::Type(id) => {
                    Deprecations { own: self.type_deprecation(id), ..Default::default() }
                }
                Symbol::Member(id) => self.member_deprecations(self.home_member(id).unwrap_or(id)),
                _ => return None,
            };
            let has_any = all.own.is_some() || all.getter.is_some() || all.setter.is_some();
            has_any.then(|| Box::new(all))
        };
        racing(cell, read).as_deref()
    }

    /// The attribute on a symbol itself, as against those on its accessors.
    pub(crate) fn deprecation(&self, symbol: Symbol) -> Option<&Deprecation> {
        self.deprecations(symbol)?.own.as_ref()
    }

    fn type_deprecation(&self, id: TypeId) -> Option<Deprecation> {
        if let Some(info) = &self.type_def(id).imported {
            return Deprecation::imported(&info.attributes);
        }
        let home = self.away_from_home(id).unwrap_or(id);
        self.parts(home).iter().find_map(|&part| {
            let attributes = each(Header::of(self.node(part)).attributes);
            self.deprecation_among(attributes.filter(|&it| !has_target(it, "method")), part, home)
        })
    }

    fn member_deprecations(&self, id: MemberId) -> Deprecations {
        let member = self.member(id);
        let mut all = Deprecations::default();
        match member.origin {
            Origin::Imported(ref info) => all.own = Deprecation::imported(&info.attributes),
            Origin::Synthesized(Synthesized::PrimaryConstructor, Some(place)) => {
                let attributes = each(Header::of(self.node(place)).attributes);
                let own = attributes.filter(|&attribute| has_target(attribute, "method"));
                all.own = self.deprecation_among(own, place, member.owner);
            }
            Origin::Synthesized(Synthesized::PositionalProperty(_), Some(place)) => {
                all.own = self.positional_deprecation(member.owner, place);
            }
            Origin::Synthesized(Synthesized::Implementation { of, .. }, _) => {
                all.own = self.deprecation(Symbol::Member(of)).cloned();
            }
            Origin::Source(place) if is_partial(self.node(place)) => {
                // An attribute on either half of a partial member counts for both.
                let defining = self.defining_part(id);
                for half in [defining].into_iter().chain(self.implementing_part(defining)) {
                    self.add_written_deprecations(half, &mut all);
                }
            }
            _ => self.add_written_deprecations(id, &mut all),
        }
        all
    }

    /// The compiler heeds `record Order([property: Obsolete] int Id)` only if one of the members in
    /// the record's braces has an attribute too.
    fn positional_deprecation(&self, record: TypeId, place: Place) -> Option<Deprecation> {
        let attributes_of = |node| each(Header::of(node).attributes);
        let parameter = self.tree(place.file).node(place.declarator?);
        let own = attributes_of(parameter).filter(|&attribute| has_target(attribute, "property"));
        let found = self.deprecation_among(own, place, record)?;
        let parts = self.parts(record).iter();
        let mut members = parts.flat_map(|&part| each(Header::of(self.node(part)).members));
        members.any(|member| attributes_of(member).next().is_some()).then_some(found)
    }

    fn add_written_deprecations(&self, id: MemberId, all: &mut Deprecations) {
        let Origin::Source(place) = self.member(id).origin else { return };
        let declaration = self.node(place);
        let read = |node: Node<'_>| {
            // `[field: Obsolete]` on a property or an event is about its backing field.
            let is_field = matches!(node.shape(), Shape::Field { is_event: false, .. });
            let is_own = |&attribute: &Node<'_>| {
                is_field || node.kind() == Kind::EnumMember || !has_target(attribute, "field")
            };
            let attributes = each(Header::of(node).attributes).filter(is_own);
            self.deprecation_among(attributes, place, self.member(id).owner)
        };
        all.own = all.own.take().or_else(|| read(declaration));
        let Shape::Property { accessors, .. } = declaration.shape() else { return };
        for accessor in accessors {
            let slot = match accessor.shape() {
                Shape::Accessor { kind: AccessorKind::Get, .. } => &mut all.getter,
                Shape::Accessor { kind: AccessorKind::Set | AccessorKind::Init, .. } => {
                    &mut all.setter
                }
                _ => continue,
            };
            *slot = slot.take().or_else(|| read(accessor));
        }
    }

    /// What some attributes say, which are written at `place` in the type `within`. `[Obsolete]`
    /// comes before `[Experimental]`.
    pub(crate) fn deprecation_among<'t>(
        &self,
        attributes: impl Iterator<Item = Node<'t>>,
        place: Place,
        within: TypeId,
    ) -> Option<Deprecation> {
        let read = |attribute: Node<'t>| {
            let Shape::Attribute { name, args, .. } = attribute.shape() else { return None };
            let kind = self.deprecation_kind(name, place, Some(within))?;
            Some(Deprecation::new(kind, self.written_values(args, place, within)))
        };
        attributes.filter_map(read).min_by_key(|found| found.kind != DeprecationKind::Obsolete)
    }

    /// Which of the two attributes a name means, if either.
    pub(crate) fn deprecation_kind(
        &self,
        name: Node<'_>,
        place: Place,
        within: Option<TypeId>,
    ) -> Option<DeprecationKind> {
        let Some(class) = self.definition(self.names_at(place, within).attribute_class(name))
        else {
            // Older frameworks get this class from a package or a generator, which may be missing.
            return last_ident(name)?.is("Experimental").then_some(DeprecationKind::Experimental);
        };
        let def = self.type_def(class);
        let is = |full: &str| full.rsplit_once('.') == Some((&def.namespace, &def.name));
        if is(OBSOLETE) {
            Some(DeprecationKind::Obsolete)
        } else {
            is(EXPERIMENTAL).then_some(DeprecationKind::Experimental)
        }
    }
}

fn has_target(attribute: Node<'_>, wanted: &str) -> bool {
    matches!(attribute.shape(), Shape::Attribute { target: Some(target), .. } if target.is(wanted))
}

fn is_partial(declaration: Node<'_>) -> bool {
    Header::of(declaration).modifiers.contains(Modifiers::PARTIAL)
}
