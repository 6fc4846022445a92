//! C# 14 extension blocks. Blocks that look alike to the runtime share a nested *grouping* type,
//! which declares their members. In it, a *marker* type for each distinct block holds the block's
//! type parameters, and a method whose parameter is the receiver. An attribute on each member names
//! its marker.

use super::schema::{Table, column};
use super::tables::Token;
use super::{Module, members};
use crate::{Attribute, ExtensionBlock, MemberInfo};

const MARKER_METHOD: &[u8] = b"<Extension>$";
const MARKER_ATTRIBUTE: &str = "System.Runtime.CompilerServices.ExtensionMarkerAttribute";

pub(super) fn read(module: &Module, class: u32) -> Vec<ExtensionBlock> {
    let mut blocks = Vec::new();
    for grouping in module.types.special_types_in(class) {
        let mut members = members::read(module, grouping);
        blocks.extend(
            module
                .types
                .special_types_in(grouping)
                .filter_map(|marker| block(module, marker, &mut members)),
        );
    }
    blocks
}

/// Moves the marker's own members out of those of its grouping type.
fn block(module: &Module, marker: u32, grouped: &mut Vec<MemberInfo>) -> Option<ExtensionBlock> {
    let tables = &module.tables;
    let mut methods = tables.run(column::TYPE_METHODS, marker);
    let method = methods.find(|row| tables.text(column::METHOD_NAME, *row) == MARKER_METHOD)?;
    let receiver = members::Reader::new(module, marker).method(method)?.parameters.pop()?;

    let name = tables.name(column::TYPE_NAME, marker);
    let is_mark = |attribute: &Attribute| {
        attribute.name == MARKER_ATTRIBUTE && attribute.text() == Some(name.as_str())
    };
    let mut members: Vec<_> =
        grouped.extract_if(.., |member| member.attributes.iter().any(is_mark)).collect();
    for member in &mut members {
        member.attributes.retain(|attribute| !is_mark(attribute));
    }
    let type_parameters =
        module.type_parameters(Token(Table::TypeDef, marker), 0, module.nullable_context(marker));
    Some(ExtensionBlock { type_parameters, receiver, members })
}
