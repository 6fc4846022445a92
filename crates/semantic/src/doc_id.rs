//! Documentation ids (the standard's "ID string format"), which name a symbol across frameworks and
//! processes.

use std::fmt::Write;

use crate::{
    MemberFlags, MemberId, MemberKind, Model, RefKind, Symbol, Ty, TyKind, TypeId, TypeKind,
    TypeParamId,
};

impl Model {
    /// None for all but namespaces, types and members. A member of an extension block has the id
    /// that it would have in the static class, with the receiver as its first parameter.
    pub fn doc_id(&self, symbol: Symbol) -> Option<String> {
        match symbol {
            Symbol::Namespace(name) => (!name.is_empty()).then(|| format!("N:{name}")),
            Symbol::Type(id) => {
                let mut text = String::from("T:");
                self.write_definition(&mut text, id);
                Some(text)
            }
            Symbol::Member(id) if self.member(id).local_at().is_none() => Some(self.member_id(id)),
            _ => None,
        }
    }

    /// A type as ids spell it, without annotations, tuple names or the names of a type's type
    /// parameters.
    pub fn type_id_text(&self, ty: Ty) -> String {
        let mut text = String::new();
        self.write_type(&mut text, ty, Some(&[]));
        text
    }

    /// The namespace, enclosing types and name, without arities.
    pub fn dotted_name(&self, id: TypeId) -> String {
        let def = self.type_def(id);
        match def.enclosing {
            Some(outer) if def.kind == TypeKind::Extension => self.dotted_name(outer),
            Some(outer) => format!("{}.{}", self.dotted_name(outer), def.name),
            None if def.namespace.is_empty() => def.name.to_string(),
            None => format!("{}.{}", def.namespace, def.name),
        }
    }

    fn write_definition(&self, text: &mut String, id: TypeId) {
        let def = self.type_def(id);
        match def.enclosing {
            Some(outer) if def.kind == TypeKind::Extension => {
                return self.write_definition(text, outer);
            }
            Some(outer) => self.write_definition(text, outer),
            None => text.push_str(&def.namespace),
        }
        if def.enclosing.is_some() || !def.namespace.is_empty() {
            text.push('.');
        }
        text.push_str(&def.name);
        if def.arity > 0 {
            let _ = write!(text, "`{}", def.arity);
        }
    }

    /// A member's type or result, as its id would spell it.
    pub fn result_id_text(&self, id: MemberId) -> String {
        let mut text = String::new();
        self.write_type(&mut text, self.signature(id).ty, Some(&self.numbered_type_params(id)));
        text
    }

    /// The type parameters that an id counts as a method's own, with those of an extension block.
    fn numbered_type_params(&self, id: MemberId) -> Vec<TypeParamId> {
        let member = self.member(id);
        let block = Some(self.type_def(member.owner)).filter(|def| def.kind == TypeKind::Extension);
        block.iter().flat_map(|def| &def.type_params).chain(&member.type_params).copied().collect()
    }

    fn member_id(&self, id: MemberId) -> String {
        let (member, signature) = (self.member(id), self.signature(id));
        let mut text = String::from(match member.kind {
            MemberKind::Field => "F:",
            MemberKind::Property | MemberKind::Indexer => "P:",
            MemberKind::Event => "E:",
            _ => "M:",
        });
        self.write_definition(&mut text, member.owner);
        text.push('.');
        if let Some(interface) = signature.interface.filter(|_| member.is_explicit_implementation) {
            let mut name = String::new();
            self.write_type(&mut name, interface, None);
            text.push_str(&name.replace('.', "#"));
            text.push('#');
        }
        text.push_str(&member.name.replace('.', "#"));
        let block = Some(self.type_def(member.owner)).filter(|def| def.kind == TypeKind::Extension);
        let own = self.numbered_type_params(id);
        if !own.is_empty() {
            let _ = write!(text, "``{}", own.len());
        }
        let mut separator = '(';
        for parameter in
            block.map(|_| self.receiver(member.owner)).into_iter().chain(&signature.parameters)
        {
            text.push(std::mem::replace(&mut separator, ','));
            self.write_type(&mut text, parameter.ty, Some(&own));
            if parameter.ref_kind != RefKind::None {
                text.push('@');
            }
        }
        // `__arglist` counts as a last parameter that has no type.
        if member.flags.contains(MemberFlags::VARARG) {
            text.push(std::mem::replace(&mut separator, ','));
        }
        if separator == ',' {
            text.push(')');
        }
        if member.kind == MemberKind::Conversion && !member.is_explicit_implementation {
            text.push('~');
            self.write_type(&mut text, signature.ty, Some(&own));
        }
        text
    }

    /// Type parameters are numbered if the method's are given, and named otherwise.
    fn write_type(&self, text: &mut String, ty: Ty, method: Option<&[TypeParamId]>) {
        match self.kind(ty) {
            TyKind::Named { def, args, .. } => self.write_constructed(text, *def, args, method),
            TyKind::Array { element, rank } => {
                self.write_type(text, *element, method);
                let _ = if *rank == 1 {
                    write!(text, "[]")
                } else {
                    write!(text, "[{}]", vec!["0:"; usize::from(*rank)].join(","))
                };
            }
            TyKind::Pointer(element) => {
                self.write_type(text, *element, method);
                text.push('*');
            }
            TyKind::Parameter(id) => {
                let _ = match method.map(|own| own.iter().position(|p| p == id)) {
                    None => write!(text, "{}", self.type_param(*id).name),
                    Some(Some(position)) => write!(text, "``{position}"),
                    Some(None) => write!(text, "`{}", self.type_param(*id).ordinal),
                };
            }
            TyKind::Dynamic { object } => self.write_type(text, *object, method),
            TyKind::Unknown { name, args, .. } => {
                text.push_str(name);
                self.write_arguments(text, args, method);
            }
            TyKind::FunctionPointer(_) | TyKind::AnonymousDelegate(_) | TyKind::Anonymous(_) => {}
        }
    }

    fn write_constructed(
        &self,
        text: &mut String,
        id: TypeId,
        args: &[Ty],
        method: Option<&[TypeParamId]>,
    ) {
        let def = self.type_def(id);
        let (outer_args, own_args) = args.split_at(args.len() - usize::from(def.arity));
        match def.enclosing {
            Some(outer) => self.write_constructed(text, outer, outer_args, method),
            None => text.push_str(&def.namespace),
        }
        if def.enclosing.is_some() || !def.namespace.is_empty() {
            text.push('.');
        }
        text.push_str(&def.name);
        self.write_arguments(text, own_args, method);
    }

    fn write_arguments(&self, text: &mut String, args: &[Ty], method: Option<&[TypeParamId]>) {
        for (position, &arg) in args.iter().enumerate() {
            text.push(if position == 0 { '{' } else { ',' });
            self.write_type(text, arg, method);
        }
        if !args.is_empty() {
            text.push('}');
        }
    }
}
