//! Godot's signals, exported members, scenes and scripts.

use sharpsight_navigation::EntityKind;
use sharpsight_syntax::occurrences;

use super::{Framework, extends_library, found_with_members};
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::Subject;
use crate::links::unbound::Sort;
use crate::links::{ExternalName, Link, LinkKind, Mention, MentionKind, OtherSide, Site, span_of};

pub(super) const GODOT: Framework = Framework {
    rules: &[script, callback, signal, exported, script_file],
    lookups: &[Lookup {
        takers: &[
            "Call",
            "CallDeferred",
            "CallGroup",
            "Callable",
            "Connect",
            "Get",
            "Set",
            "SetDeferred",
            "HasMethod",
            "Rpc",
            "RpcId",
            "TweenProperty",
        ],
        namespace: "Godot",
        of: Sought::NearbyMember,
    }],
    searches: &[in_scenes],
    ..Framework::named("Godot")
};

fn is_in_script(subject: &Subject) -> bool {
    extends_library(subject, "Godot")
}

fn script(subject: &Subject) -> Option<Link> {
    found_with_members(subject).filter(|_| is_in_script(subject))
}

/// The editor names a signal's receiver `_on_start_pressed` or `OnStartPressed`.
fn callback(subject: &Subject) -> Option<Link> {
    let fits =
        subject.is_method() && (subject.name.starts_with('_') || subject.name.starts_with("On"));
    (fits && is_in_script(subject)).then(Link::possible_call)
}

/// The delegate `HitEventHandler` gives the event `Hit`, `SignalName.Hit` and `EmitSignalHit`.
fn signal(subject: &Subject) -> Option<Link> {
    if subject.kind != EntityKind::Delegate || !subject.marks.has("Signal") {
        return None;
    }
    let own = subject.entity.name().trim_end_matches("EventHandler");
    let mut sites = subject.links.unbound.first_in_each(Sort::Scene, own, false);
    sites.extend(in_csharp(subject, own, &["."]));
    sites.extend(in_csharp(subject, &format!("EmitSignal{own}"), &[""]));
    let name = ExternalName::new("signal", subject.name.trim_end_matches("EventHandler"));
    Some(name.spelled_by(OtherSide::Some(sites)).link(LinkKind::Names))
}

fn exported(subject: &Subject) -> Option<Link> {
    if !subject.marks.has("Export") || !subject.imports("Godot") {
        return None;
    }
    let sites = subject.links.unbound.first_in_each(Sort::Scene, subject.entity.name(), false);
    Some(
        ExternalName::new("key in scenes", subject.name)
            .spelled_by(OtherSide::Some(sites))
            .link(LinkKind::Stores),
    )
}

/// An engine takes, for a script, the class that has the name of its file.
pub(super) fn script_of_file(subject: &Subject) -> Option<Link> {
    let snapshot = subject.entity.snapshot;
    let path =
        &snapshot.source(subject.entity.places().first().filter(|_| subject.is_type())?.file).path;
    if path.file_stem()? != subject.entity.name() {
        return None;
    }
    let file = OtherSide::Some(vec![Site::of_file(snapshot, path)]);
    Some(
        ExternalName::new("name of its file", subject.name)
            .spelled_by(file)
            .link(LinkKind::Discovers),
    )
}

fn script_file(subject: &Subject) -> Option<Link> {
    script_of_file(subject).filter(|_| is_in_script(subject))
}

/// Scenes and GDScript reach any member by its name, and a scene has the path of its script.
fn in_scenes(subject: &Subject) -> Vec<Mention> {
    if subject.kind == EntityKind::Parameter || !is_in_script(subject) {
        return Vec::new();
    }
    let mut sites = subject.links.unbound.first_in_each(Sort::Scene, subject.name, false);
    if subject.is_type() {
        sites.retain(|site| site.file.ends_with(".gd"));
        sites.extend(subject.links.unbound.first_in_each(
            Sort::Scene,
            &format!("{}.cs", subject.name),
            false,
        ));
    } else {
        sites.extend(in_csharp(subject, subject.name, &["MethodName.", "PropertyName."]));
    }
    MentionKind::Scene.at(sites)
}

/// Where C# has a word after one of some texts. Godot's generator declares those names.
fn in_csharp(subject: &Subject, word: &str, after: &[&str]) -> Vec<Site> {
    let snapshot = subject.entity.snapshot;
    let mut sites = Vec::new();
    for file in snapshot.files().iter().filter(|file| !file.is_generated) {
        let offsets = occurrences(&file.text, word)
            .filter(|&at| after.iter().any(|it| file.text[..at].ends_with(it)));
        sites.extend(offsets.map(|at| Site::in_source(snapshot, file, span_of(at, word))));
    }
    sites
}
