//! The tags of a `.razor` file that are components, their parameters, and the inference of their
//! type arguments.

use std::sync::Arc;

use super::directives::Keyword;
use super::parse::{Attribute, Event, Tag};
use super::render::{Meaning, Open, Renderer};
use super::{COMPONENTS, Class};
use crate::{
    Component, Piece, Property, Spelling, Takes, is_identifier, qualifier, type_parameter,
};

const CHILD_CONTENT: &str = "ChildContent";
/// The type of a value about which nothing is known.
pub(super) const UNKNOWN: &str = "global::__Unknown";

/// A component, as its content sees it.
#[derive(Clone)]
pub(super) struct Parent {
    component: Arc<Component>,
    namespace: String,
    name: String,
    /// A variable of its type, with `object` for the type arguments that are inferred. It binds
    /// even if they cannot be.
    plain: String,
    /// A variable of its type.
    typed: String,
    /// The `Context` attribute's value, which names the parameter of all its templates.
    context: Option<String>,
}

impl Parent {
    fn fragment(&self, name: &str) -> Option<&Property> {
        let is_fragment = |parameter: &&Property| matches!(parameter.takes, Takes::Fragment { .. });
        self.component
            .parameters
            .iter()
            .filter(is_fragment)
            .find(|parameter| parameter.name == name)
    }
}

/// An attribute that gives a parameter its value.
struct Argument<'t> {
    attribute: &'t Attribute<'t>,
    /// The part of the attribute's name that names the parameter.
    name: Piece<'t>,
    parameter: &'t Property,
    /// The parameter's type, with the type arguments that are given.
    ty: String,
    /// Whether the value is assigned too, by `@bind-Name`.
    is_echo: bool,
}

impl Argument<'_> {
    fn is_open(&self) -> bool {
        self.ty.contains("__T")
    }
}

impl Class<'_> {
    /// The class's own and those around it, and those of its `@using`s. Global usings do not count.
    pub(super) fn component_namespaces(&self) -> Vec<String> {
        let (given, rest) = self.namespace();
        let own = format!("{}{rest}", given.map_or("", |name| name.text));
        let around =
            std::iter::successors(Some(own.as_str()), |name| Some(name.rsplit_once('.')?.0))
                .chain([""]);
        let used = self
            .all(Keyword::Using)
            .map(|directive| directive.operand.text.trim_start_matches("global::"));
        let used = used.filter(|name| !name.contains([' ', '=']));
        around
            .chain(used)
            .chain([COMPONENTS.trim_start_matches("global::")])
            .map(str::to_owned)
            .collect()
    }
}

impl Renderer<'_> {
    pub(super) fn component_tag(&mut self, tag: &Tag, first_child: Option<&Tag>) -> Open {
        let around = self.open.last().map(|open| &open.meaning);
        if let Some(Meaning::Component(parent)) = around
            && let Some(parameter) = parent.fragment(tag.name.text)
        {
            let (parent, takes) = (parent.clone(), parameter.takes.clone());
            self.out.write(&format!("{}.", parent.typed)).name(tag.name);
            self.fragment_head(&takes, tag, &parent);
            return Open {
                closer: "};\n",
                meaning: Meaning::Fragment(parent.plain, tag.name.text.to_owned()),
            };
        }
        let (written_namespace, name) = tag.name.split_last('.');
        if !is_identifier(name.text) || name.text.starts_with(char::is_lowercase) {
            for attribute in &tag.attributes {
                self.element_attribute(attribute, tag);
            }
            return Open::default();
        }
        let find = |namespace: &str| {
            Some((namespace.to_owned(), self.types?.component(namespace, name.text)?))
        };
        let found = match written_namespace {
            Some(namespace) => find(namespace.text),
            None => self.namespaces.iter().find_map(|namespace| find(namespace)),
        };
        let Some((namespace, component)) = found else { return self.unknown_component(tag) };
        let context = attribute(tag, "Context").map(|context| context.written.text.to_owned());
        let (plain, typed) = (self.out.variable(), self.out.variable());
        let parent =
            Parent { component, namespace, name: name.text.to_owned(), plain, typed, context };
        self.instantiate(tag, &parent);

        let has_named_content =
            first_child.is_some_and(|child| parent.fragment(child.name.text).is_some());
        let closer = match parent.fragment(CHILD_CONTENT) {
            Some(parameter) if tag.has_content && !has_named_content => {
                self.out
                    .write(&format!("{}.", parent.typed))
                    .at(tag.name.start)
                    .implied_name(CHILD_CONTENT);
                self.fragment_head(&parameter.takes, tag, &parent);
                "}; }\n"
            }
            _ if parent.component.has_unknown_base && tag.has_content => {
                self.unknown_content(tag);
                "} }\n"
            }
            _ => "}\n",
        };
        Open { closer, meaning: Meaning::Component(parent) }
    }

    /// Any attribute may be a parameter, whose value is C# even without an `@`.
    fn unknown_component(&mut self, tag: &Tag) -> Open {
        self.out.doubt(tag.name);
        for attribute in tag.attributes.iter().filter(|attribute| attribute.name.text != "Context")
        {
            self.unknown_parameter(attribute, tag);
        }
        self.unknown_content(tag);
        Open { closer: "}\n", meaning: Meaning::Unknown }
    }

    fn unknown_parameter(&mut self, attribute: &Attribute, tag: &Tag) {
        match &attribute.value[..] {
            _ if attribute.name.text.starts_with('@') => self.element_attribute(attribute, tag),
            // It may be a method or a lambda, which needs a target.
            [Event::Expression(_)] => {
                let variable = self.out.variable();
                self.out.write(&format!("{UNKNOWN} {variable} = "));
                self.code(attribute);
                self.out.write(";\n");
            }
            parts => {
                self.out.doubt(attribute.written);
                self.statements(parts);
            }
        }
    }

    /// Opens a function whose parameter is the context that the content may have.
    fn unknown_content(&mut self, tag: &Tag) {
        let function = self.out.variable();
        self.out.write(&format!("void {function}({UNKNOWN} "));
        self.context_name(tag, None);
        self.out.write(") {\n");
    }

    fn context_name(&mut self, tag: &Tag, inherited: Option<&str>) {
        match attribute(tag, "Context")
            .map(|context| context.written)
            .filter(|name| is_identifier(name.text))
        {
            Some(name) => self.out.name(name),
            None => self
                .out
                .at(tag.name.start)
                .implied_name(inherited.filter(|name| is_identifier(name)).unwrap_or("context")),
        };
    }

    fn fragment_head(&mut self, takes: &Takes, tag: &Tag, parent: &Parent) {
        self.out.write(" = ");
        if *takes == (Takes::Fragment { has_context: true }) {
            self.context_name(tag, parent.context.as_deref());
            self.out.write(" => ");
        }
        self.out.write("__builder => {\n");
    }

    pub(super) fn component_end_tag(&mut self, name: Piece, parent: &Parent) {
        self.out.write(" _ = typeof(");
        self.component_name(name, parent);
        let commas =
            parent.component.type_parameters.len().checked_sub(1).map(|count| ",".repeat(count));
        self.out
            .write(&commas.map(|commas| format!("<{commas}>")).unwrap_or_default())
            .write(");\n");
    }

    pub(super) fn fragment_end_tag(&mut self, name: Piece, owner: &str, property: &str) {
        self.out
            .write(&format!(" {owner}."))
            .respelled(name, property, Spelling::AnyCase)
            .write(" = default;\n");
    }

    fn component_name(&mut self, written: Piece, parent: &Parent) {
        let (namespace, name) = written.split_last('.');
        match namespace {
            Some(namespace) => self.out.write("global::").name(namespace).write("."),
            None => self.out.write(&qualifier(&parent.namespace)),
        };
        self.out.respelled(name, &parent.name, Spelling::AnyCase);
    }

    /// Opens a block that declares the parent's variables and sets its parameters.
    fn instantiate(&mut self, tag: &Tag, parent: &Parent) {
        let names = &parent.component.type_parameters;
        let given: Vec<_> = names.iter().map(|name| attribute(tag, name)).collect();
        self.out.write(&format!("{{ var {} = new ", parent.plain));
        self.component_name(tag.name, parent);
        for (position, argument) in given.iter().enumerate() {
            self.out.write(if position == 0 { "<" } else { ", " });
            match argument {
                Some(argument) => {
                    // C# has no way to name another type's parameter.
                    self.out.doubt(argument.name);
                    self.out.copy(type_argument(argument))
                }
                None => self.out.write("object"),
            };
        }
        self.out.write(if given.is_empty() { "();\n" } else { ">();\n" });

        let substituted = |ty: &str| {
            let given = given
                .iter()
                .enumerate()
                .filter_map(|(position, given)| Some((position, type_argument((*given)?))));
            given.fold(ty.to_owned(), |ty, (position, given)| {
                ty.replace(&type_parameter(position), given.text)
            })
        };
        let mut arguments = Vec::new();
        for attribute in
            tag.attributes.iter().filter(|it| !names.iter().any(|name| name == it.name.text))
        {
            arguments.extend(
                self.argument(attribute, tag, parent)
                    .map(|it| Argument { ty: substituted(&it.ty), ..it }),
            );
        }
        for argument in &arguments {
            self.assign(argument, parent, &substituted);
        }
        if given.iter().all(Option::is_some) {
            self.out.write(&format!("var {} = {};\n", parent.typed, parent.plain));
        } else {
            let open: Vec<_> =
                (0..given.len()).filter(|&position| given[position].is_none()).collect();
            let ty = substituted(&constructed(parent, (0..given.len()).map(type_parameter)));
            arguments.retain(Argument::is_open);
            self.infer(parent, &ty, &open, &arguments);
        }
    }

    /// The parameter that an attribute sets. One that sets none is dealt with here.
    fn argument<'t>(
        &mut self,
        attribute: &'t Attribute,
        tag: &Tag,
        parent: &'t Parent,
    ) -> Option<Argument<'t>> {
        let find = |name: &str| {
            let parameters = || parent.component.parameters.iter();
            parameters()
                .find(|it| it.name == name)
                .or_else(|| parameters().find(|it| it.name.eq_ignore_ascii_case(name)))
        };
        let bound = attribute.name.strip_prefix("@bind-");
        let (name, modifier) = match bound.map(|bound| (bound, bound.split_once(':'))) {
            Some((_, Some((name, modifier)))) => (name, Some(modifier.text)),
            Some((name, None)) => (name, None),
            None => (attribute.name, None),
        };
        let Some(parameter) = find(name.text) else {
            match name.text {
                "Context"
                    if parent
                        .component
                        .parameters
                        .iter()
                        .any(|it| it.takes == Takes::Fragment { has_context: true }) => {}
                _ if parent.component.has_unknown_base => self.unknown_parameter(attribute, tag),
                _ => self.element_attribute(attribute, tag),
            }
            return None;
        };
        let argument =
            Argument { attribute, name, parameter, ty: parameter.ty.clone(), is_echo: false };
        if bound.is_none() {
            return Some(argument);
        }
        match modifier {
            Some("event") if is_identifier(attribute.written.text) => {
                self.out
                    .write(&format!("{}.", parent.plain))
                    .name(attribute.written)
                    .write(" = default;\n");
            }
            Some("get") => {}
            _ => self.element_attribute(attribute, tag),
        }
        if !matches!(modifier, None | Some("get")) {
            self.out.write(&format!("{}.", parent.plain)).respelled(
                name,
                &parameter.name,
                Spelling::AnyCase,
            );
            self.out.write(" = default;\n");
            return None;
        }
        for companion in ["Changed", "Expression"]
            .iter()
            .filter_map(|suffix| find(&format!("{}{suffix}", name.text)))
        {
            self.out
                .write(&format!("{}.", parent.plain))
                .at(name.start)
                .implied_name(&companion.name);
            self.out.write(" = default;\n");
        }
        Some(Argument { is_echo: modifier.is_none(), ..argument })
    }

    /// The value of a parameter whose type is open goes to [`Self::infer`] instead.
    fn assign(
        &mut self,
        argument: &Argument,
        parent: &Parent,
        substituted: &dyn Fn(&str) -> String,
    ) {
        let Argument { attribute, name, parameter, .. } = *argument;
        let is_text = parameter.takes == Takes::Text && !attribute.name.text.starts_with('@');
        self.out
            .write(&format!("{}.", parent.plain))
            .respelled(name, &parameter.name, Spelling::AnyCase)
            .write(" = ");
        if is_text || argument.is_open() {
            self.out.write("default");
        } else {
            let callback_argument = match &parameter.takes {
                Takes::Callback(Some(ty)) => format!("<{}>", substituted(ty)),
                _ => String::new(),
            };
            self.value(argument, &callback_argument);
        }
        self.out.write(";\n");
        if is_text {
            self.statements(&attribute.value);
        }
    }

    fn value(&mut self, argument: &Argument, callback_argument: &str) {
        if let Takes::Callback(_) = argument.parameter.takes {
            return self.callback(argument.attribute, callback_argument);
        }
        let was_echoing = std::mem::replace(&mut self.out.is_echoing, argument.is_echo);
        self.code(argument.attribute);
        self.out.is_echoing = was_echoing;
    }

    /// Declares the typed variable, by a call of a generic function.
    fn infer(&mut self, parent: &Parent, ty: &str, open: &[usize], arguments: &[Argument]) {
        let mut type_parameters: Vec<_> = open.iter().copied().map(type_parameter).collect();
        let mut parameters: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let mut cascaded = Vec::new();
        let is_settled_by = |argument: &Argument, position| {
            argument.ty.contains(&type_parameter(position))
                && matches!(argument.parameter.takes, Takes::Code)
        };
        for &position in
            open.iter().filter(|&&position| !arguments.iter().any(|it| is_settled_by(it, position)))
        {
            // A component around it may cascade its type argument of the same name.
            let name = &parent.component.type_parameters[position];
            let Some(outer) = self.open.iter().rev().find_map(|open| match &open.meaning {
                Meaning::Component(outer) if outer.component.type_parameters.contains(name) => {
                    Some(outer)
                }
                _ => None,
            }) else {
                continue;
            };
            let outer_arguments = outer.component.type_parameters.iter().map(|outer_name| {
                if outer_name == name {
                    return type_parameter(position);
                }
                type_parameters.push(format!("__U{}", type_parameters.len()));
                type_parameters[type_parameters.len() - 1].clone()
            });
            parameters.push(constructed(outer, outer_arguments));
            cascaded.push(outer.typed.clone());
        }
        let function = self.out.variable();
        let parameters: Vec<_> =
            parameters.iter().enumerate().map(|(at, ty)| format!("{ty} __p{at}")).collect();
        let (type_parameters, parameters) = (type_parameters.join(", "), parameters.join(", "));
        self.out.write(&format!("{ty} {function}<{type_parameters}>({parameters}) => default;\n"));
        self.out.write(&format!("var {} = {function}(", parent.typed));
        for (position, argument) in arguments.iter().enumerate() {
            self.out.write(if position == 0 { "" } else { ", " });
            self.value(argument, "");
        }
        let comma = if arguments.is_empty() || cascaded.is_empty() { "" } else { ", " };
        self.out.write(&format!("{comma}{});\n", cascaded.join(", ")));
    }
}

fn constructed(parent: &Parent, arguments: impl Iterator<Item = String>) -> String {
    format!(
        "{}{}<{}>",
        qualifier(&parent.namespace),
        parent.name,
        arguments.collect::<Vec<_>>().join(", ")
    )
}

/// The type in `T="int"`, `T="@int"` or `T="@(int?)"`.
fn type_argument<'t>(attribute: &Attribute<'t>) -> Piece<'t> {
    let written = attribute.written.trim();
    // A comma outside any type arguments makes the parentheses a tuple's.
    let is_tuple =
        |rest: &Piece| rest.text.split(['<', '(']).next().is_some_and(|head| head.contains(','));
    match written.strip_prefix("@(").filter(|rest| rest.text.ends_with(')') && !is_tuple(rest)) {
        Some(rest) => rest.slice(0, rest.text.len() - 1),
        None => written.strip_prefix("@").unwrap_or(written),
    }
}

pub(super) fn attribute<'t, 'a>(tag: &'t Tag<'a>, name: &str) -> Option<&'t Attribute<'a>> {
    tag.attributes.iter().find(|attribute| attribute.name.text == name)
}
