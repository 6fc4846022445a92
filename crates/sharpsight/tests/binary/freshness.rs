//! Answers come from the disk as it is, and leave it as it was.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, project, reference, solution};
use crate::snapshot::check;

fn questions() -> [(&'static str, Value); 6] {
    [
        ("get_diagnostics", json!({"format": "json"})),
        ("find_references", json!({"symbol": "Cart.Add(int)", "format": "json"})),
        ("find_callers", json!({"symbol": "Cart.Count", "depth": 3})),
        ("find_implementations", json!({"symbol": "IBasket.Add"})),
        ("find_symbols", json!({"pattern": "*"})),
        ("project_overview", json!({})),
    ]
}

fn random_source(random: &mut fastrand::Rng, number: usize) -> String {
    let members = [
        "void A(Shop.Cart cart) => cart.Add(1);",
        "void B(Shop.Cart cart) { cart.Add(2); cart.Count = 0; }",
        "void C(Shop.IBasket basket) => basket.Add(3);",
        "\n#if EXTRA\nvoid D(Shop.Cart cart) => cart.Add(4);\n#endif\n",
        "class E : Shop.Cart { public new void Add(int id) { } void F() => Add(5); }",
        "void G(Shop.Cart cart) { cart.Add(",
        "\n\n// A comment moves what follows.\n",
    ];
    let chosen: Vec<_> = members.into_iter().filter(|_| random.u8(0..3) == 0).collect();
    format!("class Random{number} {{\n{}\n}}\n", chosen.join("\n"))
}

/// Changes a file but neither its size nor its time.
fn edit_invisibly(checkout: &Checkout, file: &str) {
    let path = checkout.path(file);
    let (text, time) =
        (fs::read_to_string(&path).unwrap(), fs::metadata(&path).unwrap().modified().unwrap());
    let (from, to) =
        if text.contains("Add(7)") { ("Add(7)", "Adq(7)") } else { ("Adq(7)", "Add(7)") };
    checkout.write(file, text.replace(from, to));
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
}

fn change_something(checkout: &Checkout, random: &mut fastrand::Rng) {
    let number = random.usize(0..4);
    let file = format!("{}/Random{number}.cs", ["Api", "Shop", "Api/Deep", "Extra"][number]);
    let defines = "<PropertyGroup><DefineConstants>$(DefineConstants);EXTRA</DefineConstants></PropertyGroup>";
    let either = |random: &mut fastrand::Rng, text: &str| {
        if random.bool() { text.to_owned() } else { String::new() }
    };
    match random.u8(0..10) {
        0..=3 => checkout.write(&file, random_source(random, number)),
        4 => drop(fs::remove_file(checkout.path(&file))),
        5 => drop(fs::rename(
            checkout.path(&file),
            checkout.path(&format!("Tests/Moved{number}.cs")),
        )),
        6 => edit_invisibly(checkout, "Api/CartController.cs"),
        7 => checkout.write("Api/Api.csproj", project(&either(random, &reference("Shop")))),
        8 => checkout.write(
            "Directory.Build.props",
            format!("<Project>{}</Project>", either(random, defines)),
        ),
        _ => {
            checkout.write("Extra/Extra.csproj", project(&reference("Shop")));
            checkout.write(
                "Shop.slnx",
                solution(&["Shop", "Api", "Tests", "Extra"][..random.usize(3..=4)]),
            );
        }
    }
}

#[test]
fn after_any_changes_answers_equal_a_fresh_process() {
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let checkout = Checkout::shop();
        let mut running = checkout.serve(&[]);
        for step in 0..20 {
            if step == 1 {
                edit_invisibly(&checkout, "Api/CartController.cs");
            } else {
                change_something(&checkout, &mut random);
            }
            let mut fresh = checkout.serve(&[]);
            for (tool, arguments) in questions() {
                assert_eq!(
                    running.call(tool, arguments.clone()),
                    fresh.call(tool, arguments),
                    "seed {seed}, step {step}"
                );
            }
        }
    }
}

/// Gives each declaration of `Filler` a random doc comment or none, and changes nothing else. The
/// summary of `Fill`, if it has one, is returned.
fn edit_doc_comments(checkout: &Checkout, random: &mut fastrand::Rng) -> Option<String> {
    let summary = format!("Version {}.", random.u32(..));
    let comments = [
        String::new(),
        format!("/// <summary>{summary}</summary>\n"),
        format!("/// <summary>{summary}\n/// See <see cref=\"Cart.Add(int)\"/>.</summary>\n"),
        format!("/** <summary>{summary}</summary> <seealso cref=\"Cart.Count\"/> */ "),
        "/// <inheritdoc cref=\"Cart.Add(int)\"/>\n".to_owned(),
        "/// <param name=\"cart\">A <see cref=\"Absent\"/>.</param>\n".to_owned(),
    ];
    let [of_class, of_fill] = [(); 2].map(|()| random.choice(&comments).unwrap());
    let fill = "public virtual void Fill(Cart cart) => cart.Add(8);";
    let text = format!("namespace Shop;\n{of_class}public class Filler {{\n{of_fill}{fill}\n}}\n");
    checkout.write("Shop/Filler.cs", text);
    of_fill.contains(&summary).then_some(summary)
}

#[test]
fn after_edits_to_doc_comments_answers_equal_a_fresh_process() {
    let heir = "namespace Shop;\nclass Heir : Filler {\n/// <inheritdoc/>\n\
                public override void Fill(Cart cart) { }\n}\n";
    let about_docs = [
        ("get_symbol_detail", json!({"symbol": "Filler"})),
        ("get_symbol_detail", json!({"symbol": "Heir.Fill"})),
        ("get_source_text", json!({"symbol": "Filler.Fill"})),
        ("find_references", json!({"symbol": "Cart.Count"})),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let checkout = Checkout::shop();
    checkout.write("Shop/Heir.cs", heir);
    let mut running = checkout.serve(&[]);
    for step in 0..24 {
        // Most steps change only comments, so that the symbols and what was bound are kept.
        if step % 6 == 5 {
            change_something(&checkout, &mut random);
        }
        let summary = edit_doc_comments(&checkout, &mut random);
        let mut fresh = checkout.serve(&[]);
        for (tool, arguments) in questions().into_iter().chain(about_docs.clone()) {
            let answer = running.call(tool, arguments.clone());
            assert_eq!(answer, fresh.call(tool, arguments), "step {step}");
        }
        let inherited = running.call("get_symbol_detail", json!({"symbol": "Heir.Fill"}));
        match summary {
            Some(summary) => assert!(inherited.contains(&summary), "step {step}: {inherited}"),
            None => assert!(!inherited.contains("Version"), "step {step}: {inherited}"),
        }
    }
}

#[test]
fn one_thread_and_many_give_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(7);
    let checkout = Checkout::shop();
    for number in 0..60 {
        checkout.write(
            &format!("{}/R{number}.cs", ["Api", "Shop", "Tests"][number % 3]),
            random_source(&mut random, number),
        );
    }
    let calls = questions()
        .map(|(tool, arguments)| ["call".to_owned(), tool.to_owned(), arguments.to_string()]);
    for arguments in calls.iter().chain([&["dump", "bindings", "Shop.slnx"].map(String::from)]) {
        let with = |threads| {
            checkout
                .command(&[])
                .args(arguments)
                .env("RAYON_NUM_THREADS", threads)
                .output()
                .unwrap()
        };
        let (one, many) = (with("1"), with("8"));
        assert!(one.status.success() && one.stdout == many.stdout, "{arguments:?}");
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, std::time::SystemTime)> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(contents(&path));
        }
        found.insert(
            path.clone(),
            (fs::read(&path).unwrap_or_default(), fs::metadata(&path).unwrap().modified().unwrap()),
        );
    }
    found
}

#[test]
fn queries_write_nothing_and_hold_no_file_open() {
    let checkout = Checkout::shop();
    let before = contents(checkout.root());
    let mut client = checkout.serve(&[]);
    for (tool, arguments) in questions() {
        assert_eq!(client.result(tool, arguments)["isError"], false);
    }
    assert!(contents(checkout.root()) == before);
    if cfg!(target_os = "linux") {
        let process = PathBuf::from(format!("/proc/{}", client.process.id()));
        let open = fs::read_dir(process.join("fd"))
            .unwrap()
            .filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
        assert_eq!(open.filter(|target| target.starts_with(checkout.root())).count(), 0);
        assert!(
            !fs::read_to_string(process.join("maps"))
                .unwrap()
                .contains(checkout.root().to_str().unwrap())
        );
    }
}

#[test]
fn encodings_and_line_ends_do_not_change_an_answer() {
    let code = "class Café {\n  int größe;\n  int Get() => \"😀\".Length + größe;\n}\n";
    let answer = |bytes: Vec<u8>| {
        let checkout = Checkout::of("");
        checkout.write("Code.cs", bytes);
        checkout.call("find_references", json!({"symbol": "Code.cs:3:30"}))
    };
    let clean = answer(code.into());
    check(
        &clean,
        expect![[r#"
            Café.größe  Code.cs:2:7
            1 reference in 1 file, complete
            Code.cs
              3:30 read  Café.Get  int Get() => "😀".Length + größe;"#]],
    );
    let utf16 = format!("\u{feff}{code}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        utf16,
        format!("\u{feff}{}", code.replace('\n', "\r\n")).into(),
        code.replace('\n', "\r").into(),
    ] {
        assert_eq!(answer(bytes), clean);
    }
}
