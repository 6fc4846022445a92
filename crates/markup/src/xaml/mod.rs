//! The class of a XAML file: the partial one of its `x:Class`, or else one that only holds its
//! uses.

mod extension;
mod frameworks;
mod tags;
mod uses;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::map::{Document, Writer};
use crate::{File, Piece, Types, is_identifier};
use frameworks::Framework;
pub use frameworks::Presentation;
use tags::{Element, Tag};

const LANGUAGE: [&str; 2] = [
    "http://schemas.microsoft.com/winfx/2006/xaml",
    "http://schemas.microsoft.com/winfx/2009/xaml",
];
/// An end tag closes an element no further out than this.
const MAX_REACH: usize = 32;

/// The XML namespaces in scope: for each prefix, its URIs from the outermost element inwards.
#[derive(Default)]
struct Namespaces<'a>(FxHashMap<&'a str, Vec<&'a str>>);

fn declarations<'a>(element: &Element<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    element.attributes.iter().filter_map(|&(name, value)| {
        let prefix = if name.text == "xmlns" { "" } else { name.text.strip_prefix("xmlns:")? };
        Some((prefix, value.text))
    })
}

impl<'a> Namespaces<'a> {
    fn enter(&mut self, element: &Element<'a>) {
        for (prefix, uri) in declarations(element) {
            self.0.entry(prefix).or_default().push(uri);
        }
    }

    fn leave(&mut self, element: &Element<'a>) {
        for (prefix, _) in declarations(element) {
            self.0.entry(prefix).or_default().pop();
        }
    }

    fn uri(&self, prefix: &str) -> &'a str {
        self.0.get(prefix).and_then(|uris| uris.last().copied()).unwrap_or_default()
    }

    /// The value of an attribute of the XAML language, such as `x:Name`, whatever its prefix.
    fn directive(&self, element: &Element<'a>, wanted: &str) -> Option<Piece<'a>> {
        let is_wanted = |name: &str| {
            name.split_once(':').is_some_and(|(prefix, name)| {
                name == wanted && LANGUAGE.contains(&self.uri(prefix))
            })
        };
        element.attributes.iter().find(|(name, _)| is_wanted(name.text)).map(|&(_, value)| value)
    }
}

/// How many elements stay open after an end tag, given their names from the outermost inwards. An
/// end tag that matches none closes nothing.
fn open_after_end_tag<'a>(
    open: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator,
    name: &str,
) -> usize {
    let count = open.len();
    match open.rev().take(MAX_REACH).position(|open_name| open_name == name) {
        Some(unclosed_inside) => count - unclosed_inside - 1,
        None => count,
    }
}

struct Class<'a> {
    out: Writer,
    namespaces: Namespaces<'a>,
    framework: Framework,
    presentation: Presentation,
    fields: FxHashSet<&'a str>,
}

fn clr_namespace(uri: &str) -> Option<&str> {
    let named = uri.strip_prefix("clr-namespace:").or_else(|| uri.strip_prefix("using:"))?;
    named.split([';', '?']).next().map(str::trim)
}

pub(crate) fn document(
    index: usize,
    source: &File,
    presentation: Presentation,
    types: Option<&dyn Types>,
) -> Option<Document> {
    let file = Piece::whole(index, source.text);
    let mut tags = tags::tags(file);
    let Tag::Start { element: root, .. } = tags.next()? else { return None };
    let mut namespaces = Namespaces::default();
    namespaces.enter(&root);
    let full_name =
        namespaces.directive(&root, "Class").filter(|name| name.text.split('.').all(is_identifier));
    // A file with no class, such as a resource dictionary, matters only if it can name a type.
    if full_name.is_none() && !declarations(&root).any(|(_, uri)| clr_namespace(uri).is_some()) {
        return None;
    }
    // WPF does not know `using:`.
    let is_win_ui = presentation == Presentation::Wpf
        && declarations(&root).any(|(_, uri)| uri.starts_with("using:"));
    let presentation = if is_win_ui { Presentation::WinUi } else { presentation };
    let uris = [namespaces.uri("")].into_iter().chain(declarations(&root).map(|(_, uri)| uri));
    let framework = uris.filter_map(|uri| Framework::of(uri, presentation)).next()?;

    let mut class = Class {
        out: Writer::new(file.start),
        namespaces,
        framework,
        presentation,
        fields: <_>::default(),
    };
    let parts = full_name.map(|name| name.split_last('.'));
    let namespace = parts.and_then(|(namespace, _)| namespace);
    if let Some(namespace) = namespace {
        class.out.write("namespace ").copy(namespace).write("\n{\n");
    }
    if let Some((_, name)) = parts {
        class.header(&root, name);
        // In WPF, a name on the root element has the type of the class itself.
        let root_type = if framework.is_wpf() { full_name } else { None };
        class.field(&root, root_type.map(|name| name.text));
        class.descendants(tags);
    } else {
        class.out.write("internal sealed class ").implied_name(&source.class_name()).write("\n{\n");
    }
    let access = if framework.is_presentation() { "public" } else { "private" };
    // On the `<`, since the name after it stands for the base type.
    let opening = crate::Position { offset: root.name.start.offset - 1, ..root.name.start };
    class
        .out
        .at(opening)
        .write(access)
        .write(" void ")
        .implied_name("InitializeComponent")
        .write("()\n{\n");
    match types {
        Some(types) => {
            let owner =
                parts.map(|(namespace, name)| (namespace.map_or("", |it| it.text), name.text));
            uses::Uses { class: &mut class, types, owner }.write(file);
        }
        None => class.out.doubt(file),
    }
    class.out.at(file.trim().end()).write(if namespace.is_some() { "}\n}\n}\n" } else { "}\n}\n" });
    Some(class.out.finish())
}

impl<'a> Class<'a> {
    fn header(&mut self, root: &Element<'a>, name: Piece) {
        let usual = if self.framework.is_wpf() { "public " } else { "" };
        let access = self.access(root, "ClassModifier").unwrap_or(usual);
        self.out.at(root.name.start).write(access).write("partial class ").copy(name).write(" : ");
        self.element_type(root);
        self.out.write("\n{\n");
    }

    fn descendants(&mut self, tags: impl Iterator<Item = Tag<'a>>) {
        // Each open element, and whether its content is hidden from the class.
        let mut open: Vec<(Element, bool)> = Vec::new();
        for tag in tags {
            let keep = match tag {
                Tag::Start { element, is_empty } => {
                    self.namespaces.enter(&element);
                    let is_hidden = open.last().is_some_and(|&(_, hides)| hides);
                    if !is_hidden {
                        self.field(&element, None);
                    }
                    let local_name = element.name.text.rsplit(':').next().unwrap_or_default();
                    let hides = is_hidden || self.framework.is_name_scope(local_name);
                    open.push((element, hides));
                    open.len() - usize::from(is_empty)
                }
                Tag::End { name } => {
                    open_after_end_tag(open.iter().map(|(element, _)| element.name.text), name.text)
                }
            };
            for (element, _) in open.drain(keep..) {
                self.namespaces.leave(&element);
            }
        }
    }

    /// The field of an element that has a name. Its type is the element's unless another is given.
    fn field(&mut self, element: &Element<'a>, ty: Option<&str>) {
        let plain = element
            .attributes
            .iter()
            .find(|&&(name, _)| name.text == "Name" && self.framework.is_presentation());
        let name = self.namespaces.directive(element, "Name").or(plain.map(|&(_, value)| value));
        let Some(name) = name else { return };
        if !is_identifier(name.text) || !self.fields.insert(name.text) {
            return;
        }
        let usual = if self.framework.is_wpf() { "internal " } else { "private " };
        let access = self.access(element, "FieldModifier").unwrap_or(usual);
        self.out.at(element.name.start).write(access);
        if let Some(ty) = ty {
            self.out.write("global::").write(ty);
        } else {
            self.element_type(element);
        }
        self.out.write(" ").name(name).write(";\n");
    }

    fn access(&self, element: &Element<'a>, directive: &str) -> Option<&'static str> {
        Some(
            match self.namespaces.directive(element, directive)?.text.to_ascii_lowercase().as_str()
            {
                "public" => "public ",
                "protected" => "protected ",
                "private" => "private ",
                "internal" | "notpublic" | "friend" => "internal ",
                _ => return None,
            },
        )
    }

    fn element_type(&mut self, element: &Element<'a>) {
        self.type_name(element.name);
        let Some(mut rest) = self.namespaces.directive(element, "TypeArguments") else { return };
        // `a:List(x:String), x:Int32` differs from C# only in its names and brackets.
        self.out.write("<");
        while !rest.text.is_empty() {
            let end = rest.text.find(['(', ')', ',']).unwrap_or(rest.text.len());
            self.type_name(rest.slice(0, end).trim());
            self.out.write(match rest.text.as_bytes().get(end) {
                Some(b'(') => "<",
                Some(b')') => ">",
                Some(_) => ", ",
                None => "",
            });
            rest = rest.after((end + 1).min(rest.text.len()));
        }
        self.out.write(">");
    }

    fn type_name(&mut self, written: Piece) {
        if written.text.is_empty() {
            return;
        }
        let (prefix, name) =
            written.text.find(':').map_or((written.slice(0, 0), written), |at| written.around(at));
        let uri = self.namespaces.uri(prefix.text);
        let namespace = match clr_namespace(uri) {
            Some(named) => Some(named.to_owned()),
            None if LANGUAGE.contains(&uri) => Some("System".to_owned()),
            None => Framework::of(uri, self.presentation)
                .map(|framework| framework.namespace_of(name.text)),
        };
        self.out.at(written.start).write("global::");
        match namespace {
            Some(namespace) if namespace.is_empty() => self.out.copy(name),
            Some(namespace) => self.out.write(&namespace).write(".").copy(name),
            // Only an assembly can say what the URI means. The type stays unknown, and its name a
            // mention in markup.
            None => self.out.write("UnknownXmlNamespace.").write(name.text),
        };
    }
}
