//! `[OptionsValidator]`: a `Validate` method for each `IValidateOptions<T>` of a type.

use sharpsight_semantic::{Access, Attribute, Model, Name, Semantics, Symbol, Ty, TypeId};

use super::data::{explore, instance_data};
use super::marks::{self, is_attribute, seen_as, type_mark, types_near};
use super::writing::{Writer, is_extensible};
use super::{Input, Modelled};

const VALIDATOR: &str = "Microsoft.Extensions.Options.OptionsValidator";
const VALIDATES_MEMBERS: &str = "Microsoft.Extensions.Options.ValidateObjectMembers";
const VALIDATES_ITEMS: &str = "Microsoft.Extensions.Options.ValidateEnumeratedItems";

pub(super) fn declare(input: &Input<'_>) -> Modelled {
    let types = types_near(input, &[VALIDATOR]);
    if types.is_empty() {
        return Modelled::default();
    }
    let model = input.model();
    let mut out = Writer::new(model, "OptionsValidators.g.cs");
    for id in types.into_iter().filter(|&id| is_extensible(model, id)) {
        let Some(attribute) = type_mark(model, id, VALIDATOR) else { continue };
        out.part(id, &[], |out| {
            out.derive_from(attribute);
            for options in validated_types(model, id) {
                let header = format!(
                    "public global::Microsoft.Extensions.Options.ValidateOptionsResult \
                     Validate(string? name, {} options)",
                    out.ty(options)
                );
                out.block(&header, |out| {
                    explore(model, options, |ty| write_uses(out, ty));
                    out.line("throw null;");
                });
            }
        });
    }
    out.finish()
}

/// The `T` of each `IValidateOptions<T>` that the user has not written the method of.
fn validated_types(model: &Model, validator: TypeId) -> Vec<Ty> {
    let is_written = |ty| {
        model.members_named(validator, Name::from("Validate")).iter().any(|&method| {
            matches!(model.signature(method).parameters[..], [_, it] if model.same_type(it.ty, ty))
        })
    };
    let interface = "Microsoft.Extensions.Options.IValidateOptions";
    let interfaces = marks::all_seen_as(model, model.instance_type(validator), interface);
    let mut types = Vec::new();
    for ty in interfaces.filter_map(|it| model.kind(it).components().first().copied()) {
        if !is_written(ty) && !types.contains(&ty) {
            types.push(ty);
        }
    }
    types
}

/// Writes the uses of the members that are validated, and gives the types that are validated in
/// turn because those members hold them.
fn write_uses(out: &mut Writer<'_>, ty: Ty) -> Vec<Ty> {
    let model = out.model;
    let mut nested = Vec::new();
    for member in instance_data(model, ty) {
        if model.member(member.id).access != Access::Public {
            continue;
        }
        let held = model.signature_of(&member).ty;
        let mut is_validated = false;
        for attribute in Semantics::as_built(model).attributes(Symbol::Member(member.id)) {
            let inner = if is_attribute(model, attribute, VALIDATES_MEMBERS) {
                Some(held)
            } else if is_attribute(model, attribute, VALIDATES_ITEMS) {
                item_type(model, held)
            } else {
                is_validated |= is_rule(model, attribute);
                continue;
            };
            is_validated = true;
            match attribute.arguments().find_map(|argument| argument.type_of()) {
                Some(own_validator) => out.create(own_validator),
                None => nested.extend(inner),
            }
        }
        if is_validated {
            out.read(&member);
        }
    }
    nested
}

fn is_rule(model: &Model, attribute: Attribute<'_>) -> bool {
    let base = "System.ComponentModel.DataAnnotations.ValidationAttribute";
    seen_as(model, attribute.class(), base).is_some()
}

fn item_type(model: &Model, collection: Ty) -> Option<Ty> {
    let collection = model.strip_nullable(collection);
    let sequence = seen_as(model, collection, "System.Collections.Generic.IEnumerable");
    // An array is made of its element type alone.
    model.kind(sequence.unwrap_or(collection)).components().first().copied()
}
