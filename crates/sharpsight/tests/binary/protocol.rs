//! MCP as clients speak it.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, Client, text_of};
use crate::snapshot::{cases, check, check_shop_references};

fn add() -> Value {
    json!({"symbol": "Cart.Add(int)"})
}

/// What each request carries in the revision that has no `initialize`.
fn inline_meta(capabilities: Value) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    })
}

fn file_uri(path: &str) -> String {
    format!(
        "file:///{}",
        path.replace('\\', "/").trim_start_matches('/').replace(' ', "%20").replace(':', "%3A")
    )
}

fn tool_names(client: &mut Client) -> Vec<String> {
    let list = client.request("tools/list", json!({}));
    list["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_revision_with_a_handshake_is_served() {
    let checkout = Checkout::shop();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut client = Client::start(checkout.command(&[]));
        let result = client.initialize(version, json!({}));
        assert_eq!(result["protocolVersion"], version);
        assert_eq!(result["serverInfo"]["name"], "sharpsight");
        assert!((1..=2048).contains(&result["instructions"].as_str().unwrap().len()));
        check_shop_references(&client.call("find_references", add()));
    }
}

#[test]
fn the_newest_revision_needs_no_handshake() {
    let checkout = Checkout::shop();
    let mut client = Client::start(checkout.command(&[]));
    let meta = inline_meta(json!({}));
    let discovered = client.request("server/discover", json!({"_meta": meta}));
    assert!(discovered["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
    let list = client.request("tools/list", json!({"_meta": meta}));
    assert!(
        list["resultType"] == "complete"
            && list["ttlMs"].is_u64()
            && list["cacheScope"].is_string(),
        "{list}"
    );
    let result = client.request(
        "tools/call",
        json!({"_meta": meta, "name": "find_references", "arguments": add()}),
    );
    check_shop_references(&text_of(&result));
}

#[test]
fn probes_before_and_after_the_handshake_are_survived() {
    let checkout = Checkout::shop();
    let mut client = Client::start(checkout.command(&[]));
    client.request("server/discover", json!({"_meta": inline_meta(json!({}))}));
    let bare = client.send("server/discover", json!({}));
    assert_eq!(client.response()["id"], bare);
    client.initialize("2025-06-18", json!({}));
    assert_eq!(
        client.request("resources/templates/list", json!({}))["resourceTemplates"],
        json!([])
    );
    assert_eq!(client.request("resources/list", json!({}))["resources"], json!([]));
    assert_eq!(client.request("prompts/list", json!({}))["prompts"], json!([]));
    client.send_line("{ not json");
    assert_eq!(client.request("ping", json!({})), json!({}));
}

fn assert_flat(schema: &Value) {
    assert!(schema["type"].is_string(), "{schema}");
    for keyword in ["anyOf", "oneOf", "allOf", "$ref", "format"] {
        assert!(schema.get(keyword).is_none(), "{schema}");
    }
    let properties = schema
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(|map| map.values());
    properties.chain(schema.get("items")).for_each(assert_flat);
}

#[test]
fn tools_are_few_short_flat_and_annotated() {
    let checkout = Checkout::empty();
    let list = checkout.serve(&["--structured"]).request("tools/list", json!({}));
    let tools = list["tools"].as_array().unwrap();
    assert!((7..=40).contains(&tools.len()));
    for tool in tools {
        assert!(tool["name"].as_str().unwrap().len() <= 30 && tool["title"].is_string());
        assert_flat(&tool["inputSchema"]);
        assert_flat(&tool["outputSchema"]);
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{tool}");
        }
        assert!(
            tool["name"] == "reload_workspace"
                || tool["description"].as_str().unwrap().contains("grep"),
            "{tool}"
        );
    }
    let size = |set: &str| {
        checkout.serve(&["--tools", set]).request("tools/list", json!({})).to_string().len()
    };
    assert!(size("all") <= 32_000 && size("core") <= 12_000);
}

#[test]
fn the_set_of_tools_can_be_chosen() {
    let checkout = Checkout::shop();
    check(
        &tool_names(&mut checkout.serve(&["--tools", "core"])).join("\n"),
        expect![[r#"
            project_overview
            find_symbols
            get_symbol_detail
            get_source_text
            inspect_file
            search_source
            find_references
            find_implementations
            find_callers
            get_member_context
            get_diagnostics
            rename_symbol"#]],
    );
    let mut client = checkout.serve(&["--tools", "find_callers,find_symbols", "--read-only"]);
    assert_eq!(tool_names(&mut client), ["find_symbols", "find_callers"]);
    let errors = cases(["find_references", "find_caller"], |tool| {
        client.send("tools/call", json!({"name": tool, "arguments": add()}));
        client.response()["error"].to_string()
    });
    check(
        &errors,
        expect![[r#"
            > find_references
            {"code":-32602,"message":"unknown_tool: this server has no tool named `find_references`. It exists, but --tools or --read-only leaves it out."}
            > find_caller
            {"code":-32602,"message":"unknown_tool: this server has no tool named `find_caller`. The nearest is `find_callers`."}
        "#]],
    );
}

#[test]
fn text_and_structured_content_are_each_whole() {
    let checkout = Checkout::shop();
    assert!(
        checkout.serve(&[]).result("find_references", add()).get("structuredContent").is_none()
    );
    let mut client = checkout.serve(&["--structured"]);
    let result = client.result("find_references", add());
    assert_eq!(text_of(&result), checkout.call("find_references", add()));
    assert_eq!(result["structuredContent"], checkout.call_json("find_references", add()));
    let failed = client.result("find_references", json!({"symbol": "Nothing"}));
    assert_eq!(failed["structuredContent"]["code"], "symbol_not_found");
    check(
        &text_of(&failed),
        expect![[r#"
            symbol_not_found: no symbol matches `Nothing`
            Search with find_symbols, or see what loaded with project_overview."#]],
    );
}

#[test]
fn declared_output_fields_have_their_declared_types() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&["--structured"]);
    let is_listed = |name: &str| {
        name.starts_with("run_dotnet") || ["review_changes", "compare_snapshots"].contains(&name)
    };
    for tool in client.request("tools/list", json!({}))["tools"].as_array().unwrap() {
        let required = tool["inputSchema"]["required"][0].as_str();
        let arguments = match tool["name"].as_str() {
            Some("inspect_file" | "get_source_text" | "fix_code") => {
                json!({"file": "Shop/Cart.cs"})
            }
            Some("inspect_context") => json!({"files": ["Shop/Cart.cs"]}),
            Some("graph_path_find") => json!({"from": "CartController", "to": "Cart"}),
            Some("preview_rename" | "rename_symbol") => {
                json!({"symbol": "Cart.Count", "newName": "Size"})
            }
            Some("apply_patch") => {
                json!({"file": "Shop/Cart.cs", "oldString": "buying", "newString": "taking"})
            }
            Some("extract_method") => {
                json!({"file": "Shop/Cart.cs", "startLine": 1, "endLine": 1, "newName": "Part"})
            }
            Some("move_symbol") => json!({"symbol": "IBasket", "namespace": "Shop.Baskets"}),
            Some("delete_symbol") => json!({"symbol": "IBasket"}),
            Some("change_signature") => json!({"symbol": "IBasket.Add", "parameters": ""}),
            Some("extract_interface") => json!({"symbol": "Cart"}),
            Some("inspect_package") => json!({"packageName": "System.Collections"}),
            Some("decompile") => json!({"symbol": "System.String.Trim()"}),
            // These need git, an SDK or stored reports, and their own tests read their fields.
            Some(name) if is_listed(name) => continue,
            _ => required.map_or(json!({}), |name| json!({name: "IBasket.Add"})),
        };
        let result = client.result(tool["name"].as_str().unwrap(), arguments);
        assert_ne!(result["isError"], true, "{}: {result}", tool["name"]);
        let answer = &result["structuredContent"];
        for (field, schema) in tool["outputSchema"]["properties"].as_object().unwrap() {
            let actual = match &answer[field] {
                Value::Null if field == "deletable" => continue,
                Value::Null => "absent",
                Value::Bool(_) => "boolean",
                Value::Number(_) => "integer",
                Value::String(_) => "string",
                Value::Array(_) => "array",
                Value::Object(_) => "object",
            };
            assert_eq!(schema["type"], actual, "{} {field}", tool["name"]);
        }
    }
}

#[test]
fn arguments_in_strings_are_coerced() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let typed = json!({"symbol": "Cart.Add(int)", "includeTests": false, "maxResults": 2, "kinds": ["call"]});
    let stringly = json!({"symbol": "Cart.Add(int)", "includeTests": "false", "maxResults": "2", "kinds": "[\"call\"]", "project": null});
    let answer = client.call("find_references", stringly);
    check(
        &answer,
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            3 references in 2 files (1 hidden by includeTests), complete
            by project: Api 2, Shop 1
            showing 1-2 of 3
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            next: {"symbol":"Cart.Add(int)","includeTests":false,"maxResults":2,"kinds":["call"],"offset":2,"expectedSnapshotVersion":"<hash>:0:Shop/Cart.cs"}"#]],
    );
    assert_eq!(answer, client.call("find_references", typed));
}

#[test]
fn bad_arguments_are_named() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let bad = [
        json!({"symbol": "Cart", "max_result": 1}),
        json!({}),
        json!({"symbol": "Cart", "maxOutputBytes": 10}),
        json!({"symbol": "Cart", "kinds": ["cal"]}),
        json!({"symbol": "Cart", "fileFilter": "*[.cs"}),
    ];
    check(
        &cases(bad, |arguments| client.error("find_references", arguments.clone())),
        expect![[r#"
            > {"symbol":"Cart","max_result":1}
            unknown_argument: find_references has no argument `max_result`
            The nearest is `maxResults`. It takes symbol, project, kinds, directOnly, projectFilter, fileFilter, includeTests, maxResults, solution, format, maxOutputBytes, allowLargeOutput, offset, expectedSnapshotVersion.
            > {}
            missing_argument: find_references needs `symbol`
            Cart.Add(int) or file.cs:line[:col]
            > {"symbol":"Cart","maxOutputBytes":10}
            invalid_argument: `maxOutputBytes` cannot be 10
            It takes an integer from 4096 to 65536.
            > {"symbol":"Cart","kinds":["cal"]}
            invalid_argument: `kinds` cannot be ["cal"]
            It takes a list of call, method-group, write, read, attribute, base, new, type, using, nameof, doc.
            > {"symbol":"Cart","fileFilter":"*[.cs"}
            invalid_argument: `fileFilter` is not a valid glob: unclosed character class; missing ']'
            Use a glob such as src/**/*Controller.cs, or plain text with no `*`.
        "#]],
    );
}

#[test]
fn client_roots_are_decoded_and_followed() {
    let (elsewhere, checkout) = (Checkout::empty(), Checkout::empty());
    checkout.write_shop("my shop/");
    let other = Checkout::of("class Other {}");
    let mut client = Client::start(elsewhere.command(&[]));
    client.roots = vec![file_uri(&checkout.path("my shop"))];
    client.initialize("2025-06-18", json!({"roots": {"listChanged": true}}));
    check_shop_references(&client.call("find_references", add()));
    client.roots = vec![file_uri(&other.path(""))];
    client.notify("notifications/roots/list_changed", json!({}));
    check(
        &client.call("find_symbols", json!({"pattern": "Other"})),
        expect![[r#"
            1 symbol, complete
            Code.cs
              1:7 class Other"#]],
    );
}

#[test]
fn the_newest_revision_is_asked_for_roots_through_the_call() {
    let (elsewhere, checkout) = (Checkout::empty(), Checkout::shop());
    let mut client = Client::start(elsewhere.command(&[]));
    let mut call = json!({"_meta": inline_meta(json!({"roots": {}})), "name": "find_references", "arguments": add()});
    let question = client.request("tools/call", call.clone());
    assert_eq!(question["inputRequests"]["roots"]["method"], "roots/list");
    call["inputResponses"] = json!({"roots": {"roots": [{"uri": file_uri(&checkout.path(""))}]}});
    check_shop_references(&text_of(&client.request("tools/call", call)));
}

#[test]
fn calls_overlap_report_progress_and_can_be_cancelled() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let call =
        json!({"name": "find_references", "arguments": add(), "_meta": {"progressToken": "first"}});
    let mut waiting: Vec<_> = (0..4).map(|_| client.send("tools/call", call.clone())).collect();
    let cancelled = waiting.pop().unwrap();
    client.notify("notifications/cancelled", json!({"requestId": cancelled}));
    while !waiting.is_empty() {
        let response = client.response();
        if response["id"] != cancelled {
            check_shop_references(&text_of(&response["result"]));
            waiting.retain(|id| response["id"] != *id);
        }
    }
    let progress = &client.notifications[0];
    assert!(
        progress["method"] == "notifications/progress"
            && progress["params"]["progressToken"] == "first"
    );
}

#[test]
fn the_server_ends_when_stdin_closes() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    client.close_stdin();
    assert!(client.has_ended());
    assert!(client.process.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn the_server_ends_when_its_parent_dies_with_stdin_still_open() {
    let checkout = Checkout::empty();
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", "\"$0\"; true", env!("CARGO_BIN_EXE_sharpsight")])
        .current_dir(checkout.root());
    let mut client = Client::start(shell);
    client.initialize("2025-06-18", json!({}));
    client.process.kill().unwrap();
    assert!(client.has_ended());
}

#[test]
fn a_bad_line_is_answered_and_a_batch_comes_back_whole() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    client.send_line("not json");
    assert_eq!(client.response()["error"]["code"], -32700);
    let call = json!({"jsonrpc": "2.0", "id": "call", "method": "tools/call", "params": {"name": "find_references", "arguments": add()}});
    client.send_line(
        &json!([call, {"jsonrpc": "2.0", "id": "ping", "method": "ping"}, 7]).to_string(),
    );
    let mut ids: Vec<_> =
        client.response().as_array().unwrap().iter().map(|it| it["id"].to_string()).collect();
    ids.sort();
    assert_eq!(ids, ["\"call\"", "\"ping\"", "null"]);
}

#[test]
fn a_request_is_taken_up_to_its_limit_and_refused_past_it() {
    let checkout = Checkout::empty();
    let mut client = checkout.serve(&[]);
    let request = r#"{"jsonrpc":"2.0","id":"big","method":"ping","params":{}}"#;
    for (bytes, is_refused) in [((16 << 20) + 1, true), (16 << 20, false)] {
        client.send_line(&format!("{request}{}", " ".repeat(bytes - request.len())));
        let response = client.response();
        assert_eq!((&response["id"], response["error"].is_object()), (&json!("big"), is_refused));
    }
}

#[test]
fn a_request_that_cannot_be_read_is_answered_under_its_id() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    for (id, pattern, code) in
        [(71, "x".repeat(17 << 20), -32600), (72, r"x\ud83d".to_owned(), -32700)]
    {
        let params = format!(
            r#"{{"name": "search_source", "arguments": {{"id": 1, "pattern": "{pattern}"}}}}"#
        );
        client.send_line(&format!(
            r#"{{"method": "tools/call", "params": {params}, "jsonrpc": "2.0", "id": {id}}}"#
        ));
        let response = client.response();
        assert_eq!((&response["id"], &response["error"]["code"]), (&json!(id), &json!(code)));
    }
    assert_eq!(client.call_json("find_references", add())["total"], 4);
}
