//! `[GeneratedComInterface]`. An interface repeats the methods that it inherits, and native code
//! calls every method.

use sharpsight_semantic::{MemberFlags, MemberId, MemberKind, MemberRef, Model, TypeId};

use super::marks::{type_mark, types_near};
use super::writing::{Writer, is_extensible};
use super::{Input, Modelled};

const COM_INTERFACE: &str = "System.Runtime.InteropServices.Marshalling.GeneratedComInterface";

pub(super) fn declare(input: &Input<'_>) -> Modelled {
    let types = types_near(input, &[COM_INTERFACE]);
    if types.is_empty() {
        return Modelled::default();
    }
    let model = input.model();
    let mut out = Writer::new(model, "ComInterfaces.g.cs");
    for (position, id) in types.into_iter().enumerate() {
        let Some(attribute) = type_mark(model, id, COM_INTERFACE) else { continue };
        if !model.is_interface(model.instance_type(id)) || !is_extensible(model, id) {
            continue;
        }
        out.part(id, &[], |out| write_inherited(out, id));
        out.derive_from(attribute);
        out.block(&format!("file static class NativeCalls{position}"), |out| {
            out.block("public static void Make()", |out| {
                for method in methods(model, id) {
                    let method = MemberRef::new(method, model.instance_type(id));
                    out.line(&format!("{}({});", out.access(&method), out.arguments(&method)));
                }
            });
        });
    }
    out.finish()
}

fn methods(model: &Model, interface: TypeId) -> impl Iterator<Item = MemberId> {
    model.members(interface).filter(move |&id| {
        let member = model.member(id);
        member.kind == MemberKind::Method
            && member.flags.contains(MemberFlags::ABSTRACT)
            && !member.name.is_empty()
    })
}

fn write_inherited(out: &mut Writer<'_>, interface: TypeId) {
    let model = out.model;
    let bases = &model.supertypes(model.instance_type(interface)).interfaces;
    for base in bases.iter().filter_map(|&ty| model.definition(ty)) {
        if type_mark(model, base, COM_INTERFACE).is_none() {
            continue;
        }
        for method in methods(model, base) {
            out.derive_from_member(method);
            let returned = out.ty(model.signature(method).ty);
            out.line(&format!("new {returned} {} => throw null;", out.method_head(method)));
        }
    }
}
