//! `[RelayCommand]`: a command property for a method.

use sharpsight_semantic::{
    Attribute, Known, MemberId, MemberKind, MemberRef, Model, Name, RefKind, Ty, TypeId,
};

use super::{RELAY_COMMAND, with_initial};
use crate::models::marks::{self, is_type, member_mark, seen_as};
use crate::models::writing::{Writer, escaped, is_identifier};

const INPUT: &str = "global::CommunityToolkit.Mvvm.Input";

struct Command<'a> {
    method: MemberId,
    attribute: Attribute<'a>,
    /// The property's name without its `Command`.
    stem: &'a str,
    is_async: bool,
    parameter: Option<Ty>,
    takes_token: bool,
}

pub(super) fn write(out: &mut Writer<'_>, class: TypeId, members: &[MemberId]) {
    let model = out.model;
    let mut commands: Vec<Command<'_>> = Vec::new();
    for command in members.iter().filter_map(|&id| command_for(model, id)) {
        // Of several overloads, only the first gets a command.
        let name = model.member(command.method).name;
        if !commands.iter().any(|earlier| model.member(earlier.method).name == name) {
            commands.push(command);
        }
    }
    if !commands.is_empty() {
        out.part(class, &[], |out| {
            for command in &commands {
                write_command(out, class, command);
            }
        });
    }
}

/// A command's method returns nothing or a task, and has at most one parameter besides the
/// cancellation token of a task.
fn command_for(model: &Model, id: MemberId) -> Option<Command<'_>> {
    let attribute = member_mark(model, id, RELAY_COMMAND)?;
    let (member, signature) = (model.member(id), model.signature(id));
    let is_async = seen_as(model, signature.ty, "System.Threading.Tasks.Task").is_some();
    if member.kind != MemberKind::Method || !(is_async || model.is(signature.ty, Known::Void)) {
        return None;
    }
    let mut parameters = signature.parameters.as_slice();
    let mut takes_token = false;
    if let [others @ .., last] = parameters
        && is_async
        && is_type(model, last.ty, "System.Threading.CancellationToken")
    {
        (parameters, takes_token) = (others, true);
    }
    let parameter = match parameters {
        [] => None,
        [only] if only.ref_kind == RefKind::None && !model.is_ref_struct(only.ty) => Some(only.ty),
        _ => return None,
    };

    // `OnSaveAsync` gives `Save`, but `Online` stays as it is.
    let mut stem = member.name.as_str();
    if let Some(rest) = stem.strip_prefix("On")
        && rest.starts_with(|initial: char| !initial.is_lowercase())
    {
        stem = rest;
    }
    if is_async {
        stem = stem.strip_suffix("Async").unwrap_or(stem);
    }
    let method = model.defining_part(id);
    (!member.name.is_empty() && is_identifier(&format!("{stem}Command"))).then_some(Command {
        method,
        attribute,
        stem,
        is_async,
        parameter,
        takes_token,
    })
}

fn write_command(out: &mut Writer<'_>, class: TypeId, command: &Command<'_>) {
    let kind = if command.is_async { "AsyncRelayCommand" } else { "RelayCommand" };
    let argument = command.parameter.map(|ty| format!("<{}>", out.ty(ty))).unwrap_or_default();
    let name = format!("{}Command", command.stem);

    out.derive_from_member(command.method);
    out.line(&format!("private {INPUT}.{kind}{argument}? {};", backing_field(&name)));
    out.block(&format!("public {INPUT}.I{kind}{argument} {name}"), |out| {
        out.block("get", |out| {
            write_condition(out, class, command.attribute);
            out.line("throw null;");
        });
    });
    if command.takes_token && marks::switch(command.attribute, "IncludeCancelCommand") == Some(true)
    {
        let name = format!("{}CancelCommand", command.stem);
        let ty = "global::System.Windows.Input.ICommand";
        out.line(&format!("private {ty}? {};", backing_field(&name)));
        out.line(&format!("public {ty} {name} => throw null;"));
    }
}

fn backing_field(property: &str) -> String {
    let lowered = with_initial(property, char::to_lowercase);
    if lowered == property { format!("_{property}") } else { lowered }
}

/// The use of the method or the property that `CanExecute` names.
fn write_condition(out: &mut Writer<'_>, class: TypeId, attribute: Attribute<'_>) {
    let model = out.model;
    let condition = marks::option(attribute, "CanExecute").and_then(marks::text);
    let Some(name) = condition.filter(|name| is_identifier(name)) else { return };
    let declared = model.class_chain(model.instance_type(class)).find_map(|container| {
        let id = *model.members_named(model.definition(container)?, Name::from(&name)).first()?;
        Some(MemberRef::new(id, container))
    });
    // A name that is not declared may be that of an observable property.
    let call = match declared {
        Some(member) if model.member(member.id).kind == MemberKind::Method => {
            format!("({})", out.arguments(&member))
        }
        _ => String::new(),
    };
    out.line(&format!("_ = {}{call};", escaped(&name)));
}
