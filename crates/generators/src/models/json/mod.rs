//! The contexts of System.Text.Json: a class with `[JsonSerializable]` gets a property for each
//! type that serializing the named ones involves.

mod attributes;
mod contents;
mod objects;
mod reach;

use sharpsight_semantic::{Model, Symbol, TypeId};

use self::contents::Use;
use self::reach::Reached;
use super::marks::{self, seen_as, types_near};
use super::writing::{Writer, escaped, is_extensible};
use super::{Input, Modelled};

const SERIALIZABLE: &str = "System.Text.Json.Serialization.JsonSerializable";
const OPTIONS: &str = "global::System.Text.Json.JsonSerializerOptions";
const TYPE_INFO: &str = "global::System.Text.Json.Serialization.Metadata.JsonTypeInfo";
const RESOLVER: &str = "global::System.Text.Json.Serialization.Metadata.IJsonTypeInfoResolver";

pub(super) fn declare(input: &Input<'_>) -> Modelled {
    let types = types_near(input, &[SERIALIZABLE]);
    if types.is_empty() {
        return Modelled::default();
    }
    let model = input.model();
    let mut out = Writer::new(model, "JsonContexts.g.cs");
    for context in types.into_iter().filter(|&id| is_context(model, id)) {
        let (reached, gaps) = reach::from_roots(model, context);
        for gap in gaps {
            out.gap(gap);
        }
        out.part(context, &[RESOLVER], |out| {
            write_fixed_members(out, context);
            write_properties(out, &reached);
            write_resolver(out, context, &reached);
        });
    }
    out.finish()
}

fn is_context(model: &Model, id: TypeId) -> bool {
    let base = "System.Text.Json.Serialization.JsonSerializerContext";
    marks::marks(model, Symbol::Type(id), SERIALIZABLE).next().is_some()
        && seen_as(model, model.instance_type(id), base).is_some()
        && is_extensible(model, id)
}

fn write_fixed_members(out: &mut Writer<'_>, context: TypeId) {
    let own = out.ty(out.model.instance_type(context));
    let name = escaped(&out.model.type_def(context).name);
    out.line(&format!("private static readonly {OPTIONS} s_defaultOptions;"));
    out.line(&format!("public static {own} Default {{ get; }}"));
    out.line(&format!("protected override {OPTIONS}? GeneratedSerializerOptions {{ get; }}"));
    out.line(&format!("public {name}() : base(null) {{ }}"));
    out.line(&format!("public {name}({OPTIONS} options) : base(options) {{ }}"));
    out.line(&format!(
        "public override {TYPE_INFO}? GetTypeInfo(global::System.Type type) => throw null;"
    ));
}

fn write_properties(out: &mut Writer<'_>, reached: &[Reached<'_>]) {
    // One property serves both `Cart` and `Cart?`.
    out.line("#nullable disable");
    for Reached { ty, property, root, .. } in reached {
        if let Some(name) = property {
            out.derive_from(*root);
            let (ty, name) = (out.ty(*ty), escaped(name));
            out.line(&format!("public {TYPE_INFO}<{ty}> {name} => throw null;"));
        }
    }
    out.line("#nullable enable");
}

/// The serializer reaches every type through this method, whether or not its property is ever read.
/// So the uses of the user's members are here.
fn write_resolver(out: &mut Writer<'_>, context: TypeId, reached: &[Reached<'_>]) {
    let header =
        format!("{TYPE_INFO}? {RESOLVER}.GetTypeInfo(global::System.Type type, {OPTIONS} options)");
    out.derive_from_type(context);
    out.block(&header, |out| {
        if let Some(options) = attributes::options_of(out.model, context) {
            out.derive_from(options);
            for converter in attributes::listed_converters(options) {
                out.create(converter);
            }
        }
        for Reached { root, uses, .. } in reached {
            out.derive_from(*root);
            for used in uses {
                write_use(out, used);
            }
        }
        out.line("throw null;");
    });
}

fn write_use(out: &mut Writer<'_>, used: &Use) {
    match used {
        Use::Create(ty) => out.create(*ty),
        Use::Read(member) => out.read(member),
        Use::Write(member) | Use::Construct(member) if out.model.place(member.id).is_none() => {}
        Use::Write(member) => out.line(&format!("{} = default;", out.access(member))),
        Use::Construct(constructor) => {
            let (ty, arguments) = (out.ty(constructor.container), out.arguments(constructor));
            out.line(&format!("_ = new {ty}({arguments});"));
        }
    }
}
