//! Types as C# spells them.

use sharpsight_metadata as metadata;
use sharpsight_syntax::is_keyword;

use crate::symbols::{MemberId, Origin};
use crate::{Known, Model, Nullability, RefKind, Spelling, Ty, TyKind, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualify {
    /// `Dictionary<string, Cart>.Enumerator`
    Types,
    /// `System.Collections.Generic.List<Shop.Cart>`
    Namespaces,
    /// `global::Shop.@event.Cart`, which compiles and means the same wherever it is written. An
    /// unknown type keeps the name that it was written with.
    Source,
}

impl Qualify {
    /// A simple or dotted name. In source, each keyword in it gets its `@`.
    pub fn name(self, name: &str) -> String {
        if self != Qualify::Source {
            return name.to_owned();
        }
        let escape = |part| if is_keyword(part) { format!("@{part}") } else { part.to_owned() };
        name.split('.').map(escape).collect::<Vec<_>>().join(".")
    }
}

impl Model {
    /// The default value of a compiled member's parameter, as C#.
    pub fn compiled_default(&self, id: MemberId, position: usize) -> Option<String> {
        let Origin::Imported(info) = &self.member(id).origin else { return None };
        let (parameter, ty) =
            (info.parameters.get(position)?, self.signature(id).parameters.get(position)?.ty);
        if let Some(metadata::Constant::Integer(value)) = parameter.default
            && let Some(enumeration) = self.definition(ty).filter(|_| self.is_enum(ty))
        {
            let has_value =
                |&case: &MemberId| self.constant(case).and_then(|it| it.integer()) == Some(value);
            let name = self.type_def(enumeration).name;
            return Some(match self.members(enumeration).find(has_value) {
                Some(case) => format!("{name}.{}", self.member(case).name),
                None => format!("({name}){value}"),
            });
        }
        parameter.spell_default(
            self.is_reference_type(ty) || self.display(ty, Qualify::Types).ends_with('?'),
        )
    }

    /// A type as C# spells it, for people to read. To compare types, use [`Model::same_type`].
    pub fn display(&self, ty: Ty, qualify: Qualify) -> String {
        let list = |types: &[Ty]| {
            types.iter().map(|&t| self.display(t, qualify)).collect::<Vec<_>>().join(", ")
        };
        let text = match self.kind(ty) {
            TyKind::Named { def, args, alias } => match (self.known(ty), self.tuple_elements(ty)) {
                (Some(Known::Nullable), _) => return format!("{}?", list(args)),
                (Some(Known::NInt), _) if *alias == Spelling::Native => "nint".to_owned(),
                (Some(Known::NUInt), _) if *alias == Spelling::Native => "nuint".to_owned(),
                (_, Some(elements)) if elements.len() > 1 => {
                    let name = |position: usize| {
                        self.tuple_names(ty)
                            .get(position)
                            .copied()
                            .flatten()
                            .map(|name| format!(" {}", qualify.name(&name)))
                    };
                    let element = |(position, &t)| {
                        self.display(t, qualify) + &name(position).unwrap_or_default()
                    };
                    format!(
                        "({})",
                        elements.iter().enumerate().map(element).collect::<Vec<_>>().join(", ")
                    )
                }
                (known, _) => known
                    .and_then(Known::keyword)
                    .map_or_else(|| self.display_named(*def, args, qualify), str::to_owned),
            },
            TyKind::Array { .. } => {
                // The outermost rank is written first.
                let (mut element, mut ranks) =
                    (ty.with_nullability(Nullability::Oblivious), String::new());
                while let (TyKind::Array { element: inner, rank }, false) =
                    (self.kind(element), element.nullability() == Nullability::Annotated)
                {
                    ranks += &format!("[{}]", ",".repeat(usize::from(rank.saturating_sub(1))));
                    element = *inner;
                }
                self.display(element, qualify) + &ranks
            }
            TyKind::Pointer(element) => self.display(*element, qualify) + "*",
            TyKind::FunctionPointer(function) | TyKind::AnonymousDelegate(function) => {
                let part = |&(ref_kind, t): &(RefKind, Ty)| {
                    ref_kind.prefix().to_owned() + &self.display(t, qualify)
                };
                let parts: Vec<_> =
                    function.parameters.iter().chain([&function.returns]).map(part).collect();
                format!(
                    "delegate{}<{}>",
                    if self.is_pointer(ty) { "*" } else { "" },
                    parts.join(", ")
                )
            }
            TyKind::Parameter(id) => qualify.name(&self.type_param(*id).name),
            TyKind::Dynamic { .. } => "dynamic".to_owned(),
            TyKind::Anonymous(members) => {
                let members: Vec<_> = members
                    .iter()
                    .map(|(name, t)| format!("{} {name}", self.display(*t, qualify)))
                    .collect();
                format!("{{ {} }}", members.join(", "))
            }
            TyKind::Unknown { name, .. } if name.is_empty() => {
                // Source must still parse, and give a type that is unknown.
                return if qualify == Qualify::Source { "__Unknown" } else { "?" }.to_owned();
            }
            TyKind::Unknown { name, args, .. } if args.is_empty() => qualify.name(name),
            TyKind::Unknown { name, args, .. } => format!("{}<{}>", qualify.name(name), list(args)),
        };
        if ty.nullability() == Nullability::Annotated && !self.is_value_type(ty) {
            text + "?"
        } else {
            text
        }
    }

    fn display_named(&self, id: TypeId, args: &[Ty], qualify: Qualify) -> String {
        let def = self.type_def(id);
        let (outer_args, own_args) = args.split_at(args.len() - usize::from(def.arity));
        let prefix = match def.enclosing {
            Some(outer) if def.kind == crate::TypeKind::Extension => {
                return self.display_named(outer, outer_args, qualify);
            }
            Some(outer) => self.display_named(outer, outer_args, qualify) + ".",
            None => match (qualify, def.namespace.as_str()) {
                (Qualify::Types, _) | (Qualify::Namespaces, "") => String::new(),
                (Qualify::Namespaces, namespace) => format!("{namespace}."),
                (Qualify::Source, "") => "global::".to_owned(),
                (Qualify::Source, namespace) => format!("global::{}.", qualify.name(namespace)),
            },
        };
        let name = qualify.name(&def.name);
        let own: Vec<_> = own_args.iter().map(|&arg| self.display(arg, qualify)).collect();
        if own.is_empty() {
            format!("{prefix}{name}")
        } else {
            format!("{prefix}{name}<{}>", own.join(", "))
        }
    }
}
