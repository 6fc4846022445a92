//! The runs that pass through a bus or a server: from a message to what receives it, and from a
//! test's request to its route.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_frameworks::messages::{Duty, Mail, Transport, is_sending_verb, sendings_in};
use sharpsight_frameworks::test_frameworks::{hosts_in, requests_in};
use sharpsight_frameworks::{Context, EntryKind, EntryPoint};
use sharpsight_navigation::{AnalysisError, Scope, name_of, project_of};
use sharpsight_semantic::{BodyKind, BodySite, FileId, Symbol, Use};

use super::objects::constructors;
use super::{How, Run, Stop};
use crate::graph::{EdgeKind, Graph, NodeId};

/// A stored graph knows only who creates a message, and what handles it.
pub(super) fn by_stored_edges(graph: &Graph) -> Vec<Run> {
    let how = How::Message { transport: Transport::Other, is_copy: false };
    let mut runs = Vec::new();
    for creation in graph.edges.iter().filter(|edge| graph.creates(edge)) {
        let message = graph.type_of(creation.target);
        for handling in graph.edges_to(message).filter(|edge| edge.kind == EdgeKind::Handles) {
            let run = Run::new(Stop::Code(creation.source), Stop::Code(handling.source), how);
            runs.push(Run { via: Some(message), ..run });
        }
    }
    runs
}

/// Gathers the runs that `read` finds in each site of some files, given its node and its uses.
pub(super) fn in_sites(
    graph: &Graph,
    cx: &Context,
    files: Vec<FileId>,
    read: impl Fn(&BodySite, NodeId, &[Use]) -> Vec<Run> + Sync,
) -> Result<Vec<Run>, AnalysisError> {
    let in_file = |file| {
        let mut runs = Vec::new();
        for (index, site) in cx.snapshot.bodies(file).iter().enumerate() {
            let node = site.owner.and_then(|owner| graph.node_of(cx.model, owner));
            if let Some(node) = node.filter(|_| !matches!(site.kind, BodyKind::Doc { .. })) {
                runs.extend(read(site, node, &cx.snapshot.facts(file, index, cx.control)?.uses));
            }
        }
        Ok(runs)
    };
    let by_file: Result<Vec<_>, AnalysisError> = files.into_par_iter().map(in_file).collect();
    Ok(by_file?.concat())
}

/// The runs from senders to receivers, and the nodes of all receivers.
pub(super) fn of_messages(
    graph: &Graph,
    cx: &Context,
) -> Result<(Vec<Run>, FxHashSet<NodeId>), AnalysisError> {
    let mail = Mail::of(cx);
    let mut receivers = FxHashSet::default();
    for receiver in &mail.receivers {
        let method = receiver.method.filter(|_| receiver.duty == Duty::Handles).map(Symbol::Member);
        let symbols = method.into_iter().chain([Symbol::Type(receiver.class)]);
        receivers.extend(symbols.filter_map(|symbol| graph.node_of(cx.model, symbol)));
    }
    if receivers.is_empty() {
        return Ok((Vec::new(), receivers));
    }
    let is_message = |&node: &NodeId| match graph.nodes[node].entity().map(|it| it.symbol) {
        Some(Symbol::Type(id)) => mail.may_carry(cx, id),
        _ => false,
    };
    let messages: Vec<_> = (0..graph.nodes.len()).into_par_iter().filter(is_message).collect();
    let parts = messages.iter().flat_map(|&message| graph.with_members(message));
    let users: FxHashSet<_> = parts.flat_map(|it| graph.edges_to(it)).map(|it| it.source).collect();

    let files = Scope::everything(cx.snapshot).files();
    let runs = in_sites(graph, cx, files, |site, sender, uses| {
        let sends = |used: &Use| match &used.target {
            Ok(symbol) => is_sending_verb(&name_of(cx.model, *symbol)),
            Err(failure) => is_sending_verb(&failure.name),
        };
        let may_send = users.contains(&sender) || uses.iter().any(sends);
        if may_send && site.kind != BodyKind::Header {
            sent_by(graph, cx, &mail, site, sender)
        } else {
            Vec::new()
        }
    })?;
    Ok((runs, receivers))
}

fn sent_by(graph: &Graph, cx: &Context, mail: &Mail, site: &BodySite, sender: NodeId) -> Vec<Run> {
    let node_of = |symbol| graph.node_of(cx.model, symbol);
    let file = site.place.file;
    let sendings = sendings_in(cx, &cx.snapshot.semantics(cx.control).uninterrupted_body(site));
    let mut runs = Vec::new();
    for sending in &sendings {
        // Where the code both makes a message and sends it, the second is the place to show.
        let is_same = |ty| cx.model.same_type(ty, sending.message);
        if !sending.is_explicit && sendings.iter().any(|it| it.is_explicit && is_same(it.message)) {
            continue;
        }
        let Some(message) = cx.model.definition(sending.message) else { continue };
        let Some(via) = node_of(Symbol::Type(message)) else { continue };
        for delivery in mail.deliveries(cx, sending.message, file) {
            let receiver = delivery.receiver;
            let Some(class) = node_of(Symbol::Type(receiver.class)) else { continue };
            let mut add = |to, how| {
                let (via, at) = (Some(via), Some((file, sending.at)));
                runs.push(Run { from: Stop::Code(sender), to, how, via, at });
            };
            let how = How::Message { transport: receiver.transport, is_copy: delivery.is_to_copy };
            let called = match receiver.method {
                Some(method) => Vec::from_iter(node_of(Symbol::Member(method))),
                None => constructors(graph, cx, receiver.class),
            };
            // A handler that passes its own message on is no way to itself.
            if called.contains(&sender) {
                continue;
            }
            for node in called {
                add(Stop::Code(node), how);
            }
            if !delivery.is_to_copy {
                add(Stop::Handle(class), How::Handed);
            }
        }
    }
    runs
}

/// The runs from test code to the routes that it requests. What hosts an application runs its
/// start-up, and may run whatever no request was found for.
pub(super) fn of_requests(
    graph: &Graph,
    cx: &Context,
    entries: &[EntryPoint],
) -> Result<Vec<Run>, AnalysisError> {
    let mut files = Scope::everything(cx.snapshot).files();
    files.retain(|file| cx.is_test(file.compilation));
    let runs_of = |from: NodeId, entry: &EntryPoint, at| {
        let code = entry.handler.or(entry.lambda);
        let Some(node) = code.and_then(|it| graph.node_of(cx.model, it.symbol)) else {
            return Vec::new();
        };
        let stops = [Stop::Code(node), Stop::Handle(graph.type_of(node))];
        stops.map(|to| Run { at: Some(at), ..Run::new(Stop::Code(from), to, How::Request) }).into()
    };
    let mut runs = Vec::new();
    if entries.iter().any(|entry| entry.template.is_some()) {
        runs = in_sites(graph, cx, files.clone(), |site, test, _| {
            let file = site.place.file;
            let mut requests = requests_in(cx.text(file, site.span), entries);
            // Of several applications that serve a path, a test means those that it references.
            let is_seen = |(_, route): &(u32, &EntryPoint)| {
                let home = route.handler.or(route.lambda).and_then(|it| it.compilation());
                home.is_some_and(|home| cx.reaches(file.compilation, home))
            };
            if requests.iter().any(is_seen) {
                requests.retain(is_seen);
            }
            let requests = requests.into_iter();
            requests
                .flat_map(|(at, route)| runs_of(test, route, (file, site.span.start + at)))
                .collect()
        })?;
    }
    let requested: FxHashSet<_> = runs.iter().map(|run| run.to).collect();
    runs.extend(in_sites(graph, cx, files, |site, host, uses| {
        let mut hosted = Vec::new();
        for (marker, at) in hosts_in(cx.model, uses) {
            let Some(application) = cx.model.declaring_compilation(marker) else { continue };
            let name = &project_of(cx.snapshot, application).name;
            let is_served = |entry: &&EntryPoint| {
                let home = entry.handler.and_then(|handler| handler.compilation());
                let is_in_library = entry.application.is_none()
                    && entry.kind != EntryKind::Main
                    && home.is_some_and(|home| cx.reaches(application, home));
                entry.kind != EntryKind::Message && (entry.served_by() == name || is_in_library)
            };
            for entry in entries.iter().filter(is_served) {
                let own = runs_of(host, entry, (site.place.file, at));
                let is_needed = |run: &Run| {
                    entry.kind == EntryKind::Main
                        || entry.is_partly_unknown()
                        || !requested.contains(&run.to)
                };
                hosted.extend(own.into_iter().filter(is_needed));
            }
        }
        hosted
    })?);
    Ok(runs)
}
