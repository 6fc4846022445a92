//! The constructor, properties and fields through which a class or a struct is serialized.

use sharpsight_semantic::{
    Access, MemberFlags, MemberId, MemberKind, MemberRef, Name, Symbol, Ty, TypeFlags, TypeId,
};

use super::attributes::{Converter, Mode, Settings};
use super::contents::{Contents, Serializer, Use};

/// How the serializer makes an object.
enum Creation {
    Impossible,
    /// By a constructor with parameters of these names.
    With(Vec<Name>),
}

impl Serializer<'_> {
    pub fn add_object(self, ty: Ty, id: TypeId, contents: &mut Contents) {
        let model = self.model;
        let creation = self.add_constructor(ty, id, contents);
        let containers: Vec<_> = if model.is_interface(ty) {
            model.self_and_supertypes(ty).collect()
        } else {
            model.class_chain(ty).collect()
        };
        // To ignore an override is to ignore what it overrides.
        let mut ignored_overrides = Vec::new();
        for container in containers {
            let Some(owner) = model.definition(container) else { continue };
            for kind in [MemberKind::Property, MemberKind::Field] {
                for id in model.members(owner) {
                    let member = model.member(id);
                    if member.kind != kind
                        || member.is_static()
                        || ignored_overrides.contains(&member.name)
                    {
                        continue;
                    }
                    let settings = Settings::of(model, Symbol::Member(id));
                    if settings.is_ignored && member.is_override() {
                        ignored_overrides.push(member.name);
                    }
                    self.add_member(MemberRef::new(id, container), &settings, &creation, contents);
                }
            }
        }
    }

    fn add_constructor(self, ty: Ty, id: TypeId, contents: &mut Contents) -> Creation {
        let model = self.model;
        if model.type_def(id).flags.contains(TypeFlags::ABSTRACT) {
            return Creation::Impossible;
        }
        let Some(constructor) = self.constructor(ty, id) else {
            if !model.is_value_type(ty) {
                return Creation::Impossible;
            }
            contents.uses.push(Use::Create(ty));
            return Creation::With(Vec::new());
        };
        let constructor = MemberRef::new(constructor, ty);
        let parameters = model.signature_of(&constructor).parameters.clone();
        contents
            .types
            .extend(parameters.iter().map(|it| it.ty).filter(|&it| !model.is_ref_struct(it)));
        contents.uses.push(if parameters.is_empty() {
            Use::Create(ty)
        } else {
            Use::Construct(constructor)
        });
        Creation::With(parameters.iter().map(|parameter| parameter.name).collect())
    }

    /// The one with `[JsonConstructor]`. A class without that has its public parameterless one, or
    /// else its only public one.
    fn constructor(self, ty: Ty, id: TypeId) -> Option<MemberId> {
        let model = self.model;
        let all = model.members_named(id, Name::from(".ctor"));
        let is_chosen =
            |&it: &MemberId| Settings::of(model, Symbol::Member(it)).is_chosen_constructor;
        if let Some(chosen) = all.iter().copied().find(is_chosen) {
            return model
                .can_access(self.context, id, model.member(chosen).access)
                .then_some(chosen);
        }
        if model.is_value_type(ty) {
            return None;
        }
        let public: Vec<_> =
            all.into_iter().filter(|&it| model.member(it).access == Access::Public).collect();
        match public[..] {
            [only] => Some(only),
            _ => public.into_iter().find(|&it| model.signature(it).parameters.is_empty()),
        }
    }

    fn add_member(
        self,
        used: MemberRef,
        settings: &Settings,
        creation: &Creation,
        contents: &mut Contents,
    ) {
        let (model, member) = (self.model, self.model.member(used.id));
        let (getter, setter) = if member.kind == MemberKind::Field {
            let is_settable = !member.flags.contains(MemberFlags::READONLY);
            (Some(member.access), Some(member.access).filter(|_| is_settable))
        } else {
            (model.getter(used.id), model.setter(used.id))
        };
        let is_usable = |access: Access| {
            access == Access::Public
                || (settings.is_included && model.can_access(self.context, member.owner, access))
        };
        let (can_read, can_write) = (getter.is_some_and(is_usable), setter.is_some_and(is_usable));
        // A member that is included but out of reach fails at run time, and its type still counts.
        if !(can_read || can_write || settings.is_included) {
            return;
        }
        let ty = model.signature_of(&used).ty;
        if settings.is_ignored || model.is_ref_struct(ty) {
            return;
        }
        contents.types.push(ty);

        let is_two_way = self.mode == Mode::ReadAndWrite;
        let is_written_out =
            member.kind == MemberKind::Property || settings.is_included || self.includes_fields;
        if let Some(Converter::Named(class)) = settings.converter.filter(|_| is_two_way) {
            contents.uses.push(Use::Create(class));
        }
        if can_read && (is_two_way || is_written_out) {
            contents.uses.push(Use::Read(used.clone()));
        }
        let is_initialized = match creation {
            Creation::Impossible => false,
            Creation::With(parameters) => {
                let is_passed = parameters.iter().any(|it| it.eq_ignore_ascii_case(&member.name));
                member.flags.contains(MemberFlags::REQUIRED)
                    || (model.is_init_only(used.id) && !is_passed)
            }
        };
        if can_write && (is_initialized || (is_two_way && !model.is_init_only(used.id))) {
            contents.uses.push(Use::Write(used));
        }
    }
}
