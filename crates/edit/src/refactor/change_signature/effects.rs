//! What evaluating an argument may do, which decides whether it can be moved or dropped.

use sharpsight_semantic::{BodyKind, Bound, BoundRef, MemberId, MemberKind};
use sharpsight_syntax::{AccessorKind, Node, Shape};

use super::Editor;
use crate::code::evaluation::Effects;

/// How many getters deep a property is followed.
const MAX_DEPTH: usize = 3;

/// The effects of some arguments, with those of the getters and the lambdas that they may run.
pub(super) fn of<'b>(editor: &Editor, arguments: impl Iterator<Item = BoundRef<'b>>) -> Effects {
    let mut all = Effects::default();
    for argument in arguments {
        let own = within(editor, argument, 0);
        all.acts |= own.acts;
        all.fails |= own.fails;
        all.reads_state |= own.reads_state;
        all.reads.extend(own.reads);
        all.writes.extend(own.writes);
        if own.acts {
            all.writes.extend(Effects::captured_writes(editor.snapshot.model(), argument));
        }
    }
    all
}

fn within(editor: &Editor, code: BoundRef, depth: usize) -> Effects {
    let mut effects = Effects::of(editor.snapshot.model(), code);
    let mut open = vec![code];
    while let Some(node) = open.pop() {
        match node.shape() {
            Bound::Lambda { .. } | Bound::NameOf { .. } => continue,
            Bound::Member { member, .. } => effects.acts |= getter_acts(editor, member.id, depth),
            Bound::Call { call, .. } => effects.acts |= getter_acts(editor, call.target.id, depth),
            // In `Pay(TryRead(out var card), card)`, the second argument depends on the first.
            Bound::Declare { symbol, .. } if node.id != code.id => effects.writes.push(symbol),
            _ => {}
        }
        open.extend(node.children());
    }
    effects
}

/// A property or an indexer of the source is judged by its getter. A compiled one is trusted only to read.
fn getter_acts(editor: &Editor, id: MemberId, depth: usize) -> bool {
    let (snapshot, model) = (editor.snapshot, editor.snapshot.model());
    let has_getter = matches!(model.member(id).kind, MemberKind::Property | MemberKind::Indexer);
    let Some(place) = model.place(id).filter(|_| has_getter) else { return false };
    let outline = snapshot.outline(place.file);
    let is_get =
        |node: Node| matches!(node.shape(), Shape::Accessor { kind: AccessorKind::Get, .. });
    let is_getter = |kind: BodyKind| matches!(kind, BodyKind::Code { accessor } if accessor.is_none_or(|it| is_get(outline.node(it))));
    let mut sites = snapshot.bodies(place.file).iter();
    let Some(site) = sites.find(|site| site.place == place && is_getter(site.kind)) else {
        return false;
    };
    let (document, last) = (editor.document(place.file), site.span.end - 1);
    let Ok(code) = document.code_at(last, editor.control) else { return true };
    let any = document.node_covering(site.span).descendants().filter_map(|node| code.node_at(node));
    let mut in_getter = any.filter(|it| it.site().kind == site.kind);
    depth == MAX_DEPTH
        || in_getter.next().is_none_or(|it| within(editor, it.part(it.body().root), depth + 1).acts)
}
