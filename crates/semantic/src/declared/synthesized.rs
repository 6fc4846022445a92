//! The members that the compiler declares: default and primary constructors, a record's members, a
//! delegate's methods, and the static methods behind extension blocks.

use sharpsight_syntax::{AccessorKind, Shape};

use super::{Header, each};
use crate::{
    Access, Cause, Known, Member, MemberFlags, MemberId, MemberKind, MemberTable, Model, Name,
    Nullability, Origin, Parameter, Place, RefKind, Signature, Symbol, Synthesized, TypeFlags,
    TypeId, TypeKind,
};

impl Model {
    pub(super) fn synthesize_members(&self, id: TypeId, table: &mut MemberTable) {
        let def = self.type_def(id);
        let primary = self
            .parts(id)
            .iter()
            .copied()
            .find(|&part| Header::of(self.node(part)).params.is_some());
        let make = |kind, name: &str, what| {
            Member::new(id, kind, name.into(), Origin::Synthesized(what, primary))
        };
        if def.kind == TypeKind::Delegate {
            let methods = [
                ("Invoke", Synthesized::Invoke),
                ("BeginInvoke", Synthesized::BeginInvoke),
                ("EndInvoke", Synthesized::EndInvoke),
            ];
            for (name, what) in methods {
                self.enter(
                    table,
                    Member { flags: MemberFlags::VIRTUAL, ..make(MemberKind::Method, name, what) },
                    true,
                );
            }
            return;
        }
        if primary.is_some() {
            self.enter(
                table,
                make(MemberKind::Constructor, ".ctor", Synthesized::PrimaryConstructor),
                true,
            );
        }
        self.add_default_constructor(id, table);
        if def.flags.contains(TypeFlags::RECORD) {
            self.add_record_members(id, primary, table);
        }
        for block in table.extension_blocks.clone() {
            self.add_implementations(id, block, table);
        }
    }

    pub(crate) fn add_default_constructor(&self, id: TypeId, table: &mut MemberTable) {
        let def = self.type_def(id);
        let name = Name::from(".ctor");
        let needed = match def.kind {
            TypeKind::Struct | TypeKind::Enum => true,
            TypeKind::Class => {
                self.is_source(id)
                    && !def.flags.contains(TypeFlags::STATIC)
                    && !table.by_name.contains_key(&name)
            }
            _ => false,
        };
        if needed {
            let access = if def.flags.contains(TypeFlags::ABSTRACT) {
                Access::Protected
            } else {
                Access::Public
            };
            let origin = Origin::Synthesized(Synthesized::DefaultConstructor, None);
            self.enter(
                table,
                Member { access, ..Member::new(id, MemberKind::Constructor, name, origin) },
                true,
            );
        }
    }

    fn add_record_members(&self, id: TypeId, primary: Option<Place>, table: &mut MemberTable) {
        use {Access::*, MemberFlags as F, MemberKind::*};
        let parameters: Vec<_> =
            primary.into_iter().flat_map(|part| each(Header::of(self.node(part)).params)).collect();
        for (position, &parameter) in parameters.iter().enumerate() {
            let place = primary.map(|part| Place { declarator: Some(parameter.id()), ..part });
            let origin = Origin::Synthesized(Synthesized::PositionalProperty(position), place);
            self.enter(
                table,
                Member::new(id, Property, Header::of(parameter).name(), origin),
                true,
            );
        }
        let is_class = self.type_def(id).kind == TypeKind::Class;
        let members = [
            (
                !parameters.is_empty(),
                Method,
                "Deconstruct",
                Synthesized::Deconstruct,
                Public,
                F::empty(),
            ),
            (true, Operator, "op_Equality", Synthesized::EqualityOperator, Public, F::STATIC),
            (true, Operator, "op_Inequality", Synthesized::EqualityOperator, Public, F::STATIC),
            (
                true,
                Method,
                "Equals",
                Synthesized::EqualsSelf,
                Public,
                if is_class { F::VIRTUAL } else { F::empty() },
            ),
            (is_class, Method, "Equals", Synthesized::EqualsBase, Public, F::OVERRIDE | F::SEALED),
            (true, Method, "Equals", Synthesized::EqualsObject, Public, F::OVERRIDE),
            (true, Method, "GetHashCode", Synthesized::GetHashCode, Public, F::OVERRIDE),
            (true, Method, "ToString", Synthesized::ToString, Public, F::OVERRIDE),
            (true, Method, "PrintMembers", Synthesized::PrintMembers, Protected, F::VIRTUAL),
            (
                is_class,
                Property,
                "EqualityContract",
                Synthesized::EqualityContract,
                Protected,
                F::VIRTUAL,
            ),
            (is_class, Constructor, ".ctor", Synthesized::CopyConstructor, Protected, F::empty()),
        ];
        for (_, kind, name, what, access, flags) in members.into_iter().filter(|member| member.0) {
            self.enter(
                table,
                Member {
                    access,
                    flags,
                    ..Member::new(id, kind, name.into(), Origin::Synthesized(what, primary))
                },
                true,
            );
        }
    }

    fn add_implementations(&self, class: TypeId, block: TypeId, table: &mut MemberTable) {
        for &of in &self.member_table(block).all {
            let member = self.member(of);
            let place = self.place(of);
            let names = match place.map(|place| self.node(place).shape()) {
                Some(Shape::Property { accessors, .. }) => {
                    let has_setter = accessors.iter().any(|a| {
                        matches!(a.shape(), Shape::Accessor { kind: AccessorKind::Set, .. })
                    });
                    [("get_", false)]
                        .into_iter()
                        .chain(has_setter.then_some(("set_", true)))
                        .collect()
                }
                _ => vec![("", false)],
            };
            for (prefix, is_setter) in names {
                let origin =
                    Origin::Synthesized(Synthesized::Implementation { of, is_setter }, place);
                let implementation = Member {
                    access: member.access,
                    flags: MemberFlags::STATIC,
                    type_params: self
                        .type_def(block)
                        .type_params
                        .iter()
                        .chain(&member.type_params)
                        .copied()
                        .collect(),
                    ..Member::new(
                        class,
                        MemberKind::Method,
                        Name::from(&format!("{prefix}{}", member.name)),
                        origin,
                    )
                };
                self.enter(table, implementation, true);
            }
        }
    }

    /// The member that a made-up symbol is another way to write: an extension block's member for
    /// its static method, and a record's property for its positional parameter. Any other symbol
    /// stands for itself.
    pub fn written_form(&self, symbol: Symbol) -> Symbol {
        let written = match symbol {
            Symbol::Member(id) => match self.member(id).origin {
                Origin::Synthesized(Synthesized::Implementation { of, .. }, _) => Some(of),
                _ => None,
            },
            Symbol::Parameter { name, owner: Some(id) }
                if matches!(
                    self.member(id).origin,
                    Origin::Synthesized(Synthesized::PrimaryConstructor, _)
                ) =>
            {
                self.members_named(self.member(id).owner, name)
                    .into_iter()
                    .find(|&property| self.member(property).is_synthesized())
            }
            _ => None,
        };
        written.map_or(symbol, Symbol::Member)
    }

    /// The constructor that the parameters of `class Cart(int size)` or of a record declare.
    pub fn primary_constructor(&self, id: TypeId) -> Option<MemberId> {
        let constructors = self.member_table(id).by_name.get(&Name::from(".ctor"))?;
        constructors.iter().copied().find(|&c| {
            matches!(self.member(c).origin, Origin::Synthesized(Synthesized::PrimaryConstructor, _))
        })
    }

    /// Whether a member in a table is real. The compiler synthesizes a record's `ToString`, for
    /// one, only if the record does not declare it.
    pub(crate) fn exists(&self, id: MemberId) -> bool {
        let member = self.member(id);
        let Origin::Synthesized(what, _) = member.origin else { return true };
        let rivals = || {
            self.member_table(member.owner).by_name[&member.name]
                .iter()
                .copied()
                .filter(move |&other| other != id)
        };
        match what {
            Synthesized::PrimaryConstructor | Synthesized::Implementation { .. } => true,
            Synthesized::EqualsBase => {
                self.bases(member.owner).base.is_some_and(|base| !self.is(base, Known::Object))
            }
            Synthesized::PositionalProperty(_) => {
                let is_inherited = |base| {
                    self.definition(base)
                        .into_iter()
                        .flat_map(|def| self.members_named(def, member.name))
                        .next()
                        .map(|other| self.member(other))
                };
                let inherited = self
                    .class_chain(self.instance_type(member.owner))
                    .skip(1)
                    .filter_map(is_inherited)
                    .find(|m| m.access != Access::Private);
                rivals().next().is_none()
                    && inherited.is_none_or(|other| other.flags.contains(MemberFlags::ABSTRACT))
            }
            _ => !rivals().any(|other| {
                !matches!(
                    self.member(other).origin,
                    Origin::Synthesized(Synthesized::EqualsBase, _)
                ) && self.same_parameters(id, other)
            }),
        }
    }

    pub(super) fn synthesized_signature(
        &self,
        id: MemberId,
        what: Synthesized,
        place: Option<Place>,
    ) -> Signature {
        let owner = self.member(id).owner;
        let cx = self.home_of(self.type_def(owner).unit);
        let this = self.instance_type(owner);
        let declared = || match place {
            Some(place) => {
                self.names_at(place, Some(owner)).signature(&Header::of(self.node(place)))
            }
            None => Signature::new(self.unknown(Cause::SyntaxError), Vec::new()),
        };
        let taking = |returns, parameters: &[(&str, crate::Ty)]| {
            Signature::new(
                cx.ty(returns),
                parameters.iter().map(|&(name, ty)| Parameter::new(name.into(), ty)).collect(),
            )
        };
        let or_null = |ty: crate::Ty| {
            if self.is_value_type(ty) { ty } else { ty.with_nullability(Nullability::Annotated) }
        };
        match what {
            Synthesized::DefaultConstructor => taking(Known::Void, &[]),
            Synthesized::PrimaryConstructor | Synthesized::Invoke => declared(),
            Synthesized::CopyConstructor => taking(Known::Void, &[("original", this)]),
            Synthesized::PositionalProperty(position) => {
                let parameter = self
                    .primary_constructor(owner)
                    .and_then(|c| self.signature(c).parameters.get(position));
                Signature::new(
                    parameter.map_or_else(|| self.unknown(Cause::SyntaxError), |p| p.ty),
                    Vec::new(),
                )
            }
            Synthesized::Deconstruct => {
                let out = |p: &Parameter| Parameter {
                    ref_kind: RefKind::Out,
                    ..Parameter::new(p.name, p.ty)
                };
                Signature::new(cx.ty(Known::Void), declared().parameters.iter().map(out).collect())
            }
            Synthesized::EqualityOperator => {
                taking(Known::Bool, &[("left", or_null(this)), ("right", or_null(this))])
            }
            Synthesized::EqualsSelf => taking(Known::Bool, &[("other", or_null(this))]),
            Synthesized::EqualsBase => {
                taking(Known::Bool, &[("other", or_null(self.bases(owner).base.unwrap_or(this)))])
            }
            Synthesized::EqualsObject => {
                taking(Known::Bool, &[("obj", or_null(cx.ty(Known::Object)))])
            }
            Synthesized::GetHashCode => taking(Known::Int, &[]),
            Synthesized::ToString => taking(Known::String, &[]),
            Synthesized::PrintMembers => {
                taking(Known::Bool, &[("builder", cx.ty(Known::StringBuilder))])
            }
            Synthesized::EqualityContract => taking(Known::Type, &[]),
            Synthesized::BeginInvoke => {
                let mut begin = taking(
                    Known::IAsyncResult,
                    &[("callback", cx.ty(Known::AsyncCallback)), ("object", cx.ty(Known::Object))],
                );
                begin.parameters.splice(0..0, declared().parameters);
                begin
            }
            Synthesized::EndInvoke => {
                let mut end = declared();
                end.parameters.retain(|p| p.ref_kind != RefKind::None);
                end.parameters.push(Parameter::new("result".into(), cx.ty(Known::IAsyncResult)));
                end
            }
            Synthesized::Implementation { of, is_setter } => {
                let mut signature = self.signature(of).clone();
                if !self.member(of).is_static() {
                    signature.parameters.insert(0, *self.receiver(self.member(of).owner));
                }
                if is_setter {
                    signature.parameters.push(Parameter::new("value".into(), signature.ty));
                    signature.ty = cx.ty(Known::Void);
                }
                signature
            }
        }
    }
}
