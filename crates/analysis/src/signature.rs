//! A declaration's header on one line: as it is written in source, or else as its signature implies.

use sharpsight_semantic::{
    Access, Constant, MemberFlags, MemberId, MemberKind, Model, Parameter, Place, Qualify, Symbol, TypeFlags, TypeId,
    TypeKind,
};
use sharpsight_syntax::{Kind, Node, Shape};

use crate::entity::Entity;
use crate::hierarchy::direct_supertypes;
use crate::naming::{member_name, parameter_list, type_parameter_list};

/// A longer value of a constant is left out.
const MAX_VALUE_BYTES: usize = 80;

impl Entity<'_> {
    pub fn signature(&self) -> String {
        let model = self.model();
        let written = |place: &Place| written(self.snapshot.outline(place.file).node(place.node), place);
        match self.symbol {
            Symbol::Member(id) if model.member(id).is_synthesized() || self.assembly().is_some() => {
                member_signature(model, id)
            }
            Symbol::Type(id) if model.parts(id).len() != 1 => type_signature(model, id, self.kind()),
            _ => self.places().first().map_or_else(|| format!("{} {}", self.kind(), self.full_name()), written),
        }
    }
}

/// The text from after a node's attributes up to an offset, without comments or line breaks.
fn text_until(node: Node, end: u32) -> String {
    let text = node.tree().text();
    let last_attribute = node.children().rfind(|child| child.kind() == Kind::Attribute);
    let after = |attribute: Node| {
        attribute.span().end as usize + text[attribute.span().end as usize..].find(']').map_or(0, |at| at + 1)
    };
    let start = last_attribute.map_or(node.span().start as usize, after).min(end as usize);
    let is_active = |line: &str| {
        let at = (line.trim_start().as_ptr().addr() - text.as_ptr().addr()) as u32;
        !line.trim_start().starts_with('#') && !node.tree().inactive_spans().iter().any(|span| span.contains(at))
    };
    let lines = text[start..end as usize].split(['\n', '\r']).filter(|line| is_active(line));
    let code = lines.map(|line| {
        line.match_indices("//")
            .find(|&(at, _)| line[..at].matches('"').count() % 2 == 0)
            .map_or(line, |(at, _)| &line[..at])
    });
    let joined = code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    joined.replace("( ", "(").replace(" )", ")").trim_end_matches([';', '{', '}', ' ']).to_owned()
}

fn written(node: Node, place: &Place) -> String {
    let until = |next: Option<Node>| text_until(node, next.map_or(node.span().end, |next| next.span().start));
    match node.shape() {
        Shape::TypeDecl { .. } => {
            let header = node
                .children()
                .filter(|child| !is_member(*child) && child.kind() != Kind::Attribute)
                .map(|child| child.span().end);
            let end = header.chain([place.name_span(node.tree()).end]).max().unwrap_or_default();
            let rest = &node.tree().text()[end as usize..node.span().end as usize];
            text_until(node, end + rest.find(['{', ';']).unwrap_or(0) as u32)
        }
        Shape::Field { declarators, .. } => {
            let declarator = place.declarator.map_or(node, |id| node.tree().node(id));
            let is_short_constant = declarator.text().len() <= MAX_VALUE_BYTES
                && declarator.children().all(|value| value.kind() != Kind::Deferred);
            let end = if is_short_constant { declarator.span().end } else { place.name_span(node.tree()).end };
            format!("{} {}", until(declarators.first()), text_until(declarator, end))
        }
        Shape::Property { accessors, body: None, .. } => {
            let accessor = |accessor: Node| match accessor.shape() {
                Shape::Accessor { body, .. } => {
                    text_until(accessor, body.map_or(accessor.span().end, |body| body.span().start)) + "; "
                }
                _ => String::new(),
            };
            format!("{} {{ {}}}", until(accessors.first()), accessors.iter().map(accessor).collect::<String>())
        }
        Shape::Property { body, .. } => until(body) + " { get; }",
        Shape::Constructor { initializer, body, .. } => {
            until(initializer.or(body)).trim_end_matches([':', ' ']).to_owned()
        }
        Shape::Method { body, .. }
        | Shape::Operator { body, .. }
        | Shape::Conversion { body, .. }
        | Shape::Destructor { body, .. } => until(body),
        _ => until(None),
    }
}

fn is_member(node: Node) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        TypeDecl
            | Delegate
            | Extension
            | Field
            | Method
            | Constructor
            | Destructor
            | Operator
            | Conversion
            | Property
            | EnumMember
            | IncompleteMember
    )
}

fn access_words(access: Access) -> &'static str {
    match access {
        Access::Private => "private",
        Access::PrivateProtected => "private protected",
        Access::Internal => "internal",
        Access::Protected => "protected",
        Access::ProtectedInternal => "protected internal",
        Access::Public => "public",
    }
}

fn type_signature(model: &Model, id: TypeId, kind: &str) -> String {
    let def = model.type_def(id);
    let modifiers =
        [(TypeFlags::STATIC, "static "), (TypeFlags::ABSTRACT, "abstract "), (TypeFlags::SEALED, "sealed ")];
    let modifier = modifiers
        .iter()
        .find(|(flag, _)| def.kind == TypeKind::Class && def.flags.contains(*flag))
        .map_or("", |&(_, word)| word);
    let partial = if model.parts(id).len() > 1 { "partial " } else { "" };
    let bases = direct_supertypes(model, id).into_iter().map(|ty| model.display(ty, Qualify::Types));
    let bases: Vec<_> =
        bases.filter(|base| !matches!(base.as_str(), "object" | "ValueType" | "Enum" | "MulticastDelegate")).collect();
    let bases = if bases.is_empty() { String::new() } else { format!(" : {}", bases.join(", ")) };
    format!(
        "{} {modifier}{partial}{kind} {}{}{bases}",
        access_words(def.access),
        def.name,
        type_parameter_list(model, def.own_type_params())
    )
}

fn member_signature(model: &Model, id: MemberId) -> String {
    let (member, signature) = (model.member(id), model.signature(id));
    let mut flags = member.flags;
    flags.set(MemberFlags::STATIC, member.is_static() && !flags.contains(MemberFlags::CONST));
    flags.set(
        MemberFlags::VIRTUAL,
        flags.contains(MemberFlags::VIRTUAL) && !flags.intersects(MemberFlags::OVERRIDE | MemberFlags::ABSTRACT),
    );
    flags.set(
        MemberFlags::ABSTRACT,
        flags.contains(MemberFlags::ABSTRACT) && model.type_def(member.owner).kind != TypeKind::Interface,
    );
    let modifiers = [
        (MemberFlags::CONST, "const"),
        (MemberFlags::STATIC, "static"),
        (MemberFlags::ABSTRACT, "abstract"),
        (MemberFlags::VIRTUAL, "virtual"),
        (MemberFlags::SEALED, "sealed"),
        (MemberFlags::OVERRIDE, "override"),
        (MemberFlags::READONLY, "readonly"),
        (MemberFlags::REQUIRED, "required"),
    ];
    let mut words = vec![access_words(member.access).to_owned()];
    words.extend(modifiers.iter().filter(|(flag, _)| flags.contains(*flag)).map(|&(_, word)| word.to_owned()));
    words.extend((member.kind == MemberKind::Event).then(|| "event".to_owned()));
    if !matches!(member.kind, MemberKind::Constructor | MemberKind::Conversion) {
        words.push(Model::ref_prefix(signature.ref_kind).to_owned() + &model.display(signature.ty, Qualify::Types));
    }
    let write = |parameter: &Parameter| {
        let is_receiver = flags.contains(MemberFlags::EXTENSION) && std::ptr::eq(parameter, &signature.parameters[0]);
        let prefix = if is_receiver {
            "this "
        } else if parameter.is_params {
            "params "
        } else {
            ""
        };
        let (by_reference, ty) = (Model::ref_prefix(parameter.ref_kind), model.display(parameter.ty, Qualify::Types));
        format!("{prefix}{by_reference}{ty} {}{}", parameter.name, if parameter.optional { " = …" } else { "" })
    };
    let value = match flags.contains(MemberFlags::CONST).then(|| model.constant(id)).flatten() {
        Some(Constant::Integer(value)) => format!(" = {value}"),
        Some(Constant::String(value)) if value.len() <= MAX_VALUE_BYTES => format!(" = {value:?}"),
        _ => String::new(),
    };
    format!("{} {}{}{value}", words.join(" "), member_name(model, id, Qualify::Types), parameter_list(model, id, write))
}
