//! What counts as a member, and what it is called.

use sharpsight_semantic::{BodyKind, BodySite, Model, Qualify, Symbol};
use sharpsight_syntax::{AccessorKind, Kind, LambdaKind, Node, Shape, Tree};

pub struct Naming {
    pub stable_id: String,
    pub display_name: String,
    pub kind: &'static str,
    /// The C# spelling, in full.
    pub symbol: String,
    /// With the type's name alone.
    pub short: String,
    pub parameters: usize,
}

pub fn body_of(declaration: Node) -> Option<Node> {
    match declaration.shape() {
        Shape::Method { body, .. }
        | Shape::Constructor { body, .. }
        | Shape::Destructor { body, .. }
        | Shape::Operator { body, .. }
        | Shape::Conversion { body, .. }
        | Shape::Property { body, .. }
        | Shape::Accessor { body, .. }
        | Shape::LocalFunction { body, .. } => body,
        Shape::Lambda { body, .. } => Some(body),
        _ => None,
    }
}

pub fn is_function(node: Node) -> bool {
    matches!(node.kind(), Kind::Lambda | Kind::LocalFunction)
}

/// The declaration that a site is the code of. Only a method counts without a body, and is then
/// known by its header.
pub fn declaration<'t>(tree: &'t Tree, site: &BodySite) -> Option<Node<'t>> {
    let own = tree.node(site.place.node);
    match site.kind {
        BodyKind::Code { accessor } => Some(accessor.map_or(own, |id| tree.node(id)))
            .filter(|&it| body_of(it).is_some() && it.kind() != Kind::Destructor),
        BodyKind::Header => {
            Some(own).filter(|&it| it.kind() == Kind::Method && body_of(it).is_none())
        }
        _ => None,
    }
}

pub fn name(model: &Model, site: &BodySite, declaration: Node) -> Option<Naming> {
    let Some(Symbol::Member(id)) = site.owner else { return None };
    let (member, signature) = (model.member(id), model.signature(id));
    let (owner, mut stable_id) =
        (model.type_def(member.owner).name, model.doc_id(Symbol::Member(id))?);
    let types = |qualify| {
        signature
            .parameters
            .iter()
            .map(|it| model.display(it.ty, qualify))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let mut accessor = |word: &str| {
        let (head, list) = stable_id[2..]
            .split_once('(')
            .map_or((&stable_id[2..], ""), |(head, list)| (head, list.trim_end_matches(')')));
        let value = (word != "get").then(|| model.type_id_text(signature.ty));
        let list = Some(list.to_owned())
            .filter(|it| !it.is_empty())
            .into_iter()
            .chain(value)
            .collect::<Vec<_>>()
            .join(",");
        let at = head.rfind(['.', '#']).map_or(0, |at| at + 1);
        stable_id = format!(
            "M:{}{}_{}{}",
            &head[..at],
            if word == "init" { "set" } else { word },
            &head[at..],
            if list.is_empty() { list } else { format!("({list})") }
        );
        format!("{}.{word}", member.name)
    };
    let (kind, display_name) = match declaration.shape() {
        Shape::Constructor { .. } => (
            "Constructor",
            format!("{owner}.{}", if member.is_static() { "cctor" } else { "ctor" }),
        ),
        Shape::Accessor { kind, .. } => (
            "Accessor",
            accessor(match kind {
                AccessorKind::Set => "set",
                AccessorKind::Init => "init",
                AccessorKind::Add => "add",
                AccessorKind::Remove => "remove",
                _ => "get",
            }),
        ),
        Shape::Property { .. } => ("ExpressionBodiedProperty", accessor("get")),
        Shape::Operator { op_at, .. } => (
            "Operator",
            format!(
                "operator {}",
                declaration.tree().text()[op_at as usize..]
                    .split('(')
                    .next()
                    .unwrap_or_default()
                    .trim()
            ),
        ),
        Shape::Conversion { is_implicit, ty, .. } => (
            "ConversionOperator",
            format!("{} operator {}", if is_implicit { "implicit" } else { "explicit" }, ty.text()),
        ),
        _ => ("OrdinaryMethod", member.name.to_string()),
    };
    let short = if kind == "Constructor" {
        display_name.clone()
    } else {
        format!("{owner}.{display_name}")
    };
    let symbol = format!(
        "{}.{}({})",
        model.dotted_name(member.owner),
        if kind == "Constructor" { owner.as_str() } else { &display_name },
        types(Qualify::Namespaces)
    );
    Some(Naming {
        stable_id,
        display_name,
        kind,
        symbol,
        short,
        parameters: signature.parameters.len(),
    })
}

/// `index` counts the functions in the container, in source order.
pub fn name_nested(container: &Naming, function: Node, index: usize) -> Naming {
    let (kind, display_name, parameters) = match function.shape() {
        Shape::LocalFunction { name, params, .. } => ("LocalFunction", name.text(), params.len()),
        Shape::Lambda { kind: LambdaKind::AnonymousMethod, params, .. } => {
            ("AnonymousMethod", "anonymous method", params.map_or(0, |it| it.len()))
        }
        Shape::Lambda { params, .. } => ("Lambda", "lambda", params.map_or(0, |it| it.len())),
        _ => ("Lambda", "lambda", 0),
    };
    Naming {
        stable_id: format!("{}#{kind}:{index}", container.stable_id),
        display_name: display_name.to_owned(),
        kind,
        symbol: display_name.to_owned(),
        short: format!("{display_name} in {}", container.short),
        parameters,
    }
}
