//! Native libraries, COM and JavaScript.

use super::Framework;
use crate::links::subject::{Marks, Subject};
use crate::links::{ExternalName, Link, LinkKind, OtherSide};

pub(super) const INTEROP: Framework = Framework {
    rules: &[native_import, script_export, internal_call, com_member],
    outside_names: &[(
        "native entry point",
        &["DllImport", "LibraryImport", "UnmanagedCallersOnly", "GetExport", "GetProcAddress"],
    )],
    ..Framework::named("interop")
};

fn native_import(subject: &Subject) -> Option<Link> {
    if !subject.marks.has_any(&["DllImport", "LibraryImport"]) {
        return None;
    }
    let name =
        subject.outside_name(&[("DllImport", "EntryPoint"), ("LibraryImport", "EntryPoint")]);
    Some(
        ExternalName::new("native entry point", &name)
            .kept_by("EntryPoint = \"{}\"")
            .link(LinkKind::Names),
    )
}

fn script_export(subject: &Subject) -> Option<Link> {
    let keep = match (subject.marks.has("JSInvokable"), subject.marks.has("JSExport")) {
        (true, _) => "[JSInvokable(\"{}\")]",
        (_, true) => "",
        _ => return None,
    };
    let name =
        ExternalName::new("name in JavaScript", &subject.outside_name(&[("JSInvokable", "")]));
    Some(name.kept_by(keep).spelled_by(OtherSide::Clients).link(LinkKind::Calls))
}

/// `[MethodImpl(MethodImplOptions.InternalCall)]` is bound by the host, by the method's name.
fn internal_call(subject: &Subject) -> Option<Link> {
    let is_internal_call = subject.marks.argument("MethodImpl", "")?.contains("InternalCall");
    is_internal_call
        .then(|| ExternalName::new("name in the host", subject.name).link(LinkKind::Names))
}

/// A late-bound client of a COM-visible type asks for members by their names.
fn com_member(subject: &Subject) -> Option<Link> {
    subject.entity.member().filter(|_| subject.is_public() && !subject.entity.is_static())?;
    let is_visible = Marks::of(subject.class_entity()).argument("ComVisible", "") == Some("true");
    is_visible
        .then(|| ExternalName::new("name in COM", subject.name).in_any_case().link(LinkKind::Calls))
}
