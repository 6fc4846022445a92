//! `[ObservableProperty]`: a property for a field, or the body of a partial property, and the hooks
//! that its setter calls.

use sharpsight_semantic::{MemberId, MemberKind, Model, Nullability, Symbol, TypeId};
use sharpsight_syntax::{AccessorKind, Modifiers, Node, Shape};

use super::{NOTIFIES, OBSERVABLE_OBJECT, OBSERVABLE_PROPERTY, with_initial};
use crate::models::marks::{self, is_type, member_mark, seen_as, type_mark};
use crate::models::release::Release;
use crate::models::writing::{
    Writer, escaped, is_identifier, modifiers, repeated_modifiers, syntax,
};

const REFRESHES_COMMAND: &str = "CommunityToolkit.Mvvm.ComponentModel.NotifyCanExecuteChangedFor";

const FIRST_WITH_OLD_VALUES: Release = Release(8, 2);
const FIRST_WITH_PARTIAL_PROPERTIES: Release = Release(8, 4);

struct Property {
    /// The field, or the defining half of the partial property.
    source: MemberId,
    name: String,
    /// Each of these is empty or ends in a space.
    modifiers: String,
    getter_modifiers: String,
    setter_modifiers: String,
}

pub(super) fn write(out: &mut Writer<'_>, class: TypeId, members: &[MemberId], release: Release) {
    let model = out.model;
    let mut properties = Vec::new();
    for &id in members {
        let Some(attribute) = member_mark(model, id, OBSERVABLE_PROPERTY) else { continue };
        if !model.is_unknown(attribute.class()) && !may_notify(model, class) {
            return;
        }
        properties.extend(match model.member(id).kind {
            MemberKind::Field => for_field(model, id),
            MemberKind::Property if release >= FIRST_WITH_PARTIAL_PROPERTIES => {
                for_partial_property(model, id)
            }
            _ => None,
        });
    }
    if !properties.is_empty() {
        out.part(class, &[], |out| {
            for property in &properties {
                write_property(out, property, release);
            }
        });
    }
}

/// The generator refuses a class that does not get its events from the toolkit.
fn may_notify(model: &Model, class: TypeId) -> bool {
    let ty = model.instance_type(class);
    let has_events = |base| {
        let Some(id) = model.definition(base) else { return false };
        if model.is_source(id) {
            return type_mark(model, id, OBSERVABLE_OBJECT).is_some()
                || type_mark(model, id, NOTIFIES).is_some();
        }
        // The toolkit's attributes on a compiled class are not read, but what they added is there.
        is_type(model, base, OBSERVABLE_OBJECT)
            || seen_as(model, base, "System.ComponentModel.INotifyPropertyChanged").is_some()
    };
    model.supertypes(ty).unknown.is_some() || model.class_chain(ty).any(has_events)
}

/// `_total`, `m_total` and `total` all give `Total`.
fn for_field(model: &Model, id: MemberId) -> Option<Property> {
    let field = model.member(id).name.as_str();
    let bare = field.strip_prefix("m_").unwrap_or(field.trim_start_matches('_'));
    let name = with_initial(bare, char::to_uppercase);
    (name != field && is_identifier(&name)).then(|| Property {
        source: id,
        name,
        modifiers: "public ".to_owned(),
        getter_modifiers: String::new(),
        setter_modifiers: String::new(),
    })
}

fn for_partial_property(model: &Model, id: MemberId) -> Option<Property> {
    let declaration = syntax(model, model.place(id)?);
    let accessor = |wanted| {
        declaration.children().find(|child: &Node<'_>| {
            matches!(child.shape(), Shape::Accessor { kind, body: None, .. } if kind == wanted)
        })
    };
    let (getter, setter) = (accessor(AccessorKind::Get)?, accessor(AccessorKind::Set)?);
    let name = model.member(id).name.to_string();
    let is_partial = modifiers(declaration).contains(Modifiers::PARTIAL);
    (is_partial && !model.member(id).is_static() && !name.is_empty()).then(|| Property {
        source: id,
        name,
        modifiers: repeated_modifiers(declaration),
        getter_modifiers: repeated_modifiers(getter),
        setter_modifiers: repeated_modifiers(setter),
    })
}

fn write_property(out: &mut Writer<'_>, property: &Property, release: Release) {
    let Property { source, name, modifiers, getter_modifiers, setter_modifiers } = property;
    let model = out.model;
    let declared = model.signature(*source).ty;
    let ty = out.ty(declared);
    // A field is null before its first assignment, whatever its type says.
    let old_ty = match model.member(*source).kind {
        MemberKind::Field if !model.is_value_type(declared) && !model.is_unknown(declared) => {
            out.ty(declared.with_nullability(Nullability::Annotated))
        }
        _ => ty.clone(),
    };
    let hooks = [format!("On{name}Changing"), format!("On{name}Changed")];
    let has_old_values = release >= FIRST_WITH_OLD_VALUES;

    out.derive_from_member(*source);
    out.block(&format!("{modifiers}{ty} {}", escaped(name)), |out| {
        out.line(&format!("{getter_modifiers}get => throw null;"));
        out.block(&format!("{setter_modifiers}set"), |out| {
            // The compiler removes the calls of the hooks that nobody implements.
            for hook in &hooks {
                for written in model.members_named(model.member(*source).owner, hook.into()) {
                    let arguments = vec!["value"; model.signature(written).parameters.len()];
                    out.line(&format!("{hook}({});", arguments.join(", ")));
                }
            }
            write_refreshes(out, *source);
        });
    });
    for hook in &hooks {
        out.line(&format!("partial void {hook}({ty} value);"));
        if has_old_values {
            out.line(&format!("partial void {hook}({old_ty} oldValue, {ty} newValue);"));
        }
    }
}

/// The uses of the commands that `[NotifyCanExecuteChangedFor]` names.
fn write_refreshes(out: &mut Writer<'_>, source: MemberId) {
    let attributes = marks::marks(out.model, Symbol::Member(source), REFRESHES_COMMAND);
    for command in attributes.flat_map(marks::positional).filter_map(marks::text) {
        if is_identifier(&command) {
            out.line(&format!("_ = {};", escaped(&command)));
        }
    }
}
