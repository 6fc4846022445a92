//! `[LoggerMessage]`, as both the usual generator and that of Microsoft.Extensions.Telemetry read
//! it. They only implement the user's partial methods, so a method is written here only if its body
//! uses something of the user's.

use sharpsight_semantic::{
    Access, Attribute, MemberId, MemberKind, MemberRef, Model, Name, Semantics, Ty, TypeId,
};
use sharpsight_syntax::Modifiers;

use super::data::{explore, instance_data};
use super::marks::{self, is_attribute, member_mark, seen_as};
use super::release::package;
use super::writing::{Writer, escaped, is_identifier};
use super::{Input, Modelled};

const LOGGER_MESSAGE: &str = "Microsoft.Extensions.Logging.LoggerMessage";
const LOG_PROPERTIES: &str = "Microsoft.Extensions.Logging.LogProperties";
const LOG_PROPERTY_IGNORE: &str = "Microsoft.Extensions.Logging.LogPropertyIgnore";
const TAG_PROVIDER: &str = "Microsoft.Extensions.Logging.TagProvider";

pub(super) fn declare(input: &Input<'_>) -> Modelled {
    let has_tags = !marks::files_using(input, &[LOG_PROPERTIES, TAG_PROVIDER]).is_empty();
    let may_use = |modifiers: Modifiers| has_tags || !modifiers.contains(Modifiers::STATIC);
    let methods = marks::partial_methods(input, &[LOGGER_MESSAGE], may_use);
    if methods.is_empty() {
        return Modelled::default();
    }
    let mut out = Writer::new(input.model(), "LoggerMessages.g.cs");
    // Only the generator of that package takes a property for the logger.
    let has_telemetry =
        package(input.compilation, "Microsoft.Extensions.Telemetry.Abstractions").is_some();
    let holders: &[_] = if has_telemetry {
        &[MemberKind::Field, MemberKind::Property]
    } else {
        &[MemberKind::Field]
    };
    for (method, _) in methods {
        let statements = statements(&out, method, holders);
        if !statements.is_empty() {
            out.implement(method, &statements);
        }
    }
    out.finish()
}

fn statements(out: &Writer<'_>, method: MemberId, holders: &[MemberKind]) -> Vec<String> {
    let model = out.model;
    let (member, parameters) = (model.member(method), &model.signature(method).parameters);
    let mut statements = Vec::new();
    if !member.is_static()
        && !parameters.iter().any(|parameter| is_logger(model, parameter.ty))
        && let Some(logger) = logger_of(model, member.owner, holders)
    {
        statements.push(format!("_ = {};", escaped(&logger)));
    }
    for (position, parameter) in parameters.iter().enumerate() {
        for attribute in Semantics::as_built(model).parameter_attributes(method, position) {
            if is_attribute(model, attribute, LOG_PROPERTIES) {
                let is_transitive = marks::switch(attribute, "Transitive") == Some(true);
                let logged = logged_properties(model, parameter.ty, is_transitive);
                statements.extend(logged.iter().map(|it| format!("_ = {};", out.access(it))));
            } else if is_attribute(model, attribute, TAG_PROVIDER)
                && let Some(provider) = provider(out, attribute)
            {
                statements.push(format!("{provider}(null, {});", escaped(&parameter.name)));
            }
        }
    }
    statements
}

fn is_logger(model: &Model, ty: Ty) -> bool {
    seen_as(model, ty, "Microsoft.Extensions.Logging.ILogger").is_some()
}

/// The class's own or inherited member that holds a logger, or else such a parameter of its primary
/// constructor.
fn logger_of(model: &Model, class: TypeId, holders: &[MemberKind]) -> Option<Name> {
    let classes = model.class_chain(model.instance_type(class));
    for owner in classes.filter_map(|ty| model.definition(ty)) {
        for id in model.members(owner) {
            let member = model.member(id);
            if holders.contains(&member.kind)
                && (owner == class || member.access != Access::Private)
                && is_logger(model, model.signature(id).ty)
            {
                return Some(member.name);
            }
        }
    }
    let parameters = &model.signature(model.primary_constructor(class)?).parameters;
    Some(parameters.iter().find(|parameter| is_logger(model, parameter.ty))?.name)
}

/// The source properties that `[LogProperties]` reads from a value, at any depth.
fn logged_properties(model: &Model, ty: Ty, is_transitive: bool) -> Vec<MemberRef> {
    let mut logged = Vec::new();
    explore(model, ty, |ty| {
        let mut nested = Vec::new();
        for property in instance_data(model, ty) {
            let is_marked = |name| member_mark(model, property.id, name).is_some();
            let is_ignored = is_marked(LOG_PROPERTY_IGNORE);
            // A transitive log skips only the inside of an ignored property.
            if model.getter(property.id) != Some(Access::Public) || (is_ignored && !is_transitive) {
                continue;
            }
            if is_marked(LOG_PROPERTIES)
                || (is_transitive && !is_ignored && !is_marked(TAG_PROVIDER))
            {
                nested.push(model.signature_of(&property).ty);
            }
            logged.push(property);
        }
        nested
    });
    logged
}

/// The method that `[TagProvider(typeof(Tags), "Record")]` names, as `Tags.Record`.
fn provider(out: &Writer<'_>, attribute: Attribute<'_>) -> Option<String> {
    let [class, method] = marks::positional(attribute)[..] else { return None };
    let method = marks::text(method).filter(|name| is_identifier(name))?;
    Some(format!("{}.{}", out.ty(class.type_of()?), escaped(&method)))
}
