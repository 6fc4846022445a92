//! Completion and signature help.

use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind as ItemKind, CompletionList,
    ParameterInformation, ParameterInformationLabel, SignatureHelp, SignatureInformation,
    TextDocumentPositionParams as At,
};
use sharpsight_navigation::EntityKind;
use sharpsight_navigation::typing::{Completion, Cursor, Overload, completions, overloads};

use crate::error::Result;
use crate::view::View;

/// A longer list is cut, and the client asks again as more is typed.
const MAX_ITEMS: usize = 300;

fn cursor<'a>(view: &View<'a>, at: &At) -> Option<Cursor<'a>> {
    let (source, offset) = view.offset(at.position)?;
    Some(Cursor { snapshot: view.snapshot, path: &source.path, offset })
}

pub(crate) fn completion(view: &View, at: At) -> Result<Option<CompletionList>> {
    let Some(cursor) = cursor(view, &at) else { return Ok(None) };
    let all = completions(cursor, MAX_ITEMS, view.control)?;
    let item = |(position, Completion { name, kind, detail })| CompletionItem {
        label: name,
        kind: Some(kind.map_or(ItemKind::Keyword, kind_of)),
        detail,
        sort_text: Some(format!("{position:03}")),
        ..CompletionItem::default()
    };
    let items: Vec<_> = all.into_iter().enumerate().map(item).collect();
    Ok(Some(CompletionList {
        is_incomplete: items.len() == MAX_ITEMS,
        items,
        ..CompletionList::default()
    }))
}

fn kind_of(kind: EntityKind) -> ItemKind {
    match kind {
        EntityKind::Namespace | EntityKind::Alias => ItemKind::Module,
        EntityKind::Class
        | EntityKind::Record
        | EntityKind::Delegate
        | EntityKind::StructuralType => ItemKind::Class,
        EntityKind::Struct => ItemKind::Struct,
        EntityKind::Interface => ItemKind::Interface,
        EntityKind::Enum => ItemKind::Enum,
        EntityKind::Method | EntityKind::Constructor | EntityKind::Operator => ItemKind::Method,
        EntityKind::Property | EntityKind::Indexer => ItemKind::Property,
        EntityKind::Field | EntityKind::Element => ItemKind::Field,
        EntityKind::Event => ItemKind::Event,
        EntityKind::TypeParameter => ItemKind::TypeParameter,
        EntityKind::Parameter | EntityKind::Local => ItemKind::Variable,
    }
}

pub(crate) fn signature_help(view: &View, at: At) -> Result<Option<SignatureHelp>> {
    let Some(cursor) = cursor(view, &at) else { return Ok(None) };
    let Some(found) = overloads(cursor, view.control)? else { return Ok(None) };
    let signatures: Vec<_> = found.all.into_iter().map(signature).collect();
    let active_parameter = signatures[found.chosen].active_parameter;
    Ok(Some(SignatureHelp {
        signatures,
        active_signature: Some(found.chosen as u32),
        active_parameter,
    }))
}

fn signature(Overload { label, parameters, active, summary }: Overload) -> SignatureInformation {
    let units = |offset: usize| label[..offset].encode_utf16().count() as u32;
    let parameter = |it: &std::ops::Range<usize>| {
        ParameterInformation::new(
            ParameterInformationLabel::Tuple((units(it.start), units(it.end))),
            None,
        )
    };
    SignatureInformation {
        parameters: Some(parameters.iter().map(parameter).collect()),
        active_parameter: active.map(|it| ActiveParameter::Int(it as u32)),
        documentation: summary.map(Into::into),
        label,
    }
}
