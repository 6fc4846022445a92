//! The changes to libraries that can break code outside the solution.

use std::collections::BTreeMap;

use sharpsight_navigation::{Entity, Location, inputs_of, project_of};
use sharpsight_project::OutputKind;
use sharpsight_semantic::{
    Access, CompilationId, MemberFlags, MemberId, Model, Qualify, Symbol, TypeFlags, TypeId,
    TypeKind,
};
use sharpsight_workspace::{Snapshot, SourceFile};

use super::FilePair;

const OVERRIDABLE: MemberFlags =
    MemberFlags::VIRTUAL.union(MemberFlags::ABSTRACT).union(MemberFlags::OVERRIDE);

pub struct ApiBreak<'s> {
    /// As it is now, or as it was if it is gone.
    pub entity: Entity<'s>,
    pub location: Option<Location<'s>>,
    pub reason: String,
}

pub(super) fn breaks<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    files: &[FilePair],
) -> Vec<ApiBreak<'s>> {
    let types_in = |snapshot: &'s Snapshot, file: Option<&SourceFile>| {
        let ids = file.map(|file| file.ids.clone()).unwrap_or_default();
        let is_library = |id| {
            let inputs = inputs_of(snapshot, id);
            inputs.output_kind == OutputKind::Library && !inputs.is_test_project
        };
        let ids = ids.into_iter().filter(|file| is_library(file.compilation));
        ids.flat_map(|file| {
            snapshot.model().types_in(file).map(move |(id, _)| (file.compilation, id))
        })
        .collect::<Vec<_>>()
    };
    // A new file may add a part to an old type.
    let extended = files.iter().flat_map(|pair| types_in(after, pair.after));
    let extended =
        extended.filter_map(|(compilation, id)| counterpart(after, compilation, id, before));
    let mut old: Vec<_> =
        files.iter().flat_map(|pair| types_in(before, pair.before)).chain(extended).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    old.retain(|&(_, id)| seen.insert(id) && is_exported(before.model(), id));

    let mut found = Vec::new();
    for (compilation, id) in old {
        let outer = before.model().type_def(id).enclosing;
        let is_kept = |id| {
            counterpart(before, compilation, id, after)
                .filter(|&(_, id)| is_exported(after.model(), id))
        };
        match counterpart(before, compilation, id, after) {
            _ if outer.is_some_and(|outer| is_kept(outer).is_none()) => {}
            Some((_, now)) => Types { before, after, old: id, new: now }.compare(&mut found),
            None if before.model().type_def(id).kind == TypeKind::Extension => {
                found.extend(
                    before
                        .model()
                        .members(id)
                        .map(|member| broken(before, Symbol::Member(member), "removed")),
                );
            }
            None => found.push(broken(before, Symbol::Type(id), "removed")),
        }
    }
    let key =
        |it: &ApiBreak<'s>| (it.location.map(|at| at.key()), it.entity.id(), it.reason.clone());
    found.sort_by_cached_key(key);
    found.dedup_by_key(|it| key(it));
    found
}

fn broken<'s>(snapshot: &'s Snapshot, symbol: Symbol, reason: impl Into<String>) -> ApiBreak<'s> {
    let entity = Entity::new(snapshot, symbol);
    ApiBreak { entity, location: entity.location(), reason: reason.into() }
}

/// The same type of the same project in another snapshot, for the same framework if the project
/// still has it.
fn counterpart(
    own: &Snapshot,
    home: CompilationId,
    id: TypeId,
    other: &Snapshot,
) -> Option<(CompilationId, TypeId)> {
    let (model, wanted) = (other.model(), own.model().doc_id(Symbol::Type(id)));
    let of_project = model
        .compilation_ids()
        .filter(|&it| project_of(other, it).name == project_of(own, home).name);
    let compilation = of_project
        .min_by_key(|&it| inputs_of(other, it).framework != inputs_of(own, home).framework)?;
    let mut namesakes =
        model.source_types(compilation, |name| name == own.model().type_def(id).name);
    namesakes.find(|&it| model.doc_id(Symbol::Type(it)) == wanted).map(|it| (compilation, it))
}

/// How far outside its assembly something is seen: not at all, by subclasses, or by all.
fn exposure(access: Access) -> u8 {
    match access {
        Access::Public => 2,
        Access::Protected | Access::ProtectedInternal => 1,
        _ => 0,
    }
}

fn is_exported(model: &Model, id: TypeId) -> bool {
    model
        .nesting(id)
        .map(|id| model.type_def(id))
        .all(|def| def.kind == TypeKind::Extension || exposure(def.access) > 0)
}

/// Whether code in another assembly can derive from it.
fn is_open(model: &Model, id: TypeId) -> bool {
    let def = model.type_def(id);
    let constructors = model.members_named(id, ".ctor".into());
    def.kind == TypeKind::Interface
        || def.kind == TypeKind::Class
            && !def.flags.intersects(TypeFlags::SEALED | TypeFlags::STATIC)
            && constructors.iter().any(|&id| exposure(model.member(id).access) > 0)
}

/// A member's documentation id without its type's name.
fn local_id(model: &Model, id: MemberId) -> String {
    let whole = model.doc_id(Symbol::Member(id)).unwrap_or_default();
    let owner = model.doc_id(Symbol::Type(model.member(id).owner)).unwrap_or_default();
    whole.get(owner.len()..).unwrap_or(&whole).to_owned()
}

/// Two versions of an exported type.
struct Types<'s> {
    before: &'s Snapshot,
    after: &'s Snapshot,
    old: TypeId,
    new: TypeId,
}

impl<'s> Types<'s> {
    fn compare(&self, found: &mut Vec<ApiBreak<'s>>) {
        let (then, now) = (self.before.model(), self.after.model());
        found.extend(
            self.of_type()
                .into_iter()
                .map(|reason| broken(self.after, Symbol::Type(self.new), reason)),
        );
        if !is_exported(now, self.new) {
            return;
        }
        let by_id = |model: &Model, id| {
            model.members(id).map(|it| (local_id(model, it), it)).collect::<BTreeMap<_, _>>()
        };
        let (old, new, was_open) =
            (by_id(then, self.old), by_id(now, self.new), is_open(then, self.old));
        for (key, &id) in &old {
            let member = then.member(id);
            if exposure(member.access) + u8::from(was_open) < 2 || member.is_explicit_implementation
            {
                continue;
            }
            let inherited = || {
                let bases = now
                    .class_chain(now.instance_type(self.new))
                    .skip(1)
                    .filter_map(|ty| now.definition(ty));
                let mut namesakes = bases.flat_map(|base| now.members_named(base, member.name));
                member.is_override()
                    || member.name != ".ctor" && namesakes.any(|it| local_id(now, it) == *key)
            };
            let is_new_namesake = |&(key, &it): &(&String, &MemberId)| {
                !old.contains_key(key) && now.member(it).name == member.name
            };
            let reasons =
                match (new.get(key), &new.iter().filter(is_new_namesake).collect::<Vec<_>>()[..]) {
                    (Some(&kept), _) => {
                        self.of_member(id, kept).into_iter().map(|reason| (kept, reason)).collect()
                    }
                    _ if inherited() => Vec::new(),
                    (None, &[(_, &successor)]) => {
                        let was =
                            Entity::new(self.before, Symbol::Member(id)).parameters(Qualify::Types);
                        let only = if self.only_gained_defaults(id, successor) {
                            "; breaks compiled callers only"
                        } else {
                            ""
                        };
                        vec![(successor, format!("parameters were {was}{only}"))]
                    }
                    (None, _) => {
                        found.push(broken(self.before, Symbol::Member(id), "removed"));
                        continue;
                    }
                };
            found.extend(
                reasons
                    .into_iter()
                    .map(|(id, reason)| broken(self.after, Symbol::Member(id), reason)),
            );
        }
        let is_replacement = |id| {
            old.iter().any(|(key, &it)| {
                !new.contains_key(key) && then.member(it).name == now.member(id).name
            })
        };
        for (_, &id) in
            new.iter().filter(|&(key, &id)| !old.contains_key(key) && !is_replacement(id))
        {
            let flags = now.member(id).flags;
            let duties = [
                (
                    flags.contains(MemberFlags::ABSTRACT) && was_open,
                    "new, and every subtype must implement it",
                ),
                (flags.contains(MemberFlags::REQUIRED), "new, and every creation must set it"),
            ];
            found.extend(
                duties
                    .into_iter()
                    .filter(|duty| duty.0)
                    .map(|duty| broken(self.after, Symbol::Member(id), duty.1)),
            );
        }
    }

    fn of_type(&self) -> Vec<String> {
        let (then, now) = (self.before.model(), self.after.model());
        let (old, new) = (then.type_def(self.old), now.type_def(self.new));
        if old.kind != new.kind {
            return vec![format!(
                "was a {}",
                Entity::new(self.before, Symbol::Type(self.old)).kind()
            )];
        }
        let gained = |flag| new.flags.contains(flag) && !old.flags.contains(flag);
        let rules = [
            (exposure(new.access) < exposure(old.access), "less accessible"),
            (gained(TypeFlags::SEALED) && is_open(then, self.old), "now sealed"),
            (gained(TypeFlags::ABSTRACT), "now abstract"),
            (gained(TypeFlags::STATIC), "now static"),
            (gained(TypeFlags::REF_STRUCT), "now a ref struct"),
        ];
        let supertypes = |model: &Model, id| {
            let all = model.self_and_supertypes(model.instance_type(id)).skip(1);
            let exported =
                all.filter(|&ty| model.definition(ty).is_some_and(|def| is_exported(model, def)));
            let listed = model.bases(id).base.into_iter().chain(model.bases(id).interfaces.clone());
            let unknown: Vec<_> = listed.filter(|&ty| model.is_unknown(ty)).collect();
            exported
                .chain(unknown)
                .map(|ty| (model.type_id_text(ty), model.display(ty, Qualify::Types)))
                .collect::<Vec<_>>()
        };
        let kept = supertypes(now, self.new);
        let lost: Vec<_> = supertypes(then, self.old)
            .into_iter()
            .filter(|(id, _)| kept.iter().all(|it| it.0 != *id))
            .map(|it| it.1)
            .collect();
        let lost = (!lost.is_empty()).then(|| format!("no longer a {}", lost.join(", ")));
        rules.into_iter().filter(|rule| rule.0).map(|rule| rule.1.to_owned()).chain(lost).collect()
    }

    fn of_member(&self, old_id: MemberId, new_id: MemberId) -> Vec<String> {
        let (then, now) = (self.before.model(), self.after.model());
        let (old, new) = (then.member(old_id), now.member(new_id));
        let (was, is) = (then.signature(old_id), now.signature(new_id));
        let gained = |flag| new.flags.contains(flag) && !old.flags.contains(flag);
        let is_overridable = |flags: MemberFlags| {
            flags.intersects(OVERRIDABLE) && !flags.contains(MemberFlags::SEALED)
        };
        let setter = |model: &Model, id| model.setter(id).map_or(0, exposure);
        let is_narrower = exposure(new.access) < exposure(old.access);
        let are_constants =
            old.flags.contains(MemberFlags::CONST) && new.flags.contains(MemberFlags::CONST);
        let rules = [
            (is_narrower, "less accessible"),
            (old.kind != new.kind, "now another kind of member"),
            (gained(MemberFlags::STATIC), "now static"),
            (old.is_static() && !new.is_static(), "no longer static"),
            (gained(MemberFlags::ABSTRACT) && is_open(then, self.old), "now abstract"),
            (
                is_overridable(old.flags) && !is_overridable(new.flags) && is_open(then, self.old),
                "can no longer be overridden",
            ),
            (gained(MemberFlags::REQUIRED), "now required"),
            (
                gained(MemberFlags::READONLY) && old.kind == sharpsight_semantic::MemberKind::Field,
                "now readonly",
            ),
            (!is_narrower && setter(now, new_id) < setter(then, old_id), "lost its setter"),
            (
                old.flags.contains(MemberFlags::EXTENSION)
                    && !new.flags.contains(MemberFlags::EXTENSION),
                "no longer an extension",
            ),
            (
                are_constants && then.constant(old_id) != now.constant(new_id),
                "another value; compiled callers keep the old one",
            ),
        ];
        let mut reasons: Vec<_> =
            rules.into_iter().filter(|rule| rule.0).map(|rule| rule.1.to_owned()).collect();
        if then.type_id_text(was.ty) != now.type_id_text(is.ty) || was.ref_kind != is.ref_kind {
            reasons.push(format!("type was {}", then.display(was.ty, Qualify::Types)));
        }
        for (old, new) in was.parameters.iter().zip(&is.parameters) {
            let rules = [
                (old.name != new.name, "is renamed"),
                (old.ref_kind != new.ref_kind, "is passed otherwise"),
                (old.optional && !new.optional, "lost its default"),
                (old.is_params && !new.is_params, "is no longer params"),
            ];
            reasons.extend(
                rules
                    .into_iter()
                    .filter(|rule| rule.0)
                    .map(|rule| format!("parameter {} {}", old.name, rule.1)),
            );
        }
        reasons
    }

    fn only_gained_defaults(&self, old: MemberId, new: MemberId) -> bool {
        let (then, now) = (self.before.model(), self.after.model());
        let (was, is) = (&then.signature(old).parameters, &now.signature(new).parameters);
        is.len() > was.len()
            && !then.member(old).flags.intersects(OVERRIDABLE)
            && was.iter().zip(is).all(|(a, b)| then.type_id_text(a.ty) == now.type_id_text(b.ty))
            && is[was.len()..].iter().all(|added| added.optional || added.is_params)
    }
}
