//! The models of the generators that come with the SDK and with Microsoft.Extensions.

use super::uses::compare_uses;
use super::{compare, fixture};

/// The project also sets to work the generators that have no model: those of regular expressions,
/// imports, the configuration binder, request delegates, OpenAPI and validation.
#[test]
fn a_web_application_gets_a_public_program_and_no_other_name() {
    let Some(checkout) = fixture("aspnet") else { return };
    let bodies_of_written_methods = r"Shop\.Implemented($|\.(Pattern|Print|Alert|Log)\b)";
    compare(&checkout, &[bodies_of_written_methods, r"\.__\w+"]);
}

#[test]
fn options_logging_and_com_declare_and_use_what_their_models_do() {
    let Some(checkout) = fixture("extensions") else { return };
    let part_with_only_an_attribute = r"^T:Shop\.Shape$";
    compare_uses(&compare(&checkout, &[r"\.__\w+", part_with_only_an_attribute]));
}

#[test]
fn telemetry_declares_and_uses_what_its_models_do() {
    let Some(checkout) = fixture("telemetry") else { return };
    compare_uses(&compare(&checkout, &[r"\._\w+$", r"\.GeneratedInstrumentsFactory\b"]));
}

#[test]
fn windows_forms_declares_what_its_model_does() {
    let Some(checkout) = fixture("winforms") else { return };
    compare(&checkout, &[]);
}
