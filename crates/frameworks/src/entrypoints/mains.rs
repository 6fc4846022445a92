//! Where each executable starts.

use sharpsight_navigation::inputs_of;
use sharpsight_project::OutputKind;
use sharpsight_semantic::{
    BodyKind, CompilationId, FileId, Known, MemberId, MemberKind, Symbol, Ty, TyKind,
};
use sharpsight_syntax::Kind;

use super::{EntryKind, EntryPoint};
use crate::context::{Context, Evidence};

pub(super) fn find<'s>(cx: &Context<'s>) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    for id in cx.model.compilation_ids() {
        let output = inputs_of(cx.snapshot, id).output_kind;
        if !matches!(output, OutputKind::Exe | OutputKind::WinExe) {
            continue;
        }
        // Top-level statements win over any `Main`.
        match cx.snapshot.files_of(id).find_map(|file| top_level_statements(cx, file)) {
            Some(statements) => found.push(statements),
            None => found.extend(main_methods(cx, id)),
        }
    }
    found
}

fn top_level_statements<'s>(cx: &Context<'s>, file: FileId) -> Option<EntryPoint<'s>> {
    let mut members = cx.snapshot.outline(file).root().children();
    let first = members.find(|member| member.kind() == Kind::GlobalStatement)?;
    let site = cx.snapshot.bodies(file).iter().find(|site| site.kind == BodyKind::TopLevel)?;
    let location = cx.location(file, first.span().start);
    Some(EntryPoint {
        handler: site.owner.map(|program| cx.entity(program)),
        detail: Some("top-level statements".to_owned()),
        ..EntryPoint::new(EntryKind::Main, location, Evidence::Bound)
    })
}

fn main_methods<'s>(cx: &Context<'s>, compilation: CompilationId) -> Vec<EntryPoint<'s>> {
    let files = cx.snapshot.files_of(compilation);
    let files = files.filter(|&file| cx.snapshot.outline(file).may_mention("Main"));
    let mut found = Vec::new();
    for (owner, _) in files.flat_map(|file| cx.model.types_in(file)) {
        for id in cx.model.members_named(owner, "Main".into()) {
            if can_be_main(cx, id) {
                let main = cx.entity(Symbol::Member(id));
                found.extend(EntryPoint::handled_by(EntryKind::Main, main, Evidence::Bound));
            }
        }
    }
    found
}

fn can_be_main(cx: &Context, id: MemberId) -> bool {
    let model = cx.model;
    let (member, signature) = (model.member(id), model.signature(id));
    let is_string_array = |ty: Ty| match *model.kind(ty) {
        TyKind::Array { element, rank: 1 } => model.is(element, Known::String),
        _ => false,
    };
    let has_fit_result = model.is(signature.ty, Known::Void)
        || model.is(signature.ty, Known::Int)
        || cx.name_of(signature.ty) == "Task";
    let has_fit_parameters = match &signature.parameters[..] {
        [] => true,
        [arguments] => is_string_array(arguments.ty),
        _ => false,
    };
    member.kind == MemberKind::Method
        && member.is_static()
        && member.type_params.is_empty()
        && has_fit_result
        && has_fit_parameters
}
