//! The calls that describe a group or an endpoint: who may call it, its order and its versions.

use super::BuilderId;
use super::evaluator::Evaluator;
use super::settings::SettingKind;
use super::value::{Invocation, Operand, Value, one_line};
use crate::attributes::authorization::{self, Demand, DemandKind, speaks_of_access};
use crate::tables;

impl<'s> Evaluator<'_, 's> {
    /// Applies a call to a builder, if it is one of these.
    pub(super) fn apply_convention(&mut self, builder: BuilderId, call: &Invocation<'s>) -> bool {
        let mut demands = Vec::new();
        match call.name {
            "AllowAnonymous" => demands.push(Demand::anonymous()),
            "RequireAuthorization" => {
                let policies: Vec<_> = call.arguments.iter().flat_map(policy_names).collect();
                demands.push(Demand::authorize(&policies));
            }
            "WithMetadata" | "AddEndpointFilter" => demands = self.demands_among(call),
            "WithOrder" => {
                if let Some(&Operand { value: Value::Number(order), .. }) = call.argument(0) {
                    self.setup.builder_mut(builder).order = Some(order);
                } else {
                    self.set(SettingKind::NotApplied(call.name.to_owned()), call);
                }
            }
            "HasApiVersion" | "HasDeprecatedApiVersion" => {
                self.setup.builder_mut(builder).versions.push(version(&call.arguments));
            }
            "MapToApiVersion" => {
                self.setup.builder_mut(builder).mapped_versions.push(version(&call.arguments));
            }
            // These are given a function that may change anything of an endpoint.
            "Add" | "Finally" => {
                let text = call.argument(0).map_or("", |function| function.source);
                if speaks_of_access(text) || text.contains("Anonymous") {
                    self.set(SettingKind::NotApplied(format!("{}(…)", call.name)), call);
                }
            }
            name if name.starts_with("Require") && !tables::OTHER_REQUIREMENTS.contains(&name) => {
                demands.push(Demand::check(name));
            }
            _ => return false,
        }
        for demand in demands {
            let demand = demand.under(self.all_conditions());
            self.setup.builder_mut(builder).authorization.push(demand);
        }
        true
    }

    /// What the filters or the metadata that a call is given demand.
    pub(super) fn demands_among(&self, call: &Invocation<'s>) -> Vec<Demand> {
        let mut found = Vec::new();
        let mut types = call.named_types();
        for argument in &call.arguments {
            match &argument.value {
                Value::Demand(demand) => found.push(demand.clone()),
                Value::Unknown => types.extend(argument.ty),
                _ => {}
            }
        }
        for ty in types {
            found.extend(authorization::kind_of(self.cx, ty, call.file).map(|kind| match kind {
                DemandKind::Anonymous => Demand::anonymous(),
                DemandKind::Authorize => Demand::authorize(&[]),
                DemandKind::Check => Demand::check(self.cx.name_of(ty)),
            }));
        }
        found
    }

    /// What `new AuthorizeAttribute("admin")` and its like demand. `source` is all of the creation.
    pub(super) fn demand_made_by(&self, call: &Invocation<'s>, source: &str) -> Option<Demand> {
        let class = call.class.filter(|_| call.name == ".ctor")?;
        let name = self.cx.name_of(class);
        if !name.ends_with("Attribute") && !name.ends_with("Filter") {
            return None;
        }
        let mut policies: Vec<_> = call.arguments.iter().flat_map(|it| it.value.texts()).collect();
        let initializer = source.strip_suffix('}').and_then(|source| source.rsplit_once('{'));
        policies.extend(initializer.map(|(_, values)| one_line(values)));
        Some(match authorization::kind_of(self.cx, class, call.file)? {
            DemandKind::Anonymous => Demand::anonymous(),
            DemandKind::Authorize => Demand::authorize(&policies),
            DemandKind::Check if policies.is_empty() => Demand::check(name),
            DemandKind::Check => Demand::check(&policies.join(", ")),
        })
    }
}

fn policy_names(argument: &Operand) -> Vec<String> {
    let names = argument.value.texts();
    match &argument.value {
        Value::List(items) if items.len() == names.len() => names,
        _ if names.is_empty() => vec![one_line(argument.source)],
        _ => names,
    }
}

/// `1.0` for `(1, 0)`, `(1.0)`, `("1.0")` and `(new ApiVersion(1, 0))`.
pub fn version(arguments: &[Operand]) -> String {
    let part = |argument: &Operand| match &argument.value {
        Value::Text(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => match argument.source.strip_prefix("new").and_then(|it| it.split_once('(')) {
            Some((_, numbers)) => numbers.trim_end_matches(')').replace(' ', "").replace(',', "."),
            None => one_line(argument.source),
        },
    };
    arguments.iter().map(part).collect::<Vec<_>>().join(".")
}
