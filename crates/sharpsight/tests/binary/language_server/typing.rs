//! Completion and signature help, in code that is half typed. `|` is the cursor.

use expect_test::expect_file;
use serde_json::{Value, json};

use super::{Editor, position};
use crate::harness::Checkout;
use crate::snapshot::check_file;

const TYPES: &str = "namespace Shop;

public class Cart
{
    public Cart() { }
    public Cart(string owner, int size = 1) { }
    public static Cart Empty => new();
    public int Count { get; set; }
    private int secret;
    protected int Guarded;
    /// <summary>Adds an item.</summary>
    public void Add(int id, string note = null) { }
    public void Add(string code, params int[] sizes) { }
    public enum Kind { Small, Large }
}

public static class Extras
{
    public static int Weigh(this Cart cart, int unit) => 0;
    public static int Other(this string text) => 0;
}
";

fn answers(method: &str, bodies: &[&str], show: impl Fn(&Value) -> String) -> String {
    let checkout = Checkout::of("");
    checkout.write("Types.cs", TYPES);
    let mut editor = Editor::start(&checkout);
    let answer = |body: &&str| {
        let marked = match body.starts_with("using") {
            true => (*body).to_owned(),
            false => format!(
                "using Shop; using System.Linq;\nclass Till(int zone)\n{{\n    int zeal;\n    void Scan(Cart cart, Cart[] carts)\n    {{\n        {body}\n        Later();\n    }}\n    void Later() {{ }}\n}}\n"
            ),
        };
        editor.open("Code.cs", &marked.replace('|', ""));
        let params = json!({"position": position(&marked, marked.find('|').unwrap())});
        format!("{body}\n    {}", show(&editor.ask(method, "Code.cs", params)))
    };
    bodies.iter().map(answer).collect::<Vec<_>>().join("\n")
}

#[test]
fn completion_lists_what_the_place_can_name() {
    let bodies = [
        "cart.|",
        "cart?.Co|",
        "Cart.|",
        "Cart.Kind.|",
        "cart.Add(cart.W|",
        "if (cart.C|) { }",
        "var all = carts.Select(it => it.Co|);",
        "carts.Where(it => it.Co|",
        "carts.FirstOrDef|",
        "var pair = (left: 1, right: 2); pair.ri|",
        "var one = new { Size = 1 }; one.Si|",
        "var zed = 1; var y = ze|; var zen = 2;",
        "var y = zon|",
        "var made = new Cart { Cou| };",
        "var text = $\"{cart.Cou|}\";",
        "this.ze|",
        "System.Text.StringBu|",
        "Extra|",
        "retur|",
        "// cart.|",
        "var text = \"cart.|\";",
        "var number = 1.|",
        "using System.Collections.Ge|",
        "using Shop; class A { Cart.K| }",
        "using Shop; class A : Cart { void M() => base.Gu|; }",
        "using Shop; class A\n{\n    private Extr|\n}",
    ];
    let labels = |list: &Value| {
        let items = list["items"].as_array().unwrap().iter();
        items.take(12).map(|it| it["label"].as_str().unwrap()).collect::<Vec<_>>().join(" ") + "."
    };
    check_file(
        &answers("completion", &bodies, labels),
        expect_file!["../snapshots/language_server/completion.txt"],
    );
}

#[test]
fn signature_help_marks_the_overload_and_the_parameter() {
    let bodies = [
        "cart.Add(|",
        "cart.Add(|);",
        "cart.Add(1, |",
        "cart.Add(\"a\", 1, 2|);",
        "cart.Add(note: \"a\"|, id: 1);",
        "cart.Weigh(|);",
        "cart.Add(cart.Weigh(1|), null);",
        "cart.Add(cart.Weigh(1)|, null);",
        "var made = new Cart(\"a\", |",
        "Cart made = new(\"a\"|);",
        "int Twice(int n) => n; Twice(1|);",
        "System.Func<int, bool> test = null; test(|);",
        "Scan(cart, |",
        "cart.Add(1);|",
    ];
    let marked = |help: &Value| {
        let all = help["signatures"].as_array().into_iter().flatten().enumerate();
        let rows = all.map(|(index, it)| {
            let mark = if help["activeSignature"] == index { "*" } else { "" };
            format!("{mark}{} at {}", it["label"].as_str().unwrap(), it["activeParameter"])
        });
        rows.collect::<Vec<_>>().join("; ") + "."
    };
    check_file(
        &answers("signatureHelp", &bodies, marked),
        expect_file!["../snapshots/language_server/signatures.txt"],
    );
}
