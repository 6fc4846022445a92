//! `hook`: an agent is told once of what it broke, and of nothing else.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, project, reference, solution};
use crate::snapshot::check;

const CART: &str = "public class Cart\n{\n    public void Add(int id) { }\n}\n";
const BROKEN_CART: &str = "public class Cart\n{\n    public void Add() { }\n}\n";
const TOLD: &str = "sharpsight: 1 new C# error\nApp/Till.cs:1:38 error CS1501";

fn git(checkout: &Checkout, line: &str) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(line.split(' '));
    assert!(git.current_dir(checkout.root()).output().unwrap().status.success(), "git {line}");
}

/// Two projects, with one error from before.
fn without_git() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("Shop.slnx", solution(&["Core", "App"]));
    checkout.write("Core/Core.csproj", project(""));
    checkout.write("App/App.csproj", project(&reference("Core")));
    checkout.write("Core/Cart.cs", CART);
    checkout.write("App/Till.cs", "class Till { void Scan(Cart c) => c. Add(7); }\n");
    checkout.write("App/Old.cs", "class Old { int Get() => missing; }\n");
    checkout
}

fn shop() -> Checkout {
    let checkout = without_git();
    for line in ["init -q -b main", "add .", "commit -qm start"] {
        git(&checkout, line);
    }
    checkout
}

/// What the hook prints for some bytes. It must succeed.
fn run(checkout: &Checkout, client: &str, input: &[u8]) -> String {
    let mut command = checkout.command(&["hook", client]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // A hook that refuses its command line does not read.
    drop(child.stdin.take().unwrap().write_all(input));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    String::from_utf8(output.stdout).unwrap()
}

struct Agent<'a> {
    checkout: &'a Checkout,
    session: &'a str,
    folder: String,
}

impl<'a> Agent<'a> {
    fn begin(checkout: &'a Checkout, session: &'a str) -> Self {
        let agent = Self { checkout, session, folder: checkout.path("") };
        assert_eq!(agent.send("UserPromptSubmit"), "");
        agent
    }

    fn send(&self, name: &str) -> String {
        let event =
            json!({"hook_event_name": name, "session_id": self.session, "cwd": self.folder});
        message_of(&run(self.checkout, "claude-code", event.to_string().as_bytes()))
    }

    fn step(&self) -> String {
        self.send("PostToolUse")
    }

    fn write(&self, file: &str, text: &str) -> String {
        self.checkout.write(file, text);
        self.step()
    }
}

fn message_of(output: &str) -> String {
    let output: Value = serde_json::from_str(output).unwrap_or_default();
    let text =
        output["reason"].as_str().or(output["hookSpecificOutput"]["additionalContext"].as_str());
    text.unwrap_or_default().to_owned()
}

#[test]
fn each_error_is_told_once_and_so_is_the_mending_of_the_last() {
    let [with_git, without] = [shop(), without_git()].map(|checkout| {
        let agent = Agent::begin(&checkout, "one");
        let mut answers =
            vec![agent.step(), agent.write("Core/Cart.cs", BROKEN_CART), agent.step()];
        answers
            .push(agent.write("App/Till.cs", "\nclass Till { void Scan(Cart c) => c.Add(7); }\n"));
        answers
            .push(agent.write("App/New.cs", "class New { int A() { int idle; return \"\"; } }\n"));
        answers.extend([agent.send("Stop"), agent.send("Stop")]);
        checkout.remove("App/New.cs");
        answers.extend([
            agent.step(),
            agent.write("Core/Cart.cs", CART),
            agent.step(),
            agent.send("Stop"),
        ]);
        let numbered = answers.iter().enumerate().map(|(index, it)| format!("{index}>{it}"));
        numbered.collect::<Vec<_>>().join("\n")
    });
    assert_eq!(with_git, without);
    check(
        &with_git,
        expect![[r#"
        0>
        1>sharpsight: 1 new C# error
        App/Till.cs:1:38 error CS1501 wrong number of arguments for Cart.Add()
        2>
        3>
        4>sharpsight: 1 new C# error, 1 new warning, 1 earlier error still open
        App/New.cs:1:40 error CS0029 string does not convert to int
        App/New.cs:1:27 warning CS0168 the local idle is never used
        5>sharpsight: your edits leave 2 new C# errors. Mend what you can, and tell the user of the rest
        App/New.cs:1:40 error CS0029 string does not convert to int
        App/Till.cs:2:37 error CS1501 wrong number of arguments for Cart.Add()
        6>
        7>
        8>sharpsight: the C# errors that your edits brought are all mended
        9>
        10>"#]],
    );
}

#[test]
fn what_was_broken_before_a_prompt_is_not_the_agents() {
    let checkout = shop();
    checkout.write("Core/Cart.cs", BROKEN_CART);
    let agent = Agent::begin(&checkout, "one");
    assert_eq!(agent.write("Core/Cart.cs", &format!("// A comment.\n{BROKEN_CART}")), "");
    checkout.write("App/ByUser.cs", "class ByUser : Nothing { }\n");
    assert_eq!([agent.send("UserPromptSubmit"), agent.step(), agent.send("Stop")], ["", "", ""]);
    // With no record of a start, all that differs from HEAD is new.
    let late = Agent { session: "two", ..agent };
    assert!(late.step().starts_with("sharpsight: 2 new C# errors"));
}

#[test]
fn a_branch_brings_no_news_and_a_commit_hides_none() {
    let checkout = with_other_branch();
    let agent = Agent::begin(&checkout, "one");
    git(&checkout, "checkout -q other");
    assert_eq!(agent.step(), "");
    checkout.write("Core/Cart.cs", BROKEN_CART);
    git(&checkout, "checkout -qb mine");
    git(&checkout, "commit -qam mine");
    assert!(agent.step().starts_with(TOLD));
    git(&checkout, "checkout -q main");
    assert_eq!([agent.step(), agent.send("Stop")], ["", ""]);
}

#[test]
fn of_two_agents_in_a_tree_only_the_first_to_see_an_error_is_held_up() {
    let checkout = shop();
    let (first, second) = (Agent::begin(&checkout, "one"), Agent::begin(&checkout, "two"));
    assert!(first.write("Core/Cart.cs", BROKEN_CART).starts_with(TOLD));
    assert!(second.step().ends_with("(from another agent's edit)"));
    assert_eq!(second.send("Stop"), "");
    assert!(first.send("Stop").starts_with("sharpsight: your edits leave 1 new C# error"));
}

#[test]
fn worktrees_are_kept_apart_and_a_subfolder_is_not() {
    let checkout = shop();
    git(&checkout, "worktree add -q .trees/other");
    let main = Agent::begin(&checkout, "one");
    let other = Agent { folder: checkout.path(".trees/other"), ..main };
    assert!(other.write(".trees/other/Core/Cart.cs", BROKEN_CART).starts_with(TOLD));
    assert_eq!(main.step(), "");
    let below = Agent { folder: checkout.path("Core"), ..main };
    assert!(below.write("Core/Cart.cs", BROKEN_CART).starts_with(TOLD));
}

#[test]
fn a_folder_without_csharp_is_silent_until_it_gets_some() {
    let checkout = Checkout::empty();
    let agent = Agent::begin(&checkout, "one");
    assert_eq!([agent.write("main.py", "print(1)\n"), agent.step()], ["", ""]);
    checkout.write("App/App.csproj", project(""));
    assert!(
        agent.write("App/A.cs", "class A : Nothing { }\n").contains("App/A.cs:1:11 error CS0246")
    );
}

#[test]
fn bad_input_and_a_damaged_store_are_passed_over() {
    let checkout = shop();
    let agent = Agent::begin(&checkout, "one");
    checkout.write("Core/Cart.cs", BROKEN_CART);
    let elsewhere = br#"{"hook_event_name": "PostToolUse", "cwd": "/no/such/folder"}"#;
    for input in [&b""[..], b"{", b"[1]", b"\xff\xfe\x00", br#"{"hook_event_name": 7}"#, elsewhere]
    {
        assert_eq!(run(&checkout, "codex", input), "");
    }
    assert_eq!(run(&checkout, "no-such-client", b"{}"), "");
    for file in xtask::files::walk(checkout.cache(), &[]).unwrap() {
        std::fs::write(checkout.cache().join(file), "damaged").unwrap();
    }
    assert!(agent.step().starts_with(TOLD));
}

#[test]
fn an_idle_session_expires() {
    let checkout = shop();
    Agent::begin(&checkout, "old");
    let files = || xtask::files::walk(checkout.cache(), &[]).unwrap();
    let old = files();
    for file in &old {
        let file = std::fs::File::options().write(true).open(checkout.cache().join(file)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3 * 24 * 60 * 60)).unwrap();
    }
    Agent::begin(&checkout, "new");
    assert_eq!(files().len(), old.len());
    assert!(files().iter().all(|file| !old.contains(file)));
}

#[test]
fn each_client_gets_its_own_form() {
    let checkout = shop();
    checkout.write("Core/Cart.cs", BROKEN_CART);
    let events = [
        ("codex", json!({"hook_event_name": "PostToolUse", "session_id": "a"})),
        ("codex", json!({"hook_event_name": "Stop", "session_id": "a", "stop_hook_active": true})),
        ("gemini", json!({"hook_event_name": "AfterTool", "session_id": "a2"})),
        ("copilot", json!({"toolName": "edit", "sessionId": "b"})),
        ("copilot", json!({"stopReason": "end_turn", "sessionId": "b"})),
        ("cursor", json!({"hook_event_name": "postToolUse", "conversation_id": "c"})),
        ("cursor", json!({"hook_event_name": "stop", "conversation_id": "c", "loop_count": 0})),
    ];
    let answers = events.map(|(client, event)| {
        let answer = run(&checkout, client, event.to_string().as_bytes());
        format!("{client}:{}", answer.split("sharpsight: ").next().unwrap())
    });
    check(
        &answers.join("\n"),
        expect![[r#"
            codex:{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"
            codex:
            gemini:{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"
            copilot:{"additionalContext":"
            copilot:
            cursor:{"additional_context":"
            cursor:"#]],
    );
}

#[test]
fn the_server_answers_a_hook_that_it_does_not_list() {
    let checkout = shop();
    let agent = Agent::begin(&checkout, "one");
    let mut server = checkout.serve(&["--tools", "core"]);
    let listed = server.request("tools/list", json!({})).to_string();
    assert!(!listed.contains(r#""name":"hook""#));
    let event = json!({"client": "claude-code", "event": "PostToolBatch", "session": "one", "cwd": agent.folder});
    assert_eq!(server.call("hook", event.clone()), "{}");
    checkout.write("Core/Cart.cs", BROKEN_CART);
    assert!(message_of(&server.call("hook", event.clone())).starts_with(TOLD));
    assert_eq!(agent.step(), "");
    checkout.write("Core/Cart.cs", CART);
    assert!(message_of(&server.call("hook", event)).ends_with("are all mended"));
}

/// A branch `other`, which has an error of its own.
fn with_other_branch() -> Checkout {
    let checkout = shop();
    git(&checkout, "checkout -qb other");
    checkout.write("App/Other.cs", "class Other : Nothing { }\n");
    for line in ["add .", "commit -qm other", "checkout -q main"] {
        git(&checkout, line);
    }
    checkout
}

#[test]
fn the_agents_errors_are_told_from_those_that_git_brings_in_the_same_step() {
    for line in ["rebase -q other", "merge -q --no-edit other"] {
        let checkout = with_other_branch();
        let agent = Agent::begin(&checkout, "one");
        checkout.write("Core/Cart.cs", BROKEN_CART);
        git(&checkout, "commit -qam mine");
        git(&checkout, line);
        assert!(agent.step().starts_with(TOLD), "{line}");
        git(&checkout, "checkout -q other");
        assert_eq!(agent.step(), "");
        git(&checkout, "checkout -q main");
        assert!(agent.step().starts_with(TOLD), "{line}");
        assert!(agent.send("Stop").starts_with("sharpsight: your edits leave 1 new C# error."));
    }
}

#[test]
fn the_users_errors_stay_the_users_through_a_stash_and_a_move() {
    let checkout = with_other_branch();
    checkout.write("Core/Cart.cs", BROKEN_CART);
    let agent = Agent::begin(&checkout, "one");
    checkout.write("App/Old.cs", "class Old : ByUser { }\n");
    agent.send("UserPromptSubmit");
    for line in [
        "stash -q",
        "stash pop -q",
        "stash -q",
        "checkout -q other",
        "stash pop -q",
        "mv App/Old.cs App/Moved.cs",
    ] {
        git(&checkout, line);
        assert_eq!([agent.step(), agent.send("Stop")], ["", ""], "{line}");
    }
}

#[test]
fn files_that_git_does_not_watch_are_checked() {
    let checkout = shop();
    checkout.write(".gitignore", "Logs/\n");
    checkout.write("App/Logs/Before.cs", "class Before : Nothing { }\n");
    git(&checkout, "update-index --skip-worktree Core/Cart.cs");
    let agent = Agent::begin(&checkout, "one");
    assert!(agent.write("Core/Cart.cs", BROKEN_CART).starts_with(TOLD));
    let told = agent.write("App/Logs/Writer.cs", "class Writer : Nothing { }\n");
    assert!(
        told.starts_with(
            "sharpsight: 1 new C# error, 1 earlier error still open\nApp/Logs/Writer.cs"
        ),
        "{told}"
    );
}

#[test]
fn broken_project_files_are_told() {
    let checkout = shop();
    let agent = Agent::begin(&checkout, "one");
    let mut answers = vec![agent.write("Directory.Build.props", "<Project>")];
    checkout.remove("Directory.Build.props");
    answers.extend([agent.step(), agent.write("Shop.slnx", "<Solution"), agent.step()]);
    answers.push(agent.write("Shop.slnx", &solution(&["Core", "App"])));
    check(
        &answers.join("|\n").replace(&checkout.path(""), ""),
        expect![[r#"
            sharpsight: 1 new C# error
            error: Directory.Build.props is not valid: the root node was opened but never closed|
            sharpsight: the C# errors that your edits brought are all mended|
            sharpsight: 1 new C# error
            error: nothing is checked while the solution does not load: Shop.slnx is not valid: the document does not have a root node|
            |
            sharpsight: the C# errors that your edits brought are all mended"#]],
    );
}

#[test]
fn an_agent_that_leaves_its_folder_keeps_its_solution_and_odd_output_hides_nothing() {
    let (checkout, elsewhere) = (shop(), Checkout::empty());
    Agent::begin(&checkout, "one");
    checkout.write("Core/Cart.cs", BROKEN_CART);
    let event = json!({"hook_event_name": "PostToolUse", "session_id": "one", "cwd": elsewhere.path(""), "tool_response": "CUT"});
    let event = event.to_string().replace("CUT", r"\ud83d");
    assert!(message_of(&run(&checkout, "codex", event.as_bytes())).starts_with(TOLD));
    assert_eq!(checkout.run(&["--no-such-flag", "hook", "gemini"]).code, 0);
}

#[test]
fn a_type_or_a_using_reaches_the_files_that_never_spell_it() {
    let make = "using Paper;\nnamespace Shop;\npublic static class Make { public static Item One() => null; }\n";
    let edits = [
        ("Core/Hiding.cs", "namespace Shop; public class Item { }".to_owned()),
        ("Core/Make.cs", make.replace("Paper", "New")),
        ("Core/Moved.cs", "namespace Paper { public static class More { public static void Size(this Item it) { } } }".to_owned()),
        ("Core/Space.cs", "namespace Shop.Item { }".to_owned()),
    ];
    let mut answers = Vec::new();
    for (file, text) in edits {
        let checkout = without_git();
        checkout.write("Core/Make.cs", make);
        let items = "namespace Paper { public class Item { } public static class Sizes { public static int Size(this Item it) => 0; } }";
        checkout.write(
            "Core/Items.cs",
            format!("{items}\nnamespace New {{ public class Item {{ }} }}\n"),
        );
        checkout.write(
            "App/Use.cs",
            "using Paper;\nclass Use { int Get() => Shop.Make.One().Size(); }\n",
        );
        answers.push(Agent::begin(&checkout, "one").write(file, &text));
    }
    check(
        &answers.join("\n"),
        expect![[r#"
            sharpsight: 1 new C# error
            App/Use.cs:2:26 error CS1929 Shop.Item has no member Size, and Sizes.Size(Item) extends Paper.Item
            sharpsight: 1 new C# error
            App/Use.cs:2:26 error CS1929 New.Item has no member Size, and Sizes.Size(Item) extends Paper.Item
            sharpsight: 1 new C# error
            App/Use.cs:2:42 error CS0121 ambiguous between Sizes.Size(Item), More.Size(Item)
            sharpsight: 1 new C# error
            Core/Make.cs:3:42 error CS0118 Item is a namespace here, not a type"#]],
    );
}
