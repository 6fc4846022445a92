//! The answer says what happened on disk: with bad arguments, other processes, signals and kills.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::check;

#[test]
fn a_call_that_fails_has_written_nothing() {
    let code = "class Till { int Open() => 1; }";
    let checkout = Checkout::of(code);
    let calls = [
        ("apply_patch", json!({"file": "Code.cs", "oldString": "1", "newString": "2"})),
        ("rename_symbol", json!({"symbol": "Till.Open", "newName": "Unlock", "applyEdits": true})),
        ("project_scan", json!({"output": "report.json"})),
        ("analyze_project", json!({"output": "report.json"})),
    ];
    for (tool, arguments) in calls {
        for (name, value, error) in [
            ("offset", json!(50), "invalid_argument"),
            ("expectedSnapshotVersion", json!("0"), "content_changed"),
        ] {
            let mut arguments = arguments.clone();
            arguments[name] = value;
            assert_eq!(checkout.call_json(tool, arguments)["code"], error, "{tool}");
            assert_eq!(checkout.read("Code.cs"), code);
            assert!(!checkout.root().join("report.json").exists());
        }
    }
}

const USERS: usize = 200;

/// Starts a rename of many files, and waits until the first has its new text.
fn rename_in_progress() -> (Checkout, std::process::Child) {
    let checkout = Checkout::of("public class A { public static void Go() { } }");
    for number in 0..USERS {
        checkout.write(
            &format!("Use{number}.cs"),
            format!("class Use{number} {{ void M() => A.Go(); }}"),
        );
    }
    let mut command = checkout.command(&["rename-symbol", "A.Go", "Leave", "--apply-edits"]);
    let mut process = command
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while !checkout.read("Code.cs").contains("Leave") && process.try_wait().unwrap().is_none() {}
    (checkout, process)
}

fn renamed_users(checkout: &Checkout) -> usize {
    (0..USERS).filter(|number| checkout.read(&format!("Use{number}.cs")).contains("Leave")).count()
}

#[test]
fn an_error_tells_of_the_files_that_were_put_back_before_it() {
    // The kill may come too late.
    let (checkout, _) = std::iter::repeat_with(rename_in_progress)
        .take(20)
        .map(|(checkout, mut process)| (checkout, process.kill().and_then(|()| process.wait())))
        .find(|(checkout, _)| renamed_users(checkout) < USERS)
        .unwrap();
    let error = checkout
        .call("rename_symbol", json!({"symbol": "A.Leave", "newName": "Part", "applyEdits": true}));
    // How far the rename got depends on when the kill came.
    let progress = regex::Regex::new(r"with [0-9]+ of 201 files written \(.*?\)").unwrap();
    check(
        &progress.replace(&error, "with <some> of 201 files written (<names>)"),
        expect![[r#"
            symbol_not_found: before this call, renaming A.Go to Leave was interrupted with <some> of 201 files written (<names>); they have been put back. Then: no symbol matches `A.Leave`
            Search with find_symbols, or see what loaded with project_overview."#]],
    );
    assert_eq!(renamed_users(&checkout), 0);
}

#[cfg(unix)]
mod signals {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;
    use crate::harness::{Client, project, reference, solution};

    fn terminate(id: u32) {
        kill(Pid::from_raw(id as i32), Signal::SIGTERM).unwrap();
    }

    fn leftovers(checkout: &Checkout) -> Vec<std::path::PathBuf> {
        let files = xtask::files::walk(checkout.root(), &[]).unwrap();
        files.into_iter().filter(|file| file.to_string_lossy().contains(".sharpsight")).collect()
    }

    #[test]
    fn a_signal_leaves_a_rename_whole_or_undone_as_the_exit_code_says() {
        let (checkout, mut process) = rename_in_progress();
        if process.try_wait().unwrap().is_none() {
            terminate(process.id());
        }
        let outcome = (process.wait().unwrap().code(), renamed_users(&checkout));
        assert!([(Some(0), USERS), (Some(130), 0)].contains(&outcome), "{outcome:?}");
        assert_eq!(leftovers(&checkout), Vec::<std::path::PathBuf>::new());
    }

    /// Sets fields to 1 through one solution, and terminates its server now and then. Gives those
    /// reported as written.
    fn patch_fields(
        checkout: &Checkout,
        solution: &str,
        fields: impl Iterator<Item = usize>,
        seed: u64,
    ) -> Vec<usize> {
        let (mut random, mut server, mut written) =
            (fastrand::Rng::with_seed(seed), None::<Client>, Vec::new());
        let mut last_call = Duration::ZERO;
        for field in fields {
            let client = server.get_or_insert_with(|| checkout.serve(&["--solution", solution]));
            let (old, new) = (format!("f{field} = 0"), format!("f{field} = 1"));
            let arguments =
                json!({"file": checkout.path("Lib/A.cs"), "oldString": old, "newString": new});
            let (started, is_terminated) = (std::time::Instant::now(), random.u8(..10) == 0);
            client.send("tools/call", json!({"name": "apply_patch", "arguments": arguments}));
            if is_terminated {
                std::thread::sleep(last_call.mul_f64(random.f64() * 1.2));
                terminate(client.process.id());
            }
            if client
                .response_unless_ended()
                .is_some_and(|response| response["result"]["isError"] == false)
            {
                written.push(field);
            }
            if is_terminated {
                client.process.wait().unwrap();
                server = None;
            } else {
                last_call = started.elapsed();
            }
        }
        written
    }

    fn assert_reports_equal_the_disk(count: usize) {
        let checkout = Checkout::empty();
        checkout.write(".git/HEAD", "");
        checkout.write("All.slnx", solution(&["Lib", "App"]));
        checkout.write("Lib/Lib.csproj", project(""));
        checkout.write("App/App.csproj", project(&reference("Lib")));
        // The fields are commented out, so that the time goes into writing, and not into checking.
        let fields: String = (0..count).map(|field| format!("// int f{field} = 0;\n")).collect();
        checkout.write("Lib/A.cs", format!("public class A {{\n{fields}}}\n"));

        let solutions = ["All.slnx", "Lib/Lib.csproj", "App/App.csproj"];
        let reported: BTreeSet<_> = std::thread::scope(|scope| {
            let checkout = &checkout;
            let work = |index: usize| {
                let fields = (index..count).step_by(solutions.len());
                scope.spawn(move || patch_fields(checkout, solutions[index], fields, index as u64))
            };
            [0, 1, 2].map(work).into_iter().flat_map(|worker| worker.join().unwrap()).collect()
        });
        let text = checkout.read("Lib/A.cs");
        let on_disk: BTreeSet<_> =
            (0..count).filter(|field| text.contains(&format!("int f{field} = 1;"))).collect();
        println!(
            "{} of {count} patches were reported as written, and {} are on disk",
            reported.len(),
            on_disk.len()
        );
        assert_eq!(reported, on_disk);
        assert!(reported.len() > count / 4);
        assert_eq!(leftovers(&checkout), Vec::<std::path::PathBuf>::new());
    }

    #[test]
    fn three_processes_write_exactly_the_patches_that_they_report() {
        assert_reports_equal_the_disk(150);
    }

    #[test]
    #[ignore = "takes some minutes"]
    fn three_processes_write_exactly_what_they_report_of_2000_patches() {
        assert_reports_equal_the_disk(2_000);
    }
}
