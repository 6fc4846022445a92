//! What the compilers of markup ask about a compilation's types, answered from its symbols.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_markup::{
    BoundAttribute, Component, Member, Property, Spelling, TagHelper, Takes, Target, Types,
    type_parameter,
};
use sharpsight_semantic::{
    Access, Attribute, CompilationId, Constant, Known, MemberId, MemberKind, MemberRef, Model,
    Qualify, ReferenceTarget, Semantics, Symbol, Ty, TypeFlags, TypeId,
};

const MAX_ARITY: u16 = 6;

pub(crate) struct ModelTypes<'m> {
    model: &'m Model,
    compilation: CompilationId,
    helpers: Mutex<FxHashMap<String, Option<Arc<[TagHelper]>>>>,
}

impl<'m> ModelTypes<'m> {
    pub fn new(model: &'m Model, compilation: CompilationId) -> Self {
        Self { model, compilation, helpers: Mutex::default() }
    }

    fn find(&self, namespace: &str, name: &str) -> Option<TypeId> {
        (0..=MAX_ARITY)
            .find_map(|arity| self.model.find_type(self.compilation, namespace, name, arity))
    }

    fn name_of(&self, ty: Ty) -> &'static str {
        self.model.definition(ty).map_or("", |id| self.model.type_def(id).name.as_str())
    }

    fn has_supertype(&self, id: TypeId, name: &str) -> bool {
        self.model
            .self_and_supertypes(self.model.instance_type(id))
            .any(|ty| self.name_of(ty) == name)
    }

    /// A type's members and those that it inherits, nearest first.
    fn members(&self, id: TypeId) -> impl Iterator<Item = MemberRef> {
        let model = self.model;
        let own = move |ty| {
            model
                .definition(ty)
                .into_iter()
                .flat_map(move |id| model.members(id))
                .map(move |id| MemberRef::new(id, ty))
        };
        model.class_chain(model.instance_type(id)).flat_map(own)
    }

    fn properties(&self, id: TypeId) -> impl Iterator<Item = MemberRef> {
        self.members(id).filter(|found| {
            let member = self.model.member(found.id);
            member.kind == MemberKind::Property
                && member.access == Access::Public
                && !member.is_static()
        })
    }

    /// The type as C#, with `owner`'s type parameters numbered.
    fn spell(&self, ty: Ty, owner: TypeId) -> String {
        if self.model.unknown_within(ty).is_some() {
            return "global::__Unknown".to_owned();
        }
        let (text, parameters) =
            (self.model.display(ty, Qualify::Namespaces), &self.model.type_def(owner).type_params);
        let is_name_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
        let part = |part: &str| {
            let word = part.trim_end_matches(|c| !is_name_part(c));
            match parameters.iter().position(|&id| self.model.type_param(id).name == word) {
                Some(position) => type_parameter(position) + &part[word.len()..],
                None if word.contains('.') => format!("global::{part}"),
                None => part.to_owned(),
            }
        };
        text.split_inclusive(|c| !is_name_part(c)).map(part).collect()
    }

    fn property(&self, name: &str, ty: Ty, owner: TypeId) -> Property {
        let model = self.model;
        let argument = model.type_args(ty).first();
        let takes = match self.name_of(ty) {
            _ if model.is(ty, Known::String) => Takes::Text,
            "EventCallback" => Takes::Callback(argument.map(|&ty| self.spell(ty, owner))),
            "RenderFragment" => Takes::Fragment { has_context: argument.is_some() },
            "ModelExpression" => Takes::ModelExpression,
            "Expression" if argument.is_some_and(|&ty| model.is_delegate(ty)) => Takes::Function,
            _ if model.is_delegate(ty) => Takes::Function,
            _ if model.is_enum(ty) => {
                let cases = model.definition(ty).into_iter().flat_map(|id| model.members(id));
                Takes::Enum(cases.map(|id| model.member(id).name.to_string()).collect())
            }
            _ => Takes::Code,
        };
        Property { name: name.to_owned(), ty: self.spell(ty, owner), takes }
    }

    fn property_of(&self, member: &MemberRef, owner: TypeId) -> Property {
        self.property(&self.model.member(member.id).name, self.model.signature_of(member).ty, owner)
    }

    /// For each such attribute, its text argument of a name, or else its first.
    fn attribute_texts(
        &self,
        symbol: Symbol,
        attribute: &str,
        argument: Option<&str>,
    ) -> Vec<Option<String>> {
        let text = |found: Attribute| {
            let mut named = found.arguments().filter(|it| it.name.as_deref() == argument);
            named.find_map(|it| match it.constant()? {
                Constant::String(text) => Some(text.to_string()),
                _ => None,
            })
        };
        let attributes = Semantics::as_built(self.model).attributes(symbol);
        attributes.filter(|found| found.name() == attribute).map(text).collect()
    }

    fn has_attribute(&self, id: MemberId, attribute: &str) -> bool {
        Semantics::as_built(self.model).has_attribute(Symbol::Member(id), attribute)
    }

    fn tag_helper(&self, id: TypeId) -> Option<TagHelper> {
        let (model, def, symbol) = (self.model, self.model.type_def(id), Symbol::Type(id));
        if def.access != Access::Public
            || def.enclosing.is_some()
            || def.arity > 0
            || def.flags.contains(TypeFlags::ABSTRACT)
        {
            return None;
        }
        let is_view_component =
            def.name.ends_with("ViewComponent") || self.has_supertype(id, "ViewComponent");
        let by_name = |prefix: &str, suffix| {
            let spelling = Spelling::KebabWithout(suffix);
            vec![Target {
                tag: format!("{prefix}{}", spelling.of(&def.name)),
                spelling: Some(spelling),
                attributes: String::new(),
            }]
        };
        let (targets, attributes) = if is_view_component {
            let invoke = self
                .members(id)
                .find(|it| matches!(model.member(it.id).name.as_str(), "Invoke" | "InvokeAsync"))?;
            let parameters = model.signature(invoke.id).parameters.iter();
            (
                by_name("vc:", "ViewComponent"),
                parameters
                    .map(|it| BoundAttribute {
                        given_name: None,
                        property: self.property(&it.name, it.ty, id),
                    })
                    .collect(),
            )
        } else if self.has_supertype(id, "ITagHelper") {
            let [tags, required] = [None, Some("Attributes")]
                .map(|argument| self.attribute_texts(symbol, "HtmlTargetElement", argument));
            let target = |(tag, attributes): (Option<String>, Option<String>)| Target {
                tag: tag.unwrap_or("*".to_owned()),
                spelling: None,
                attributes: attributes.unwrap_or_default(),
            };
            let bound = self
                .properties(id)
                .filter(|it| !self.has_attribute(it.id, "HtmlAttributeNotBound"))
                .map(|it| BoundAttribute {
                    given_name: self
                        .attribute_texts(Symbol::Member(it.id), "HtmlAttributeName", None)
                        .pop()
                        .flatten(),
                    property: self.property_of(&it, id),
                });
            (
                if tags.is_empty() {
                    by_name("", "TagHelper")
                } else {
                    tags.into_iter().zip(required).map(target).collect()
                },
                bound.collect(),
            )
        } else {
            return None;
        };
        Some(TagHelper {
            namespace: def.namespace.to_string(),
            name: def.name.to_string(),
            targets,
            attributes,
            is_view_component,
        })
    }
}

impl Types for ModelTypes<'_> {
    fn component(&self, namespace: &str, name: &str) -> Option<Arc<Component>> {
        let (model, id) = (self.model, self.find(namespace, name)?);
        let has_unknown_base = model.supertypes(model.instance_type(id)).unknown.is_some();
        // Assemblies are read without this attribute, so any public property of theirs may be a
        // parameter.
        let is_parameter = |it: &MemberRef| {
            !model.is_source(model.member(it.id).owner)
                || model.member(it.id).is_override()
                || self.has_attribute(it.id, "Parameter")
        };
        (has_unknown_base || self.has_supertype(id, "IComponent")).then(|| {
            Arc::new(Component {
                type_parameters: model
                    .type_def(id)
                    .type_params
                    .iter()
                    .map(|&id| model.type_param(id).name.to_string())
                    .collect(),
                parameters: self
                    .properties(id)
                    .filter(is_parameter)
                    .map(|it| self.property_of(&it, id))
                    .collect(),
                has_unknown_base,
            })
        })
    }

    fn tag_helpers(&self, assembly: &str) -> Option<Arc<[TagHelper]>> {
        let declared = || {
            let referenced =
                self.model.input(self.compilation).references.iter().filter_map(|to| {
                    match to.target {
                        ReferenceTarget::Compilation(id) => Some(id),
                        ReferenceTarget::Assembly { .. } => None,
                    }
                });
            let id = [self.compilation]
                .into_iter()
                .chain(referenced)
                .find(|&id| self.model.input(id).assembly_name.eq_ignore_ascii_case(assembly))?;
            Some(
                self.model
                    .source_types(id, |_| true)
                    .filter_map(|id| self.tag_helper(id))
                    .collect(),
            )
        };
        self.helpers.lock().entry(assembly.to_owned()).or_insert_with(declared).clone()
    }

    fn is_declared(&self, namespace: &str, name: &str) -> bool {
        self.model.find_type(self.compilation, namespace, name, 0).is_some()
    }

    fn member(&self, namespace: &str, ty: &str, name: &str) -> Option<Member> {
        let found = self
            .members(self.find(namespace, ty)?)
            .find(|it| self.model.member(it.id).name == name)?;
        let member = self.model.member(found.id);
        Some(match member.kind {
            MemberKind::Event => Member::Event,
            MemberKind::Method => {
                Member::Method { parameters: self.model.signature(found.id).parameters.len() }
            }
            _ => Member::Value { is_static: member.is_static() },
        })
    }
}
