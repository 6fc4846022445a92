//! How the tools treat the symbols that a model of a generator declares.

use expect_test::expect;
use serde_json::json;

use crate::generators::rename;
use crate::harness::{Checkout, references};
use crate::snapshot::{cases, check};

fn view_model() -> Checkout {
    let checkout = Checkout::of(
        "partial class Basket : ObservableObject {
            [ObservableProperty] int count;
            [ObservableProperty] int spare;
            partial void OnCountChanged(int value) => Log();
            void Log() { }
            [RelayCommand] System.Threading.Tasks.Task OnSaveAsync() => null;
        }",
    );
    checkout.write("Use.cs", "class Use { object Get(Basket it) => (it.Count, it.SaveCommand); }");
    checkout
}

#[test]
fn a_hook_is_called_from_the_place_of_its_field() {
    let checkout = view_model();
    let symbols = ["Basket.OnCountChanged", "Basket.count", "Basket.OnSaveAsync"];
    check(&cases(symbols, |symbol| references(&checkout, symbol)), expect![]);
}

#[test]
fn a_written_member_may_clash_with_a_generated_one() {
    let checkout = view_model();
    let patch = json!({"file": "Code.cs", "oldString": "void Log() { }", "newString": "void Log() { } int Spare;"});
    check(&checkout.call("apply_patch", patch), expect![]);
    check(&checkout.call("get_diagnostics", json!({"file": "Code.cs"})), expect![]);
}

#[test]
fn derived_names_follow_a_rename_and_cannot_be_renamed_themselves() {
    let checkout = view_model();
    let changes = [
        "Basket.OnSaveAsync to Store",
        "Basket.spare to log",
        "Basket.Count to Size",
        "Basket.OnCountChanged to Log2",
    ];
    check(&cases(changes, |change| rename(&checkout, change)), expect![]);
}
