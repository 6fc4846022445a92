//! The lambdas and methods that `MapGet` and its kin take as handlers.

use rustc_hash::FxHashSet;
use sharpsight_navigation::variables;
use sharpsight_semantic::{Body, BodySite, Bound, BoundId, FileId, MemberId, Symbol, Ty};
use sharpsight_syntax::{Kind, Span};

use super::Framework;
use super::requests::{self, Exchange, Part, Routes, placeholders};
use crate::calls::{FailedCall, unconverted};
use crate::context::Context;
use crate::links::subject::{Marks, Subject};
use crate::links::{Link, Site, span_of};

pub(super) const MINIMAL_APIS: Framework =
    Framework { rules: &[handler_parameter], ..Framework::named("a minimal API") };

const MAPPINGS: [&str; 8] =
    ["Map", "MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete", "MapMethods", "MapFallback"];

/// The type arguments of these are services, which no request fills.
const REGISTRATIONS: [&str; 8] = [
    "AddSingleton",
    "AddScoped",
    "AddTransient",
    "TryAddSingleton",
    "TryAddScoped",
    "TryAddTransient",
    "AddHttpClient",
    "AddDbContext",
];

/// One call that maps a handler.
struct Mapped<'s> {
    file: FileId,
    call: Span,
    /// The file and the extent of the lambda, the local function or the method.
    function: (&'s std::path::Path, Span),
    /// The arguments that may be its template, each with its value if that is a constant.
    templates: Vec<(Span, Option<String>)>,
}

#[derive(Default)]
pub(crate) struct Handlers<'s> {
    mapped: Vec<Mapped<'s>>,
    pub(super) exchanges: Vec<Exchange>,
    /// The simple names of the registered types.
    services: FxHashSet<&'static str>,
    /// The sources of the calls of `MapGroup`.
    groups: Vec<&'s str>,
}

/// The name, the type arguments and the operands of a call, bound or not.
fn call_at<'b>(
    cx: &Context,
    body: &'b Body,
    id: BoundId,
) -> Option<(&'static str, &'b [Ty], Vec<BoundId>)> {
    if let Bound::Call { call, arguments, .. } = body.shape(id) {
        return Some((
            cx.model.member(call.target.id).name.as_str(),
            &call.target.type_args,
            arguments.to_vec(),
        ));
    }
    let call = FailedCall::at(body, id)?;
    Some((call.failure.name.as_str(), &call.failure.type_args, call.operands()))
}

impl<'s> Handlers<'s> {
    pub fn of(cx: &Context<'s>) -> Self {
        let mut handlers = Self::default();
        for site in cx.code_spelling(&[&MAPPINGS[..], &REGISTRATIONS, &["MapGroup"]].concat()) {
            let body = cx.body(site);
            for id in body.descendants() {
                let Some((name, types, operands)) = call_at(cx, &body, id) else { continue };
                if REGISTRATIONS.contains(&name) {
                    handlers.services.extend(types.iter().map(|&ty| cx.name_of(ty)));
                } else if name == "MapGroup" {
                    handlers.groups.push(cx.text(site.place.file, body[id].span));
                } else if MAPPINGS.contains(&name)
                    && (name != "Map" || takes_delegate(cx, &body, id))
                {
                    handlers.add(cx, site, &body, id, &operands);
                }
            }
        }
        handlers
    }

    fn add(
        &mut self,
        cx: &Context<'s>,
        site: &BodySite,
        body: &Body,
        call: BoundId,
        operands: &[BoundId],
    ) {
        let file = site.place.file;
        let operands = || operands.iter().map(|&id| unconverted(body, id));
        let Some(function) = operands().find_map(|id| self.add_function(cx, file, body, id)) else {
            return;
        };
        let texts =
            operands().filter(|&id| body[id].ty.is_some_and(|ty| cx.name_of(ty) == "String"));
        let value = |id: BoundId| match &body[id].constant {
            Some(sharpsight_semantic::Constant::String(text)) => Some(text.to_string()),
            _ => None,
        };
        let templates = texts.map(|id| (body[id].span, value(id))).collect();
        self.mapped.push(Mapped { file, call: body[call].span, function, templates });
    }

    /// Notes what a handler exchanges, and gives its extent. Any other operand gives `None`.
    fn add_function(
        &mut self,
        cx: &Context<'s>,
        file: FileId,
        body: &Body,
        id: BoundId,
    ) -> Option<(&'s std::path::Path, Span)> {
        let method = match body.shape(id) {
            Bound::Lambda { .. } => return Some(self.add_inline(cx, file, body, id)),
            Bound::MethodReference { method, .. } => method.id,
            Bound::Unresolved { failure, operands: [] } => *failure.candidates.first()?,
            // A method group that is passed to what did not bind has no target type.
            _ => body[id].mentions.iter().find_map(|it| match it.target {
                Ok(Symbol::Member(method)) => Some(method),
                _ => None,
            })?,
        };
        if cx.model.member(method).local_at().is_some() {
            let declares = |&id: &BoundId| matches!(body.shape(id), Bound::LocalFunction { function, .. } if function == method);
            return Some(self.add_inline(cx, file, body, body.descendants().find(declares)?));
        }
        self.add_method(cx, method)
    }

    fn add_method(
        &mut self,
        cx: &Context<'s>,
        method: MemberId,
    ) -> Option<(&'s std::path::Path, Span)> {
        let entity = cx.entity(Symbol::Member(method));
        let place = *entity.places().first()?;
        self.exchanges.extend(Exchange::all_of(cx, entity.member()?, Part::Body));
        let extent = cx.snapshot.outline(place.file).node(place.node).span();
        Some((&cx.snapshot.source(place.file).path, extent))
    }

    fn add_inline(
        &mut self,
        cx: &Context<'s>,
        file: FileId,
        body: &Body,
        function: BoundId,
    ) -> (&'s std::path::Path, Span) {
        let at = (file, body[function].span.start);
        let mut open: Vec<_> = body.children(function).collect();
        while let Some(id) = open.pop() {
            match body.shape(id) {
                Bound::Parameter { ty: Some(ty), .. } => {
                    let marks = variables::find_around(
                        cx.snapshot.outline(file),
                        body[ty].span.start,
                        |node| (node.kind() == Kind::Parameter).then(|| Marks::on(node)),
                    );
                    let exchange =
                        |ty| Exchange::of_parameter(ty, &marks.unwrap_or_default(), Part::Body, at);
                    self.exchanges.extend(body[ty].ty.and_then(exchange));
                }
                Bound::Return { value: Some(value) } => {
                    let result = body[unconverted(body, value)].ty;
                    self.exchanges.extend(result.map(|ty| Exchange { ty, part: Part::Body, at }));
                }
                inner if inner.is_function() => {}
                _ => open.extend(body.children(id)),
            }
        }
        (&cx.snapshot.source(file).path, body[function].span)
    }

    pub(super) fn is_service(&self, cx: &Context, ty: Ty) -> bool {
        // `ILogger<Orders>` and `IOptions<Mail>` are services, and `IEnumerable<Order>` is not.
        let is_collection = || {
            cx.model
                .definition(ty)
                .is_some_and(|id| cx.model.type_def(id).namespace.starts_with("System"))
        };
        let is_library_class = || {
            let mut chain = cx.model.class_chain(ty);
            chain.any(|it| {
                ["DbContext", "UserManager", "SignInManager", "RoleManager"]
                    .contains(&cx.name_of(it))
            })
        };
        self.services.contains(cx.name_of(ty))
            || cx.model.is_interface(ty) && !is_collection()
            || is_library_class()
    }
}

/// Tells the `Map` of routes from the many others.
fn takes_delegate(cx: &Context, body: &Body, call: BoundId) -> bool {
    let Bound::Call { call, .. } = body.shape(call) else { return false };
    cx.model.signature(call.target.id).parameters.iter().any(|it| cx.name_of(it.ty) == "Delegate")
}

fn handler_parameter(subject: &Subject) -> Option<Link> {
    let (cx, snapshot) = (&subject.links.cx, subject.entity.snapshot);
    let (file, at) = subject.entity.declared_at?;
    let extent = variables::find_around(snapshot.outline(file), at, |node| {
        (node.kind() == Kind::Parameter).then(|| node.parent().map(|function| function.span()))
    })??;
    let handlers = subject.links.handlers();
    // Parentheses around a lambda are part of its bound node.
    let is_its_own = |it: &&Mapped| {
        let (path, span) = it.function;
        path == snapshot.source(file).path && span.covers(extent) && span.len() - extent.len() <= 2
    };
    let calls: Vec<_> = handlers.mapped.iter().filter(is_its_own).collect();
    if calls.is_empty() {
        return None;
    }
    requests::bound_parameter(subject, || {
        let name = subject.entity.name();
        let mut routes = Routes::default();
        for call in calls {
            let mut is_written = false;
            for (span, value) in &call.templates {
                let written: Vec<_> = placeholders(cx.text(call.file, *span), name).collect();
                is_written |= !written.is_empty();
                routes.is_shared |= value
                    .as_ref()
                    .is_some_and(|it| placeholders(it, name).count() != written.len());
                let site = |at: usize| {
                    Site::in_document(snapshot, call.file, span_of(span.start as usize + at, name))
                };
                routes.own.extend(written.into_iter().map(site));
            }
            routes.is_shared |= !is_written
                && handlers.groups.iter().any(|it| placeholders(it, name).next().is_some());
            routes.is_also_in_query |= !is_written;
            let rest = &snapshot.outline(call.file).text()[call.call.end as usize..];
            let is_named = rest.split(';').next().is_some_and(|chain| chain.contains("WithName"));
            routes.is_linked_to |= is_named && builds_links(subject);
        }
        routes.own.sort();
        routes.own.dedup();
        routes
    })
}

fn builds_links(subject: &Subject) -> bool {
    let calls = [
        "CreatedAtRoute",
        "AcceptedAtRoute",
        "RedirectToRoute",
        "GetPathByName",
        "GetUriByName",
        "RouteUrl",
    ];
    crate::links::subject::is_spelled_anywhere(subject.links, &calls)
}
