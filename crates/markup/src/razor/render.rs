//! Turns the events of a Razor file into statements that use what its markup uses, and render
//! nothing.

use super::components::Parent;
use super::directives::Keyword;
use super::parse::{Attribute, Event, Tag};
use super::tag_helpers::{HelperTag, Helpers};
use super::{COMPONENTS, Class, Flavour, MVC};
use crate::map::Writer;
use crate::{Piece, Position, Types};

pub(super) struct Renderer<'a> {
    pub class: &'a Class<'a>,
    pub types: Option<&'a dyn Types>,
    pub out: Writer,
    /// The namespaces whose components a simple name finds.
    pub namespaces: Vec<String>,
    pub helpers: Helpers<'a>,
    /// The elements around, outermost first.
    pub open: Vec<Open>,
}

/// What an element's start tag leaves for its content and its end tag.
#[derive(Default)]
pub(super) struct Open {
    /// The text that ends the blocks and lambdas that it began.
    pub closer: &'static str,
    pub meaning: Meaning,
}

#[derive(Default)]
pub(super) enum Meaning {
    #[default]
    Html,
    /// It is named like a component, but none is known.
    Unknown,
    Component(Parent),
    /// The content for a parameter of the component around it: the variable that has the property,
    /// and its name.
    Fragment(String, String),
    Helper(HelperTag),
}

impl<'a> Renderer<'a> {
    pub fn new(class: &'a Class<'a>, types: Option<&'a dyn Types>, mut out: Writer) -> Self {
        let helpers = Helpers::new(class, types, &mut out);
        Self {
            class,
            types,
            out,
            namespaces: class.component_namespaces(),
            helpers,
            open: Vec::new(),
        }
    }

    pub fn method(&mut self, start: Position, body: Option<&[Event]>) {
        let (modifiers, name, parameters) = match self.class.flavour {
            Flavour::Component => (
                "protected override void ",
                "BuildRenderTree",
                format!("{COMPONENTS}.Rendering.RenderTreeBuilder __builder"),
            ),
            Flavour::View => (
                "public override async global::System.Threading.Tasks.Task ",
                "ExecuteAsync",
                String::new(),
            ),
        };
        self.out
            .at(start)
            .write(modifiers)
            .implied_name(name)
            .write(&format!("({parameters})\n{{\n"));
        if let Some(body) = body {
            if let Some(mode) = self.class.operand(Keyword::RenderMode) {
                self.out.write("_ = (").copy(mode.strip_prefix("@").unwrap_or(mode)).write(");\n");
            }
            self.statements(body);
        }
        self.out
            .at(Piece::whole(self.class.index, self.class.file().text).trim().end())
            .write("\n}\n");
    }

    /// Code is copied as it stands, so the events may as well be members or the parts of an
    /// expression.
    pub fn statements(&mut self, events: &[Event]) {
        for (position, event) in events.iter().enumerate() {
            match event {
                Event::Code(code) => {
                    self.out.copy(*code);
                }
                Event::Expression(parts) => {
                    self.out.write(" _ = (");
                    self.statements(parts);
                    self.out.write(");\n");
                }
                Event::Template(content) => self.template(content),
                Event::Section(content) => {
                    self.out.write("{\n");
                    self.statements(content);
                    self.out.write("}\n");
                }
                Event::Text(_) => {}
                Event::Open(tag) => {
                    let first_child = if let Some(Event::Open(child)) = events.get(position + 1) {
                        Some(child)
                    } else {
                        None
                    };
                    let open = self.start_tag(tag, first_child);
                    self.open.push(open);
                }
                Event::Close(name) => self.end_tag(*name),
            }
        }
    }

    /// An attribute's value as C#.
    pub fn code(&mut self, attribute: &Attribute) {
        if attribute.written.text.trim().is_empty() {
            self.out.write("default");
        }
        for part in &attribute.value {
            match part {
                Event::Text(code) => {
                    self.out.copy(*code);
                }
                Event::Expression(inner) => self.statements(inner),
                other => self.statements(std::slice::from_ref(other)),
            }
        }
    }

    /// A statement that evaluates an attribute's value as C#.
    pub fn evaluate(&mut self, attribute: &Attribute) {
        self.out.write("_ = (");
        self.code(attribute);
        self.out.write(");\n");
    }

    fn template(&mut self, content: &[Event]) {
        let (head, tail) = match self.class.flavour {
            Flavour::Component => ("__builder => {\n".to_owned(), "}"),
            Flavour::View => {
                (format!("item => new {MVC}.Razor.HelperResult(async __writer => {{\n"), "})")
            }
        };
        self.out.write(&head);
        self.open.push(Open::default());
        self.statements(content);
        self.open.pop();
        self.out.write(tail);
    }

    fn start_tag(&mut self, tag: &Tag, first_child: Option<&Tag>) -> Open {
        self.out.at(tag.name.start).write(" ");
        match self.class.flavour {
            Flavour::Component => self.component_tag(tag, first_child),
            Flavour::View => self.view_tag(tag),
        }
    }

    fn end_tag(&mut self, name: Option<Piece>) {
        let Open { closer, meaning } = self.open.pop().unwrap_or_default();
        match (name, meaning) {
            (None, _) | (_, Meaning::Html) => {}
            (Some(name), Meaning::Unknown) => self.out.doubt(name),
            (Some(name), Meaning::Component(component)) => self.component_end_tag(name, &component),
            (Some(name), Meaning::Fragment(owner, property)) => {
                self.fragment_end_tag(name, &owner, &property)
            }
            (Some(name), Meaning::Helper(helper)) => self.helper_end_tag(name, &helper),
        }
        self.out.write(closer);
    }
}
