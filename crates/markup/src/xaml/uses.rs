//! Statements that use what a XAML file uses: types, their properties, handlers, and the paths of
//! bindings.
//!
//! The statements never run; they exist to be bound. `<local:Badge Count="2" Click="OnClick" />`
//! gives roughly `_ = typeof(Badge); default(Badge).Count = default; this.OnClick(default);`.

use super::extension::Extension;
use super::frameworks::Framework;
use super::tags::{self, Element, Tag};
use super::{Class, LANGUAGE, clr_namespace, open_after_end_tag};
use crate::{Member, Piece, Spelling, Types, is_identifier, is_listed, qualifier};

/// The frameworks' own events, for when their assemblies are not at hand.
const EVENTS: &str = "*Click *Clicked *Changed *Changing *Tapped *Loaded Unloaded *Pressed \
                      *Released *Completed *Started *Selected *Focus Focused Unfocused Checked \
                      Unchecked Toggled Opened Opening Closed Closing Activated Deactivated \
                      Appearing Disappearing Navigated Navigating Refreshing Scrolled Expanded \
                      Collapsed Startup Exit Handler Executed CanExecute Invoked Drop Drag* \
                      Mouse* Key* Pointer* Preview* Touch* *Requested *Updated *Reached";
/// Deeper extensions are left in doubt.
const MAX_DEPTH: usize = 16;

/// A type that the markup names, and that exists.
#[derive(Clone)]
struct Named<'a> {
    namespace: String,
    name: String,
    written: Piece<'a>,
}

impl Named<'_> {
    fn code(&self) -> String {
        format!("{}{}", qualifier(&self.namespace), self.name)
    }
}

/// What the paths of an element's bindings start from, as C#.
#[derive(Clone, Default)]
struct Context {
    /// The start for `{Binding Total}`, such as `default(Cart)`.
    data: Option<String>,
    /// The start for `{x:Bind Total}`, which outside a template is `this`.
    compiled: Option<String>,
}

pub(super) struct Uses<'c, 'a> {
    pub class: &'c mut Class<'a>,
    pub types: &'c dyn Types,
    /// The namespace and name of `x:Class`.
    pub owner: Option<(&'a str, &'a str)>,
}

impl<'a> Uses<'_, 'a> {
    pub fn write(&mut self, file: Piece<'a>) {
        let all: Vec<_> = tags::tags(file).collect();
        let mut open: Vec<(&Element, Context)> = Vec::new();
        let outermost = Context { data: None, compiled: self.owner.map(|_| "this".to_owned()) };
        for (position, tag) in all.iter().enumerate() {
            let keep = match tag {
                Tag::Start { element, is_empty } => {
                    self.class.namespaces.enter(element);
                    let inherited = open.last().map_or(&outermost, |(_, context)| context);
                    let context = self.context(
                        element,
                        inherited,
                        if *is_empty { &[] } else { &all[position + 1..] },
                    );
                    self.element(element, &context, inherited);
                    open.push((element, context));
                    open.len() - usize::from(*is_empty)
                }
                Tag::End { name } => {
                    self.tag_name(*name);
                    open_after_end_tag(open.iter().map(|(element, _)| element.name.text), name.text)
                }
            };
            for (element, _) in open.drain(keep..) {
                self.class.namespaces.leave(element);
            }
        }
    }

    /// Finds the type that `local:Cart` or `{x:Type local:Cart}` names.
    fn find(&self, written: Piece<'a>) -> Option<Named<'a>> {
        let written = Extension::parse(written)
            .and_then(|it| it.first("TypeName").or(it.named("Type")))
            .unwrap_or(written);
        let (prefix, name) =
            written.split_once(':').map_or(("", written), |(prefix, name)| (prefix.text, name));
        let namespace = clr_namespace(self.class.namespaces.uri(prefix))?;
        let mut names = [name.text.to_owned(), format!("{}Extension", name.text)].into_iter();
        let found = names.find(|it| is_identifier(it) && self.types.is_declared(namespace, it))?;
        Some(Named { namespace: namespace.to_owned(), name: found, written: name })
    }

    fn spell(&mut self, ty: &Named) {
        let spelling = if ty.name == ty.written.text {
            Spelling::AnyCase
        } else {
            Spelling::Without("Extension")
        };
        self.class
            .out
            .at(ty.written.start)
            .write(&qualifier(&ty.namespace))
            .respelled(ty.written, &ty.name, spelling);
    }

    fn mention(&mut self, written: Piece<'a>) -> Option<Named<'a>> {
        let ty = self.find(written)?;
        self.class.out.write("_ = typeof(");
        self.spell(&ty);
        self.class.out.write(");\n");
        Some(ty)
    }

    /// The context of an element's bindings. `following` starts with the element's content, which
    /// may set it: `<Window.DataContext><local:Cart /></Window.DataContext>`.
    fn context(
        &self,
        element: &Element<'a>,
        inherited: &Context,
        following: &[Tag<'a>],
    ) -> Context {
        let attribute = |wanted| {
            element.attributes.iter().find(|(name, _)| name.text == wanted).map(|&(_, value)| value)
        };
        let value_of = |ty: Piece<'a>| self.find(ty).map(|ty| format!("default({})", ty.code()));
        let is_template =
            element.name.text.ends_with("Template") && !element.name.text.contains('.');
        let is_context =
            |name: &str| matches!(name.rsplit('.').next(), Some("DataContext" | "BindingContext"));
        let assigned = match following {
            [Tag::Start { element: property, .. }, Tag::Start { element: value, .. }, ..]
                if is_context(property.name.text) =>
            {
                Some(value.name)
            }
            _ => None,
        };
        let mut declared = self.class.namespaces.directive(element, "DataType");
        if is_template {
            declared = declared.or(attribute("DataType"));
        }
        // A style's setters and a column's bindings apply to other elements than the one around
        // them.
        let is_detached = is_template
            || is_listed(
                element.name.text,
                "Style *Column *.ItemContainerStyle ContextMenu *.Resources",
            );
        let data = match declared.or(assigned) {
            Some(ty) => value_of(ty),
            None if is_detached
                || element.attributes.iter().any(|(name, _)| is_context(name.text)) =>
            {
                None
            }
            None => inherited.data.clone(),
        };
        Context {
            compiled: if is_template {
                declared.and_then(value_of)
            } else {
                inherited.compiled.clone()
            },
            data,
        }
    }

    /// Uses what `local:Badge` or `local:Badge.Count` names. Gives the type in the first case.
    fn tag_name(&mut self, name: Piece<'a>) -> Option<Named<'a>> {
        let (owner, property) = match name.split_once('.') {
            Some((owner, property)) => (owner, Some(property)),
            None => (name, None),
        };
        let ty = self.mention(owner);
        let prefix = owner.text.split_once(':').map_or("", |(prefix, _)| prefix);
        let uri = self.class.namespaces.uri(prefix);
        if Framework::of(uri, self.class.presentation).is_none() && !LANGUAGE.contains(&uri) {
            self.class.out.doubt(name);
        }
        let Some(property) = property else { return ty };
        if let Some(ty) = &ty {
            self.assign(ty, property);
        }
        None
    }

    fn assign(&mut self, ty: &Named, name: Piece<'a>) -> Option<Member> {
        let member = self.types.member(&ty.namespace, &ty.name, name.text);
        let operation = match member {
            Some(Member::Value { is_static: false }) => " = default;\n",
            Some(Member::Event) => " += null;\n",
            _ => {
                self.assign_attached(ty, name);
                return None;
            }
        };
        self.class.out.write(&format!("default({}).", ty.code())).name(name).write(operation);
        member
    }

    /// An attached property is a pair of methods: `Grid.Row="1"` calls `Grid.SetRow`.
    fn assign_attached(&mut self, ty: &Named, name: Piece<'a>) {
        let setter = format!("Set{}", name.text);
        if self.types.member(&ty.namespace, &ty.name, &setter).is_some() {
            let out = self.class.out.write(&format!("{}.", ty.code()));
            out.respelled(name, &setter, Spelling::After("Set")).write("(default, default);\n");
        }
    }

    fn element(&mut self, element: &Element<'a>, context: &Context, inherited: &Context) {
        let ty = self.tag_name(element.name);
        for &(name, value) in &element.attributes {
            if name.text.starts_with("xmlns") {
                continue;
            }
            self.class.out.doubt(value);
            let mut member = None;
            if name.text.contains('.') {
                self.tag_name(name);
            } else if let Some(ty) = &ty {
                member = self.assign(ty, name);
            }
            let local_name = name.text.rsplit([':', '.']).next().unwrap_or_default();
            let is_event = match member {
                Some(member) => matches!(member, Member::Event),
                None => is_listed(local_name, EVENTS),
            };
            if is_event && self.call_own_method(value) {
                continue;
            }
            if local_name.ends_with("Type") && Extension::parse(value).is_none() {
                self.mention(value);
            } else if matches!(local_name, "DataContext" | "BindingContext") {
                // A binding that sets the context starts from the context around the element.
                self.value(value, inherited, 0);
            } else {
                self.value(value, context, 0);
            }
        }
        for &(name, uri) in &element.attributes {
            if name.text.starts_with("xmlns") {
                self.namespace(name, uri);
            }
        }
    }

    /// Uses the `Shop.Views` of `xmlns:local="clr-namespace:Shop.Views;assembly=Shop"`.
    fn namespace(&mut self, attribute: Piece<'a>, uri: Piece<'a>) {
        let Some((_, rest)) = uri.split_once(':') else { return };
        let namespace = rest.split_once(';').map_or(rest, |(namespace, _)| namespace);
        if clr_namespace(uri.text).is_some() && namespace.text.split('.').all(is_identifier) {
            let out = self.class.out.at(attribute.start);
            out.write("_ = nameof(global::").name(namespace).write(");\n");
        }
    }

    /// Calls the method of a name, if the file's own class has one, and tells whether it has.
    fn call_own_method(&mut self, name: Piece<'a>) -> bool {
        let Some((namespace, class)) = self.owner else { return false };
        let Some(Member::Method { parameters }) = self.types.member(namespace, class, name.text)
        else {
            return false;
        };
        let arguments = vec!["default"; parameters].join(", ");
        self.class.out.write("this.").name(name).write(&format!("({arguments});\n"));
        true
    }

    /// Uses what a markup extension names, as `{Binding Total, Converter={local:Money}}` does.
    fn value(&mut self, value: Piece<'a>, context: &Context, depth: usize) {
        if depth >= MAX_DEPTH {
            return;
        }
        let Some(extension) = Extension::parse(value) else { return };
        let (prefix, name) =
            extension.name.text.split_once(':').unwrap_or(("", extension.name.text));
        let is_language = LANGUAGE.contains(&self.class.namespaces.uri(prefix));
        match name {
            "Static" if is_language => {
                if let Some((Some(owner), member)) =
                    extension.first("Member").map(|it| it.split_last('.'))
                    && let Some(ty) = self.mention(owner)
                    && is_identifier(member.text)
                {
                    self.class.out.write(&format!("_ = {}.", ty.code())).name(member).write(";\n");
                }
            }
            "Reference" if is_language => {
                if let Some(name) = extension.first("Name") {
                    self.named_element(name);
                }
            }
            "Bind" if is_language => {
                self.path(context.compiled.as_deref(), extension.first("Path"), true)
            }
            "Binding" => {
                let is_elsewhere =
                    ["Source", "RelativeSource"].iter().any(|name| extension.named(name).is_some());
                let start = match extension.named("ElementName") {
                    Some(name) => self.named_element(name),
                    None if is_elsewhere => None,
                    None => context.data.clone(),
                };
                self.path(start.as_deref(), extension.first("Path"), false);
            }
            "Type" | "DesignInstance" => {
                self.mention(value);
            }
            _ => {
                if let Some(ty) = self.mention(extension.name) {
                    for name in extension.arguments.iter().filter_map(|&(name, _)| name) {
                        self.assign(&ty, name);
                    }
                }
            }
        }
        for &(name, value) in &extension.arguments {
            if name.is_some_and(|name| name.text == "AncestorType")
                && Extension::parse(value).is_none()
            {
                self.mention(value);
            }
            self.value(value, context, depth + 1);
        }
    }

    /// Uses the field of an element that has this `x:Name`, and gives the code for it.
    fn named_element(&mut self, name: Piece<'a>) -> Option<String> {
        if !self.class.fields.contains(name.text) {
            return None;
        }
        self.class.out.write("_ = this.").name(name).write(";\n");
        Some(format!("this.@{}", name.text))
    }

    /// Binds a path's leading names; a cast, an indexer or a call leaves the rest in doubt.
    fn path(&mut self, start: Option<&str>, path: Option<Piece<'a>>, may_be_method: bool) {
        let (Some(start), Some(path)) = (start, path) else { return };
        let names = path.slice(
            0,
            path.text
                .find(|c| !sharpsight_syntax::is_name_char(c) && c != '.')
                .unwrap_or(path.text.len()),
        );
        if !names.text.split('.').all(is_identifier)
            || path.text[names.text.len()..].starts_with(':')
        {
            return;
        }
        if may_be_method && start == "this" && self.call_own_method(names) {
            return;
        }
        self.class.out.write(&format!("_ = {start}.")).name(names).write(";\n");
    }
}
