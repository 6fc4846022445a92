//! Compares whole answers with recorded ones. `UPDATE_EXPECT=1 cargo test --workspace` records
//! them again; read the diff before you commit it.

use std::fmt::Display;
use std::sync::LazyLock;

use expect_test::{Expect, ExpectFile, expect_file};
use regex::{Captures, Regex};

#[track_caller]
pub fn check(answer: &str, expected: Expect) {
    expected.assert_eq(&normalised(answer));
}

/// Compares an answer that is too long to read inline with its file under `snapshots/`.
#[track_caller]
pub fn check_file(answer: &str, expected: ExpectFile) {
    let mut text = normalised(answer);
    if !text.ends_with('\n') {
        text.push('\n');
    }
    expected.assert_eq(&text);
}

/// Checks the references of `Cart.Add(int)` in `Checkout::shop`, which many tests ask for to show
/// that the server answers as usual.
#[track_caller]
pub fn check_shop_references(answer: &str) {
    check_file(answer, expect_file!["snapshots/shop/references_of_add.txt"]);
}

/// Labels an answer with its input, as one case of several in a snapshot.
pub fn case(input: impl Display, answer: &str) -> String {
    let heading = format!("> {input}");
    let answer = answer.strip_suffix('\n').unwrap_or(answer);
    format!("{}\n{answer}\n", heading.trim_end())
}

/// Joins the answers to several inputs, each under its input.
pub fn cases<T: Display>(
    inputs: impl IntoIterator<Item = T>,
    mut answer: impl FnMut(&T) -> String,
) -> String {
    inputs.into_iter().map(|input| case(&input, &answer(&input))).collect()
}

/// Gives the one answer that all the inputs must have.
#[track_caller]
pub fn common_answer<T: Display>(
    inputs: impl IntoIterator<Item = T>,
    mut answer: impl FnMut(&T) -> String,
) -> String {
    let mut inputs = inputs.into_iter();
    let first = inputs.next().unwrap();
    let common = normalised(&answer(&first));
    for input in inputs {
        assert_eq!(normalised(&answer(&input)), common, "`{input}` differs from `{first}`");
    }
    common
}

/// Replaces what differs between runs, machines and releases.
fn normalised(answer: &str) -> String {
    let portable = |path: &Captures| {
        // JSON doubles a backslash.
        let rest = path["rest"].replace(r"\\", "/").replace('\\', "/");
        format!("<checkout>{rest}")
    };
    let mut text = PATH_IN_CHECKOUT.replace_all(answer, portable).into_owned();
    for (pattern, placeholder) in VARYING.iter() {
        text = pattern.replace_all(&text, format!("${{1}}{placeholder}")).into_owned();
    }
    text.replace(env!("CARGO_BIN_EXE_sharpsight"), "<binary>")
}

/// Each pattern's group is the text before what varies, and stays.
static VARYING: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    let patterns = [
        // The doctor, a build and a SARIF report give the versions of programs.
        (r"(git version |sharpsight |, SDK )[0-9]+\.[^,\n]+", "<version>"),
        (r#"("sharpsight",\n *"version": ")[^"]+"#, "<version>"),
        // The algorithm of this hash is the standard library's to change.
        (r#"([sS]napshotVersion": ?")[0-9a-f]+"#, "<hash>"),
        // The words after one of NuGet's codes are the SDK's to change.
        ("(NU[0-9]{4} ).*", "<message>"),
        // A job's first line reads `failed, 2.5 s, Debug, SDK 10.0.100, job 4711-1`.
        ("(?m)^([a-z_]+, )[0-9.]+ s", "<duration>"),
        (r#"(job |"job":")[0-9]+-[0-9]+"#, "<id>"),
    ];
    patterns.map(|(pattern, placeholder)| (Regex::new(pattern).unwrap(), placeholder))
});

/// Matches an absolute path into any checkout. The temporary folder has two spellings where it is
/// reached through a link, as on macOS, and either separator on Windows.
static PATH_IN_CHECKOUT: LazyLock<Regex> = LazyLock::new(|| {
    let temporary = std::env::temp_dir();
    let [real, given] = [temporary.canonicalize().unwrap(), temporary].map(|folder| {
        let folder = folder.to_str().unwrap().trim_start_matches(r"\\?\");
        let parts = folder.trim_end_matches(['/', '\\']).split(['/', '\\']);
        parts.map(regex::escape).collect::<Vec<_>>().join(r"[/\\]+")
    });
    let root = format!(r"(?:{real}|{given})[/\\]+checkout[0-9A-Za-z]{{6}}");
    Regex::new(&format!(r"{root}(?<rest>(?:[/\\]+[0-9A-Za-z_.-]+)*)")).unwrap()
});
