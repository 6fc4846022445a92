//! What [`Links`](super::Links) answers with.

use std::path::PathBuf;

use super::Site;

/// One way in which a framework uses a symbol with no reference to it.
#[derive(Clone, Debug)]
pub struct Link {
    pub framework: &'static str,
    pub kind: LinkKind,
    /// It is false where only the name fits a convention, and nothing shows that it applies.
    pub is_sure: bool,
    /// The name by which the outside world knows the symbol, if it goes by one.
    pub name: Option<ExternalName>,
    /// The code that hands the symbol to the framework, as `file:line`.
    pub evidence: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Calls,
    /// It finds a type, and may create it.
    Discovers,
    /// It reads or fills a field, a property or a parameter.
    Stores,
    /// It has no use for the symbol but its name.
    Names,
}

/// A name that something other than the compiler depends on.
#[derive(Clone, Debug)]
pub struct ExternalName {
    /// What sort of name it is: `route`, `JSON key`, `column`.
    pub what: &'static str,
    pub text: String,
    pub ignores_case: bool,
    /// How to keep it while the symbol gets another: `[JsonPropertyName("City")]`.
    pub keep: Option<String>,
    pub other_side: OtherSide,
}

/// Where else an outside name is spelled.
#[derive(Clone, Debug)]
pub enum OtherSide {
    Unknown,
    /// Scripts, pages and sample data of the repository may spell it.
    Clients,
    /// These places do, and others may.
    Some(Vec<Site>),
    /// These places do, and changing them with the symbol keeps the two paired.
    All(Vec<Site>),
}

/// Text that spells a symbol's name, where no compiler checks it.
#[derive(Clone, Debug)]
pub struct Mention {
    pub kind: MentionKind,
    pub site: Site,
    /// Whether it surely means the symbol, and is right again once it spells the new name.
    pub follows: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MentionKind {
    /// Source that was not compiled, with the project or file-based app that is not open and
    /// compiles it. Without one, it is a script or belongs to another configuration.
    Code(Option<PathBuf>),
    /// A string that this call or attribute looks the symbol up by.
    Lookup(&'static str),
    /// A `nameof` whose value is a name of this sort.
    NameOf(&'static str),
    /// An anonymous object that has a member of its name, and is handed to a framework.
    AnonymousMember,
    /// A member of a `dynamic` value, which is looked up as the program runs.
    Dynamic,
    /// A file that has the symbol's name.
    FileName,
    Markup,
    Scene,
    Settings,
}

impl MentionKind {
    /// What the text does with the symbol, as a clause.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Code(_) => "source that was not compiled spells its name",
            Self::Dynamic => "a dynamic call spells its name",
            Self::Lookup(_) => "a string spells its name",
            Self::NameOf(_) => "nameof takes its name",
            Self::AnonymousMember => {
                "a framework gets an anonymous object with a member of its name"
            }
            Self::FileName => "a file is found by its name",
            Self::Markup => "markup spells its name",
            Self::Scene => "a scene or a script of the engine spells its name",
            Self::Settings => "a settings or project file spells its name",
        }
    }

    /// The same, with what takes the name.
    pub fn describe(&self) -> String {
        match self {
            Self::Lookup(by) => format!("{by} takes its name from a string"),
            Self::NameOf(what) => format!("nameof makes its name the {what}"),
            _ => self.reason().to_owned(),
        }
    }

    pub(crate) fn at(&self, sites: impl IntoIterator<Item = Site>) -> Vec<Mention> {
        sites.into_iter().map(|site| Mention { kind: self.clone(), site, follows: false }).collect()
    }
}

impl Link {
    pub(crate) fn new(kind: LinkKind) -> Self {
        Self { framework: "", kind, is_sure: true, name: None, evidence: None }
    }

    /// A call that nothing but the name suggests.
    pub(crate) fn possible_call() -> Self {
        Self { is_sure: false, ..Self::new(LinkKind::Calls) }
    }

    /// A call of the method that has a name which the framework has chosen.
    pub(crate) fn call_of(name: &str) -> Self {
        ExternalName::new("method name", name).link(LinkKind::Calls)
    }

    /// `ASP.NET Core calls it by the route Orders`
    pub fn describe(&self) -> String {
        let framework = self.framework;
        let verb = match self.kind {
            LinkKind::Calls => "calls it",
            LinkKind::Discovers => "finds it",
            LinkKind::Stores => "reads or fills it",
            LinkKind::Names => "knows it",
        };
        match &self.name {
            Some(name) => format!("{framework} {verb} by the {} `{}`", name.what, name.text),
            None => format!("{framework} {verb}"),
        }
    }
}

impl ExternalName {
    pub(crate) fn new(what: &'static str, text: &str) -> Self {
        let other_side = OtherSide::Unknown;
        Self { what, text: text.to_owned(), ignores_case: false, keep: None, other_side }
    }

    pub(crate) fn in_any_case(self) -> Self {
        Self { ignores_case: true, ..self }
    }

    /// `pattern` has `{}` for the name.
    pub(crate) fn kept_by(self, pattern: &str) -> Self {
        let keep = (!pattern.is_empty()).then(|| pattern.replace("{}", &self.text));
        Self { keep, ..self }
    }

    pub(crate) fn spelled_by(self, other_side: OtherSide) -> Self {
        Self { other_side, ..self }
    }

    pub(crate) fn link(self, kind: LinkKind) -> Link {
        Link { name: Some(self), ..Link::new(kind) }
    }

    /// Whether the outside world cannot tell the two apart.
    pub fn is_same(&self, other: &Self) -> bool {
        self.what == other.what
            && (self.text == other.text
                || self.ignores_case && self.text.to_lowercase() == other.text.to_lowercase())
    }
}
