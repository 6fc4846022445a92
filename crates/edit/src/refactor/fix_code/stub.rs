//! [`Stub`]: writes members that implement or override others, and only throw.

use std::collections::BTreeSet;

use sharpsight_navigation::inputs_of;
use sharpsight_project::Nullable;
use sharpsight_semantic::{
    Access, Constraints, MemberId, MemberKind, MemberRef, Model, Nullability, Qualify, Ty, TyKind,
    TypeParamId, operator_token,
};
use sharpsight_syntax::{Kind, Node, Shape};

use crate::code::uses::namespace_of;
use crate::code::{Document, Speller, Style};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Public,
    /// It names its interface.
    Explicit,
    Override,
}

pub(super) struct Stub<'d, 's> {
    document: &'d Document<'s>,
    model: &'s Model,
    speller: Speller<'d, 's>,
    style: Style,
    margin: String,
    /// Whether `string?` may be written here.
    has_annotations: bool,
    /// Whether the file has more methods with `=>` than with a block.
    prefers_arrows: bool,
    /// The namespaces of the types that it has named.
    namespaces: BTreeSet<String>,
}

impl<'d, 's> Stub<'d, 's> {
    pub fn new(document: &'d Document<'s>, holder: Node, margin: &str) -> Self {
        let at = holder.span().start;
        let project = inputs_of(document.snapshot, document.file.compilation).nullable;
        let bodies =
            document.tree.root().descendants().filter_map(|it| {
                if let Shape::Method { body, .. } = it.shape() { body } else { None }
            });
        let (arrows, blocks): (Vec<_>, Vec<_>) =
            bodies.partition(|body| body.kind() == Kind::Arrow);
        Self {
            document,
            model: document.snapshot.model(),
            speller: Speller::at(document, at),
            style: document.style(),
            margin: margin.to_owned(),
            has_annotations: document
                .tree
                .nullable_context(at)
                .annotations
                .unwrap_or(matches!(project, Nullable::Enable | Nullable::Annotations)),
            prefers_arrows: arrows.len() > blocks.len(),
            namespaces: BTreeSet::new(),
        }
    }

    /// The namespaces that the text relies on: those that the file lacks, and those that it imports.
    pub fn into_namespaces(self) -> BTreeSet<String> {
        let imported: Vec<_> =
            self.document.tree.usings().filter_map(crate::code::usings::imported).collect();
        let kept = self.namespaces.into_iter().filter(|it| imported.contains(&it.as_str()));
        kept.chain(self.speller.into_needed()).collect()
    }

    fn ty(&mut self, ty: Ty) -> Option<String> {
        let model = self.model;
        let mut open = vec![ty];
        while let Some(part) = open.pop() {
            if model.known(part).is_none_or(|it| it.keyword().is_none()) {
                self.namespaces
                    .extend(model.definition(part).map(|id| namespace_of(model, id).to_owned()));
            }
            open.extend(model.kind(part).components());
        }
        if self.has_annotations {
            return self.speller.ty(ty);
        }
        // Erasing takes the names of a tuple's elements too, which must stay.
        let has_names = model.display(ty, Qualify::Types).contains('(');
        self.speller.ty(if has_names {
            ty.with_nullability(Nullability::Oblivious)
        } else {
            model.erased(ty)
        })
    }

    /// The member's lines, with their indentation. It gives `None` if one of its types has no name.
    pub fn write(&mut self, wanted: &MemberRef, form: Form) -> Option<String> {
        let model = self.model;
        let (member, signature) = (model.member(wanted.id), model.signature_of(wanted));
        let exception = model.find_type(
            self.document.file.compilation,
            "System",
            "NotImplementedException",
            0,
        )?;
        let throw = format!("throw new {}();", self.ty(model.instance_type(exception))?);
        let is_static = if member.is_static() { "static " } else { "" };
        let (modifiers, interface) = match form {
            Form::Public => (format!("public {is_static}"), String::new()),
            Form::Explicit => (is_static.to_owned(), format!("{}.", self.ty(wanted.container)?)),
            Form::Override => (
                format!("{} override ", self.access(wanted.id, member.access).keywords()),
                String::new(),
            ),
        };
        let ty = format!("{}{}", signature.ref_kind.prefix(), self.ty(signature.ty)?);
        let name = Qualify::Source.name(&member.name);
        let parameters = self.parameters(wanted, form)?;
        let text = match member.kind {
            // An event without accessors would be warned of, as never raised.
            MemberKind::Event => format!(
                "event {ty} {interface}{name}{}",
                self.block(&[format!("add => {throw}"), format!("remove => {throw}")])
            ),
            MemberKind::Property => {
                format!("{ty} {interface}{name}{}", self.accessors(wanted.id, form, &throw))
            }
            MemberKind::Indexer => format!(
                "{ty} {interface}this[{parameters}]{}",
                self.accessors(wanted.id, form, &throw)
            ),
            MemberKind::Operator => format!(
                "{ty} {interface}operator {}{}({parameters}){}",
                if name.contains("Checked") { "checked " } else { "" },
                operator_token(&name)?,
                self.body(&throw)
            ),
            MemberKind::Conversion => {
                let manner = if name == "op_Implicit" { "implicit" } else { "explicit" };
                format!("{manner} {interface}operator {ty}({parameters}){}", self.body(&throw))
            }
            _ => {
                let names: Vec<_> = member
                    .type_params
                    .iter()
                    .map(|&id| Qualify::Source.name(&model.type_param(id).name))
                    .collect();
                let generic = if names.is_empty() {
                    String::new()
                } else {
                    format!("<{}>", names.join(", "))
                };
                let constraints = member
                    .type_params
                    .iter()
                    .map(|&id| self.constraints(wanted, id, form))
                    .collect::<Option<String>>()?;
                format!(
                    "{ty} {interface}{name}{generic}({parameters}){constraints}{}",
                    self.body(&throw)
                )
            }
        };
        Some(format!("{}{modifiers}{text}", self.margin))
    }

    /// Another assembly overrides `protected internal` as `protected`.
    fn access(&self, id: MemberId, access: Access) -> Access {
        let is_own = self.model.declaring_compilation(self.model.member(id).owner)
            == Some(self.document.file.compilation);
        if access == Access::ProtectedInternal && !is_own { Access::Protected } else { access }
    }

    fn parameters(&mut self, wanted: &MemberRef, form: Form) -> Option<String> {
        let mut written = Vec::new();
        for (position, parameter) in self.model.signature_of(wanted).parameters.iter().enumerate() {
            let params = if parameter.is_params { "params " } else { "" };
            let default = self
                .default_of(wanted.id, position)
                .filter(|_| parameter.optional && form != Form::Explicit);
            let (ty, name) = (self.ty(parameter.ty)?, Qualify::Source.name(&parameter.name));
            written.push(format!(
                "{params}{}{ty} {name}{}",
                parameter.ref_kind.prefix(),
                default.map(|it| format!(" = {it}")).unwrap_or_default()
            ));
        }
        Some(written.join(", "))
    }

    fn default_of(&self, id: MemberId, position: usize) -> Option<String> {
        let Some(place) = self.model.place(id) else {
            return self.model.compiled_default(id, position);
        };
        let declaration = self.document.snapshot.outline(place.file).node(place.node);
        match declaration
            .children()
            .filter(|it| it.kind() == Kind::Parameter)
            .nth(position)?
            .shape()
        {
            Shape::Parameter { default, .. } => default.map(|it| it.text().to_owned()),
            _ => None,
        }
    }

    /// An override and an explicit implementation inherit theirs, and only say what `T?` means.
    fn constraints(&mut self, wanted: &MemberRef, id: TypeParamId, form: Form) -> Option<String> {
        let model = self.model;
        let keywords = model.keyword_constraints(id);
        let has = |keyword| keywords.contains(keyword);
        let mut parts = Vec::new();
        if form == Form::Public {
            let first = [
                (Constraints::UNMANAGED, "unmanaged"),
                (Constraints::STRUCT, "struct"),
                (Constraints::CLASS, "class"),
                (Constraints::NOT_NULL, "notnull"),
            ];
            parts.extend(
                first.into_iter().find(|&(it, _)| has(it)).map(|(_, word)| word.to_owned()),
            );
            let outer = &model.type_def(model.member(wanted.id).owner).type_params;
            let arguments: Vec<_> = outer
                .iter()
                .copied()
                .zip(model.type_args(wanted.container).iter().copied())
                .collect();
            for &bound in model.constraint_types(id) {
                parts.push(self.ty(model.substitute(bound, &arguments))?);
            }
            parts.extend(has(Constraints::NEW).then(|| "new()".to_owned()));
            parts.extend(
                has(Constraints::ALLOWS_REF_STRUCT).then(|| "allows ref struct".to_owned()),
            );
        } else if self.has_annotations && !has(Constraints::STRUCT) && self.is_annotated(wanted, id)
        {
            let is_class = has(Constraints::CLASS)
                || model
                    .constraint_types(id)
                    .iter()
                    .any(|&it| !model.is_interface(it) && !model.is_type_parameter(it));
            parts.push(if is_class { "class" } else { "default" }.to_owned());
        }
        let name = Qualify::Source.name(&model.type_param(id).name);
        Some(if parts.is_empty() {
            String::new()
        } else {
            format!(" where {name} : {}", parts.join(", "))
        })
    }

    fn is_annotated(&self, wanted: &MemberRef, id: TypeParamId) -> bool {
        let signature = self.model.signature(wanted.id);
        let mut open: Vec<_> =
            signature.parameters.iter().map(|it| it.ty).chain([signature.ty]).collect();
        while let Some(ty) = open.pop() {
            if matches!(self.model.kind(ty), TyKind::Parameter(own) if *own == id)
                && ty.nullability() == Nullability::Annotated
            {
                return true;
            }
            open.extend(self.model.kind(ty).components());
        }
        false
    }

    fn accessors(&self, id: MemberId, form: Form, throw: &str) -> String {
        let model = self.model;
        let line = |access: Access, keyword: &str| {
            let is_narrower = form == Form::Override && access != model.member(id).access;
            let own = if is_narrower {
                format!("{} ", self.access(id, access).keywords())
            } else {
                String::new()
            };
            format!("{own}{keyword} => {throw}")
        };
        let Some(setter) = model.setter(id) else { return format!(" => {throw}") };
        let setter = line(setter, if model.is_init_only(id) { "init" } else { "set" });
        self.block(
            &model
                .getter(id)
                .map(|it| line(it, "get"))
                .into_iter()
                .chain([setter])
                .collect::<Vec<_>>(),
        )
    }

    fn body(&self, throw: &str) -> String {
        if self.prefers_arrows { format!(" => {throw}") } else { self.block(&[throw.to_owned()]) }
    }

    fn block(&self, lines: &[String]) -> String {
        let (margin, indent) = (&self.margin, &self.style.indent);
        let inside: String = lines.iter().map(|line| format!("\n{margin}{indent}{line}")).collect();
        format!("{}{inside}\n{margin}}}", self.style.opening(margin))
    }
}
