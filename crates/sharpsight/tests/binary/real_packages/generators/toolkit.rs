//! The model of the MVVM toolkit.

use super::{compare, fixture};

#[test]
fn the_toolkit_declares_what_its_model_does() {
    let Some(checkout) = fixture("toolkit") else { return };
    let plumbing = [r"\.__Internals\b", r"ITaskNotifier(`1\.|\{)", r"TaskNotifier(`1)?\.task$"];
    compare(&checkout, &plumbing);
}
