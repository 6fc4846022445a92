//! What other crates ask through `Semantics`: bodies, expressions and attributes.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sharpsight_metadata::embedded::Framework;
use sharpsight_semantic::{
    Cancelled, CompilationId, Constant, ConversionKind, FileId, Model, Qualify, Semantics,
};
use sharpsight_syntax::{ParseOptions, Tree, parse};

use crate::fixture::compilation;

const FILE: FileId = FileId { compilation: CompilationId(0), index: 0 };

/// A model of one file, and the file's tree with its bodies parsed.
fn model_of(code: &str) -> (Model, Arc<Tree>) {
    let tree = Arc::new(parse(code, &ParseOptions::default()));
    let mut input = compilation("App", Framework::Net10, code);
    input.files = vec![Arc::clone(&tree)];
    (Model::new(vec![input]), tree)
}

#[test]
fn a_cancelled_request_gets_no_body() {
    let (model, tree) = model_of("class Job { int Run() => System.Math.Abs(-1); }");
    let site = *model.bodies(FILE, &tree).last().unwrap();
    let cancelled = AtomicBool::new(true);
    let semantics = Semantics::as_built(&model).cancelled_by(&cancelled);

    assert_eq!(semantics.body(&site).err(), Some(Cancelled));
    assert_eq!(semantics.body_around(&site, &[site.span.start]).err(), Some(Cancelled));
    assert_eq!(semantics.code_in(FILE).err(), Some(Cancelled));
    let body = semantics.uninterrupted_body(&site);
    assert!(!body[body.root].broken);
}

#[test]
fn an_expression_has_its_own_type_and_a_converted_one() {
    let text = "class Job { void Run(int count) { long wide = (count); } }";
    let (model, tree) = model_of(text);
    let offset = text.rfind("count").unwrap() as u32;
    let code = Semantics::as_built(&model).code_at(FILE, offset).unwrap();

    let name = tree.node_at(offset);
    let facts = code.facts(name).unwrap();
    let shown = [facts.ty, facts.converted].map(|ty| model.display(ty.unwrap(), Qualify::Types));
    assert_eq!(shown, ["int", "long"]);
    assert_eq!(code.conversion(name), Some(ConversionKind::Numeric));
}

#[test]
fn attributes_are_read_from_every_part_and_bound_where_they_stand() {
    let (model, _) = model_of(
        r#"
[global::System.ObsoleteAttribute(Reason + "!", DiagnosticId = "J1")]
partial class Job { const string Reason = "old"; }
[Missing.Mark<int>]
partial class Job([System.CLSCompliant(true)] int size);"#,
    );
    let semantics = Semantics::as_built(&model);
    let job = *model.declarations(FILE).last().unwrap();
    let attributes: Vec<_> = semantics.attributes(job.symbol).collect();

    let names: Vec<_> = attributes.iter().map(|it| (it.qualifier(), it.name())).collect();
    assert_eq!(names, [("System", "Obsolete"), ("Missing", "Mark")]);
    let [obsolete, mark] = attributes[..] else { panic!("there are two attributes") };
    assert_eq!(model.display(obsolete.class(), Qualify::Types), "ObsoleteAttribute");
    assert!(model.is_unknown(mark.class()));

    let arguments = obsolete.arguments().map(|argument| match argument.constant() {
        Some(Constant::String(text)) => format!("{}={text}", argument.name.unwrap_or_default()),
        _ => "no text".to_owned(),
    });
    assert_eq!(Vec::from_iter(arguments), ["=old!", "DiagnosticId=J1"]);

    let of_parameters = semantics.parameter_attributes_at(job.symbol, job.place);
    assert_eq!(Vec::from_iter(of_parameters.map(|it| it.name())), ["CLSCompliant"]);
}
