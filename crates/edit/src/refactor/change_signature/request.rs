//! Reads the new parameters of a request, and what callers are to pass for them.

use sharpsight_navigation::{AnalysisError, ErrorKind};
use sharpsight_semantic::Name;
use sharpsight_syntax::{Kind, Modifiers, Node, ParseOptions, RefKind, Shape, Span, parse};

use super::snippet::{Home, Snippet, Sort};
use super::target::Target;
use super::{Editor, Request};
use crate::EditError;
use crate::code::next_token;

/// Where the parts of a written parameter are. In `[NotNull] ref Cart cart = null`, the first two
/// are `[NotNull] ` and `ref `.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub attributes: Span,
    pub modifiers: Span,
    pub ty: Span,
    pub name: Span,
    pub default: Option<Span>,
}

impl Parts {
    /// A lambda's parameter may lack a type, which is then empty.
    pub fn of(parameter: Node) -> Option<Self> {
        let Shape::Parameter { attributes, ty, name, default, .. } = parameter.shape() else {
            return None;
        };
        let (text, start) = (parameter.tree().text(), parameter.span().start);
        let after_bracket = |last: Node| next_token(text, next_token(text, last.span().end) + 1);
        let ty = ty.map_or(Span::empty(name.span().start), Node::span);
        let modifiers = attributes.last().map_or(start, after_bracket).min(ty.start);
        Some(Self {
            attributes: Span::new(start, modifiers),
            modifiers: Span::new(modifiers, ty.start),
            ty,
            name: name.span(),
            default: default.map(Node::span),
        })
    }
}

/// How a parameter is passed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Passing {
    pub modifiers: Modifiers,
    pub ref_kind: RefKind,
}

impl Passing {
    pub fn of(parameter: Node) -> Self {
        match parameter.shape() {
            Shape::Parameter { modifiers, ref_kind, .. } => Self { modifiers, ref_kind },
            _ => Self { modifiers: Modifiers::empty(), ref_kind: RefKind::None },
        }
    }

    pub fn is_params(self) -> bool {
        self.modifiers.contains(Modifiers::PARAMS)
    }

    pub fn is_this(self) -> bool {
        self.modifiers.contains(Modifiers::THIS)
    }

    /// What an argument must start with.
    pub fn keyword(self) -> &'static str {
        match self.ref_kind {
            RefKind::Ref => "ref ",
            RefKind::Out => "out ",
            RefKind::RefReadonly => "in ",
            RefKind::None | RefKind::In => "",
        }
    }
}

/// One parameter of the new list.
#[derive(Clone)]
pub(super) struct Wanted {
    /// Its name in the request. A caller that gets the parameter may have to give it another.
    pub key: Name,
    /// As it is written, with its `@`.
    pub name: String,
    pub attributes: Snippet,
    pub modifiers: String,
    pub passing: Passing,
    pub ty: Snippet,
    /// Whether its type is `int`, `string` or the like, which says little about a value.
    pub is_plain: bool,
    pub default: Option<Snippet>,
    /// What the request has callers pass.
    pub value: Option<Snippet>,
}

fn invalid(message: String) -> EditError {
    AnalysisError::new(ErrorKind::InvalidCode, message).into()
}

pub(super) fn read(
    editor: &Editor,
    subject: &Target,
    request: &Request,
) -> Result<Vec<Wanted>, EditError> {
    let (file, offset) = subject.declarations[0].at;
    let home = Home { document: &editor.document(file), offset };
    let written = request.parameters.trim();
    let within = |open, close| written.strip_prefix(open)?.strip_suffix(close);
    let readings = [Some(written), within('(', ')'), within('[', ']')];
    let found = readings.into_iter().flatten().find_map(|list| parameters(list, &home));
    let mut wanted = found.ok_or_else(|| {
        invalid(format!(
            "`{written}` is not a list of parameters, such as `int id, bool all = false`"
        ))
    })?;
    for (position, parameter) in wanted.iter().enumerate() {
        if wanted[..position].iter().any(|other| other.key == parameter.key) {
            return Err(invalid(format!("`parameters` has `{}` twice", parameter.name)));
        }
    }
    for argument in &request.arguments {
        let malformed = || invalid(format!("`{argument}` is not of the form name=expression"));
        let (name, code) = argument.split_once('=').ok_or_else(malformed)?;
        let name = name.trim().trim_start_matches('@');
        let parameter = wanted.iter_mut().find(|it| it.key == name).ok_or_else(|| {
            invalid(format!("`arguments` names `{name}`, which `parameters` does not have"))
        })?;
        parameter.value = Some(expression(code.trim(), &home).ok_or_else(malformed)?);
    }
    Ok(wanted)
}

fn parameters(list: &str, home: &Home) -> Option<Vec<Wanted>> {
    let tree = parse(format!("delegate void D({list}\n);"), &ParseOptions::default());
    let mut declarations = tree.root().children();
    let Shape::Delegate { params, .. } = declarations.next()?.shape() else { return None };
    if !tree.errors().is_empty() || declarations.next().is_some() {
        return None;
    }
    let wanted = |node: Node| {
        let Shape::Parameter { name, ty: Some(ty), .. } = node.shape() else { return None };
        let parts = Parts::of(node)?;
        Some(Wanted {
            key: name.name(),
            name: name.text().to_owned(),
            attributes: Snippet::of(node, parts.attributes, Sort::Constant, home),
            modifiers: tree.text()[parts.modifiers.range()].to_owned(),
            passing: Passing::of(node),
            ty: Snippet::of(node, parts.ty, Sort::Type, home),
            is_plain: ty.descendants().all(|it| it.kind() != Kind::Name),
            default: parts.default.map(|span| Snippet::of(node, span, Sort::Constant, home)),
            value: None,
        })
    };
    params.iter().map(wanted).collect()
}

fn expression(code: &str, home: &Home) -> Option<Snippet> {
    let tree = parse(format!("F({code});"), &ParseOptions::default());
    let argument = tree.root().descendants().find(|node| node.kind() == Kind::Argument)?;
    let Shape::Argument { name: None, expr, .. } = argument.shape() else { return None };
    let is_all = tree.errors().is_empty() && argument.text() == code;
    is_all.then(|| Snippet::of(expr, expr.span(), Sort::Argument, home))
}
