//! What counts as a member, and what it is called.

use sharpsight_semantic::{BodyKind, BodySite, MemberId, Model, Qualify, Symbol};
use sharpsight_syntax::{AccessorKind, Kind, LambdaKind, Node, Shape, Tree};

pub struct Naming {
    pub stable_id: String,
    pub display_name: String,
    pub kind: &'static str,
    /// The C# spelling, in full.
    pub symbol: String,
    /// Its name after that of its type, without namespace or parameters.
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
        BodyKind::Code { accessor } => {
            let holder = accessor.map_or(own, |id| tree.node(id));
            let counts = body_of(holder).is_some() && holder.kind() != Kind::Destructor;
            if counts { Some(holder) } else { None }
        }
        BodyKind::Header if own.kind() == Kind::Method && body_of(own).is_none() => Some(own),
        _ => None,
    }
}

pub fn name(model: &Model, site: &BodySite, declaration: Node) -> Option<Naming> {
    let Some(Symbol::Member(id)) = site.owner else { return None };
    let member = model.member(id);
    let owner = model.type_def(member.owner).name;
    let mut stable_id = model.doc_id(Symbol::Member(id))?;
    let mut accessor = |keyword: &str| {
        stable_id = accessor_id(model, id, &stable_id, keyword);
        format!("{}.{keyword}", member.name)
    };
    let (kind, display_name) = match declaration.shape() {
        Shape::Constructor { .. } if member.is_static() => {
            ("Constructor", format!("{owner}.cctor"))
        }
        Shape::Constructor { .. } => ("Constructor", format!("{owner}.ctor")),
        Shape::Accessor { kind, .. } => ("Accessor", accessor(keyword_of(kind))),
        Shape::Property { .. } => ("ExpressionBodiedProperty", accessor("get")),
        Shape::Operator { op_at, .. } => {
            let rest = &declaration.tree().text()[op_at as usize..];
            let operator = rest.split('(').next().unwrap_or_default().trim();
            ("Operator", format!("operator {operator}"))
        }
        Shape::Conversion { is_implicit, ty, .. } => {
            let keyword = if is_implicit { "implicit" } else { "explicit" };
            ("ConversionOperator", format!("{keyword} operator {}", ty.text()))
        }
        _ => ("OrdinaryMethod", member.name.to_string()),
    };
    let (short, spelled) = if declaration.kind() == Kind::Constructor {
        (display_name.clone(), owner.as_str())
    } else {
        (format!("{owner}.{display_name}"), display_name.as_str())
    };
    let parameters = &model.signature(id).parameters;
    let types: Vec<_> =
        parameters.iter().map(|it| model.display(it.ty, Qualify::Namespaces)).collect();
    let symbol = format!("{}.{spelled}({})", model.dotted_name(member.owner), types.join(", "));
    Some(Naming { stable_id, display_name, kind, symbol, short, parameters: parameters.len() })
}

fn keyword_of(accessor: AccessorKind) -> &'static str {
    match accessor {
        AccessorKind::Set => "set",
        AccessorKind::Init => "init",
        AccessorKind::Add => "add",
        AccessorKind::Remove => "remove",
        _ => "get",
    }
}

/// The documentation id of an accessor's method, from that of its property or event. The `set` of
/// `P:Grid.Item(System.Int32)` is `M:Grid.set_Item(System.Int32,System.String)`.
fn accessor_id(model: &Model, member: MemberId, doc_id: &str, keyword: &str) -> String {
    let without_kind = &doc_id["P:".len()..];
    let (dotted, indices) = without_kind.split_once('(').unwrap_or((without_kind, ""));
    // The name of an explicit implementation has a `#` for each dot of its interface.
    let (container, name) = dotted.split_at(dotted.rfind(['.', '#']).map_or(0, |at| at + 1));
    let mut parameters = Vec::new();
    if !indices.is_empty() {
        parameters.push(indices.trim_end_matches(')').to_owned());
    }
    if keyword != "get" {
        parameters.push(model.type_id_text(model.signature(member).ty));
    }
    let prefix = if keyword == "init" { "set" } else { keyword };
    let mut id = format!("M:{container}{prefix}_{name}");
    if !parameters.is_empty() {
        id += &format!("({})", parameters.join(","));
    }
    id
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
