//! The metrics of Microsoft.Extensions.Telemetry: `[Counter] static partial Sales Create(Meter m);`
//! declares the class `Sales`.

use sharpsight_semantic::{Attribute, Known, MemberId, MemberRef, Model, Ty, TyKind};
use sharpsight_syntax::Modifiers;

use super::data::{explore, instance_data};
use super::marks::{self, is_attribute};
use super::writing::{Writer, escaped, is_identifier, modifiers, syntax};
use super::{Input, Modelled};

/// Each attribute, with the method that its classes record a value by.
const INSTRUMENTS: [(&str, &str); 3] = [
    ("Microsoft.Extensions.Diagnostics.Metrics.Counter", "Add"),
    ("Microsoft.Extensions.Diagnostics.Metrics.Histogram", "Record"),
    ("Microsoft.Extensions.Diagnostics.Metrics.Gauge", "Record"),
];

pub(super) fn declare(input: &Input<'_>) -> Modelled {
    let attributes = INSTRUMENTS.map(|(attribute, _)| attribute);
    let methods = marks::partial_methods(input, &attributes, |it| it.contains(Modifiers::STATIC));
    if methods.is_empty() {
        return Modelled::default();
    }
    let model = input.model();
    let mut out = Writer::new(model, "Metrics.g.cs");
    let mut declared = Vec::new();
    for (method, attribute) in methods {
        // The return type is the class to declare, so it must not exist yet.
        let TyKind::Unknown { name, args, .. } = model.kind(model.signature(method).ty) else {
            continue;
        };
        let namespace = model.type_def(model.member(method).owner).namespace;
        if args.is_empty() && is_identifier(name) && !declared.contains(&(namespace, *name)) {
            declared.push((namespace, *name));
            out.implement(method, &["throw null;".to_owned()]);
            out.derive_from(attribute);
            out.namespace(&namespace, |out| write_class(out, name, method, attribute));
        }
    }
    out.finish()
}

fn write_class(out: &mut Writer<'_>, name: &str, method: MemberId, attribute: Attribute<'_>) {
    let model = out.model;
    let is_its_kind = |(class, _): &(&str, &str)| is_attribute(model, attribute, class);
    let Some((class, verb)) = INSTRUMENTS.into_iter().find(is_its_kind) else { return };
    let instrument = marks::simple_name(class);
    let number = model.kind(attribute.class()).components().first().map(|&ty| out.ty(ty));
    let number = number.unwrap_or_else(|| "long".to_owned());
    let around = model.place(method).and_then(|place| syntax(model, place).parent());
    let is_public = around.is_some_and(|it| modifiers(it).contains(Modifiers::PUBLIC));

    let arguments = marks::positional(attribute);
    let tag_type = arguments.first().and_then(|argument| argument.type_of());
    let mut parameters = vec![format!("{number} value")];
    parameters.extend(tag_type.map(|ty| format!("{} o", out.ty(ty))));
    for tag in arguments.into_iter().filter_map(marks::text) {
        let parameter = parameter_name(&tag).map(|name| format!("object? {name}"));
        parameters.extend(parameter.filter(|parameter| !parameters.contains(parameter)));
    }

    let (access, name) = (if is_public { "public" } else { "internal" }, escaped(name));
    out.block(&format!("{access} sealed class {name}"), |out| {
        let ty = format!("global::System.Diagnostics.Metrics.{instrument}<{number}>");
        out.line(&format!("public {name}({ty} {}) {{ }}", instrument.to_lowercase()));
        out.block(&format!("public void {verb}({})", parameters.join(", ")), |out| {
            for tag in tag_type.map(|ty| tags_of(model, ty)).unwrap_or_default() {
                out.read(&tag);
            }
        });
    });
}

/// `http.status-code` gives `http_status_code`.
fn parameter_name(tag: &str) -> Option<String> {
    let mut name = String::new();
    let mut follows_separator = false;
    for character in tag.chars() {
        let is_separator = matches!(character, '.' | ':' | '-');
        if !(is_separator && follows_separator) {
            name.push(if is_separator { '_' } else { character });
        }
        follows_separator = is_separator;
    }
    is_identifier(&name).then(|| escaped(&name))
}

/// The strings and enums in a type, and the members that lead to more of them.
fn tags_of(model: &Model, ty: Ty) -> Vec<MemberRef> {
    let mut tags = Vec::new();
    explore(model, ty, |ty| {
        let mut nested = Vec::new();
        for member in instance_data(model, ty) {
            let held = model.signature_of(&member).ty;
            if model.is(held, Known::String) || model.is_enum(held) {
                tags.push(member);
            } else if model.definition(held).is_some_and(|id| model.is_source(id)) {
                nested.push(held);
                tags.push(member);
            }
        }
        nested
    });
    tags
}
