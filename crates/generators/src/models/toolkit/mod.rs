//! The MVVM toolkit, `CommunityToolkit.Mvvm` 8.

mod commands;
mod notifiers;
mod properties;

use sharpsight_semantic::TypeKind;

use super::marks::{types_near, written_members};
use super::release::Release;
use super::writing::{Writer, is_extensible};
use super::{Input, Modelled};

const OBSERVABLE_PROPERTY: &str = "CommunityToolkit.Mvvm.ComponentModel.ObservableProperty";
const RELAY_COMMAND: &str = "CommunityToolkit.Mvvm.Input.RelayCommand";
const NOTIFIES: &str = "CommunityToolkit.Mvvm.ComponentModel.INotifyPropertyChanged";
/// These two name both a base class and the attribute that stands in for it.
const OBSERVABLE_OBJECT: &str = "CommunityToolkit.Mvvm.ComponentModel.ObservableObject";
const OBSERVABLE_RECIPIENT: &str = "CommunityToolkit.Mvvm.ComponentModel.ObservableRecipient";

pub(super) fn declare(input: &Input<'_>) -> Modelled {
    let mut types = types_near(input, &[OBSERVABLE_PROPERTY, RELAY_COMMAND]);
    for id in notifiers::candidates(input) {
        if !types.contains(&id) {
            types.push(id);
        }
    }
    if types.is_empty() {
        return Modelled::default();
    }

    let model = input.model();
    let release = Release::of(input.compilation, "CommunityToolkit.Mvvm");
    let mut out = Writer::new(model, "Mvvm.g.cs");
    if release < Release(8, 0) {
        out.gap("only release 8 and later of CommunityToolkit.Mvvm are modelled".to_owned());
    }
    for id in types {
        if model.type_def(id).kind == TypeKind::Class && is_extensible(model, id) {
            let members = written_members(model, id);
            notifiers::write(&mut out, id);
            properties::write(&mut out, id, &members, release);
            commands::write(&mut out, id, &members);
        }
    }
    out.finish()
}

/// Changes the case of a name's first letter. Like .NET, it leaves a letter whose other case is
/// longer, such as `ß`.
fn with_initial<I: ExactSizeIterator<Item = char>>(name: &str, change: fn(char) -> I) -> String {
    let mut rest = name.chars();
    match rest.next().map(change) {
        Some(initial) if initial.len() == 1 => initial.chain(rest).collect(),
        _ => name.to_owned(),
    }
}
