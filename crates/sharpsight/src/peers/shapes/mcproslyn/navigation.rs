//! The results that are about one symbol.

use serde::Serialize;
use serde_json::{Value, json};
use sharpsight_navigation::{
    Entity, EntityKind, Location, Reach, find_callees, find_callers, find_implementations,
    find_references, select, site,
};
use sharpsight_syntax::occurrences;

use super::subject::{selector, subject};
use super::symbols::{Place, SymbolInfo};
use super::{doubts, max_results, reply};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::parts;

/// What a search found, with the reasons why there may be more.
struct Found<T> {
    items: Vec<T>,
    doubts: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hover {
    symbol: SymbolInfo,
    xml_doc_summary: Option<String>,
    signature: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CallerRow {
    caller: SymbolInfo,
    call_site: Place,
    depth: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CalleeRow {
    callee: SymbolInfo,
    call_site: Place,
}

/// An implementation is a place. Its id is ours, and saves a call.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ImplementationRow {
    #[serde(flatten)]
    place: Place,
    symbol_id: Option<String>,
}

/// A section of `analyze_symbol`, whose `count` is the total before the cut.
#[derive(Serialize)]
struct Section {
    count: usize,
    items: Vec<Value>,
}

fn is_kept(call: &Call, at: Location) -> bool {
    call.filters.keeps(parts::origin(at))
}

/// Answers with the subject and one list.
fn listing<T: Serialize>(
    call: &Call,
    field: &str,
    nouns: (&str, &str),
    find: impl Fn(&Call, Entity) -> Result<Found<T>, ToolError>,
) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let entity = subject(call, &opened.snapshot)?;
    let Found { mut items, doubts } = find(call, entity)?;
    let total = items.len();
    items.truncate(max_results(call));
    let mut summary = counted(total, nouns);
    if items.len() < total {
        summary += &format!(", {} listed", items.len());
    }
    let result =
        json!({"symbol": SymbolInfo::of(entity), field: items, "truncated": items.len() < total});
    Ok(reply(call, &summary, result, &doubts))
}

pub fn references(call: &Call) -> Result<Value, ToolError> {
    listing(call, "references", ("reference", "references"), references_of)
}

fn references_of(call: &Call, entity: Entity) -> Result<Found<Place>, ToolError> {
    let references = find_references(entity, call.arguments.switch("directOnly"), call.control)?;
    let places = references.found.iter().map(|it| it.location).filter(|&at| is_kept(call, at));
    let items = places.map(|at| Place::of(entity.snapshot, at)).collect();
    Ok(Found { items, doubts: doubts(&references.blindness) })
}

pub fn definitions(call: &Call) -> Result<Value, ToolError> {
    listing(call, "definitions", ("definition", "definitions"), |call, entity| {
        let places = match entity.kind() {
            EntityKind::Namespace => declarations_of_namespace(call, entity),
            _ => entity.locations(),
        };
        let items = places.into_iter().map(|at| Place::of(entity.snapshot, at)).collect();
        Ok(Found { items, doubts: Vec::new() })
    })
}

/// The last word of each `namespace` line that names it.
fn declarations_of_namespace<'s>(call: &Call, namespace: Entity<'s>) -> Vec<Location<'s>> {
    let snapshot = namespace.snapshot;
    let word = namespace.name().rsplit('.').next().unwrap_or_default();
    let mut places = Vec::new();
    for source in snapshot.files().iter().filter(|it| !it.is_synthetic) {
        let Some(&file) = source.ids.first() else { continue };
        let named =
            occurrences(&source.text, word).map(|at| Location::new(snapshot, file, at as u32));
        places.extend(named.filter(|at| at.snippet().starts_with("namespace")).filter(|at| {
            let selected = select(snapshot, &at.to_string(), None, call.control);
            selected.is_ok_and(|it| it.symbol == namespace.symbol)
        }));
    }
    places
}

pub fn hover(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let hover = hover_on(call, subject(call, &opened.snapshot)?)?;
    Ok(reply(call, &hover.signature, &hover, &[]))
}

/// At a use, the signature has the type arguments of that use.
fn hover_on(call: &Call, entity: Entity) -> Result<Hover, ToolError> {
    let written = selector(call, entity.snapshot)?;
    let site = site::examine(entity.snapshot, &written, None, call.control)?;
    let target = site.and_then(|it| it.target).filter(|it| it.member.symbol == entity.symbol);
    Ok(Hover {
        symbol: SymbolInfo::of(entity),
        xml_doc_summary: entity.summary(),
        signature: target.map_or_else(|| entity.brief_signature(), |it| it.signature),
    })
}

pub fn implementations(call: &Call) -> Result<Value, ToolError> {
    listing(call, "implementations", ("implementation", "implementations"), |call, entity| {
        let Found { items: implementations, doubts } = implementations_of(entity)?;
        let mut items = Vec::new();
        for found in implementations {
            for at in found.locations().into_iter().filter(|&at| is_kept(call, at)) {
                let place = Place::of(entity.snapshot, at);
                items.push(ImplementationRow { place, symbol_id: found.id_with_result() });
            }
        }
        Ok(Found { items, doubts })
    })
}

/// An interface that extends another does not implement it.
fn implementations_of(entity: Entity) -> Result<Found<Entity>, ToolError> {
    let all = find_implementations(entity, true)?;
    let items = all.found.iter().map(|it| it.entity).filter(|it| !is_interface(it)).collect();
    Ok(Found { items, doubts: doubts(&all.blindness) })
}

fn is_interface(entity: &Entity) -> bool {
    entity.kind() == EntityKind::Interface
}

pub fn derived_types(call: &Call) -> Result<Value, ToolError> {
    listing(call, "derivedTypes", ("derived type", "derived types"), |call, entity| {
        if !entity.is_type() {
            let message = format!("{} is no type", entity.full_name());
            return Err(ToolError::new("wrong_symbol_kind", message, "Use find_implementations."));
        }
        derived_from(entity, call.arguments.switch("transitive"))
    })
}

/// Only interfaces derive from an interface.
fn derived_from(entity: Entity, is_transitive: bool) -> Result<Found<SymbolInfo>, ToolError> {
    let all = find_implementations(entity, is_transitive)?;
    let found = all.found.iter().map(|it| it.entity);
    let items = SymbolInfo::all(found.filter(|it| is_interface(it) == is_interface(&entity)));
    Ok(Found { items, doubts: doubts(&all.blindness) })
}

pub fn callers(call: &Call) -> Result<Value, ToolError> {
    listing(call, "callers", ("caller", "callers"), callers_of)
}

/// Each caller once, with its first call.
fn callers_of(call: &Call, entity: Entity) -> Result<Found<CallerRow>, ToolError> {
    let all = find_callers(entity, call.arguments.integer("depth").unwrap_or(1), call.control)?;
    let rows = all.found.iter().filter_map(|found| {
        let at = Some(found.sites.first()?.location).filter(|&at| is_kept(call, at))?;
        let (caller, call_site) = (SymbolInfo::of(found.member?), Place::of(entity.snapshot, at));
        Some(CallerRow { caller, call_site, depth: found.depth })
    });
    Ok(Found { items: rows.collect(), doubts: doubts(&all.blindness) })
}

/// The methods and constructors that a body calls, compiled ones too, each with its first call.
pub fn callees(call: &Call) -> Result<Value, ToolError> {
    listing(call, "callees", ("callee", "callees"), |call, entity| {
        let all = find_callees(entity, 1, call.control)?;
        let direct = all.found.iter().filter(|it| matches!(it.reach, Reach::Direct(_)));
        let mut used: Vec<_> = direct.map(|it| (it.member, it.site)).collect();
        used.extend(&all.compiled_sites);
        used.retain(|(it, _)| matches!(it.kind(), EntityKind::Method | EntityKind::Constructor));
        used.sort_by_key(|(_, at)| at.key());
        let rows = used.into_iter().map(|(callee, at)| CalleeRow {
            callee: SymbolInfo::of(callee),
            call_site: Place::of(entity.snapshot, at),
        });
        Ok(Found { items: rows.collect(), doubts: doubts(&all.blindness) })
    })
}

/// The answer of `analyze_symbol`, while its sections are added.
#[derive(Default)]
struct Analysis {
    limit: usize,
    result: Value,
    counts: Vec<String>,
    truncated: Vec<&'static str>,
    doubts: Vec<String>,
}

impl Analysis {
    fn add<T: Serialize>(&mut self, field: &'static str, found: Found<T>) {
        let count = found.items.len();
        let items = found.items.iter().take(self.limit).map(|item| json!(item)).collect();
        self.result[field] = json!(Section { count, items });
        self.counts.push(format!("{field} {count}"));
        if count > self.limit {
            self.truncated.push(field);
        }
        for doubt in found.doubts {
            if !self.doubts.contains(&doubt) {
                self.doubts.push(doubt);
            }
        }
    }
}

/// A section is null if it is switched off, or if the symbol's kind has no such thing.
pub fn analysis(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let entity = subject(call, &opened.snapshot)?;
    let hover = call.is_on("includeHover").then(|| hover_on(call, entity)).transpose()?;
    let mut analysis = Analysis {
        limit: call.arguments.integer("maxResultsPerSection").unwrap_or(usize::MAX),
        result: json!({
            "symbol": SymbolInfo::of(entity),
            "hover": hover,
            "references": null,
            "implementations": null,
            "derivedTypes": null,
            "callers": null,
        }),
        ..Analysis::default()
    };
    if call.is_on("includeReferences") {
        analysis.add("references", references_of(call, entity)?);
    }
    let is_type_or_member = entity.is_type() || entity.member().is_some();
    if call.is_on("includeImplementations") && is_type_or_member {
        let Found { items, doubts } = implementations_of(entity)?;
        analysis.add("implementations", Found { items: SymbolInfo::all(items), doubts });
    }
    if call.is_on("includeDerivedTypes") && entity.is_type() {
        analysis.add("derivedTypes", derived_from(entity, false)?);
    }
    if call.is_on("includeCallers") && is_type_or_member {
        analysis.add("callers", callers_of(call, entity)?);
    }
    analysis.result["truncated"] = json!(analysis.truncated);
    let summary = format!("{}: {}", entity.full_name(), analysis.counts.join(", "));
    Ok(reply(call, &summary, analysis.result, &analysis.doubts))
}
