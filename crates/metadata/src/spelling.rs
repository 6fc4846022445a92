//! Compiled declarations as C# would spell them, with types by their simple names.

use crate::{
    Access, Assembly, Constant, Constraints, MemberFlags, MemberInfo, MemberKind, Nullability,
    Parameter, ParameterFlags, Primitive, RefKind, TypeFlags, TypeIndex, TypeInfo, TypeKind,
    TypeParameter, TypeSig, Variance,
};

const KEYWORDS: [(&str, &str); 16] = [
    ("Boolean", "bool"),
    ("Char", "char"),
    ("SByte", "sbyte"),
    ("Byte", "byte"),
    ("Int16", "short"),
    ("UInt16", "ushort"),
    ("Int32", "int"),
    ("UInt32", "uint"),
    ("Int64", "long"),
    ("UInt64", "ulong"),
    ("Single", "float"),
    ("Double", "double"),
    ("Decimal", "decimal"),
    ("String", "string"),
    ("Object", "object"),
    ("Void", "void"),
];

/// What the type parameters in scope are called.
#[derive(Clone, Default)]
pub struct Generics {
    pub of_type: Vec<String>,
    pub of_method: Vec<String>,
}

/// `int` for `Int32`, and any other name as it is.
fn keyword(name: &str) -> &str {
    KEYWORDS.iter().find(|(ty, _)| *ty == name).map_or(name, |(_, word)| word)
}

fn list(open: &str, items: impl IntoIterator<Item = String>, close: &str) -> String {
    let items: Vec<_> = items.into_iter().collect();
    if items.is_empty() { String::new() } else { format!("{open}{}{close}", items.join(", ")) }
}

impl RefKind {
    /// The keyword and a space, to write before a type. A value has none.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Ref => "ref ",
            Self::Out => "out ",
            Self::In => "in ",
            Self::RefReadonly => "ref readonly ",
        }
    }
}

fn parameter_list(parameters: &[TypeParameter]) -> String {
    let variance = |it: &TypeParameter| match it.variance {
        Variance::Invariant => "",
        Variance::Out => "out ",
        Variance::In => "in ",
    };
    list("<", parameters.iter().map(|it| format!("{}{}", variance(it), it.name)), ">")
}

impl Access {
    pub fn keywords(self) -> &'static str {
        ["private", "private protected", "internal", "protected", "protected internal", "public"]
            [self as usize]
    }
}

impl MemberFlags {
    /// The modifiers that C# writes between a member's accessibility and its type, in order.
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        const KEYWORDS: [(MemberFlags, &str); 8] = [
            (MemberFlags::CONST, "const"),
            (MemberFlags::STATIC, "static"),
            (MemberFlags::SEALED, "sealed"),
            (MemberFlags::ABSTRACT, "abstract"),
            (MemberFlags::VIRTUAL, "virtual"),
            (MemberFlags::OVERRIDE, "override"),
            (MemberFlags::READONLY, "readonly"),
            (MemberFlags::REQUIRED, "required"),
        ];
        // A constant is static, and an override or an abstract member virtual, without saying so.
        let mut written = if self.contains(Self::CONST) { Self::CONST } else { self };
        if written.intersects(Self::OVERRIDE | Self::ABSTRACT) {
            written.remove(Self::VIRTUAL);
        }
        KEYWORDS.into_iter().filter(move |&(flag, _)| written.contains(flag)).map(|(_, word)| word)
    }
}

impl TypeInfo {
    pub fn keyword(&self) -> &'static str {
        match self.kind {
            TypeKind::Class if self.flags.contains(TypeFlags::RECORD) => "record",
            kind => ["class", "struct", "interface", "enum", "delegate"][kind as usize],
        }
    }
}

impl MemberKind {
    pub fn name(self) -> &'static str {
        ["field", "method", "constructor", "operator", "operator", "property", "indexer", "event"]
            [self as usize]
    }
}

impl Assembly {
    /// The type, after those around it.
    pub fn nesting(&self, index: TypeIndex) -> Vec<TypeIndex> {
        let mut outwards: Vec<_> =
            std::iter::successors(Some(index), |&index| self.types()[index as usize].enclosing)
                .collect();
        outwards.reverse();
        outwards
    }

    /// `Shop.Cart.Line`, without type parameters.
    pub fn dotted_name(&self, index: TypeIndex) -> String {
        let names = self.nesting(index).into_iter().map(|index| self.types()[index as usize].name);
        let parts = [self.types()[index as usize].namespace]
            .into_iter()
            .filter(|it| !it.is_empty())
            .chain(names);
        parts.map(|part| part.as_str()).collect::<Vec<_>>().join(".")
    }

    pub fn generics(&self, index: TypeIndex) -> Generics {
        let parameters =
            self.nesting(index).into_iter().flat_map(|index| self.type_info(index).type_parameters);
        Generics {
            of_type: parameters.map(|it| it.name.to_string()).collect(),
            of_method: Vec::new(),
        }
    }

    /// `public sealed class Shop.Cart<T> : IBasket where T : class`
    pub fn spell_type(&self, index: TypeIndex) -> String {
        let (info, generics) = (self.type_info(index), self.generics(index));
        let of_class = [
            (TypeFlags::STATIC, "static "),
            (TypeFlags::ABSTRACT, "abstract "),
            (TypeFlags::SEALED, "sealed "),
        ];
        let words = of_class
            .into_iter()
            .filter(|_| info.kind == TypeKind::Class)
            .chain([(TypeFlags::READONLY, "readonly "), (TypeFlags::REF_STRUCT, "ref ")]);
        let modifiers: String =
            words.filter(|&(flag, _)| info.flags.contains(flag)).map(|(_, word)| word).collect();
        let base = info
            .base
            .iter()
            .filter(|_| info.kind == TypeKind::Class)
            .chain(&info.interfaces)
            .map(|ty| generics.spell(ty));
        let underlying = info
            .enum_underlying
            .filter(|&it| it != Primitive::Int32)
            .map(|it| keyword(it.name()).to_owned());
        let (access, name) = (
            self.types()[index as usize].access.keywords(),
            self.dotted_name(index) + &parameter_list(&info.type_parameters),
        );
        let bases = list(" : ", base.filter(|name| name != "object").chain(underlying), "");
        format!(
            "{access} {modifiers}{} {name}{bases}{}",
            info.keyword(),
            generics.constraints(&info.type_parameters)
        )
    }
}

impl Generics {
    pub fn with_method(&self, member: &MemberInfo) -> Self {
        Self {
            of_type: self.of_type.clone(),
            of_method: member.type_parameters.iter().map(|it| it.name.to_string()).collect(),
        }
    }

    pub fn spell(&self, ty: &TypeSig) -> String {
        let named = |names: &[String], index: u16, mark: &str| {
            names.get(usize::from(index)).cloned().unwrap_or_else(|| format!("{mark}{index}"))
        };
        let (text, nullability) = match ty {
            TypeSig::Void => return "void".to_owned(),
            TypeSig::NativeInt => return "nint".to_owned(),
            TypeSig::NativeUInt => return "nuint".to_owned(),
            TypeSig::Unsupported => return "?".to_owned(),
            TypeSig::Pointer(target) => return self.spell(target) + "*",
            TypeSig::FunctionPointer(function) => {
                let parts = function
                    .parameters
                    .iter()
                    .map(|(kind, ty)| (*kind, ty))
                    .chain([(function.return_ref_kind, &function.return_type)]);
                let convention = if function.unmanaged { " unmanaged" } else { "" };
                return format!(
                    "delegate*{convention}{}",
                    list(
                        "<",
                        parts.map(|(kind, ty)| kind.prefix().to_owned() + &self.spell(ty)),
                        ">"
                    )
                );
            }
            TypeSig::Primitive(primitive, nullability) => {
                (keyword(primitive.name()).to_owned(), nullability)
            }
            TypeSig::Dynamic(nullability) => ("dynamic".to_owned(), nullability),
            TypeSig::TypeParameter { index, nullability } => {
                (named(&self.of_type, *index, "!"), nullability)
            }
            TypeSig::MethodTypeParameter { index, nullability } => {
                (named(&self.of_method, *index, "!!"), nullability)
            }
            TypeSig::Array { element, rank, nullability } => (
                format!(
                    "{}[{}]",
                    self.spell(element),
                    ",".repeat(usize::from(rank.saturating_sub(1)))
                ),
                nullability,
            ),
            TypeSig::Named(named) => {
                let mut arguments = named.args.iter().map(|ty| self.spell(ty));
                let element = |(position, ty): (usize, String)| {
                    named
                        .tuple_names
                        .get(position)
                        .copied()
                        .flatten()
                        .map_or(ty.clone(), |name| format!("{ty} {name}"))
                };
                let text = match &named.reference {
                    it if it.is("System", "Nullable") && named.args.len() == 1 => {
                        return list("", arguments, "?");
                    }
                    it if it.is("System", "ValueTuple") && (2..8).contains(&named.args.len()) => {
                        list("(", arguments.enumerate().map(element), ")")
                    }
                    it if it.namespace == "System"
                        && it.path.len() == 1
                        && named.args.is_empty() =>
                    {
                        keyword(&it.path[0].name).to_owned()
                    }
                    it => {
                        let part = |part: &crate::TypeName| {
                            format!(
                                "{}{}",
                                part.name,
                                list("<", arguments.by_ref().take(part.arity.into()), ">")
                            )
                        };
                        it.path.iter().map(part).collect::<Vec<_>>().join(".")
                    }
                };
                (text, &named.nullability)
            }
        };
        if *nullability == Nullability::Annotated { text + "?" } else { text }
    }

    fn constraints(&self, parameters: &[TypeParameter]) -> String {
        let clause = |it: &TypeParameter| {
            let first = [
                (Constraints::UNMANAGED, "unmanaged"),
                (Constraints::STRUCT, "struct"),
                (Constraints::CLASS, "class"),
                (Constraints::NOT_NULL, "notnull"),
            ];
            let last = [
                (Constraints::NEW, "new()"),
                (Constraints::ALLOWS_REF_STRUCT, "allows ref struct"),
            ];
            let word = |(flag, word): (Constraints, &str)| {
                it.constraints.contains(flag).then(|| word.to_owned())
            };
            let types = it.constraint_types.iter().map(|ty| self.spell(ty));
            list(
                &format!(" where {} : ", it.name),
                first
                    .into_iter()
                    .find_map(word)
                    .into_iter()
                    .chain(types)
                    .chain(last.into_iter().filter_map(word)),
                "",
            )
        };
        parameters.iter().map(clause).collect()
    }

    pub fn spell_parameter(&self, parameter: &Parameter) -> String {
        let params = if parameter.flags.contains(ParameterFlags::PARAMS) { "params " } else { "" };
        let is_nullable = self.spell(&parameter.ty).ends_with('?');
        let default = parameter.spell_default(is_nullable).map(|value| format!(" = {value}"));
        format!(
            "{params}{}{} {}{}",
            parameter.ref_kind.prefix(),
            self.spell(&parameter.ty),
            parameter.name,
            default.unwrap_or_default()
        )
    }

    /// `owner` is its type's simple name. An operator keeps the name that it has in metadata.
    pub fn spell_member(&self, owner: &str, member: &MemberInfo) -> String {
        let generics = self.with_method(member);
        let flags = member.flags;
        let modifiers: String = flags.keywords().flat_map(|word| [word, " "]).collect();
        let parameters: Vec<_> =
            member.parameters.iter().map(|it| generics.spell_parameter(it)).collect();
        let parameters = format!(
            "{}{}",
            if flags.contains(MemberFlags::EXTENSION) { "this " } else { "" },
            parameters.join(", ")
        );
        let (ty, name) =
            (member.ref_kind.prefix().to_owned() + &generics.spell(&member.ty), member.name);
        let accessor = |(word, access): (&str, Option<Access>)| {
            access.map(|it| {
                if it == member.access {
                    format!("{word}; ")
                } else {
                    format!("{} {word}; ", it.keywords())
                }
            })
        };
        let setter = if flags.contains(MemberFlags::INIT_ONLY) { "init" } else { "set" };
        let accessors: String = [("get", member.getter), (setter, member.setter)]
            .into_iter()
            .filter_map(accessor)
            .collect();
        let rest = match member.kind {
            MemberKind::Field => format!(
                "{ty} {name}{}",
                list(" = ", member.constant.iter().map(spell_constant), "")
            ),
            MemberKind::Event => format!("event {ty} {name}"),
            MemberKind::Property => format!("{ty} {name} {{ {accessors}}}"),
            MemberKind::Indexer => format!("{ty} this[{parameters}] {{ {accessors}}}"),
            MemberKind::Constructor => format!("{owner}({parameters})"),
            _ => format!(
                "{ty} {name}{}({parameters}){}",
                parameter_list(&member.type_parameters),
                generics.constraints(&member.type_parameters)
            ),
        };
        let obsolete = if member.attributes.iter().any(|it| it.name == "System.ObsoleteAttribute") {
            "[Obsolete] "
        } else {
            ""
        };
        format!("{obsolete}{} {modifiers}{rest}", member.access.keywords())
    }
}

impl Parameter {
    /// `None` unless it is optional. Metadata does not tell `null` from `default`, so `takes_null`
    /// decides.
    pub fn spell_default(&self, takes_null: bool) -> Option<String> {
        let constant = self.default.as_ref().filter(|&it| *it != Constant::Null || takes_null);
        self.flags
            .contains(ParameterFlags::OPTIONAL)
            .then(|| constant.map_or("default".to_owned(), spell_constant))
    }
}

fn spell_constant(constant: &Constant) -> String {
    match constant {
        Constant::Null => "null".to_owned(),
        Constant::Bool(value) => value.to_string(),
        Constant::Char(unit) => char::from_u32((*unit).into())
            .map_or_else(|| format!("'\\u{unit:04X}'"), |c| format!("{c:?}")),
        Constant::Integer(value) => value.to_string(),
        Constant::Float(value) => format!("{value:?}"),
        Constant::Decimal { mantissa, scale: 0 } => format!("{mantissa}m"),
        Constant::Decimal { mantissa, scale } => format!("{mantissa}e-{scale}m"),
        Constant::String(text) => format!("{text:?}"),
    }
}
