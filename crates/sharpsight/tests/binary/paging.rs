//! Budgets, pages, filters and formats.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, Client};
use crate::snapshot::{case, cases, check};

/// The shop, with 40 more files of up to 24 calls each, on lines of many lengths.
fn busy_shop(random: &mut fastrand::Rng) -> Checkout {
    let checkout = Checkout::shop();
    for file in 0..40 {
        let call = |_| format!("    cart.Add(1); // {}\n", "é\"".repeat(random.usize(0..5).pow(3)));
        let calls: String = (0..1 + file % 24).map(call).collect();
        let project = ["Api", "Tests"][file % 2];
        checkout.write(
            &format!("{project}/F{file:02}.cs"),
            format!("class F{file} {{ void Run(Shop.Cart cart, dynamic any) {{\n{calls}any.Add(1); }} }}"),
        );
    }
    checkout
}

/// Every page of an answer, following `next`.
fn pages(client: &mut Client, tool: &str, mut arguments: Value) -> Vec<String> {
    let mut pages = Vec::new();
    while !arguments.is_null() {
        let page = client.call(tool, arguments);
        arguments = match serde_json::from_str::<Value>(&page) {
            Ok(mut json) => json["next"].take(),
            Err(_) => page
                .rsplit_once("\nnext: ")
                .map_or(Value::Null, |(_, next)| serde_json::from_str(next).unwrap()),
        };
        pages.push(page);
    }
    pages
}

#[test]
fn pages_joined_equal_the_unpaged_answer_and_keep_their_budget() {
    let mut random = fastrand::Rng::with_seed(1);
    let checkout = busy_shop(&mut random);
    let mut client = checkout.serve(&[]);
    let questions = [
        ("find_references", "symbol", "Cart.Add(int)", &["references", "unresolved"][..]),
        ("find_callers", "symbol", "Cart.Add(int)", &["callers", "unresolved"]),
        ("find_symbols", "pattern", "*", &["symbols"]),
    ];
    for (tool, name, value, lists) in questions {
        let command = tool.replace('_', "-");
        let whole: Value =
            serde_json::from_str(&checkout.run(&[&command, value, "--json"]).stdout).unwrap();
        let whole_text = checkout.run(&[&command, value]).stdout;
        assert!(whole["next"].is_null());
        for _ in 0..3 {
            let budget = random.usize(4096..9000);
            let json = pages(
                &mut client,
                tool,
                json!({name: value, "maxOutputBytes": budget, "format": "json"}),
            );
            assert!(json.len() > 1 && json.iter().all(|page| page.len() <= budget));
            for list in lists {
                let items = |page: &String| {
                    serde_json::from_str::<Value>(page).unwrap()[list].as_array().unwrap().clone()
                };
                assert_eq!(
                    json.iter().flat_map(items).collect::<Value>(),
                    whole[list],
                    "{tool} {list}"
                );
            }
            let text = pages(&mut client, tool, json!({name: value, "maxOutputBytes": budget}));
            assert!(text.iter().all(|page| page.len() <= budget));
            assert_eq!(entry_lines(&text.join("\n")), entry_lines(&whole_text), "{tool}");
        }
    }
}

/// The lines that start with a position.
fn entry_lines(text: &str) -> Vec<&str> {
    text.lines()
        .filter(|line| {
            line.starts_with(' ') && line.trim_start().starts_with(|c: char| c.is_ascii_digit())
        })
        .collect()
}

#[test]
fn an_answer_fits_what_clients_show_by_default() {
    let checkout = busy_shop(&mut fastrand::Rng::with_seed(2));
    checkout.write(
        "Api/Aa.cs",
        format!("class A{{void M(Shop.Cart c){{\n{}}}}}", "c.Add(1);\n".repeat(400)),
    );
    let mut client = checkout.serve(&[]);
    let all = pages(&mut client, "find_references", json!({"symbol": "Cart.Add(int)"}));
    assert!(all.iter().all(|page| page.len() <= 8000 && page.lines().count() <= 256));
    check(all[0].lines().nth(2).unwrap(), expect!["by project: Api 610, Tests 229, Shop 1"]);

    let large =
        client.call("find_references", json!({"symbol": "Cart.Add(int)", "maxOutputBytes": 40000}));
    assert!(large.len() <= 16384);
    check(
        large.lines().find(|line| line.contains("reduced")).unwrap(),
        expect!["maxOutputBytes reduced from 40000 to 16384: set allowLargeOutput"],
    );
    let allowed = client.call(
        "find_references",
        json!({"symbol": "Cart.Add(int)", "maxOutputBytes": 40000, "allowLargeOutput": true}),
    );
    assert!((16385..=40000).contains(&allowed.len()));
}

#[test]
fn one_huge_entry_is_shortened_to_fit() {
    let checkout = Checkout::of(&format!("class A{} {{}}", "a".repeat(20_000)));
    let long_run = regex::Regex::new("a{100,}").unwrap();
    let pages = cases(["text", "json"], |format| {
        let arguments = json!({"pattern": "Aaa", "maxOutputBytes": 4096, "format": format});
        let page = checkout.call("find_symbols", arguments);
        assert!(page.len() <= 4096, "{page}");
        long_run.replace_all(&page, "<many a>").into_owned()
    });
    check(
        &pages,
        expect![[r#"
            > text
            1 symbol, complete
            Code.cs
              1:7 class A<many a>…
            > json
            {"total":1,"complete":true,"symbols":[{"id":"T:A<many a>…","name":"A<many a>…","kind":"class","file":"Code.cs","line":1,"column":7,"project":"App","signature":"class A<many a>…"}],"shortened":true,"snapshotVersion":"<hash>","next":null}
        "#]],
    );
}

#[test]
fn a_continuation_holds_across_processes_and_resumes_after_an_edit() {
    let checkout = busy_shop(&mut fastrand::Rng::with_seed(3));
    let first =
        checkout.call_json("find_references", json!({"symbol": "Cart.Add(int)", "maxResults": 12}));
    let second = checkout.call_json("find_references", first["next"].clone());
    assert_eq!(second["references"][0]["file"], "Api/F06.cs");

    checkout.remove("Api/F02.cs");
    let error = checkout.call_json("find_references", first["next"].clone());
    assert_eq!(error["code"], "content_changed");
    let resumed = checkout.call_json("find_references", error["next"].clone());
    assert_eq!(
        (&resumed["references"][0]["file"], &resumed["references"][0]["line"]),
        (&json!("Api/F06.cs"), &json!(2))
    );
    check(
        &checkout.call("find_references", json!({"symbol": "Cart", "offset": 9999})),
        expect![[r#"
            invalid_argument: `offset` is 9999, but the answer has 43 entries
            Take the arguments of `next`, or leave `offset` out."#]],
    );
}

#[test]
fn filters_say_what_they_hid() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let filters = [
        ("projectFilter", "api"),
        ("fileFilter", "Cart*s.cs"),
        ("fileFilter", "Shop\\Cart"),
        ("project", "Shop(net8.0)"),
    ];
    let mut answers = String::new();
    for (name, value) in filters {
        let answer =
            client.call("find_references", json!({"symbol": "Cart.Add(int)", name: value}));
        answers += &case(format!("{name} {value}"), &answer);
    }
    check(
        &answers,
        expect![[r#"
            > projectFilter api
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            2 references in 1 file (2 hidden by projectFilter), complete
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            > fileFilter Cart*s.cs
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            1 reference in 1 file (3 hidden by fileFilter), complete
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);
            > fileFilter Shop\Cart
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            1 reference in 1 file (3 hidden by fileFilter), complete
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            > project Shop(net8.0)
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            4 references in 3 files, complete
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);
        "#]],
    );
}

#[test]
fn a_summary_has_only_totals_and_counts() {
    let arguments = json!({"symbol": "Cart.Add(int)", "format": "summary"});
    check(
        &Checkout::shop().call("find_references", arguments),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            4 references in 3 files, complete
            by project: Api 2, Shop 1, Tests 1"#]],
    );
}

#[test]
fn each_row_names_its_member_or_the_type_that_declares_it() {
    let checkout = Checkout::of("class A { }\nclass B { A a;\nvoid M() {\nA x;\nA y; } }");
    let answer = checkout.call("find_references", json!({"symbol": "A"}));
    check(
        &answer,
        expect![[r#"
            A  Code.cs:1:7
            3 references in 1 file, complete
            Code.cs
              2:11 type  B  class B { A a;
              4:1 type  B.M  A x;
              5:1 type  B.M  A y; } }"#]],
    );
}
