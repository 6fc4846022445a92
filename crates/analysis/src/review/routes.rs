//! Pairs the routes of two snapshots, and says which changed and which are less guarded.

use sharpsight_frameworks::{Demand, DemandKind, EntryKind, EntryPoint, EntryPoints, Exposure};

use super::application::{Finding, Topic};

type Pair<'a, 's> = (&'a EntryPoint<'s>, &'a EntryPoint<'s>);

pub(super) fn compare<'s>(before: &EntryPoints<'s>, after: &EntryPoints<'s>) -> Vec<Finding<'s>> {
    let (mut gone, mut new) = (public(before), public(after));
    // A route stays the same under its address, or else under its code.
    let mut pairs = pair_by(&mut gone, &mut new, |it| Some((address(it), code(it), demands(it))));
    pairs.extend(pair_by(&mut gone, &mut new, |it| Some((address(it), code(it)))));
    pairs.extend(pair_by(&mut gone, &mut new, |it| Some((address(it), it.served_by()))));
    pairs.extend(pair_by(&mut gone, &mut new, code));

    let mut found = reordered_middleware(&pairs, before, after);
    for (then, now) in pairs {
        if now.is_unreached != then.is_unreached {
            if now.is_unreached {
                gone.push(then)
            } else {
                new.push(now)
            }
            continue;
        }
        if let Some(change) = loss_of_authorization(then, now) {
            found.push(
                finding(Topic::Authorization, change, now).with_terms(demands(then), demands(now)),
            );
        }
        if address(then) != address(now) {
            let changed = finding(Topic::Routes, "changed", now);
            found.push(Finding { was: Some(address(then)), ..changed });
        } else if then.condition != now.condition && now.kind != EntryKind::Middleware {
            let when = |it: &EntryPoint| {
                it.condition.as_ref().map_or("always".to_owned(), |it| format!("if {it}"))
            };
            found.push(finding(Topic::Routes, "changed", now).with_terms(when(then), when(now)));
        }
    }
    for route in gone {
        found.push(finding(Topic::Routes, "removed", route));
    }
    for route in new.into_iter().filter(|it| it.kind != EntryKind::Middleware) {
        found.push(Finding { now: Some(demands(route)), ..finding(Topic::Routes, "added", route) });
    }
    found.extend(changed_policies(before, after));
    found
}

/// Each middleware that now runs before one which it used to follow.
fn reordered_middleware<'s>(
    pairs: &[Pair<'_, 's>],
    before: &EntryPoints<'s>,
    after: &EntryPoints<'s>,
) -> Vec<Finding<'s>> {
    let position = |all: &EntryPoints<'s>, entry: &EntryPoint<'s>| {
        all.found.iter().position(|it| std::ptr::eq(it, entry))
    };
    let is_in_pipeline =
        |it: &EntryPoint| it.kind == EntryKind::Middleware && it.depth == 0 && !it.is_unreached;
    let mut kept: Vec<_> =
        pairs.iter().filter(|(then, now)| is_in_pipeline(then) && is_in_pipeline(now)).collect();
    // Of two calls that read alike, it is not known which is which.
    let twins = |own: &EntryPoint| {
        let all = before.found.iter().chain(&after.found);
        all.filter(|it| {
            it.kind == own.kind && it.served_by() == own.served_by() && address(it) == address(own)
        })
        .count()
    };
    kept.retain(|(_, now)| twins(now) == 2);
    kept.sort_by_key(|(_, now)| position(after, now));
    let mut found = Vec::new();
    for (&&(then, now), &&(next_then, next)) in kept.iter().zip(kept.iter().skip(1)) {
        if now.served_by() == next.served_by()
            && position(before, then) > position(before, next_then)
        {
            let other = address(next);
            let moved = finding(Topic::Routes, "moved", now);
            found.push(
                moved.with_terms(format!("middleware after {other}"), "before it".to_owned()),
            );
        }
    }
    found
}

/// What clients call, and the middleware that they pass.
fn public<'a, 's>(all: &'a EntryPoints<'s>) -> Vec<&'a EntryPoint<'s>> {
    let is_public = |it: &&EntryPoint| {
        it.exposure().is_some() || matches!(it.kind, EntryKind::HubMethod | EntryKind::Middleware)
    };
    all.found.iter().filter(is_public).filter(|it| !it.location.in_test).collect()
}

/// Takes the routes that have the same key out of both lists.
fn pair_by<'a, 's, K: PartialEq>(
    gone: &mut Vec<&'a EntryPoint<'s>>,
    new: &mut Vec<&'a EntryPoint<'s>>,
    key: impl Fn(&'a EntryPoint<'s>) -> Option<K>,
) -> Vec<Pair<'a, 's>> {
    let mut keys: Vec<_> = new.iter().map(|it| key(it)).collect();
    let mut pairs = Vec::new();
    gone.retain(|&then| {
        let own = key(then);
        let position = keys.iter().position(|other| own.is_some() && *other == own);
        if let Some(position) = position {
            keys.remove(position);
            pairs.push((then, new.remove(position)));
        }
        position.is_none()
    });
    pairs
}

/// What a client asks for: `GET /orders/{id}`, or the name of a method.
fn address(entry: &EntryPoint) -> String {
    let name = || entry.detail.clone().or_else(|| Some(entry.handler?.short_name()));
    let mut address = entry.route().or_else(name).unwrap_or_default();
    if entry.kind == EntryKind::Page {
        address += entry.detail.as_deref().unwrap_or_default();
    }
    if !entry.versions.is_empty() {
        address += &format!(" version {}", entry.versions.join("|"));
    }
    address
}

/// The application, with the handler's id or the text of the lambda.
fn code<'s>(entry: &EntryPoint<'s>) -> Option<(&'s str, String)> {
    let text = || {
        let lambda = entry.lambda?;
        let (file, span) = lambda.lambda?;
        Some(lambda.snapshot.outline(file).text()[span.range()].split_whitespace().collect())
    };
    Some((entry.served_by(), entry.handler.and_then(|it| it.id()).or_else(text)?))
}

fn demands(entry: &EntryPoint) -> String {
    if entry.authorization.is_empty() { "open".to_owned() } else { entry.demands() }
}

/// `weakened` if more callers get in, and `replaced` if a demand gave way to another.
fn loss_of_authorization(then: &EntryPoint, now: &EntryPoint) -> Option<&'static str> {
    let (was, is) = (Exposure::of(&then.authorization), Exposure::of(&now.authorization));
    if was != is {
        return (is > was).then_some("weakened");
    }
    let has_own = |route: &EntryPoint, other: &EntryPoint| {
        let counts = |it: &&Demand| it.kind != DemandKind::Anonymous && !it.is_plain();
        route.authorization.iter().filter(counts).any(|it| !other.authorization.contains(it))
    };
    has_own(then, now).then(|| if has_own(now, then) { "replaced" } else { "weakened" })
}

fn finding<'s>(topic: Topic, change: &'static str, entry: &EntryPoint<'s>) -> Finding<'s> {
    let detail = entry.handler.filter(|_| entry.template.is_some()).map(|it| it.short_name());
    Finding { detail, ..Finding::new(topic, change, address(entry), entry.location) }
}

/// What a policy lets through is not worked out, so any change to one is listed.
fn changed_policies<'s>(before: &EntryPoints<'s>, after: &EntryPoints<'s>) -> Vec<Finding<'s>> {
    let mut found: Vec<Finding> = Vec::new();
    for old in before.policies.iter().filter(|it| !it.location.in_test) {
        let own = after.policies.iter().filter(|it| it.location.project == old.location.project);
        let named: Vec<_> = own.filter(|it| it.name == old.name).collect();
        let subject = format!("policy {}", old.name);
        let is_listed = found.iter().any(|it| it.subject == subject);
        if !is_listed && named.iter().all(|it| it.definition != old.definition) {
            found.push(match named.first() {
                Some(new) => Finding::new(Topic::Authorization, "redefined", subject, new.location),
                None => Finding::new(Topic::Authorization, "removed", subject, old.location),
            });
        }
    }
    found
}
