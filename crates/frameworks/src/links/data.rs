//! The types whose members are stored, sent or mapped by their names.
//!
//! A [`Store`] says which calls hand a type to a framework. It holds those, and all that they
//! hold in turn.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{At, EntityKind, descendants};
use sharpsight_semantic::{
    Access, MemberId, MemberKind, Model, Symbol, Ty, TypeFlags, TypeId, TypeKind,
};

use super::handing::{configured_members, handed_by_calls, marked_types};
use super::subject::{Marks, Subject, is_spelled_anywhere};
use super::{ExternalName, Link, LinkKind, Links, OtherSide};
use crate::context::Context;

/// One way in which a framework goes by the names of a type's members.
pub(crate) struct Store {
    /// What it makes of a member's name.
    pub what: &'static str,
    /// The methods that take a type or an object, under the start of their class's full name. An
    /// empty start is any library.
    pub calls: &'static [(&'static str, &'static [&'static str])],
    /// Finds the types that it gets in other ways.
    pub roots: Option<fn(&Links) -> Vec<Handed>>,
    /// Tells the types that it does not look into, as a request fills no service.
    pub passes_over: Option<fn(&Links, Ty) -> bool>,
    /// The attributes that hand over the type which they are on.
    pub type_marks: &'static [&'static str],
    /// Those that hand over a member, whatever its access.
    pub member_marks: &'static [&'static str],
    /// Those that give a member another name, each with the argument that has it.
    pub naming: &'static [(&'static str, &'static str)],
    pub ignoring: &'static [&'static str],
    /// The calls that name or ignore the member in their lambda, or in that of their receiver.
    pub configuring: &'static [&'static str],
    /// How to keep a name, with `{}` for it.
    pub keep: &'static str,
    pub ignores_case: bool,
    pub members: Members,
    /// It takes public fields too if the solution spells one of these.
    pub fields_with: &'static [&'static str],
    /// Whether it writes an object by its class, where that is declared as an interface.
    pub takes_implementations: bool,
    pub enum_members: EnumMembers,
    /// Whether it calls a constructor whose parameters have the names of properties.
    pub pairs_constructors: bool,
    /// Whether clients in the repository may spell the names.
    pub has_clients: bool,
}

/// Which of the public instance members a store takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Members {
    None,
    Properties,
    SettableProperties,
    PropertiesAndFields,
}

/// When a store has an enum's members by name, and not by number.
#[derive(Clone, Copy)]
pub(crate) enum EnumMembers {
    Always,
    /// If the solution spells one of these.
    With(&'static [&'static str]),
}

impl Store {
    pub const PLAIN: Self = Self {
        what: "",
        calls: &[],
        roots: None,
        passes_over: None,
        type_marks: &[],
        member_marks: &[],
        naming: &[],
        ignoring: &[],
        configuring: &[],
        keep: "",
        ignores_case: false,
        members: Members::Properties,
        fields_with: &[],
        takes_implementations: false,
        enum_members: EnumMembers::Always,
        pairs_constructors: false,
        has_clients: false,
    };

    /// `[JsonIgnore(Condition = WhenWritingNull)]` leaves out only some values.
    fn ignores(&self, marks: &Marks) -> bool {
        let is_always =
            |mark| marks.argument(mark, "Condition").is_none_or(|it| it.ends_with("Always"));
        self.ignoring.iter().any(|mark| marks.has(mark) && is_always(mark))
    }
}

/// A type, and the place that hands it over.
pub(crate) type Handed = (Ty, At);

/// Where a type or a member is declared, which all its compilations agree on.
pub(super) type Declared<'s> = (&'s Path, u32);

pub(super) fn declared<'s>(cx: &Context<'s>, symbol: Symbol) -> Option<Declared<'s>> {
    let entity = cx.entity(symbol);
    let place = *entity.places().first()?;
    Some((&cx.snapshot.source(place.file).path, entity.name_offset(place)))
}

/// What one store holds.
#[derive(Default)]
pub(crate) struct Stored<'s> {
    /// Each type, with the place that hands over it or what holds it.
    types: FxHashMap<Declared<'s>, At>,
    /// The members that a call has named or ignored.
    configured: FxHashSet<Declared<'s>>,
    has_enums_by_name: bool,
    has_fields: bool,
}

impl<'s> Stored<'s> {
    pub fn of(links: &Links<'s>, store: &Store) -> Self {
        let cx = &links.cx;
        let mut handed = handed_by_calls(cx, store);
        handed.extend(store.roots.map(|roots| roots(links)).unwrap_or_default());
        handed.extend(marked_types(cx, store.type_marks));
        let has_fields = store.members == Members::PropertiesAndFields
            || is_spelled_anywhere(links, store.fields_with);
        let mut stored = Self { has_fields, ..Self::default() };
        for (ty, at) in handed {
            stored.add(links, store, ty, at);
        }
        if !stored.types.is_empty() {
            stored.configured = configured_members(cx, store.configuring);
            stored.has_enums_by_name = match store.enum_members {
                EnumMembers::Always => true,
                EnumMembers::With(signs) => is_spelled_anywhere(links, signs),
            };
        }
        stored
    }

    /// Adds the source types in `ty`, their bases and subclasses, and all that those hold.
    fn add(&mut self, links: &Links<'s>, store: &Store, ty: Ty, at: At) {
        let (cx, model) = (&links.cx, links.cx.model);
        // The subclasses of a mere base are not stored: another entity may share that base.
        let mut open = vec![(ty, true)];
        let mut widened = FxHashSet::default();
        while let Some((ty, with_subclasses)) = open.pop() {
            if store.passes_over.is_some_and(|passes_over| passes_over(links, ty)) {
                continue;
            }
            open.extend(model.kind(ty).components().into_iter().map(|part| (part, true)));
            let Some(class) = model.definition(ty).filter(|&id| model.is_source(id)) else {
                continue;
            };
            let def = model.type_def(class);
            let is_open = (def.kind == TypeKind::Class
                || def.kind == TypeKind::Interface && store.takes_implementations)
                && !def.flags.contains(TypeFlags::SEALED)
                && def.type_params.is_empty();
            if with_subclasses && is_open && widened.insert(class) {
                let below = descendants(cx.entity(Symbol::Type(class))).into_iter();
                open.extend(below.map(|id| (model.instance_type(id), false)));
            }
            let Some(key) = declared(cx, Symbol::Type(class)) else { continue };
            if def.kind == TypeKind::Delegate || self.types.contains_key(&key) {
                continue;
            }
            self.types.insert(key, at);
            open.extend(model.bases(class).base.map(|base| (base, false)));
            let held = model.members(class).filter(|&id| self.looks_into(cx, store, id));
            open.extend(held.map(|id| (model.signature(id).ty, true)));
        }
    }

    /// Whether the store holds what a member of one of its types holds.
    fn looks_into(&self, cx: &Context, store: &Store, id: MemberId) -> bool {
        let is_of_sort = match cx.model.member(id).kind {
            MemberKind::Property => store.members != Members::None,
            MemberKind::Field => self.has_fields,
            _ => return false,
        };
        let marks = Marks::of(cx.entity(Symbol::Member(id)));
        (is_of_sort && is_public_data(cx.model, id) || marks.has_any(store.member_marks))
            && !store.ignores(&marks)
    }

    /// The place that hands over a type, if the store holds it.
    pub fn holds(&self, cx: &Context<'s>, class: TypeId) -> Option<At> {
        self.types.get(&declared(cx, Symbol::Type(class))?).copied()
    }
}

fn is_public_data(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    matches!(member.kind, MemberKind::Property | MemberKind::Field)
        && member.access == Access::Public
        && !member.is_static()
}

/// The links that one store has to a member or to a constructor's parameter. `stored` makes the
/// store's search, so it is called only for what the store could hold.
pub(super) fn links<'a, 's: 'a>(
    subject: &Subject<'_, 's>,
    store: &Store,
    stored: impl Fn() -> &'a Stored<'s>,
) -> Vec<Link> {
    let (cx, model) = (&subject.links.cx, subject.model);
    let is_marked = subject.is_data() && subject.marks.has_any(store.member_marks);
    let is_enum_member = subject.is_data() && model.type_def(subject.class).kind == TypeKind::Enum;
    let is_paired = store.pairs_constructors && is_paired_in_constructor(subject);
    let is_optional_field = subject.kind == EntityKind::Field
        && !store.fields_with.is_empty()
        && is_taken(subject, Members::PropertiesAndFields);
    let is_taken = is_marked
        || is_enum_member
        || is_taken(subject, store.members)
        || is_optional_field && stored().has_fields;
    if !is_taken && !is_paired || store.ignores(&subject.marks) {
        return Vec::new();
    }
    let stored = stored();
    let handed = stored.holds(cx, subject.class);
    if handed.is_none() && !is_marked || is_enum_member && !stored.has_enums_by_name {
        return Vec::new();
    }
    let mut links = Vec::new();
    let is_configured =
        || declared(cx, subject.entity.symbol).is_some_and(|it| stored.configured.contains(&it));
    if is_taken && is_configured() {
        links.push(Link::new(LinkKind::Stores));
    } else if is_taken {
        let name = ExternalName {
            ignores_case: store.ignores_case,
            other_side: if store.has_clients { OtherSide::Clients } else { OtherSide::Unknown },
            ..ExternalName::new(store.what, &subject.outside_name(store.naming))
        };
        links.push(match is_enum_member {
            true => ExternalName { what: "enum value", ..name }.link(LinkKind::Stores),
            false => name.kept_by(store.keep).link(LinkKind::Stores),
        });
    }
    if is_paired {
        let name = ExternalName::new(
            "name that a property shares with a constructor's parameter",
            subject.name,
        );
        links.push(name.in_any_case().link(LinkKind::Stores));
    }
    for link in &mut links {
        let at = handed.map(|(file, offset)| cx.location(file, offset));
        link.evidence = at.map(|at| format!("{}:{}", at.file, at.line));
    }
    links
}

fn is_taken(subject: &Subject, members: Members) -> bool {
    let Some(id) = subject.entity.member().filter(|&id| is_public_data(subject.model, id)) else {
        return false;
    };
    let is_property = subject.kind == EntityKind::Property;
    match members {
        Members::None => false,
        Members::Properties => is_property,
        Members::SettableProperties => is_property && subject.model.setter(id).is_some(),
        Members::PropertiesAndFields => true,
    }
}

/// Whether it is the `cents` or the `Cents` of `Money(int cents) => Cents = cents;`, in a type that
/// can be created in no other way.
fn is_paired_in_constructor(subject: &Subject) -> bool {
    let model = subject.model;
    if !matches!(subject.kind, EntityKind::Property | EntityKind::Parameter) {
        return false;
    }
    let is_namesake = |name: &str| name.eq_ignore_ascii_case(subject.entity.name());
    let constructors = model.members_named(subject.class, ".ctor".into());
    let is_marked = |&id: &MemberId| {
        Marks::of(subject.entity.related(Symbol::Member(id))).has("JsonConstructor")
    };
    let has_plain_one = constructors.iter().any(|&id| model.signature(id).parameters.is_empty());
    // A record's parameter and property are one name, and are renamed together.
    let is_positional = |&id: &MemberId| {
        model.type_def(subject.class).flags.contains(TypeFlags::RECORD)
            && model.primary_constructor(subject.class) == Some(id)
    };
    let mut used =
        constructors.iter().filter(|&id| !is_positional(id) && (!has_plain_one || is_marked(id)));
    if subject.kind == EntityKind::Property {
        return subject.is_public()
            && used
                .any(|&id| model.signature(id).parameters.iter().any(|it| is_namesake(&it.name)));
    }
    let mut members =
        subject.links.cx.source_chain(subject.class).into_iter().flat_map(|id| model.members(id));
    used.any(|&id| Some(id) == subject.function)
        && members.any(|id| is_public_data(model, id) && is_namesake(&model.member(id).name))
}
