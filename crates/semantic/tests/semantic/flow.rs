//! Nullable flow on long chains, and where attributes are missing.

use std::sync::Arc;

use sharpsight_metadata::embedded::Framework;
use sharpsight_semantic::NullState::{self, MaybeNull, NotNull};
use sharpsight_semantic::{Bound, CompilationId, CompilationInput, FileId, Model, Semantics};

use crate::fixture::{compilation, on_large_stack};

/// Checks the state of the argument of `See` in a method with this body.
fn check(body: &str, expected: Option<NullState>) {
    let code = format!(
        "using System.Linq; using System.Collections.Generic;
class A {{
    static void See(object? value) {{}}
    static bool Has([System.Diagnostics.CodeAnalysis.NotNullWhen(true)] string? text)
        => text != null;
    static bool Lacks([Missing.NotNullWhen(true)] string? text) => text != null;
    {fields}
    void Run(string? text, int n, List<string?> all) {{ {body} }}
}}",
        fields = (0..100).map(|field| format!("A? f{field};")).collect::<String>()
    );
    on_large_stack(|| {
        let input = CompilationInput {
            nullable_annotations: true,
            ..compilation("App", Framework::Net10, &code)
        };
        let (tree, file) =
            (Arc::clone(&input.files[0]), FileId { compilation: CompilationId(0), index: 0 });
        let model = Model::new(vec![input]);
        let site =
            model.bodies(file, &tree).into_iter().max_by_key(|site| site.span.start).unwrap();
        let semantics = Semantics::as_built(&model);
        let body = semantics.body(&site).unwrap();
        let seen = body.descendants().find_map(|id| match body.shape(id) {
            Bound::Call { call, arguments, .. } if model.member(call.target.id).name == "See" => {
                Some(arguments[0])
            }
            _ => None,
        });
        assert_eq!(semantics.null_flow(&site, &body).state(seen.unwrap()), expected);
    });
}

#[test]
fn a_test_holds_to_the_end_of_a_long_conjunction() {
    check(&format!("if (text != null{}) See(text);", " && n > 0".repeat(50_000)), Some(NotNull));
}

#[test]
fn annotations_pass_through_a_long_chain_of_calls() {
    check(&format!("See(all{}[0]);", ".GetRange(0, 1)".repeat(20_000)), Some(MaybeNull));
}

#[test]
fn a_long_ladder_and_a_long_pattern_are_walked() {
    check(
        &format!(
            "if (text == null) return; {} else See(text);",
            "else if (n == 1) n++;".repeat(20_000)
        ),
        Some(NotNull),
    );
    check(
        &format!("if (text is {}null) return; See(text);", "\"a\" or ".repeat(20_000)),
        Some(NotNull),
    );
}

#[test]
fn nested_loops_and_lambdas_take_no_exponential_time() {
    check(
        &format!("text = \"\"; {} {{ See(text); text = null; }}", "while (n > 0) ".repeat(40)),
        Some(MaybeNull),
    );
    let nested = (0..40).fold("x39".to_owned(), |inner, level| {
        format!("all.Select(x{} => {inner}).First()", 39 - level)
    });
    check(&format!("See({nested});"), Some(MaybeNull));
}

#[test]
fn an_object_stored_in_all_its_own_fields_is_tracked_within_bounds() {
    let stores: String = (0..100).map(|field| format!("f{field} = this;")).collect();
    check(&format!("{stores} See(f0);"), Some(NotNull));
}

#[test]
fn a_loop_that_does_not_settle_gives_no_states() {
    let shifts: String = (1..100).map(|field| format!("f{} = f{field};", field - 1)).collect();
    let filled: String = (0..100).map(|field| format!("f{field} = new();")).collect();
    check(&format!("{filled} while (n > 0) {{ {shifts} f99 = null; }} See(f0);"), None);
}

#[test]
fn only_the_real_attribute_counts() {
    check("if (Has(text)) See(text);", Some(NotNull));
    check("if (Lacks(text)) See(text);", Some(MaybeNull));
}

#[test]
fn no_path_leads_past_an_exhaustive_switch() {
    let switch = |cases| format!("text = null; switch (n) {{ {cases}: text = \"\"; break; }}");
    check(&format!("{} See(text);", switch("case < 0: case >= 0")), Some(NotNull));
    check(&format!("{} See(text);", switch("case < 0: case > 0")), Some(MaybeNull));
}

#[test]
fn a_goto_runs_the_finally_block_that_it_leaves() {
    check("text = null; try { goto end; } finally { text = \"\"; } end: See(text);", Some(NotNull));
    check(
        "text = \"\"; try { goto end; } finally { text = null; } end: See(text);",
        Some(MaybeNull),
    );
}
