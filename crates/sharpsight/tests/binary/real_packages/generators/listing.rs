//! Describes what a file declares, in a form that does not depend on how the file spells it.

use std::fmt;

use sharpsight_semantic::{
    Declaration, FileId, MemberId, Model, Place, Qualify, Symbol, Ty, TypeId, TypeParamId,
};
use sharpsight_syntax::{Modifiers, Node, Shape};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    compilation: u32,
    /// The documentation id.
    pub id: String,
    /// All else that a user of the symbol can tell, such as
    /// `Public Method STATIC void (int count)`.
    facts: String,
    pub has_unknown_type: bool,
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  {}", self.id, self.facts)
    }
}

/// The types and members that a file declares, but for those that are local to it.
pub fn declared_in(model: &Model, file: FileId) -> Vec<Listed> {
    let mut symbols = Vec::new();
    for Declaration { symbol, place } in model.declarations(file) {
        let mut description = Description { model, words: Vec::new(), has_unknown_type: false };
        if description.is_local_to_file(place) {
            continue;
        }
        match symbol {
            Symbol::Type(id) => description.add_type(id),
            Symbol::Member(id) => description.add_member(id, place),
            _ => unreachable!("files declare types and members"),
        }
        symbols.push(Listed {
            compilation: file.compilation.0,
            id: model.doc_id(symbol).unwrap(),
            facts: description.words.join(" "),
            has_unknown_type: description.has_unknown_type,
        });
    }
    symbols
}

struct Description<'m> {
    model: &'m Model,
    words: Vec<String>,
    has_unknown_type: bool,
}

impl<'m> Description<'m> {
    fn node(&self, place: Place) -> Node<'m> {
        self.model.input(place.file.compilation).files[place.file.index as usize].node(place.node)
    }

    fn is_local_to_file(&self, place: Place) -> bool {
        let node = self.node(place);
        node.ancestors().chain([node]).any(|node| match node.shape() {
            Shape::TypeDecl { modifiers, .. } => modifiers.contains(Modifiers::FILE),
            _ => false,
        })
    }

    fn spell(&mut self, ty: Ty) -> String {
        self.has_unknown_type |= self.model.unknown_within(ty).is_some();
        self.model.display(ty, Qualify::Namespaces)
    }

    /// Adds the types in order of their names, after a label, if there are any.
    fn add_types(&mut self, label: &str, types: impl IntoIterator<Item = Ty>) {
        let mut names: Vec<_> = types.into_iter().map(|ty| self.spell(ty)).collect();
        names.sort();
        names.dedup();
        if !names.is_empty() {
            self.words.push(format!("{label} {}", names.join(", ")));
        }
    }

    fn add_type(&mut self, id: TypeId) {
        let model = self.model;
        let (definition, bases) = (model.type_def(id), model.bases(id));
        self.words.push(format!("{:?} {:?}", definition.access, definition.kind));
        self.words.extend(definition.flags.iter_names().map(|(name, _)| name.to_owned()));
        if model.is_partial(id) {
            self.words.push("partial".to_owned());
        }
        self.add_type_params(definition.own_type_params());
        self.add_types("extends", bases.base);
        self.add_types("implements", bases.interfaces.iter().copied());
        self.words.extend(bases.enum_underlying.map(|known| format!("of {known:?}")));
        if let Some(constructor) = model.primary_constructor(id) {
            self.add_parameters(constructor, self.node(model.place(constructor).unwrap()));
        }
    }

    fn add_member(&mut self, id: MemberId, place: Place) {
        let model = self.model;
        let (member, signature) = (model.member(id), model.signature(id));
        self.words.push(format!("{:?} {:?}", member.access, member.kind));
        self.words.extend(member.flags.iter_names().map(|(name, _)| name.to_owned()));
        if model.defining_part(id) != id || model.lacks_defining_part(id) {
            self.words.push("implementing part".to_owned());
        }
        let ty = self.spell(signature.ty);
        self.words.push(format!("{}{ty}", signature.ref_kind.prefix()));
        self.add_type_params(&member.type_params);
        self.add_parameters(id, self.node(place));
        self.words.extend(model.setter(id).map(|access| format!("{access:?} setter")));
        self.words.extend(model.constant(id).map(|value| format!("= {value:?}")));
    }

    fn add_type_params(&mut self, type_params: &[TypeParamId]) {
        let model = self.model;
        for &id in type_params {
            self.words.push(format!("<{}>", model.type_param(id).name));
            let keywords = model.keyword_constraints(id);
            self.words.extend(keywords.iter_names().map(|(name, _)| name.to_owned()));
            self.add_types("where", model.constraint_types(id).iter().copied());
        }
    }

    fn add_parameters(&mut self, id: MemberId, declaration: Node<'_>) {
        let mut defaults = declaration.children().filter_map(|child| match child.shape() {
            Shape::Parameter { default, .. } => Some(default),
            _ => None,
        });
        let mut parameters = Vec::new();
        for parameter in &self.model.signature(id).parameters {
            let params = if parameter.is_params { "params " } else { "" };
            let (by_reference, ty) = (parameter.ref_kind.prefix(), self.spell(parameter.ty));
            let mut text = format!("{params}{by_reference}{ty} {}", parameter.name);
            if let Some(value) = defaults.next().flatten() {
                text += &format!(" = {}", plain_default(value.text()));
            }
            parameters.push(text);
        }
        if !parameters.is_empty() {
            self.words.push(format!("({})", parameters.join(", ")));
        }
    }
}

/// `null` and `default(Token)` become `default`, and `global::Shop.Size.Large` becomes `Large`.
fn plain_default(written: &str) -> &str {
    if written.starts_with("null") || written.starts_with("default") {
        "default"
    } else if written.starts_with(char::is_alphabetic) {
        written.rsplit('.').next().unwrap_or(written)
    } else {
        written
    }
}
