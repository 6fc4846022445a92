//! Rewrites the arguments of one call.
//!
//! The arguments go in the order of the new parameters. Where that would change the order of side
//! effects, they stay in their own order and are named: `Pay(sum: Total(), card: NextCard())`.

mod arguments;
mod callee;
mod texts;

use sharpsight_semantic::{Bound, BoundCode, BoundRef, Call, Qualify};
use sharpsight_syntax::{Kind, LanguageVersion, Node, Shape, Span};

use self::arguments::{Argument, Arguments};
use super::Editor;
use super::lists::{Item, WrittenList};
use super::target::{Target, Usage};
use super::values::Need;
use crate::EditError;
use crate::change::Text;
use crate::code::Document;
use crate::code::bound::is_in_expression_tree;

/// The syntax of a call, and its bound node. A call that the language makes unspelled has none.
pub(super) fn find<'d, 'b>(
    document: &'d Document,
    code: &'b BoundCode,
    usage: &Usage,
) -> Option<(Node<'d>, BoundRef<'b>)> {
    let innermost = document.node_covering(usage.site);
    std::iter::once(innermost).chain(innermost.ancestors()).find_map(|node| {
        start_of_list(node)?;
        let bound = code.node_at(node)?;
        let is_it = matches!(bound.shape(), Bound::Call { call, .. } if call.at == usage.at && call.site == usage.site);
        is_it.then_some((node, bound))
    })
}

/// The offset after which the arguments of a call are, or would be.
fn start_of_list(call: Node) -> Option<u32> {
    Some(match call.shape() {
        Shape::Invocation { target: before, .. }
        | Shape::ObjectCreation { ty: Some(before), .. }
        | Shape::Attribute { name: before, .. }
        | Shape::PrimaryBase { ty: before, .. } => before.span().end,
        Shape::ObjectCreation { ty: None, .. } => call.span().start + "new".len() as u32,
        Shape::ConstructorInitializer { keyword_at, .. } => keyword_at + "base".len() as u32,
        Shape::ElementAccess { bracket_at, .. } => bracket_at,
        Shape::ImplicitElementAccess { .. } => call.span().start,
        _ => return None,
    })
}

/// One call that is being rewritten.
struct Site<'a, 's> {
    need: Need<'a, 's>,
    target: &'a Target<'s>,
    call: &'a Call,
    bound: BoundRef<'a>,
    /// Whether it is in an expression tree, which before C# 14 has no named or omitted arguments.
    must_spell_all: bool,
}

pub(super) fn edit<'s>(
    editor: &mut Editor<'s>,
    target: &Target<'s>,
    usage: &Usage,
) -> Result<(), EditError> {
    let document = editor.document(usage.file);
    let code = document.code_at(usage.at, editor.control)?;
    let Some((node, bound)) = find(&document, &code, usage) else {
        return edit_unspelled(
            editor,
            target,
            Need { document: &document, code: &code, node: document.node_covering(usage.site) },
        );
    };
    let Bound::Call { call, .. } = bound.shape() else { return Ok(()) };
    let is_in_tree = is_in_expression_tree(editor.snapshot.model(), bound);
    let must_spell_all = is_in_tree && document.tree.language_version() < LanguageVersion::CSharp14;
    let need = Need { document: &document, code: &code, node };
    let site = Site { need, target, call, bound, must_spell_all };

    let is_written = |it: &Node| matches!(it.kind(), Kind::Argument | Kind::NamedValue);
    let written: Vec<_> = node.children().filter(is_written).collect();
    let Arguments { list, is_changed, takes_receiver } = Arguments::of(editor, &site, &written)?;
    callee::add_type_arguments(editor, &site)?;
    if !is_changed {
        return Ok(());
    }
    if is_in_tree {
        let note =
            "what reads an expression tree, such as a mock's setup, sees the new arguments in";
        editor.supply.note(note.to_owned(), site.need.caller());
    }
    if takes_receiver {
        callee::make_static(editor, &site)?;
    }
    let mut items = name_as_needed(&site, list)?;
    for (position, &value) in
        written.iter().enumerate().filter(|(_, it)| it.kind() == Kind::NamedValue)
    {
        items.push(Item { text: document.part_of(value)?.into(), old: Some(position) });
    }
    let start = start_of_list(node).unwrap_or_default();
    match WrittenList::after(&document, start, &written)?.filter(|it| node.span().covers(it.span)) {
        Some(old) => old.replace(&mut editor.plan.change, items),
        None => {
            editor.plan.change.replace(document.part(Span::empty(start))?, in_parentheses(items));
            Ok(())
        }
    }
}

fn in_parentheses(items: Vec<Item>) -> Text {
    Text::of("(").then(Text::joined(items.into_iter().map(|it| it.text), ", ")).then(")")
}

/// Names each argument that is out of its place, and all that follow a named one.
fn name_as_needed(site: &Site, arguments: Vec<Argument>) -> Result<Vec<Item>, EditError> {
    let (mut items, mut is_in_place, mut follows_name) = (Vec::new(), true, false);
    let mut next = 0;
    for argument in arguments {
        // The receiver of an extension is not in the list.
        if next == 0 && site.keeps_receiver() {
            next = 1;
        }
        is_in_place &=
            argument.position == next || argument.is_element && argument.position + 1 == next;
        next = argument.position + 1;
        let needs_name =
            !argument.is_named && (!is_in_place || follows_name && !argument.is_element);
        if needs_name && (argument.is_element || site.must_spell_all) {
            let reason = "these arguments keep their order of evaluation only if they are named, which they cannot be here";
            return Err(site.need.document.refusal(site.need.node.span().start, reason));
        }
        follows_name |= argument.is_named || needs_name;
        let label = if needs_name {
            format!("{}: ", Qualify::Source.name(&argument.name))
        } else {
            String::new()
        };
        items.push(Item { text: Text::of(label).then(argument.text), old: argument.old });
    }
    Ok(items)
}

impl Site<'_, '_> {
    /// Whether it is written as `receiver.Method()`, and the receiver is among the listed parameters.
    fn has_listed_receiver(&self) -> bool {
        self.call.is_extension
            && !self.target.entity.model().is_in_extension_block(self.call.target.id)
    }

    fn keeps_receiver(&self) -> bool {
        let signature = &self.target.signature;
        let first = signature.slots.first();
        self.has_listed_receiver()
            && first.is_some_and(|it| it.old() == Some(0) && signature.passing(it).is_this())
    }
}

/// A constructor without `: base()` gets one. Nothing else that is unspelled can take arguments.
fn edit_unspelled<'s>(
    editor: &mut Editor<'s>,
    target: &Target<'s>,
    need: Need<'_, 's>,
) -> Result<(), EditError> {
    let (document, signature) = (need.document, &target.signature);
    let is_required =
        |it: &&std::rc::Rc<super::request::Wanted>| it.default.is_none() && !it.passing.is_params();
    let keeps_order = signature
        .slots
        .iter()
        .map(|it| it.old())
        .take(signature.old.len())
        .eq((0..signature.old.len()).map(Some));
    let is_constructor = target.entity.name() == ".ctor"
        || target.entity.kind() == sharpsight_navigation::EntityKind::Constructor;
    let mut around = std::iter::once(need.node).chain(need.node.ancestors().take(1));
    let derived = around
        .find(|it| matches!(it.kind(), Kind::Constructor | Kind::TypeDecl))
        .filter(|_| is_constructor);
    if signature.added().all(|it| !is_required(&it)) && (keeps_order || derived.is_some()) {
        return Ok(());
    }
    let (end, start) = match derived.map(|it| (it, it.shape())) {
        Some((node, Shape::Constructor { name, .. })) => {
            let list =
                WrittenList::after(document, name.span().end, &super::target::parameters_of(node))?;
            let margin = crate::code::layout::indentation(crate::code::layout::line_before(
                document.text(),
                name.span().start,
            ));
            (list.map(|it| it.span.end), format!("\n{margin}{}: base", document.style().indent))
        }
        Some((_, Shape::TypeDecl { params: Some(_), bases, .. })) => {
            (bases.first().map(|it| it.span().end), String::new())
        }
        _ => (None, String::new()),
    };
    let Some(end) = end else {
        let reason =
            format!("this calls {} with no list of arguments that could be changed", target.name());
        return Err(document.refusal(need.node.span().start, reason));
    };
    // The call that stood at the constructor's name is now a written one.
    if let Some(name) = derived.map(super::variables::key_of) {
        let (path, offset) = crate::proof::spot(editor.snapshot, (document.file, name));
        editor.plan.intent.rebound.insert((path.to_owned(), offset));
    }
    // The parameters of a constructor are in scope in its body.
    let inside = derived.and_then(|it| it.children().next_back()).unwrap_or(need.node);
    let need = Need { node: inside, ..need };
    let mut items = Vec::new();
    for wanted in signature.added().filter(is_required) {
        items.extend(need.value(editor, wanted)?.map(|it| Item { text: it.into(), old: None }));
    }
    editor
        .plan
        .change
        .replace(document.part(Span::empty(end))?, Text::of(start).then(in_parentheses(items)));
    Ok(())
}
