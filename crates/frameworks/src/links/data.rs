//! The types whose members are stored, sent or mapped by their names.
//!
//! A [`Store`] says which calls hand a type to a framework. The search goes by bound types, follows
//! the solution's own wrappers such as `Load<T>()`, and takes in all that a handed type holds.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{At, EntityKind, descendants, direct_bases};
use sharpsight_semantic::{
    Access, BodySite, Bound, BoundId, Known, MemberId, MemberKind, Model, Symbol, Ty, TypeFlags,
    TypeId, TypeKind,
};

use super::subject::{Marks, Subject, is_spelled_anywhere};
use super::{ExternalName, Link, LinkKind, Links, OtherSide};
use crate::calls::{unbound_call, unconverted};
use crate::context::Context;

/// How many of the solution's own methods may lie between a caller and the framework.
const MAX_WRAPPERS: usize = 4;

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
        enum_members: EnumMembers::Always,
        pairs_constructors: false,
        has_clients: false,
    };
}

/// A type, and the place that hands it over.
pub(crate) type Handed = (Ty, At);

/// Where a type or a member is declared, which all its compilations agree on.
type Declared<'s> = (&'s Path, u32);

fn declared<'s>(cx: &Context<'s>, symbol: Symbol) -> Option<Declared<'s>> {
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
}

impl<'s> Stored<'s> {
    pub fn of(links: &Links<'s>, store: &Store) -> Self {
        let cx = &links.cx;
        let mut handed = handed_by_calls(cx, store);
        handed.extend(store.roots.map(|roots| roots(links)).unwrap_or_default());
        handed.extend(marked_types(cx, store.type_marks));
        let mut stored = Self::default();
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
            let is_open = def.kind == TypeKind::Class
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
            for id in model.members(class).filter(|&id| is_public_data(model, id)) {
                let is_taken = store.members == Members::PropertiesAndFields
                    || store.members != Members::None
                        && model.member(id).kind == MemberKind::Property;
                if is_taken && !Marks::of(cx.entity(Symbol::Member(id))).has_any(store.ignoring) {
                    open.push((model.signature(id).ty, true));
                }
            }
        }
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

fn marked_types(cx: &Context, marks: &[&str]) -> Vec<Handed> {
    let mut found = Vec::new();
    for &file in cx.snapshot.files().iter().flat_map(|file| &file.ids) {
        let tree = cx.snapshot.outline(file);
        if !marks.iter().any(|mark| tree.may_mention(mark)) {
            continue;
        }
        for (class, place) in cx.model.types_in(file) {
            let entity = cx.entity(Symbol::Type(class));
            let at = (file, place.name_span(tree).start);
            for attribute in entity.attributes().filter(|it| marks.contains(&it.name())) {
                // `[JsonSerializable(typeof(Order))]` hands over another type than it is on.
                let named = attribute.named_types();
                let own = named.is_empty().then(|| cx.model.instance_type(class));
                found.extend(named.into_iter().chain(own).map(|ty| (ty, at)));
            }
        }
    }
    found
}

/// The name and declaration of each of the solution's own methods that pass on what they get.
type Wrappers<'s> = FxHashSet<(&'static str, Declared<'s>)>;

fn handed_by_calls<'s>(cx: &Context<'s>, store: &Store) -> Vec<Handed> {
    let mut handed = Vec::new();
    let mut seen = Wrappers::default();
    let mut wrappers = Wrappers::default();
    let mut words: Vec<&str> = store.calls.iter().flat_map(|(_, names)| *names).copied().collect();
    for _ in 0..=MAX_WRAPPERS {
        if words.is_empty() {
            break;
        }
        let sites = cx.code_spelling(&words).into_par_iter();
        let found: Vec<_> =
            sites.map(|site| (site, handed_in(cx, store, &wrappers, site))).collect();
        wrappers.clear();
        for (site, (types, passes_on)) in found {
            handed.extend(types);
            let Some(Symbol::Member(id)) = site.owner.filter(|_| passes_on) else { continue };
            for id in direct_bases(cx.model, id).into_iter().chain([id]) {
                let name = cx.model.member(id).name.as_str();
                let wrapper = declared(cx, Symbol::Member(id)).map(|place| (name, place));
                wrappers.extend(wrapper.filter(|&wrapper| seen.insert(wrapper)));
            }
        }
        words = wrappers.iter().map(|&(name, _)| name).collect();
    }
    handed
}

/// The types that a body hands over, and whether it also passes on one that its caller chooses.
fn handed_in<'s>(
    cx: &Context<'s>,
    store: &Store,
    wrappers: &Wrappers<'s>,
    site: &BodySite,
) -> (Vec<Handed>, bool) {
    let (model, body, file) = (cx.model, cx.body(site), site.place.file);
    let takes = |name: &str, is_in: &dyn Fn(&str) -> bool| {
        store.calls.iter().any(|(namespace, names)| names.contains(&name) && is_in(namespace))
    };
    let (mut handed, mut passes_on) = (Vec::new(), false);
    for id in body.descendants() {
        let (mut types, values): (Vec<Ty>, Vec<BoundId>) = match body.shape(id) {
            Bound::Call { call, arguments, .. } => {
                let member = model.member(call.target.id);
                let owner = model.type_def(member.owner);
                let name =
                    if member.kind == MemberKind::Constructor { owner.name } else { member.name };
                let is_wrapper = model.is_source(member.owner)
                    && declared(cx, Symbol::Member(call.target.id))
                        .is_some_and(|place| wrappers.contains(&(name.as_str(), place)));
                let is_in = |namespace: &str| match namespace {
                    // The framework's own serializers, and Json.NET, have stores of their own.
                    "" => {
                        !model.is_source(member.owner)
                            && !owner.namespace.starts_with("System")
                            && !owner.namespace.starts_with("Newtonsoft")
                    }
                    _ => format!("{}.{}", owner.namespace, owner.name).starts_with(namespace),
                };
                if !is_wrapper && !takes(&name, &is_in) {
                    continue;
                }
                let parameters = &model.signature(call.target.id).parameters;
                let takes_anything =
                    |&(_, binding): &(&BoundId, &sharpsight_semantic::ArgumentBinding)| {
                        parameters
                            .get(usize::from(binding.parameter))
                            .is_some_and(|it| is_any_type(model, it.ty))
                    };
                let values = arguments.iter().zip(&call.arguments).filter(takes_anything);
                let mut types = call.target.type_args.to_vec();
                types.extend(model.type_args(call.target.container).iter().filter(|_| is_wrapper));
                (types, values.map(|(&value, _)| value).collect())
            }
            _ => {
                let Some((failure, operands)) = unbound_call(&body, id) else { continue };
                let is_in = |namespace: &str| namespace.is_empty() || cx.imports(file, namespace);
                let is_of_source = |&id: &MemberId| model.is_source(model.member(id).owner);
                if !takes(&failure.name, &is_in) || failure.candidates.iter().any(is_of_source) {
                    continue;
                }
                (failure.type_args.to_vec(), operands)
            }
        };
        for value in values {
            let value = unconverted(&body, value);
            match body.shape(value) {
                Bound::TypeOf { ty } => types.extend(body[ty].ty),
                Bound::This | Bound::Type if body[value].span.is_empty() => {}
                Bound::Variable { symbol: Symbol::Parameter { .. }, .. }
                    if body[value].ty.is_some_and(|ty| is_any_type(model, ty)) =>
                {
                    passes_on = true;
                }
                _ => types.extend(body[value].ty),
            }
        }
        passes_on |= types.iter().any(|&ty| model.has_type_parameters(ty));
        handed.extend(types.into_iter().map(|ty| (ty, (file, body[id].span.start))));
    }
    (handed, passes_on)
}

/// Whether a parameter of a type takes whatever its caller chooses.
fn is_any_type(model: &Model, ty: Ty) -> bool {
    let is_open = |ty| model.is(ty, Known::Object) || model.is(ty, Known::Type);
    is_open(ty)
        || model.has_type_parameters(ty)
        || model.kind(ty).components().into_iter().any(is_open)
}

/// The members in the lambdas of `Property(order => order.Total).HasColumnName("sum")` and the like.
fn configured_members<'s>(cx: &Context<'s>, calls: &[&str]) -> FxHashSet<Declared<'s>> {
    let mut found = FxHashSet::default();
    for site in cx.code_spelling(calls) {
        let body = cx.body(site);
        let configures = |&id: &BoundId| match body.shape(id) {
            Bound::Call { call, .. } => {
                calls.contains(&cx.model.member(call.target.id).name.as_str())
            }
            _ => unbound_call(&body, id)
                .is_some_and(|(failure, _)| calls.contains(&failure.name.as_str())),
        };
        for part in body.descendants().filter(configures).flat_map(|call| body.subtree(call)) {
            if let Bound::Member { member, .. } = body.shape(part) {
                found.extend(declared(cx, Symbol::Member(member.id)));
            }
        }
    }
    found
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
    let is_taken = is_marked || is_enum_member || is_taken(subject, store.members);
    if !is_taken && !is_paired || subject.marks.has_any(store.ignoring) {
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
