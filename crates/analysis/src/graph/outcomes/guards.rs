//! What one body throws, and which exceptions its `catch` clauses stop at a place.

use sharpsight_frameworks::{Context, thrown_by_helper};
use sharpsight_semantic::{Body, Bound, BoundId, FileId, MemberKind, Symbol, Ty, TypeId, Use};
use sharpsight_syntax::Span;

/// A class, by its name and its documentation id. One from a missing package has no id.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    pub name: &'static str,
    id: Option<String>,
    is_source: bool,
}

impl Class {
    fn of(cx: &Context, id: TypeId) -> Self {
        let name = cx.model.type_def(id).name.as_str();
        Self { name, id: cx.model.doc_id(Symbol::Type(id)), is_source: cx.model.is_source(id) }
    }

    fn named(name: &'static str) -> Self {
        Self { name: name.rsplit('.').next().unwrap_or(name), id: None, is_source: false }
    }

    fn is(&self, other: &Self) -> bool {
        let is_unknown = self.id.is_none() || other.id.is_none();
        self.name == other.name
            && (self.id == other.id || is_unknown && !self.is_source && !other.is_source)
    }

    fn is_root(&self) -> bool {
        self.name == "Exception" && !self.is_source
    }
}

/// An exception's class, followed by its bases.
pub(super) type Lineage = Vec<Class>;

fn lineage(cx: &Context, ty: Ty, file: FileId) -> Lineage {
    let class = |(ty, _)| match cx.model.definition(ty) {
        Some(id) => Class::of(cx, id),
        None => {
            Class::named(Some(cx.name_of(ty)).filter(|it| !it.is_empty()).unwrap_or("Exception"))
        }
    };
    cx.ancestry(ty, file).into_iter().map(class).collect()
}

pub(super) struct Throw {
    pub exception: Lineage,
    pub at: u32,
    /// The library's method that throws, where there is no `throw`.
    pub helper: Option<String>,
}

struct Catch {
    /// None for a bare `catch`.
    class: Option<Class>,
    has_filter: bool,
    rethrows: bool,
}

#[derive(Default)]
pub(super) struct Guards {
    pub throws: Vec<Throw>,
    /// The block of each `try`, with its clauses in order.
    tries: Vec<(Span, Vec<Catch>)>,
    /// The span of each local function, with the offsets of its uses.
    functions: Vec<(Span, Vec<u32>)>,
    /// The calls whose code runs, or whose exception comes, only after the `try` around them.
    deferred: Vec<u32>,
}

impl Guards {
    pub fn of(cx: &Context, file: FileId, body: &Body, uses: &[Use]) -> Self {
        let mut guards = Self::default();
        let mut rethrows = Vec::new();
        // Parents come first, so a `catch` is read before the `throw` in it.
        for id in body.descendants() {
            guards.deferred.extend(deferred_call(cx, body, id));
            match body.shape(id) {
                Bound::Try { block, catches, .. } => {
                    let read = |&it: &BoundId| guards.read_catch(cx, file, body, it, &mut rethrows);
                    let clauses = catches.iter().map(read).collect();
                    guards.tries.push((body[block].span, clauses));
                }
                Bound::LocalFunction { function, .. } => {
                    let own = Ok(cx.model.symbol_of(function));
                    let calls = uses.iter().filter(|used| used.target == own);
                    guards.functions.push((body[id].span, calls.map(|used| used.at).collect()));
                }
                Bound::Throw { exception }
                | Bound::ThrowStatement { exception: Some(exception) }
                    if !rethrows.contains(&id) =>
                {
                    let exception = match body[unconverted(body, exception)].ty {
                        Some(ty) => lineage(cx, ty, file),
                        None => vec![Class::named("Exception")],
                    };
                    guards.throws.push(Throw { exception, at: body[id].span.start, helper: None });
                }
                _ => guards.throws.extend(by_helper(cx, file, body, id)),
            }
        }
        guards
    }

    /// Reads a clause, and adds the statements that throw what it caught again to `rethrows`.
    fn read_catch(
        &mut self,
        cx: &Context,
        file: FileId,
        body: &Body,
        clause: BoundId,
        rethrows: &mut Vec<BoundId>,
    ) -> Catch {
        let Bound::Catch { variable, filter, block } = body.shape(clause) else {
            return Catch { class: None, has_filter: true, rethrows: false };
        };
        let last_name = body[clause].mentions.iter().max_by_key(|it| it.site.start);
        let caught = last_name.map(|mention| match &mention.target {
            Ok(Symbol::Type(id)) => lineage(cx, cx.model.instance_type(*id), file),
            _ => vec![Class::named(
                sharpsight_semantic::Name::from(cx.text(file, mention.site)).as_str(),
            )],
        });
        let is_variable =
            |value| match (body.shape(unconverted(body, value)), variable.map(|it| body.shape(it)))
            {
                (Bound::Variable { symbol, .. }, Some(Bound::Declare { symbol: own, .. })) => {
                    symbol == own
                }
                _ => false,
            };
        let is_inner_clause = |&id: &BoundId| matches!(body.shape(id), Bound::Catch { .. });
        let inner: Vec<_> =
            body.subtree(block).filter(is_inner_clause).map(|it| body[it].span).collect();
        let is_rethrow = |&id: &BoundId| match body.shape(id) {
            Bound::ThrowStatement { exception: None } => {
                !inner.iter().any(|it| it.covers(body[id].span))
            }
            Bound::ThrowStatement { exception: Some(value) }
            | Bound::Throw { exception: value } => is_variable(value),
            Bound::Call { call, .. } => {
                cx.name_of(call.target.container) == "ExceptionDispatchInfo"
            }
            _ => false,
        };
        let own: Vec<_> = body.subtree(block).filter(is_rethrow).collect();
        // To catch a library's exception and throw it again shows that it can come.
        if let (Some(&first), Some(exception)) = (own.first(), &caught)
            && !exception[0].is_root()
            && !exception[0].is_source
        {
            let at = body[first].span.start;
            self.throws.push(Throw { exception: exception.clone(), at, helper: None });
        }
        rethrows.extend(&own);
        let class = caught.map(|mut lineage| lineage.swap_remove(0));
        Catch { class, has_filter: filter.is_some(), rethrows: !own.is_empty() }
    }

    /// Makes a lambda or a local function the whole body: what lies around it catches nothing.
    pub fn start_at(&mut self, function: Span) {
        self.tries.retain(|(block, _)| !block.covers(function));
        self.functions.retain(|(span, _)| !span.covers(function));
    }

    /// Whether an exception at an offset can leave the body.
    pub fn lets_out(&self, exception: &Lineage, at: u32) -> bool {
        let mut pending = vec![at];
        let mut seen = Vec::new();
        while let Some(at) = pending.pop() {
            // A local function runs where it is called, and not where it is written.
            let around = self.functions.iter().filter(|(span, _)| span.contains(at));
            let function = around.min_by_key(|(span, _)| span.len());
            let guards_it = |block: &Span| {
                block.contains(at)
                    && !self.deferred.contains(&at)
                    && function.is_none_or(|it| it.0.covers(*block))
            };
            if self
                .tries
                .iter()
                .any(|(block, clauses)| guards_it(block) && stop(clauses, exception))
            {
                continue;
            }
            let Some((span, calls)) = function else { return true };
            if !seen.contains(span) {
                seen.push(*span);
                pending.extend(calls);
            }
        }
        false
    }
}

/// The call in `return SaveAsync();` or `rows = ReadRows();`. Its task or its iterator leaves the
/// block, and throws where it is awaited or enumerated.
fn deferred_call(cx: &Context, body: &Body, id: BoundId) -> Option<u32> {
    let (Bound::Return { value: Some(value) } | Bound::Assign { value, .. }) = body.shape(id)
    else {
        return None;
    };
    let value = unconverted(body, value);
    let Bound::Call { call, .. } = body.shape(value) else { return None };
    let is_iterator = || {
        let site = cx.code_of(call.target.id);
        site.is_some_and(|site| cx.text(site.place.file, site.span).contains("yield return"))
    };
    let is_task = matches!(cx.name_of(body[value].ty?), "Task" | "ValueTask");
    (is_task || is_iterator()).then_some(call.site.start)
}

/// The first clause that takes an exception decides. One with a filter may pass it to the next.
fn stop(clauses: &[Catch], exception: &Lineage) -> bool {
    let takes = |class: &Class| class.is_root() || exception.iter().any(|own| own.is(class));
    let mut taking = clauses.iter().filter(|clause| clause.class.as_ref().is_none_or(takes));
    taking.find(|clause| clause.rethrows || !clause.has_filter).is_some_and(|it| !it.rethrows)
}

fn unconverted(body: &Body, mut value: BoundId) -> BoundId {
    while let Bound::Convert { is_cast: false, operand, .. } = body.shape(value) {
        value = operand;
    }
    value
}

/// The exception of a call such as `ArgumentNullException.ThrowIfNull(cart)`.
fn by_helper(cx: &Context, file: FileId, body: &Body, id: BoundId) -> Option<Throw> {
    let (site, name) = match body.shape(id) {
        Bound::Call { call, .. } => {
            let member = cx.model.member(call.target.id);
            if cx.model.is_source(member.owner) || member.kind != MemberKind::Method {
                return None;
            }
            let owner = cx.name_of(call.target.container);
            if member.name.starts_with("ThrowIf") && owner.ends_with("Exception") {
                let exception = lineage(cx, call.target.container, file);
                let helper = Some(format!("{owner}.{}", member.name));
                return Some(Throw { exception, at: call.site.start, helper });
            }
            (call.site, member.name)
        }
        Bound::Unresolved { failure, .. } => (failure.site, failure.name),
        _ => return None,
    };
    let before = &cx.snapshot.outline(file).text()[..site.start as usize];
    let names = thrown_by_helper(cx, file, before, &name)?;
    let exception = names.iter().copied().map(Class::named).collect();
    Some(Throw { exception, at: site.start, helper: Some(name.to_string()) })
}
