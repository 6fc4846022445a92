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
    let answer = PATH_IN_CHECKOUT.replace_all(answer, portable);
    let answer = VERSION.replace_all(&answer, "${before}<version>");
    let answer = SNAPSHOT_HASH.replace_all(&answer, "${before}<hash>");
    let answer = NUGET_MESSAGE.replace_all(&answer, "${before}<message>");
    answer.replace(env!("CARGO_BIN_EXE_sharpsight"), "<binary>")
}

/// Matches the versions of git and of sharpsight, as the doctor and a SARIF report give them.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let before = r#"git version |sharpsight |"sharpsight",\n *"version": ""#;
    Regex::new(&format!(r#"(?<before>{before})[0-9]+\.[^"\n]+"#)).unwrap()
});

/// Matches the hash of a solution's content, whose algorithm is the standard library's to change.
static SNAPSHOT_HASH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?<before>[sS]napshotVersion": ?")[0-9a-f]+"#).unwrap());

/// Matches the words that follow one of NuGet's codes, which are the SDK's to change.
static NUGET_MESSAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?<before>NU[0-9]{4} ).*").unwrap());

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
