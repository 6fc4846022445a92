//! The methods that SignalR's clients call on a hub, and those that a hub calls on them.

use sharpsight_semantic::TypeKind;

use super::requests::{Exchange, Part, public_methods};
use super::{Framework, found_by_ending};
use crate::links::subject::Subject;
use crate::links::taken::taken_strings;
use crate::links::{ExternalName, Link, LinkKind, Mention, MentionKind, OtherSide};

pub(super) const SIGNALR: Framework = Framework {
    discovers: &["Hub"],
    rules: &[hub_method, client_method, by_ending],
    searches: &[calls_from_csharp],
    outside_names: &[("hub's method name", &["HubMethodName", "SendAsync", "SendCoreAsync"])],
    ..Framework::named("SignalR")
};

const HUBS: [&str; 2] = ["Microsoft.AspNetCore.SignalR.Hub", "Microsoft.AspNet.SignalR.Hub"];
const CLIENT_CALLS: [&str; 5] =
    ["InvokeAsync", "SendAsync", "StreamAsync", "StreamAsChannelAsync", "On"];

fn link(subject: &Subject, kind: LinkKind) -> Link {
    let name = ExternalName::new("method name", &subject.outside_name(&[("HubMethodName", "")]));
    name.in_any_case().kept_by("[HubMethodName(\"{}\")]").spelled_by(OtherSide::Clients).link(kind)
}

fn hub_method(subject: &Subject) -> Option<Link> {
    (subject.is_public_instance_method() && subject.derives_from_any(&HUBS))
        .then(|| link(subject, LinkKind::Calls))
}

/// A method of the `IChatClient` in `Hub<IChatClient>`.
fn client_method(subject: &Subject) -> Option<Link> {
    let (cx, model) = (&subject.links.cx, subject.model);
    if !subject.is_method() || model.type_def(subject.class).kind != TypeKind::Interface {
        return None;
    }
    let base = format!("Hub<{}>", subject.class_name());
    let files = cx.snapshot.files().iter().filter_map(|file| file.ids.first().copied());
    let mut trees =
        files.map(|file| cx.snapshot.outline(file)).filter(|tree| tree.may_mention("Hub"));
    trees.any(|tree| tree.text().contains(&base)).then(|| link(subject, LinkKind::Names))
}

fn calls_from_csharp(subject: &Subject) -> Vec<Mention> {
    if hub_method(subject).or_else(|| client_method(subject)).is_none()
        || subject.marks.has("HubMethodName")
    {
        return Vec::new();
    }
    let snapshot = subject.entity.snapshot;
    let mut found = Vec::new();
    for taken in taken_strings(snapshot, subject.name).iter().filter(|it| it.is_whole(snapshot)) {
        if let Some(call) = CLIENT_CALLS.iter().find(|&&call| call == taken.taker) {
            found.extend(MentionKind::Lookup(call).at([taken.site(snapshot)]));
        }
    }
    found
}

pub(super) fn exchanges(class: &Subject) -> Vec<Exchange> {
    let (cx, model) = (&class.links.cx, class.model);
    let Some((hub, _)) = HUBS.iter().find_map(|hub| cx.among(&class.ancestry, hub)) else {
        return Vec::new();
    };
    let clients = model.kind(hub).components().into_iter().filter_map(|ty| model.definition(ty));
    let methods = public_methods(class).chain(clients.flat_map(|client| model.members(client)));
    methods.flat_map(|id| Exchange::all_of(cx, id, Part::Body)).collect()
}

fn by_ending(subject: &Subject) -> Option<Link> {
    found_by_ending(subject, &["Hub"])
}
