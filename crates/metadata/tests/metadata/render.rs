//! Prints the model in a form close to C#, so that a test states a whole declaration in one string.
//! `?` is annotated, `~` oblivious, `!0` a type's type parameter and `!!0` a method's.

use bitflags::Flags;
use sharpsight_metadata::*;

pub fn find(assembly: &Assembly, name: &str, arity: u16) -> TypeIndex {
    let position =
        assembly.types().iter().position(|entry| entry.name == name && entry.arity == arity);
    position.unwrap_or_else(|| panic!("{assembly:?} has no {name}`{arity}")) as TypeIndex
}

pub fn members(assembly: &Assembly, index: TypeIndex) -> Vec<String> {
    assembly.members(index).iter().map(member).collect()
}

pub fn declaration(assembly: &Assembly, index: TypeIndex) -> String {
    let (entry, info) = (assembly.types()[index as usize], assembly.type_info(index));
    let underlying = info.enum_underlying.map(|primitive| primitive.name().to_owned());
    let bases = underlying.into_iter().chain(info.base.iter().chain(&info.interfaces).map(ty));
    format!(
        "{}{:?} {}{:?} {}{}{}",
        attributes(&info.attributes, ""),
        entry.access,
        words(info.flags),
        info.kind,
        entry.name,
        type_parameters(&info.type_parameters),
        list(" : ", bases, "")
    )
}

pub fn block(block: &ExtensionBlock) -> String {
    let members: Vec<_> = block.members.iter().map(member).collect();
    format!(
        "{}({}) {{ {} }}",
        type_parameters(&block.type_parameters),
        parameter(&block.receiver),
        members.join("; ")
    )
}

fn member(member: &MemberInfo) -> String {
    let accessors = [("get", member.getter), ("set", member.setter)];
    let accessors =
        accessors.iter().filter_map(|(word, access)| Some(format!("{:?} {word}", (*access)?)));
    let implemented = member
        .explicit_implementations
        .iter()
        .map(|of| format!("{}.{}", ty(&of.interface), of.name));
    [
        attributes(&member.attributes, ""),
        attributes(&member.return_attributes, "return: "),
        format!("{:?} {}{:?} ", member.access, words(member.flags), member.kind),
        format!("{} {}", passed(member.ref_kind, &member.ty), member.name),
        type_parameters(&member.type_parameters),
        list("(", member.parameters.iter().map(parameter), ")"),
        list(" { ", accessors, " }"),
        list(" = ", member.constant.iter().map(constant), ""),
        list(" implements ", implemented, ""),
    ]
    .concat()
}

fn parameter(parameter: &Parameter) -> String {
    let Parameter { name, ty, ref_kind, flags, .. } = parameter;
    let default = list(" = ", parameter.default.iter().map(constant), "");
    format!(
        "{}{}{} {name}{default}",
        attributes(&parameter.attributes, ""),
        words(*flags),
        passed(*ref_kind, ty)
    )
}

fn type_parameters(parameters: &[TypeParameter]) -> String {
    let one = |parameter: &TypeParameter| {
        let variance = match parameter.variance {
            Variance::Invariant => "",
            Variance::Out => "out ",
            Variance::In => "in ",
        };
        let types = list(": ", parameter.constraint_types.iter().map(ty), "");
        format!(
            "{variance}{}{}{}{types}",
            words(parameter.constraints),
            parameter.name,
            mark(parameter.nullability)
        )
    };
    list("<", parameters.iter().map(one), ">")
}

fn passed(ref_kind: RefKind, sig: &TypeSig) -> String {
    if ref_kind == RefKind::None { ty(sig) } else { format!("{ref_kind:?} {}", ty(sig)) }
}

/// Named types leave out `~`, since the model does not say which of them are structs.
fn ty(sig: &TypeSig) -> String {
    match sig {
        TypeSig::Void => "void".into(),
        TypeSig::Primitive(class @ (Primitive::String | Primitive::Object), nullability) => {
            format!("{}{}", class.name(), mark(*nullability))
        }
        TypeSig::Primitive(primitive, _) => primitive.name().into(),
        TypeSig::Dynamic(nullability) => format!("dynamic{}", mark(*nullability)),
        TypeSig::NativeInt => "nint".into(),
        TypeSig::NativeUInt => "nuint".into(),
        TypeSig::Named(named) => {
            let names = named
                .tuple_names
                .iter()
                .map(|name| name.map_or("_".into(), |name| name.to_string()));
            let annotation = mark(named.nullability).trim_matches('~');
            [
                &path(&named.reference),
                &list("<", named.args.iter().map(ty), ">"),
                &list("(", names, ")"),
                annotation,
            ]
            .concat()
        }
        TypeSig::TypeParameter { index, nullability } => format!("!{index}{}", mark(*nullability)),
        TypeSig::MethodTypeParameter { index, nullability } => {
            format!("!!{index}{}", mark(*nullability))
        }
        TypeSig::Array { element, rank, nullability } => {
            format!("{}[{}]{}", ty(element), ",".repeat(usize::from(*rank) - 1), mark(*nullability))
        }
        TypeSig::Pointer(target) => format!("{}*", ty(target)),
        TypeSig::FunctionPointer(function) => {
            let parameters =
                function.parameters.iter().map(|(ref_kind, sig)| passed(*ref_kind, sig));
            format!(
                "delegate*{}{}{}",
                if function.unmanaged { " unmanaged" } else { "" },
                list("[", function.conventions.iter().map(ToString::to_string), "]"),
                list(
                    "<",
                    parameters.chain([passed(function.return_ref_kind, &function.return_type)]),
                    ">"
                )
            )
        }
        TypeSig::Unsupported => "unsupported".into(),
    }
}

fn path(reference: &TypeReference) -> String {
    reference.path.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(".")
}

fn mark(nullability: Nullability) -> &'static str {
    match nullability {
        Nullability::Oblivious => "~",
        Nullability::NotAnnotated => "",
        Nullability::Annotated => "?",
    }
}

fn attributes(attributes: &[Attribute], target: &str) -> String {
    let one = |attribute: &Attribute| {
        let name = attribute.name.rsplit('.').next().unwrap().trim_end_matches("Attribute");
        let named = attribute
            .named_arguments
            .iter()
            .map(|(name, argument)| format!("{name} = {}", value(argument)));
        format!(
            "[{target}{name}{}] ",
            list("(", attribute.arguments.iter().map(value).chain(named), ")")
        )
    };
    attributes.iter().map(one).collect()
}

fn value(argument: &AttributeValue) -> String {
    match argument {
        AttributeValue::Constant(value) => constant(value),
        AttributeValue::Type(reference) => format!("typeof({})", path(reference)),
        AttributeValue::Array(items) => list("[", items.iter().map(value), "]"),
    }
}

fn constant(constant: &Constant) -> String {
    match constant {
        Constant::Null => "null".into(),
        Constant::Bool(value) => value.to_string(),
        Constant::Char(unit) => format!("U+{unit:04X}"),
        Constant::Integer(value) => value.to_string(),
        Constant::Float(value) => format!("{value:?}"),
        Constant::Decimal { mantissa, scale } => format!("{mantissa}e-{scale}m"),
        Constant::String(text) => format!("'{text}'"),
    }
}

fn words(flags: impl Flags) -> String {
    flags.iter_names().map(|(name, _)| format!("{} ", name.to_lowercase())).collect()
}

/// Nothing at all when there are no items.
fn list(open: &str, items: impl Iterator<Item = String>, close: &str) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { String::new() } else { format!("{open}{}{close}", items.join(", ")) }
}
