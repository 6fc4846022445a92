//! The properties that the MVVM toolkit's generators declare. Their attributes are told by name,
//! since the package may be missing.

use sharpsight_syntax::{Node, Shape};

use super::attributes::attribute_arguments;
use super::{Header, last_ident};
use crate::{
    Cause, Member, MemberId, MemberKind, MemberTable, Model, Name, Origin, Signature, Synthesized,
    Ty, TyList, TypeId,
};

const COMMANDS: &str = "CommunityToolkit.Mvvm.Input";

impl Model {
    pub(super) fn add_toolkit_properties(&self, id: TypeId, table: &mut MemberTable) {
        if !self.is_partial(id) {
            return;
        }
        for of in table.all.clone() {
            let names = self.generated_names(of, &self.member(of).name);
            for (name, is_cancel) in names.iter().zip([false, true]) {
                let name = Name::from(name);
                // The generator's own output may be among the sources.
                if !table.by_name.contains_key(&name) {
                    let origin =
                        Origin::Synthesized(Synthesized::Toolkit { of, is_cancel }, self.place(of));
                    self.enter(table, Member::new(id, MemberKind::Property, name, origin), true);
                }
            }
        }
    }

    /// The names of the properties that the toolkit would generate for a field or method, if it
    /// were called `name`.
    pub fn generated_names(&self, id: MemberId, name: &str) -> Vec<String> {
        let Origin::Source(place) = self.member(id).origin else { return Vec::new() };
        let node = self.node(place);
        let header = Header::of(node);
        let attribute = |wanted| attribute_arguments(header.attributes, wanted).next();
        match self.member(id).kind {
            MemberKind::Field if attribute("ObservableProperty").is_some() => {
                let mut rest =
                    name.strip_prefix("m_").unwrap_or(name.trim_start_matches('_')).chars();
                rest.next()
                    .map(|first| first.to_uppercase().chain(rest).collect())
                    .into_iter()
                    .collect()
            }
            MemberKind::Method if let Some(arguments) = attribute("RelayCommand") => {
                let is_word = |rest: &&str| rest.starts_with(|c: char| !c.is_lowercase());
                let name = name.strip_prefix("On").filter(is_word).unwrap_or(name);
                let name =
                    name.strip_suffix("Async").filter(|_| returns_task(node)).unwrap_or(name);
                let cancels = arguments.iter().any(|argument| {
                    argument.text().starts_with("IncludeCancelCommand")
                        && argument.text().ends_with("true")
                });
                [format!("{name}Command")]
                    .into_iter()
                    .chain(cancels.then(|| format!("{name}CancelCommand")))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The field behind an observable property, or the method behind a command.
    pub fn generated_from(&self, property: MemberId) -> Option<MemberId> {
        match self.member(property).origin {
            Origin::Synthesized(Synthesized::Toolkit { of, .. }, _) => Some(of),
            _ => None,
        }
    }

    /// The observable property of a field, or the command of a method.
    pub fn generated_for(&self, id: MemberId) -> Option<MemberId> {
        let member = self.member(id);
        let name = self.generated_names(id, &member.name).into_iter().next()?;
        self.members_named(member.owner, Name::from(&name)).first().copied()
    }

    pub(super) fn toolkit_signature(&self, of: MemberId, is_cancel: bool) -> Signature {
        let (member, signature) = (self.member(of), self.signature(of));
        let Some(place) = self.place(of).filter(|_| member.kind == MemberKind::Method) else {
            return Signature::new(signature.ty, Vec::new());
        };
        let is_token = |&ty: &Ty| {
            self.definition(ty).is_some_and(|id| self.type_def(id).name == "CancellationToken")
        };
        let parameters = signature.parameters.iter().map(|parameter| parameter.ty);
        let arguments: TyList = parameters.filter(|ty| !is_cancel && !is_token(ty)).collect();
        let (namespace, name) = if is_cancel {
            ("System.Windows.Input", "ICommand")
        } else if returns_task(self.node(place)) {
            (COMMANDS, "IAsyncRelayCommand")
        } else {
            (COMMANDS, "IRelayCommand")
        };
        let ty =
            match self.find_type(place.file.compilation, namespace, name, arguments.len() as u16) {
                Some(def) => self.named(def, arguments),
                None => self.unknown_named(name.into(), arguments, Cause::MissingReference),
            };
        Signature::new(ty, Vec::new())
    }
}

/// Whether a method returns a task. It goes by the type's name, since a table of members is built
/// without binding.
fn returns_task(method: Node<'_>) -> bool {
    let written = Header::of(method).ty.map(|ty| match ty.shape() {
        Shape::NullableType { element } => element,
        _ => ty,
    });
    written.and_then(last_ident).is_some_and(|name| name.text() == "Task")
}
