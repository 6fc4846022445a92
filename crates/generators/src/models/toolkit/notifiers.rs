//! `[INotifyPropertyChanged]`, `[ObservableObject]` and `[ObservableRecipient]`, which give a class
//! the members of a base class that it cannot have.

use sharpsight_semantic::{Attribute, MemberKind, Name, TypeFlags, TypeId};
use sharpsight_syntax::{Modifiers, Node, Shape};

use super::{NOTIFIES, OBSERVABLE_OBJECT, OBSERVABLE_RECIPIENT};
use crate::models::Input;
use crate::models::marks::{self, seen_as, type_mark};
use crate::models::writing::{Writer, escaped};

const EVENTS: &str = "global::System.ComponentModel";
const TASK: &str = "global::System.Threading.Tasks.Task";
const MESSENGER: &str = "global::CommunityToolkit.Mvvm.Messaging.IMessenger";
const CALLER: &str =
    "[global::System.Runtime.CompilerServices.CallerMemberName] string? propertyName = null";

/// The classes that may have one of the three attributes. Their names are also those of an
/// interface and of base classes that many files mention, so a class must have some attribute too.
pub(super) fn candidates(input: &Input<'_>) -> Vec<TypeId> {
    let mut types = Vec::new();
    for file in marks::files_using(input, &[NOTIFIES, OBSERVABLE_OBJECT, OBSERVABLE_RECIPIENT]) {
        let is_marked = |node: Node<'_>| {
            matches!(node.shape(), Shape::TypeDecl { modifiers, attributes, .. }
                if modifiers.contains(Modifiers::PARTIAL)
                    && !attributes.is_empty())
        };
        if input.outline(file).root().descendants().any(is_marked) {
            types.extend(input.model().types_in(file).map(|(id, _)| id));
        }
    }
    types
}

/// The modifiers of the members that are meant for derived classes. A sealed class has none of
/// those, and keeps the members to itself.
#[derive(Clone, Copy)]
struct Openness {
    protected: &'static str,
    overridable: &'static str,
}

pub(super) fn write(out: &mut Writer<'_>, class: TypeId) {
    let model = out.model;
    let openness = if model.type_def(class).flags.contains(TypeFlags::SEALED) {
        Openness { protected: "private", overridable: "private" }
    } else {
        Openness { protected: "protected", overridable: "protected virtual" }
    };
    let ty = model.instance_type(class);
    let has_events = seen_as(model, ty, "System.ComponentModel.INotifyPropertyChanged").is_some();

    if let Some(attribute) = type_mark(model, class, OBSERVABLE_OBJECT).filter(|_| !has_events) {
        write_notifier(out, class, attribute, &["Changed", "Changing"], openness);
    } else if let Some(attribute) = type_mark(model, class, NOTIFIES).filter(|_| !has_events) {
        write_notifier(out, class, attribute, &["Changed"], openness);
    }
    if let Some(attribute) = type_mark(model, class, OBSERVABLE_RECIPIENT)
        && seen_as(model, ty, OBSERVABLE_RECIPIENT).is_none()
    {
        out.part(class, &[], |out| {
            out.derive_from(attribute);
            write_recipient(out, class, openness);
        });
    }
}

/// `moments` has the ends of the names of the events, such as `Changed`.
fn write_notifier(
    out: &mut Writer<'_>,
    class: TypeId,
    attribute: Attribute<'_>,
    moments: &[&str],
    openness: Openness,
) {
    let Openness { protected, overridable } = openness;
    let interfaces: Vec<_> =
        moments.iter().map(|moment| format!("{EVENTS}.INotifyProperty{moment}")).collect();
    let interfaces: Vec<_> = interfaces.iter().map(String::as_str).collect();
    out.part(class, &interfaces, |out| {
        out.derive_from(attribute);
        for moment in moments {
            let event = format!("Property{moment}");
            out.line(&format!("public event {EVENTS}.{event}EventHandler? {event};"));
            out.line(&format!("{overridable} void On{event}({EVENTS}.{event}EventArgs e) {{ }}"));
            out.line(&format!("{protected} void On{event}({CALLER}) {{ }}"));
        }
        if marks::switch(attribute, "IncludeAdditionalHelperMethods") != Some(false) {
            write_setters(out, protected, CALLER);
            write_task_setters(out, protected);
        }
    });
}

/// The overloads of `SetProperty`, each of which ends in the parameters `last`.
fn write_setters(out: &mut Writer<'_>, access: &str, last: &str) {
    let field =
        "[global::System.Diagnostics.CodeAnalysis.NotNullIfNotNull(\"newValue\")] ref T field";
    for comparer in ["", "global::System.Collections.Generic.IEqualityComparer<T> comparer, "] {
        let values = format!("T oldValue, T newValue, {comparer}");
        for head in [
            format!("<T>({field}, T newValue, {comparer}{last})"),
            format!("<T>({values}global::System.Action<T> callback, {last})"),
            format!(
                "<TModel, T>({values}TModel model, global::System.Action<TModel, T> callback, \
                 {last}) where TModel : class"
            ),
        ] {
            out.line(&format!("{access} bool SetProperty{head} => throw null;"));
        }
    }
}

fn write_task_setters(out: &mut Writer<'_>, access: &str) {
    out.line(&format!("private interface ITaskNotifier<TTask> where TTask : {TASK} {{ }}"));
    for generic in ["", "<T>"] {
        let (notifier, task) = (format!("TaskNotifier{generic}"), format!("{TASK}{generic}?"));
        for callback in [String::new(), format!("global::System.Action<{task}> callback, ")] {
            out.line(&format!(
                "{access} bool SetPropertyAndNotifyOnCompletion{generic}(\
                 [global::System.Diagnostics.CodeAnalysis.NotNull] ref {notifier}? taskNotifier, \
                 {task} newValue, {callback}{CALLER}) => throw null;"
            ));
        }
        let header = format!("{access} sealed class {notifier} : ITaskNotifier<{TASK}{generic}>");
        out.block(&header, |out| {
            out.line("internal TaskNotifier() { }");
            out.line(&format!(
                "public static implicit operator {task}({notifier}? notifier) => throw null;"
            ));
        });
    }
}

fn write_recipient(out: &mut Writer<'_>, class: TypeId, openness: Openness) {
    let Openness { protected, overridable } = openness;
    let (model, def) = (out.model, out.model.type_def(class));
    let constructors = model.members_named(class, Name::from(".ctor"));
    let is_default =
        |&id: &_| model.member(id).is_synthesized() && model.primary_constructor(class) != Some(id);
    if constructors.iter().all(is_default) {
        let access = if def.flags.contains(TypeFlags::ABSTRACT) { "protected" } else { "public" };
        let name = escaped(&def.name);
        out.line(&format!("{access} {name}() : this(default({MESSENGER})) {{ }}"));
        out.line(&format!("{access} {name}({MESSENGER} messenger) {{ }}"));
    }

    out.line(&format!("{protected} {MESSENGER} Messenger {{ get; }}"));
    out.line("private bool isActive;");
    out.line("public bool IsActive { get => throw null; set { OnActivated(); OnDeactivated(); } }");
    for hook in ["OnActivated", "OnDeactivated"] {
        let is_implemented = model.members_named(class, Name::from(hook)).iter().any(|&id| {
            model.member(id).kind == MemberKind::Method && model.signature(id).parameters.is_empty()
        });
        if is_implemented {
            out.line(&format!("{overridable} partial void {hook}();"));
        } else {
            out.line(&format!("{overridable} void {hook}() {{ }}"));
        }
    }
    out.line(&format!(
        "{overridable} void Broadcast<T>(T oldValue, T newValue, string? propertyName) {{ }}"
    ));
    // A validator has overloads with a `bool` in that place already.
    let validator = "CommunityToolkit.Mvvm.ComponentModel.ObservableValidator";
    if seen_as(model, model.instance_type(class), validator).is_none() {
        write_setters(out, protected, &format!("bool broadcast, {CALLER}"));
    }
}
