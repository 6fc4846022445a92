//! Writes symbols back as C#: parts of partial types, signatures, and uses of members.

use sharpsight_semantic::{
    MemberFlags, MemberId, MemberRef, Model, Parameter, Place, Qualify, RefKind, Ty, TypeFlags,
    TypeId, TypeKind, TypeParamId, Variance,
};
use sharpsight_syntax::{Modifiers, Node, Shape, identifier_at};

use super::{Declarations, Modelled, Origin};

/// One file of a model that reads symbols.
pub(super) struct Writer<'a> {
    pub model: &'a Model,
    file: Declarations,
    gaps: Vec<String>,
    depth: usize,
    /// How long the text is while it declares nothing.
    empty_length: usize,
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model, file_name: &str) -> Self {
        let mut file = Declarations::new(file_name);
        file.line("#nullable enable");
        Self { model, empty_length: file.text.len(), file, gaps: Vec::new(), depth: 0 }
    }

    pub fn finish(self) -> Modelled {
        let is_empty = self.file.text.len() == self.empty_length;
        Modelled { files: if is_empty { Vec::new() } else { vec![self.file] }, gaps: self.gaps }
    }

    pub fn line(&mut self, text: &str) {
        self.file.line(&format!("{}{text}", "    ".repeat(self.depth)));
    }

    pub fn gap(&mut self, cause: String) {
        if !self.gaps.contains(&cause) {
            self.gaps.push(cause);
        }
    }

    pub fn derive_from(&mut self, origin: impl Into<Origin>) {
        self.file.derive_from(origin.into());
    }

    pub fn derive_from_member(&mut self, id: MemberId) {
        if let Some(place) = self.model.place(id) {
            self.derive_from(Origin::Declaration(place));
        }
    }

    pub fn derive_from_type(&mut self, id: TypeId) {
        if let Some(&place) = self.model.parts(id).first() {
            self.derive_from(Origin::Declaration(place));
        }
    }

    /// Writes `header { ... }`.
    pub fn block(&mut self, header: &str, content: impl FnOnce(&mut Self)) {
        self.open(header);
        content(self);
        self.close();
    }

    fn open(&mut self, header: &str) {
        self.line(&format!("{header} {{"));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// Writes declarations in a namespace, which is the global one if its name is empty.
    pub fn namespace(&mut self, name: &str, content: impl FnOnce(&mut Self)) {
        if name.is_empty() {
            content(self);
        } else {
            self.block(&format!("namespace {}", escaped(name)), content);
        }
    }

    /// Writes another part of a type that [`is_extensible`], inside parts of the types around it.
    /// The part adds `interfaces` to the type's own.
    pub fn part(&mut self, id: TypeId, interfaces: &[&str], members: impl FnOnce(&mut Self)) {
        let model = self.model;
        let inner_first: Vec<_> = model.nesting(id).collect();
        let outermost = inner_first[inner_first.len() - 1];
        self.derive_from_type(outermost);
        self.namespace(&model.type_def(outermost).namespace, |out| {
            for &nested in inner_first.iter().rev() {
                let mut header = partial_header(model, nested);
                if nested == id && !interfaces.is_empty() {
                    header += &format!(" : {}", interfaces.join(", "));
                }
                out.derive_from_type(nested);
                out.open(&header);
            }
            members(out);
            for _ in &inner_first {
                out.close();
            }
        });
    }

    /// Writes the implementing half of a partial method, in a part of its own.
    pub fn implement(&mut self, method: MemberId, statements: &[String]) {
        let model = self.model;
        let Some(place) = model.place(method) else { return };
        let modifiers = repeated_modifiers(syntax(model, place));
        let returned = self.ty(model.signature(method).ty);
        self.part(model.member(method).owner, &[], |out| {
            out.derive_from_member(method);
            out.block(&format!("{modifiers}{returned} {}", out.method_head(method)), |out| {
                for statement in statements {
                    out.line(statement);
                }
            });
        });
    }

    pub fn ty(&self, ty: Ty) -> String {
        self.model.display(ty, Qualify::Source)
    }

    /// A method's name, type parameters and parameters, without their defaults.
    pub fn method_head(&self, id: MemberId) -> String {
        let (member, signature) = (self.model.member(id), self.model.signature(id));
        let parameter = |parameter: &Parameter| {
            let prefix = if parameter.is_params { "params " } else { parameter.ref_kind.prefix() };
            // A parameter that is still being typed has no name.
            let name = if parameter.name.is_empty() { "_" } else { &parameter.name };
            format!("{prefix}{} {}", self.ty(parameter.ty), escaped(name))
        };
        let parameters: Vec<_> = signature.parameters.iter().map(parameter).collect();
        let is_extension = member.flags.contains(MemberFlags::EXTENSION);
        format!(
            "{}{}({}{})",
            escaped(&member.name),
            type_parameters(self.model, &member.type_params),
            if is_extension { "this " } else { "" },
            parameters.join(", ")
        )
    }

    /// An expression for an instance member of a value that is of no interest: `default(Cart).Id`.
    pub fn access(&self, member: &MemberRef) -> String {
        let name = escaped(&self.model.member(member.id).name);
        format!("default({}).{name}", self.ty(member.container))
    }

    /// Writes a statement that reads a field or a property, unless that is compiled.
    pub fn read(&mut self, member: &MemberRef) {
        if self.model.place(member.id).is_some() {
            self.line(&format!("_ = {};", self.access(member)));
        }
    }

    /// Arguments that choose a method or a constructor among its overloads.
    pub fn arguments(&self, member: &MemberRef) -> String {
        let argument = |parameter: &Parameter| match parameter.ref_kind {
            RefKind::Out => format!("out {} _", self.ty(parameter.ty)),
            RefKind::Ref => format!("ref default({}[])[0]", self.ty(parameter.ty)),
            _ => format!("default({})", self.ty(parameter.ty)),
        };
        let signature = self.model.signature_of(member);
        signature.parameters.iter().map(argument).collect::<Vec<_>>().join(", ")
    }

    /// Writes a statement that calls the parameterless constructor of a type, unless that is
    /// compiled.
    pub fn create(&mut self, ty: Ty) {
        if self.model.definition(ty).is_some_and(|id| self.model.is_source(id)) {
            self.line(&format!("_ = new {}();", self.ty(ty)));
        }
    }
}

/// Whether a generator can add a part to a type. That takes `partial` on it and on all around it.
pub(super) fn is_extensible(model: &Model, id: TypeId) -> bool {
    model.nesting(id).all(|nested| {
        let is_file_local =
            |&part: &Place| modifiers(syntax(model, part)).contains(Modifiers::FILE);
        model.is_partial(nested)
            && !model.type_def(nested).name.is_empty()
            && !model.parts(nested).iter().any(is_file_local)
    })
}

fn partial_header(model: &Model, id: TypeId) -> String {
    let def = model.type_def(id);
    let keyword = match (def.kind, def.flags.contains(TypeFlags::RECORD)) {
        (TypeKind::Interface, _) => "interface",
        (TypeKind::Struct, true) => "record struct",
        (TypeKind::Struct, false) => "struct",
        (_, true) => "record",
        (_, false) => "class",
    };
    let type_parameters = type_parameters(model, def.own_type_params());
    format!("partial {keyword} {}{type_parameters}", escaped(&def.name))
}

fn type_parameters(model: &Model, parameters: &[TypeParamId]) -> String {
    let declare = |&id: &TypeParamId| {
        let parameter = model.type_param(id);
        let variance = match parameter.variance {
            Variance::Invariant => "",
            Variance::In => "in ",
            Variance::Out => "out ",
        };
        format!("{variance}{}", escaped(&parameter.name))
    };
    let declared: Vec<_> = parameters.iter().map(declare).collect();
    if declared.is_empty() { String::new() } else { format!("<{}>", declared.join(", ")) }
}

/// A simple or dotted name, with an `@` on each keyword.
pub(super) fn escaped(name: &str) -> String {
    Qualify::Source.name(name)
}

/// Whether a text of the user's can be written as a name.
pub(super) fn is_identifier(text: &str) -> bool {
    identifier_at(text, 0).is_some_and(|(_, name)| name == text)
}

pub(super) fn syntax(model: &Model, place: Place) -> Node<'_> {
    model.input(place.file.compilation).files[place.file.index as usize].node(place.node)
}

pub(super) fn modifiers(declaration: Node<'_>) -> Modifiers {
    match declaration.shape() {
        Shape::TypeDecl { modifiers, .. }
        | Shape::Method { modifiers, .. }
        | Shape::Property { modifiers, .. }
        | Shape::Accessor { modifiers, .. } => modifiers,
        _ => Modifiers::empty(),
    }
}

/// The modifiers that the implementing half of a partial member repeats from the defining half,
/// each followed by a space.
pub(super) fn repeated_modifiers(declaration: Node<'_>) -> String {
    const KEYWORDS: [(Modifiers, &str); 11] = [
        (Modifiers::PUBLIC, "public "),
        (Modifiers::PRIVATE, "private "),
        (Modifiers::PROTECTED, "protected "),
        (Modifiers::INTERNAL, "internal "),
        (Modifiers::NEW, "new "),
        (Modifiers::STATIC, "static "),
        (Modifiers::SEALED, "sealed "),
        (Modifiers::VIRTUAL, "virtual "),
        (Modifiers::OVERRIDE, "override "),
        (Modifiers::REQUIRED, "required "),
        (Modifiers::PARTIAL, "partial "),
    ];
    let written = modifiers(declaration);
    KEYWORDS.iter().filter(|(flag, _)| written.contains(*flag)).map(|(_, word)| *word).collect()
}
