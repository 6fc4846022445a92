//! Draws a use of a refactoring that someone might ask for, by the look of the code alone.

use fastrand::Rng;
use serde_json::{Value, json};
use sharpsight_syntax::{
    Kind, Modifiers, Node, ParseOptions, Shape, Tree, TypeDeclKind, occurrences,
};

use crate::measure::renames::declared;

pub const TOOLS: [&str; 7] = [
    "change_signature",
    "move_symbol",
    "delete_symbol",
    "extract_method",
    "extract_interface",
    "inline_symbol",
    "fix_code",
];

pub struct Draw {
    pub arguments: Value,
    /// A patch that makes the work for the refactoring, and one that takes it back.
    pub preparation: Option<Value>,
    pub undoing: Option<Value>,
}

pub struct Source<'a> {
    file: &'a str,
    tree: Tree,
    /// It makes new names differ.
    number: usize,
}

fn modifiers(node: Node) -> Modifiers {
    match node.shape() {
        Shape::Method { modifiers, .. }
        | Shape::Field { modifiers, .. }
        | Shape::TypeDecl { modifiers, .. } => modifiers,
        _ => Modifiers::empty(),
    }
}

/// Whether a method's signature is its author's to choose: it is no test, action or override.
fn is_plain_method(node: Node) -> bool {
    matches!(node.shape(), Shape::Method { attributes, modifiers, interface: None, .. }
        if attributes.is_empty() && !modifiers.intersects(Modifiers::OVERRIDE | Modifiers::EXTERN))
}

fn is_top_level_type(node: Node) -> bool {
    node.kind() == Kind::TypeDecl && node.parent().is_some_and(|it| it.kind() == Kind::Namespace)
}

/// Whether a local is named once more, and that in the next statement.
fn is_temporary(statement: Node) -> bool {
    let (Some(name), Some(block)) = (declared(statement), statement.parent()) else { return false };
    let next = block.children().find(|it| it.span().start >= statement.span().end);
    let count = |node: Node| occurrences(node.text(), name.text()).count();
    let has_value = matches!(statement.shape(), Shape::LocalDeclaration { modifiers, .. } if !modifiers.contains(Modifiers::USING));
    block.kind() == Kind::Block
        && has_value
        && count(block) == 2
        && next.is_some_and(|it| count(it) == 1)
}

fn is_short_private_method(node: Node) -> bool {
    let is_short = |body: Node| body.kind() == Kind::Arrow || body.children().count() == 1;
    is_plain_method(node)
        && !modifiers(node).intersects(Modifiers::PUBLIC | Modifiers::PROTECTED | Modifiers::ASYNC)
        && matches!(node.shape(), Shape::Method { body: Some(body), .. } if is_short(body))
}

impl<'a> Source<'a> {
    pub fn new(file: &'a str, text: &str, number: usize) -> Self {
        let tree =
            sharpsight_syntax::parse(text.trim_start_matches('\u{feff}'), &ParseOptions::default());
        Self { file, tree, number }
    }

    pub fn draw(&self, tool: &str, random: &mut Rng) -> Option<Draw> {
        let arguments = match tool {
            "change_signature" => self.signature(random)?,
            "move_symbol" => {
                let node = self.pick(random, is_top_level_type)?;
                let Shape::Namespace { name, .. } = node.parent()?.shape() else { return None };
                json!({"symbol": self.place(node)?, "namespace": format!("{}.Moved{}", name.text(), self.number)})
            }
            "delete_symbol" => json!({"symbol": self.place(self.pick(random, is_plain_method)?)?}),
            "extract_method" => self.selection(random)?,
            "extract_interface" => {
                let is_offered = |it: Node| {
                    it.kind() == Kind::Method
                        && modifiers(it)
                            & (Modifiers::PUBLIC | Modifiers::STATIC | Modifiers::OVERRIDE)
                            == Modifiers::PUBLIC
                };
                let is_class = |it: Node| {
                    matches!(it.shape(), Shape::TypeDecl { kind: TypeDeclKind::Class, .. })
                };
                let class =
                    self.pick(random, |it| is_class(it) && it.children().any(is_offered))?;
                json!({"symbol": self.place(class)?, "newName": format!("IExtracted{}", self.number)})
            }
            "inline_symbol" => {
                let is_constant =
                    |it: Node| it.kind() == Kind::Field && modifiers(it).contains(Modifiers::CONST);
                let is_wanted =
                    [is_temporary, is_constant, is_short_private_method][self.number % 3];
                json!({"symbol": self.place(self.pick(random, is_wanted)?)?})
            }
            _ => return self.lost_using(random),
        };
        Some(Draw { arguments, preparation: None, undoing: None })
    }

    fn pick(&self, random: &mut Rng, is_wanted: impl Fn(Node) -> bool) -> Option<Node<'_>> {
        random
            .choice(self.tree.root().descendants().filter(|&it| is_wanted(it)).collect::<Vec<_>>())
    }

    fn position(&self, offset: u32) -> (u32, u32) {
        let at = self.tree.line_index().line_column(offset);
        (at.line, at.column)
    }

    fn place(&self, declaration: Node) -> Option<String> {
        let (line, column) = self.position(declared(declaration)?.span().start);
        Some(format!("{}:{line}:{column}", self.file))
    }

    /// Two parameters change places, or one is added before those that are optional.
    fn signature(&self, random: &mut Rng) -> Option<Value> {
        let method = self.pick(random, is_plain_method)?;
        let mut parameters: Vec<_> =
            method.children().filter(|it| it.kind() == Kind::Parameter).map(Node::text).collect();
        let required = parameters
            .iter()
            .take_while(|it| !it.contains('=') && !it.starts_with("params "))
            .count();
        let mut arguments = Vec::new();
        let added = format!("int added{}", self.number);
        if required >= 2 && !parameters[required - 2].starts_with("this ") && random.bool() {
            parameters.swap(required - 2, required - 1);
        } else {
            parameters.insert(required, &added);
            arguments.push(format!("added{}=0", self.number));
        }
        Some(
            json!({"symbol": self.place(method)?, "parameters": parameters.join(", "), "arguments": arguments}),
        )
    }

    /// One to five statements of a block, or one time in five a value that is declared or returned.
    fn selection(&self, random: &mut Rng) -> Option<Value> {
        let mut arguments =
            json!({"file": self.file, "newName": format!("Extracted{}", self.number)});
        let (start, end) = if self.number.is_multiple_of(5) {
            let is_value = |it: Node| {
                matches!(
                    it.kind(),
                    Kind::Invocation | Kind::Binary | Kind::Conditional | Kind::ObjectCreation
                )
            };
            let is_whole = |it: Node| {
                it.parent().is_some_and(|it| {
                    matches!(it.kind(), Kind::Declarator | Kind::Return | Kind::If)
                })
            };
            let span = self.pick(random, |it| is_value(it) && is_whole(it))?.span();
            let (start, end) = (self.position(span.start), self.position(span.end));
            (arguments["startColumn"], arguments["endColumn"]) = (json!(start.1), json!(end.1));
            (start, end)
        } else {
            let block = self.pick(random, |it| {
                it.kind() == Kind::Block && it.text().contains('\n') && it.children().count() > 0
            })?;
            let statements: Vec<_> = block.children().collect();
            let first = random.usize(..statements.len());
            let last = random.usize(first..statements.len().min(first + 5));
            (
                self.position(statements[first].span().start),
                self.position(statements[last].span().end),
            )
        };
        (arguments["startLine"], arguments["endLine"]) = (json!(start.0), json!(end.0));
        Some(arguments)
    }

    /// A `using` becomes one that is not needed, which leaves one to add and one to remove.
    fn lost_using(&self, random: &mut Rng) -> Option<Draw> {
        const SPARE: &str = "using System.Reflection.Emit;";
        let is_plain = |it: Node| {
            matches!(
                it.shape(),
                Shape::UsingDirective { is_global: false, is_static: false, alias: None, .. }
            )
        };
        let lost = self.pick(random, is_plain)?.text();
        let patch = |old, new| Some(json!({"file": self.file, "oldString": old, "newString": new}));
        Some(Draw {
            arguments: json!({"file": self.file}),
            preparation: patch(lost, SPARE),
            undoing: patch(SPARE, lost),
        })
    }
}
