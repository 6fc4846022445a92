//! What each framework calls, stores and finds by name. Each file has one framework, or a few of a
//! kind, and [`ALL`] lists them.

pub(crate) mod blazor;
mod command_lines;
mod containers;
mod entity_framework;
mod godot;
mod hosting;
mod interop;
mod language;
mod mappers;
mod messaging;
pub(crate) mod minimal_apis;
mod mvc;
pub(crate) mod name_patterns;
pub(crate) mod options;
mod razor_pages;
pub(crate) mod remote_calls;
mod requests;
mod runtime;
mod serializers;
mod signalr;
mod testing;
mod unity;
mod weavers;
mod xaml;

use sharpsight_navigation::EntityKind;
use sharpsight_semantic::TypeKind;

use crate::links::data::Store;
use crate::links::strings::Lookup;
use crate::links::subject::Subject;
use crate::links::{Link, LinkKind, Mention};

pub(crate) struct Framework {
    pub name: &'static str,
    /// The simple names of the compiled bases and interfaces whose subtypes it finds, and whose
    /// public members it may use.
    pub discovers: &'static [&'static str],
    /// Each gives the link that one convention makes to a symbol, if any.
    pub rules: &'static [fn(&Subject) -> Option<Link>],
    pub stores: &'static [&'static Store],
    pub lookups: &'static [Lookup],
    /// Each finds the files and markup that go by a symbol's name.
    pub searches: &'static [fn(&Subject) -> Vec<Mention>],
    /// A sort of outside name, and the calls and attributes whose arguments are such.
    pub outside_names: &'static [(&'static str, &'static [&'static str])],
}

pub(crate) const ALL: &[&Framework] = &[
    &language::COMPILER,
    &runtime::RUNTIME,
    &runtime::TOOLING,
    &interop::INTEROP,
    &hosting::HOSTING,
    &mvc::MVC,
    &minimal_apis::MINIMAL_APIS,
    &razor_pages::RAZOR_PAGES,
    &blazor::BLAZOR,
    &signalr::SIGNALR,
    &requests::BINDING,
    &requests::TEMPLATES,
    &options::CONFIGURATION,
    &options::SETTINGS,
    &containers::AUTOFAC,
    &name_patterns::REFLECTION,
    &remote_calls::CONTRACTS,
    &remote_calls::REFIT,
    &remote_calls::HANGFIRE,
    &serializers::SYSTEM_TEXT_JSON,
    &serializers::NEWTONSOFT,
    &serializers::XML,
    &serializers::OTHERS,
    &entity_framework::EF_CORE,
    &entity_framework::MICRO_ORMS,
    &messaging::MESSAGING,
    &mappers::MAPPERS,
    &weavers::FODY,
    &weavers::HARMONY,
    &command_lines::COMMAND_LINES,
    &testing::TESTING,
    &xaml::XAML,
    &unity::UNITY,
    &godot::GODOT,
];

pub(crate) fn stores() -> impl Iterator<Item = (&'static Framework, &'static Store)> {
    ALL.iter().flat_map(|&framework| framework.stores.iter().map(move |&store| (framework, store)))
}

impl Framework {
    const fn named(name: &'static str) -> Self {
        Self {
            name,
            discovers: &[],
            rules: &[],
            stores: &[],
            lookups: &[],
            searches: &[],
            outside_names: &[],
        }
    }

    /// The link to a class that it [discovers](Self::discovers), or to a public member of one.
    pub fn discovery(&self, subject: &Subject) -> Option<Link> {
        let model = subject.model;
        let is_sought = |&(ty, _): &_| {
            self.discovers.contains(&subject.links.cx.name_of(ty))
                && model.definition(ty).is_none_or(|id| !model.is_source(id))
        };
        if self.discovers.is_empty()
            || model.type_def(subject.class).kind != TypeKind::Class
            || !subject.ancestry.iter().skip(1).any(is_sought)
        {
            return None;
        }
        found_with_members(subject)
    }
}

/// The link to a class that a framework finds, or to a public member of it.
fn found_with_members(subject: &Subject) -> Option<Link> {
    if subject.is_type() {
        return (!subject.entity.is_abstract()).then(|| Link::new(LinkKind::Discovers));
    }
    (subject.kind != EntityKind::Parameter && subject.is_public()).then(Link::possible_call)
}

/// The same for a public class whose name has one of some endings, which is only a hint.
fn found_by_ending(subject: &Subject, endings: &[&str]) -> Option<Link> {
    let class = subject.class_entity();
    let fits = endings.iter().any(|ending| subject.class_name().ends_with(ending))
        && class.kind() == EntityKind::Class
        && class.accessibility() == Some("public");
    Some(Link { is_sure: false, ..found_with_members(subject).filter(|_| fits)? })
}

/// Whether its class derives from a compiled or missing one, in a file that imports a namespace.
fn extends_library(subject: &Subject, namespace: &str) -> bool {
    let (cx, model) = (&subject.links.cx, subject.model);
    let is_foreign = |&(ty, _): &_| match model.definition(ty) {
        Some(id) => {
            let own = model.type_def(id).namespace;
            own.starts_with(namespace) || !model.is_source(id) && !own.starts_with("System")
        }
        None => true,
    };
    let imports = |class| model.parts(class).iter().any(|part| cx.imports(part.file, namespace));
    subject.ancestry.iter().skip(1).any(is_foreign)
        && cx.source_chain(subject.class).into_iter().any(imports)
}
