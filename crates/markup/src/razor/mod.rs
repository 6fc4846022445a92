//! The class of a Razor component, view or page.

mod code;
mod components;
mod directive_attributes;
mod directives;
mod html;
mod literals;
mod parse;
mod render;
mod tag_helpers;

use rustc_hash::FxHashSet;
use sharpsight_syntax::is_name_char;

use crate::map::{Document, Writer};
use crate::{File, Piece, Project, Types, identifier, is_identifier};
use directives::{Directive, Keyword};
use render::Renderer;

/// Each piece of a Razor file starts with the project's setting, whatever another piece has said.
const PROJECT_NULLABILITY: &str = "#nullable restore\n";

const COMPONENTS: &str = "global::Microsoft.AspNetCore.Components";
const MVC: &str = "global::Microsoft.AspNetCore.Mvc";
/// Names, and types below [`MVC`]. A `<` stands for the model as a type argument.
const VIEW_HELPERS: [(&str, &str); 5] = [
    ("Html", "Rendering.IHtmlHelper<"),
    ("Json", "Rendering.IJsonHelper"),
    ("Url", "IUrlHelper"),
    ("Component", "IViewComponentHelper"),
    ("ModelExpressionProvider", "ViewFeatures.IModelExpressionProvider"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Flavour {
    /// `.razor`
    Component,
    /// `.cshtml`
    View,
}

impl Flavour {
    pub fn of(file: &File) -> Option<Self> {
        let component = file.has_extension("razor").then_some(Self::Component);
        component.or_else(|| file.has_extension("cshtml").then_some(Self::View))
    }

    pub fn is_imports(self, file: &File) -> bool {
        file.stem() == if self == Self::Component { "_Imports" } else { "_ViewImports" }
    }
}

/// One file's class, with the directives that apply to it.
struct Class<'a> {
    project: &'a Project<'a>,
    index: usize,
    flavour: Flavour,
    /// Those of the outermost imports first, the file's own last.
    directives: Vec<Directive<'a>>,
}

pub(crate) fn document(
    project: &Project,
    index: usize,
    flavour: Flavour,
    types: Option<&dyn Types>,
) -> Document {
    let whole = |index: usize| Piece::whole(index, project.files[index].text);
    let path = project.files[index].path;
    let folders = [""].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[..at]));
    let imports = folders
        .filter_map(|folder| project.imports.get(&(flavour, folder)))
        .filter(|&&found| found != index);
    let imported = imports.flat_map(|&found| parse::parse(whole(found), flavour).directives);
    let own = parse::parse(whole(index), flavour);
    let imported = imported
        .filter(|directive| !matches!(directive.keyword, Keyword::Page | Keyword::TypeParam));
    let class =
        Class { project, index, flavour, directives: imported.chain(own.directives).collect() };

    let (start, end) = (whole(index).start, whole(index).trim().end());
    let mut out = Writer::new(start);
    out.write(PROJECT_NULLABILITY);
    class.open_namespace(&mut out);
    class.usings(out.at(start));
    class.attributes(&mut out);
    class.header(out.at(start));
    out.write("\n{\n");
    class.page_model(&mut out);
    class.injected_properties(&mut out);
    if types.is_none() {
        out.doubt(whole(index));
    }
    for &part in &own.doubts {
        out.doubt(part);
    }
    let mut renderer = Renderer::new(&class, types, out);
    for block in &own.blocks {
        renderer.statements(block);
        renderer.out.write("\n").write(PROJECT_NULLABILITY);
    }
    if !flavour.is_imports(class.file()) {
        renderer.method(start, types.map(|_| &own.body[..]));
    }
    renderer.out.at(end).write("}\n}\n");
    renderer.out.finish()
}

impl<'a> Class<'a> {
    fn file(&self) -> &File<'a> {
        &self.project.files[self.index]
    }

    fn all(&self, keyword: Keyword) -> impl DoubleEndedIterator<Item = &Directive<'a>> {
        self.directives.iter().filter(move |directive| directive.keyword == keyword)
    }

    /// The nearest one wins.
    fn operand(&self, keyword: Keyword) -> Option<Piece<'a>> {
        self.all(keyword).next_back().map(|directive| directive.operand)
    }

    fn is_page(&self) -> bool {
        self.operand(Keyword::Page).is_some()
    }

    /// The `@namespace` that applies, and what the file's place adds to it.
    fn namespace(&self) -> (Option<Piece<'a>>, String) {
        let (file, given) = (self.file(), self.operand(Keyword::Namespace));
        let (root, folders) = match (given, self.flavour) {
            (Some(name), _) => (
                String::new(),
                &file.folder()[self.project.files[name.start.file].folder().len()..],
            ),
            (None, Flavour::Component) => {
                let parts: Vec<_> =
                    self.project.root_namespace.split('.').map(identifier).collect();
                (parts.join("."), file.folder())
            }
            (None, Flavour::View) => ("AspNetCoreGeneratedDocument".to_owned(), ""),
        };
        let parts = folders.split(['/', '.']).filter(|part| !part.is_empty());
        (given, parts.fold(root, |name, part| format!("{name}.{}", identifier(part))))
    }

    fn open_namespace(&self, out: &mut Writer) {
        let (given, rest) = self.namespace();
        out.write("namespace ");
        if let Some(name) = given {
            out.copy(name);
        }
        out.write(&rest).write("\n{\n");
    }

    fn usings(&self, out: &mut Writer) {
        let (root, parts): (_, &[_]) = match self.flavour {
            Flavour::Component => (COMPONENTS, &[""]),
            Flavour::View => (MVC, &["", ".Rendering", ".ViewFeatures"]),
        };
        let system = ["", ".Collections.Generic", ".Linq", ".Threading.Tasks"]
            .map(|part| ("global::System", part));
        for (root, part) in system.into_iter().chain(parts.iter().map(|&part| (root, part))) {
            out.write(&format!("using {root}{part};\n"));
        }
        for directive in self.all(Keyword::Using) {
            out.at(directive.start).write("using ").copy(directive.operand).write(";\n");
        }
    }

    fn attributes(&self, out: &mut Writer) {
        for directive in self.all(Keyword::Attribute) {
            out.copy(directive.operand).write("\n");
        }
        if self.flavour == Flavour::Component {
            if let Some(layout) = self.all(Keyword::Layout).next_back() {
                out.at(layout.start).write(&format!("[{COMPONENTS}.LayoutAttribute(typeof("));
                out.copy(layout.operand).write("))]\n");
            }
            for page in self.all(Keyword::Page) {
                out.at(page.start)
                    .write(&format!("[{COMPONENTS}.RouteAttribute("))
                    .copy(page.operand)
                    .write(")]\n");
            }
        }
    }

    fn header(&self, out: &mut Writer) {
        let file = self.file();
        match self.flavour {
            Flavour::Component => {
                out.write("public partial class ").implied_name(&identifier(file.stem()))
            }
            Flavour::View => out.write("internal sealed class ").implied_name(&file.class_name()),
        };
        let parameters: Vec<_> =
            self.all(Keyword::TypeParam).map(|directive| directive.operand.split_name()).collect();
        for (position, &(name, _)) in parameters.iter().enumerate() {
            out.write(if position == 0 { "<" } else { ", " }).copy(name);
        }
        out.write(if parameters.is_empty() { " : " } else { "> : " });
        self.base(out);
        for directive in self.all(Keyword::Implements) {
            out.write(", ").copy(directive.operand);
        }
        for (_, constraints) in parameters {
            out.copy(constraints);
        }
    }

    fn base(&self, out: &mut Writer) {
        match (self.operand(Keyword::Inherits), self.flavour) {
            (Some(base), Flavour::View) if base.text.ends_with("<TModel>") => {
                self.model(out.copy(base.slice(0, base.text.len() - "TModel>".len()))).write(">")
            }
            (Some(base), _) => out.copy(base),
            (None, Flavour::Component) if self.flavour.is_imports(self.file()) => {
                out.write("object")
            }
            (None, Flavour::Component) => out.write(&format!("{COMPONENTS}.ComponentBase")),
            (None, Flavour::View) if self.is_page() => out.write(&format!("{MVC}.RazorPages.Page")),
            (None, Flavour::View) => {
                self.model(out.write(&format!("{MVC}.Razor.RazorPage<"))).write(">")
            }
        };
    }

    fn model<'w>(&self, out: &'w mut Writer) -> &'w mut Writer {
        match self.operand(Keyword::Model) {
            Some(model) => out.copy(model),
            None if self.is_page() => out.write(&self.file().class_name()),
            None => out.write("dynamic"),
        }
    }

    /// A view inherits its `Model`, but a page declares it.
    fn page_model(&self, out: &mut Writer) {
        if self.flavour == Flavour::View && self.is_page() {
            let start = self
                .all(Keyword::Model)
                .next_back()
                .or(self.all(Keyword::Page).next())
                .map(|it| it.start);
            self.model(out.write("public ")).write(" ");
            if let Some(start) = start {
                out.at(start);
            }
            out.implied_name("Model").write(" { get; }\n");
        }
    }

    /// The properties that MVC gives every view, as far as this one may use them and does not
    /// inject its own.
    fn helpers(&self, injected: &FxHashSet<&str>, out: &mut Writer) {
        let text = Piece::whole(self.index, self.file().text);
        let view_data = self.is_page().then_some(("ViewData", "ViewFeatures.ViewDataDictionary<"));
        for (name, ty) in VIEW_HELPERS.into_iter().chain(view_data) {
            if text.text.contains(name) && !injected.contains(name) {
                out.at(text.start).write(&format!("public {MVC}.{ty}"));
                if ty.ends_with('<') {
                    self.model(out).write(">");
                }
                out.write(" ").at(text.start).implied_name(name).write(" { get; }\n");
            }
        }
    }

    fn injected_properties(&self, out: &mut Writer) {
        let mut seen = FxHashSet::default();
        for directive in self.all(Keyword::Inject).rev() {
            let operand = directive.operand;
            let name = operand.after(operand.text.trim_end_matches(is_name_char).len());
            let ty = operand.slice(0, operand.text.len() - name.text.len()).trim();
            if ty.text.is_empty() || !is_identifier(name.text) || !seen.insert(name.text) {
                continue;
            }
            let (access, accessors) = match self.flavour {
                Flavour::Component => ("private ", " { get; set; }\n"),
                Flavour::View => ("public ", " { get; private set; }\n"),
            };
            out.at(directive.start).write(access).copy(ty).write(" ").copy(name).write(accessors);
        }
        if self.flavour == Flavour::View && !self.flavour.is_imports(self.file()) {
            self.helpers(&seen, out);
        }
    }
}
