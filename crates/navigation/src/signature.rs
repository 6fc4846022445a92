//! A declaration's header on one line: as it is written in source, or else as its signature
//! implies.

use serde_json::{Value, json};
use sharpsight_semantic::{
    Bound, Constant, Known, MemberFlags, MemberId, MemberKind, MemberRef, Model, Parameter, Place,
    Qualify, Symbol, Ty, TypeFlags, TypeId, TypeKind,
};
use sharpsight_syntax::{Kind, Node, Shape};

use crate::entity::{Entity, EntityKind, name_of};
use crate::hierarchy::direct_supertypes;

/// A longer value of a constant is left out.
const MAX_VALUE_BYTES: usize = 80;

impl Entity<'_> {
    pub fn signature(&self) -> String {
        let model = self.model();
        let written =
            |place: &Place| written(self.snapshot.outline(place.file).node(place.node), place);
        match self.symbol {
            Symbol::Member(id)
                if model.member(id).is_synthesized()
                    || self.assembly().is_some()
                    || self.is_modelled() =>
            {
                member_signature(model, id)
            }
            Symbol::Type(id) if model.parts(id).len() != 1 || self.is_modelled() => {
                type_signature(model, id, self.kind())
            }
            _ => {
                let declared =
                    self.places().first().map(written).or_else(|| self.variable_signature());
                declared.unwrap_or_else(|| format!("{} {}", self.kind(), self.full_name()))
            }
        }
    }

    /// A signature without modifiers or namespaces: `int Cart.Add(Product item)`.
    pub fn brief_signature(&self) -> String {
        let model = self.model();
        let Some(id) = self.member() else {
            // That of a variable starts with its kind.
            let written = self.variable_signature();
            let brief = written.as_deref().and_then(|it| it.split_once(' '));
            return brief.map_or_else(|| self.short_name(), |(_, rest)| rest.to_owned());
        };
        let signature = model.signature(id);
        let written = signature.parameters.iter().enumerate();
        let list: Vec<_> = written.map(|(at, it)| parameter_text(model, id, at, it)).collect();
        let (name, list) = (self.short_name(), list.join(", "));
        let ty = model.display(signature.ty, Qualify::Types);
        match model.member(id).kind {
            MemberKind::Field | MemberKind::Property | MemberKind::Event => format!("{ty} {name}"),
            MemberKind::Indexer => format!("{ty} {name}[{list}]"),
            MemberKind::Constructor | MemberKind::Conversion => format!("{name}({list})"),
            MemberKind::Method | MemberKind::Operator => format!("{ty} {name}({list})"),
        }
    }

    /// `local List<int> ids`, with the type that `var` stands for.
    fn variable_signature(&self) -> Option<String> {
        let (file, at) = self.declared_at?;
        let (model, tree, name) =
            (self.model(), self.snapshot.outline(file), name_of(self.model(), self.symbol));
        let written = crate::variables::find_around(tree, at, |node| match node.shape() {
            Shape::Parameter { name, ty: Some(_), .. } if name.span().start == at => {
                Some(text_until(node, node.span().end))
            }
            Shape::LocalFunction { name, body: Some(body), .. } if name.span().start == at => {
                Some(text_until(node, body.span().start))
            }
            _ => None,
        });
        let inferred =
            || Some(format!("{} {name}", model.display(self.variable_type()?, Qualify::Types)));
        Some(format!("{} {}", self.kind(), written.or_else(inferred)?))
    }

    /// The type of a variable that is declared in source.
    fn variable_type(&self) -> Option<Ty> {
        let (file, at) = self.declared_at?;
        let (model, semantics) = (self.model(), self.snapshot.uncancellable_semantics());
        let name = name_of(model, self.symbol);
        if let Symbol::Parameter { owner: Some(owner), .. } = self.symbol {
            return Some(model.signature(owner).parameters.iter().find(|it| it.name == name)?.ty);
        }
        let mut sites = self.snapshot.bodies(file).iter().filter(|site| site.span.contains(at));
        sites.find_map(|site| {
            let body = semantics.uninterrupted_body(site);
            let declarations = body.descendants().filter(|&id| {
                let Bound::Declare { symbol, .. } = body.shape(id) else { return false };
                name_of(model, symbol) == name && body[id].span.contains(at)
            });
            body[declarations.last()?].ty
        })
    }

    /// The named types in its own type, the outermost first: `List<T>` and `Cart` for a variable of
    /// `List<Cart>`. A method's type is its result, and a type's is itself.
    pub fn types_of_value(&self) -> Vec<Self> {
        let model = self.model();
        let ty = match self.symbol {
            Symbol::Type(_) => return vec![*self],
            Symbol::Member(id) if model.member(id).kind == MemberKind::Constructor => {
                return Vec::from_iter(self.containing_type());
            }
            Symbol::Member(id) => Some(model.signature(id).ty),
            _ => self.variable_type(),
        };
        let (mut types, mut next) = (Vec::from_iter(ty), 0);
        while let Some(&ty) = types.get(next) {
            types.extend(model.kind(ty).components());
            next += 1;
        }
        let named = types
            .into_iter()
            .filter(|&ty| !model.is(ty, Known::Void))
            .filter_map(|ty| model.definition(ty));
        named.map(|id| self.related(Symbol::Type(id))).collect()
    }

    /// As C# spells it; none for what has no such thing.
    pub fn accessibility(&self) -> Option<&'static str> {
        match self.symbol {
            Symbol::Type(id) => Some(self.model().type_def(id).access.keywords()),
            Symbol::Member(id) => Some(self.model().member(id).access.keywords()),
            _ => None,
        }
    }

    /// The value of a constant or of an enum's member.
    pub fn constant(&self) -> Option<Value> {
        let (model, id) = (self.model(), self.member()?);
        let value = model.constant(id)?;
        constant_json(model, &value, Some(model.signature(id).ty))
    }
}

/// A number that JSON lacks is a string: `NaN`, `Infinity` or `-Infinity`.
pub(crate) fn constant_json(model: &Model, constant: &Constant, ty: Option<Ty>) -> Option<Value> {
    let known = ty.and_then(|ty| model.known(ty));
    Some(match *constant {
        Constant::Null => Value::Null,
        Constant::Bool(value) => json!(value),
        Constant::Integer(value) => match u32::try_from(value).ok().and_then(char::from_u32) {
            Some(letter) if known == Some(Known::Char) => json!(letter),
            _ => i64::try_from(value).map_or_else(|_| json!(value as u64), Value::from),
        },
        Constant::Real(value) if value.is_nan() => json!("NaN"),
        Constant::Real(value) if value.is_infinite() => {
            json!(if value > 0.0 { "Infinity" } else { "-Infinity" })
        }
        // The shortest digits that give the same `float`.
        Constant::Real(value) if known == Some(Known::Float) => {
            json!((value as f32).to_string().parse::<f64>().ok()?)
        }
        Constant::Real(value) => json!(value),
        Constant::Decimal(value) => json!(value.to_string().parse::<f64>().ok()?),
        Constant::String(ref text) => json!(**text),
        Constant::LongString => return None,
    })
}

/// A member as one use sees it: `string Enumerable.First<string>(this IEnumerable<string> source)`.
pub(crate) fn constructed_signature(model: &Model, used: &MemberRef) -> String {
    let (member, signature) = (model.member(used.id), model.signature_of(used));
    let display = |ty: Ty| model.display(ty, Qualify::Types);
    let list = |items: Vec<String>| items.join(", ");
    let written = signature
        .parameters
        .iter()
        .enumerate()
        .map(|(index, it)| parameter_text(model, used.id, index, it));
    let parameters = match member.kind {
        MemberKind::Field | MemberKind::Property | MemberKind::Event => String::new(),
        MemberKind::Indexer => format!("[{}]", list(written.collect())),
        _ => format!("({})", list(written.collect())),
    };
    let name = match &used.type_args[..] {
        [] => model.member_name(used.id, Qualify::Types),
        arguments => {
            format!("{}<{}>", member.name, list(arguments.iter().map(|&ty| display(ty)).collect()))
        }
    };
    let (result, container) =
        (signature.ref_kind.prefix().to_owned() + &display(signature.ty), display(used.container));
    match member.kind {
        MemberKind::Constructor => format!("new {container}{parameters}"),
        _ if member.is_local_function() => format!("{result} {name}{parameters}"),
        _ => format!("{result} {}.{name}{parameters}", container.trim_end_matches('?')),
    }
}

pub(crate) fn parameter_text(
    model: &Model,
    owner: MemberId,
    position: usize,
    parameter: &Parameter,
) -> String {
    let prefix = if position == 0 && model.member(owner).flags.contains(MemberFlags::EXTENSION) {
        "this "
    } else if parameter.is_params {
        "params "
    } else {
        ""
    };
    let (by_reference, ty) =
        (parameter.ref_kind.prefix(), model.display(parameter.ty, Qualify::Types));
    let value = || model.compiled_default(owner, position).unwrap_or_else(|| "…".to_owned());
    let default = if parameter.optional { format!(" = {}", value()) } else { String::new() };
    format!("{prefix}{by_reference}{ty} {}{default}", parameter.name)
}

/// The text from after a node's attributes up to an offset, without comments or line breaks.
fn text_until(node: Node, end: u32) -> String {
    let text = node.tree().text();
    let last_attribute = node.children().rfind(|child| child.kind() == Kind::Attribute);
    let after = |attribute: Node| {
        attribute.span().end as usize
            + text[attribute.span().end as usize..].find(']').map_or(0, |at| at + 1)
    };
    let start = last_attribute.map_or(node.span().start as usize, after).min(end as usize);
    let is_active = |line: &str| {
        let at = (line.trim_start().as_ptr().addr() - text.as_ptr().addr()) as u32;
        !line.trim_start().starts_with('#')
            && !node.tree().inactive_spans().iter().any(|span| span.contains(at))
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
    let until = |next: Option<Node>| {
        text_until(node, next.map_or(node.span().end, |next| next.span().start))
    };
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
            let end = if is_short_constant {
                declarator.span().end
            } else {
                place.name_span(node.tree()).end
            };
            format!("{} {}", until(declarators.first()), text_until(declarator, end))
        }
        Shape::Property { accessors, body: None, .. } => {
            let accessor = |accessor: Node| match accessor.shape() {
                Shape::Accessor { body, .. } => {
                    text_until(accessor, body.map_or(accessor.span().end, |body| body.span().start))
                        + "; "
                }
                _ => String::new(),
            };
            format!(
                "{} {{ {}}}",
                until(accessors.first()),
                accessors.iter().map(accessor).collect::<String>()
            )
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
    node.is_declaration() || node.kind() == Kind::IncompleteMember
}

fn type_signature(model: &Model, id: TypeId, kind: EntityKind) -> String {
    let def = model.type_def(id);
    let modifiers = [
        (TypeFlags::STATIC, "static "),
        (TypeFlags::ABSTRACT, "abstract "),
        (TypeFlags::SEALED, "sealed "),
    ];
    let modifier = modifiers
        .iter()
        .find(|(flag, _)| def.kind == TypeKind::Class && def.flags.contains(*flag))
        .map_or("", |&(_, word)| word);
    let partial = if model.parts(id).len() > 1 { "partial " } else { "" };
    let is_implied = |ty| {
        matches!(
            model.known(ty),
            Some(Known::Object | Known::ValueType | Known::Enum | Known::MulticastDelegate)
        )
    };
    let written = direct_supertypes(model, id).into_iter().filter(|&ty| !is_implied(ty));
    let bases: Vec<_> = written.map(|ty| model.display(ty, Qualify::Types)).collect();
    let bases = if bases.is_empty() { String::new() } else { format!(" : {}", bases.join(", ")) };
    format!(
        "{} {modifier}{partial}{kind} {}{}{bases}",
        def.access.keywords(),
        def.name,
        model.type_parameter_list(def.own_type_params())
    )
}

fn member_signature(model: &Model, id: MemberId) -> String {
    let (member, signature) = (model.member(id), model.signature(id));
    let mut flags = member.flags;
    // A member of an interface is abstract without saying so.
    let is_of_interface = model.type_def(member.owner).kind == TypeKind::Interface;
    if is_of_interface && flags.contains(MemberFlags::ABSTRACT) {
        flags.remove(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL);
    }
    let mut words = vec![member.access.keywords().to_owned()];
    words.extend(flags.keywords().map(str::to_owned));
    if member.kind == MemberKind::Event {
        words.push("event".to_owned());
    }
    if !matches!(member.kind, MemberKind::Constructor | MemberKind::Conversion) {
        words.push(
            signature.ref_kind.prefix().to_owned() + &model.display(signature.ty, Qualify::Types),
        );
    }
    let write = |parameter: &Parameter| {
        let position = signature.parameters.iter().position(|own| std::ptr::eq(own, parameter));
        parameter_text(model, id, position.unwrap_or(usize::MAX), parameter)
    };
    let value = match model.constant(id) {
        Some(Constant::Integer(value)) => format!(" = {value}"),
        Some(Constant::Decimal(value)) => format!(" = {value}m"),
        Some(Constant::String(value)) if value.len() <= MAX_VALUE_BYTES => format!(" = {value:?}"),
        _ => String::new(),
    };
    format!(
        "{} {}{}{value}",
        words.join(" "),
        model.member_name(id, Qualify::Types),
        model.parameter_list(id, write)
    )
}

#[cfg(test)]
mod tests {
    use sharpsight_vfs::{Overlay, Vfs};
    use sharpsight_workspace::{Control, Options, Workspaces};

    use crate::{Entity, select};

    /// Selects an entity in a program of one file, and describes it.
    fn describe<T>(code: &str, selector: &str, describe: impl Fn(Entity) -> T) -> T {
        let path = std::env::temp_dir().join("memory").join("App.cs");
        let files = Overlay::from_iter([(path.clone(), code.to_owned())]);
        let options = Options { solution: Some(path), ..Options::default() };
        let control = Control::default();
        let workspaces = Workspaces::new(Vfs::in_memory(files), options);
        let snapshot = workspaces.open(None, &[], &control).unwrap().snapshot;
        describe(select(&snapshot, selector, None, &control).unwrap())
    }

    #[test]
    fn a_base_class_that_is_named_like_an_implied_one_is_shown() {
        let code = "class Enum {} partial class Color : Enum {} partial class Color {}";
        let signature = describe(code, "Color", |color| color.signature());
        assert_eq!(signature, "internal partial class Color : Enum");
    }

    #[test]
    fn a_constructor_inherits_the_summary_of_the_one_with_the_same_types() {
        let code = "
            class Box<T> {
                /// <summary>Takes text.</summary>
                public Box(string text) {}
                /// <summary>Takes a value.</summary>
                public Box(T value) {}
            }
            class Count : Box<int> {
                /// <inheritdoc/>
                public Count(int value) : base(value) {}
            }";
        let summary = describe(code, "Count.Count(int)", |constructor| constructor.summary());
        assert_eq!(summary.as_deref(), Some("Takes a value."));
    }
}
