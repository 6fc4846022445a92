//! Tests that a write is whole or undone, wherever it is interrupted.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use sharpsight_project::{LoadOptions, Solution};
use sharpsight_syntax::Span;
use sharpsight_vfs::{Boundary, Vfs};
use tempfile::TempDir;

use super::*;

const FILES: [&str; 3] = ["A.cs", "src/B.cs", "src/Old.cs"];
/// The journal, then four steps for the file that moves and three for each other, then the commit.
const STEPS: usize = 12;
const UTF8: u16 = 65001;

fn tree() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("src")).unwrap();
    for file in FILES {
        fs::write(folder.path().join(file), format!("class Old {{ }} // {file}\r\n")).unwrap();
    }
    folder
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    Vfs::disk().walk(
        folder,
        |_| true,
        |parent, name| {
            files.insert(
                path::relative(folder, &parent.join(name)),
                fs::read(parent.join(name)).unwrap(),
            );
        },
    );
    files
}

/// Runs `work` with the writer of a solution in `folder` that has no projects.
fn with_writer<T>(files: &Vfs, folder: &Path, work: impl FnOnce(&Writer) -> T) -> T {
    let mut boundary = Boundary::default();
    crate::fence::add_surroundings(&mut boundary, files, &LoadOptions::default(), folder);
    let options = LoadOptions { boundary: Some(boundary), ..LoadOptions::default() };
    let solution = Solution { directory: folder.to_owned(), ..Solution::default() };
    work(&Writer::new(Fence { files, options: &options, solution: &solution }))
}

fn write(files: &Vfs, folder: &Path, edits: &[FileEdit]) -> Result<(), WriteError> {
    with_writer(files, folder, |writer| writer.write("", edits, &|| false))
}

fn recover(folder: &Path) -> Result<Option<String>, WriteError> {
    with_writer(&Vfs::disk(), folder, |writer| writer.recover(&|| false))
}

fn replacing(text: &str, old: &str, new: &str) -> Vec<Replacement> {
    let span = |at: usize| Span::new(at as u32, (at + old.len()) as u32);
    text.match_indices(old)
        .map(|(at, _)| Replacement { span: span(at), text: new.to_owned() })
        .collect()
}

fn spliced(bytes: &[u8], code_page: u16, old: &str, new: &str) -> Result<Vec<u8>, Refusal> {
    let code_page = CodePage::numbered(code_page).unwrap();
    splice::splice(bytes, code_page, &replacing(&code_page.decode(bytes).text, old, new))
}

fn edit(path: PathBuf) -> FileEdit {
    let read = Vfs::disk().read_text(&path).unwrap();
    let operation = match path.ends_with("Old.cs") {
        true => Operation::MoveTo(path.with_file_name("New.cs")),
        false => Operation::Keep,
    };
    FileEdit {
        hash: read.hash,
        code_page: CodePage::UTF8,
        replacements: replacing(&read.text, "class Old", "class New"),
        operation,
        path,
    }
}

fn edits(folder: &Path) -> Vec<FileEdit> {
    FILES.iter().map(|file| edit(folder.join(file))).collect()
}

/// Writes the edits, and calls `interfere` before the step of that number.
fn write_with(
    folder: &Path,
    step: usize,
    interfere: impl Fn() -> io::Result<()>,
) -> Result<(), WriteError> {
    let steps = Cell::new(0);
    let go_on = || if steps.replace(steps.get() + 1) == step { interfere() } else { Ok(()) };
    with_writer(&Vfs::disk(), folder, |writer| {
        writer.write_while("renaming Old to New", &edits(folder), &go_on)
    })
}

fn refusal(files: &Vfs, folder: &Path, edits: &[FileEdit]) -> Refusal {
    write(files, folder, edits).unwrap_err().refusal
}

#[test]
fn a_failure_at_each_step_leaves_the_tree_as_it_was() {
    let folder = tree();
    let original = contents(folder.path());
    for step in 0..STEPS {
        let error = write_with(folder.path(), step, || Err(io::Error::other("the disk is full")))
            .unwrap_err();
        assert_eq!(error.refusal, Refusal::Failed("the disk is full".to_owned()));
        assert_eq!(contents(folder.path()), original, "at step {step}");
    }
    write_with(folder.path(), STEPS, || Err(io::Error::other("there is no such step"))).unwrap();
    let written = contents(folder.path());
    assert_eq!(written.keys().collect::<Vec<_>>(), ["A.cs", "src/B.cs", "src/New.cs"]);
    assert_eq!(written["src/New.cs"], b"class New { } // src/Old.cs\r\n");
}

#[test]
fn a_file_that_changes_during_the_write_keeps_its_change() {
    for step in 0..9 {
        let folder = tree();
        let mut expected = contents(folder.path());
        expected.insert("src/Old.cs".to_owned(), b"theirs".to_vec());
        let error = write_with(folder.path(), step, || {
            fs::write(folder.path().join("src/Old.cs"), "theirs")
        });
        assert_eq!(error.unwrap_err().refusal, Refusal::Stale);
        assert_eq!(contents(folder.path()), expected, "at step {step}");
    }
}

/// Runs the write in a copy of this process, which ends without any cleanup before a step.
fn kill_at(folder: &Path, step: usize) {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child
        .args(["--exact", "write::tests::a_kill_at_each_step_is_reported_and_then_settled"])
        .stdout(Stdio::null());
    assert_eq!(
        child.env("KILL_IN", folder).env("KILL_AT", step.to_string()).status().unwrap().code(),
        Some(9)
    );
}

#[test]
fn a_kill_at_each_step_is_reported_and_then_settled() {
    if let (Some(folder), Ok(step)) = (std::env::var_os("KILL_IN"), std::env::var("KILL_AT")) {
        write_with(Path::new(&folder), step.parse().unwrap(), || std::process::exit(9)).unwrap();
    }
    let finished = tree();
    write_with(finished.path(), STEPS, || Ok(())).unwrap();
    let finished = contents(finished.path());
    for (step, written) in [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 3].into_iter().enumerate() {
        let folder = tree();
        let original = contents(folder.path());
        kill_at(folder.path(), step);
        let killed = contents(folder.path());
        for (_, bytes) in killed.iter().filter(|(file, _)| file.ends_with(".cs")) {
            assert!(
                original.values().chain(finished.values()).any(|whole| whole == bytes),
                "at step {step}"
            );
        }
        let notice =
            interruption(folder.path()).map(|found| found.as_pending()).unwrap_or_default();
        let account =
            format!("renaming Old to New was interrupted with {written} of 3 files written");
        assert!(step == 0 || notice.starts_with(&account), "at step {step}: {notice}");
        assert_eq!(contents(folder.path()), killed);

        assert_eq!(recover(folder.path()).unwrap().is_some(), step > 0);
        assert_eq!(
            &contents(folder.path()),
            if step + 1 == STEPS { &finished } else { &original },
            "at step {step}"
        );
    }
}

#[test]
fn work_done_after_a_kill_is_not_undone() {
    let folder = tree();
    kill_at(folder.path(), 8);
    fs::write(folder.path().join("src/B.cs"), "by hand").unwrap();
    let notice = recover(folder.path()).unwrap().unwrap();
    assert!(
        notice.ends_with("(A.cs) and 1 changed since (src/B.cs); all are left as they are"),
        "{notice}"
    );
    let left = contents(folder.path());
    assert!(
        left.len() == 3 && left["A.cs"].starts_with(b"class New") && left["src/B.cs"] == b"by hand"
    );
}

#[test]
fn a_write_in_progress_is_no_interruption() {
    let folder = tree();
    let look = || {
        if interruption(folder.path()).is_some() {
            Err(io::Error::other("reported"))
        } else {
            Ok(())
        }
    };
    write_with(folder.path(), 8, look).unwrap();
}

#[test]
fn only_the_replaced_bytes_change() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let japanese =
        encoding_rs::SHIFT_JIS.encode("// 日本語のコメントです。これはテストです。\r\n").0;
    let surroundings: [(u16, &[u8], &[u8]); 5] = [
        (UTF8, b"\xEF\xBB\xBF// \xF0\x9F\x98\x80\r\n", b"\n\r"),
        (UTF8, b"\xEF\xBB\xBF// \xFF \xE2\x82", b"\xC3"),
        (UTF8, b"// caf\xE9 cr\xE8me\n", b" "),
        (1252, b"// caf\xE9 cr\xE8me\n", b" "),
        // The second of two codes for one character.
        (932, &[&japanese[..], b"// \x87\x90\r\n"].concat(), b"\r\n"),
    ];
    for (code_page, before, after) in surroundings {
        let [old, new] =
            ["Old", "Newer"].map(|name| [before, name.as_bytes(), after, name.as_bytes()].concat());
        assert_eq!(spliced(&old, code_page, "Old", "Newer").unwrap(), new);
    }
    let lone_surrogate = [0x00, 0xD8];
    let [old, new] = ["Old", "Größe"]
        .map(|name| [&utf16("\u{feff}// ")[..], &lone_surrogate, &utf16(name)].concat());
    assert_eq!(spliced(&old, UTF8, "Old", "Größe").unwrap(), new);
}

#[test]
fn a_code_page_refuses_what_it_lacks() {
    let old = b"class Old { } // caf\xE9 cr\xE8me";
    assert_eq!(
        spliced(old, 1252, "Old", "日本"),
        Err(Refusal::Encoding("windows-1252", "日".to_owned()))
    );
    assert_eq!(spliced(old, 1252, "Old", "Thé").unwrap(), b"class Th\xE9 { } // caf\xE9 cr\xE8me");
}

#[test]
fn a_bad_byte_is_not_overwritten_by_its_stand_in() {
    assert_eq!(
        spliced(b"// caf\xE9 one", UTF8, "caf\u{fffd} one", "caf\u{fffd} two"),
        Err(Refusal::BadBytes)
    );
}

#[test]
fn a_write_waits_for_one_that_reaches_its_files_through_another_solution() {
    let folder = tree();
    let src = folder.path().join("src");
    let theirs = [FileEdit {
        replacements: replacing("class Old", "Old", "Theirs"),
        ..edit(src.join("B.cs"))
    }];
    let second_write = || {
        // A write that did not have to wait would be done after fewer questions.
        let questions = Cell::new(0);
        let is_tired = || questions.replace(questions.get() + 1) > STEPS;
        let outcome =
            with_writer(&Vfs::disk(), &src, |writer| writer.write("", &theirs, &is_tired));
        assert_eq!(outcome.unwrap_err().refusal, Refusal::Stopped);
        Ok(())
    };
    write_with(folder.path(), 1, second_write).unwrap();
    assert_eq!(
        contents(folder.path()).keys().collect::<Vec<_>>(),
        ["A.cs", "src/B.cs", "src/New.cs"]
    );
}

#[test]
fn the_names_of_a_hard_linked_file_stay_one_file() {
    let folder = tree();
    let (file, twin) = (folder.path().join("A.cs"), folder.path().join("src/Twin.cs"));
    fs::hard_link(&file, &twin).unwrap();
    let original = contents(folder.path());
    write_with(folder.path(), STEPS - 1, || Err(io::Error::other("too late"))).unwrap_err();
    assert_eq!(contents(folder.path()), original);

    write(&Vfs::disk(), folder.path(), &[edit(file.clone()), edit(twin.clone())]).unwrap();
    assert!(same_file::is_same_file(&file, &twin).unwrap());
    assert_eq!(fs::read(&twin).unwrap(), b"class New { } // A.cs\r\n");
}

#[test]
fn files_that_are_stale_read_only_or_in_the_way_stop_the_whole_write() {
    let (folder, disk) = (tree(), Vfs::disk());
    let (root, last) = (folder.path(), folder.path().join("src/Old.cs"));
    let planned = edits(root);
    fs::write(&last, "class Old { int x; }").unwrap();
    assert_eq!(refusal(&disk, root, &planned), Refusal::Stale);

    fs::write(root.join("src/new.cs"), "").unwrap();
    assert_eq!(refusal(&disk, root, &edits(root)), Refusal::Exists);

    let mut permissions = fs::metadata(&last).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&last, permissions).unwrap();
    assert_eq!(refusal(&disk, root, &edits(root)), Refusal::ReadOnly);
    assert!(contents(root)["A.cs"].starts_with(b"class Old"));
}

#[test]
fn nothing_outside_the_root_or_in_another_worktree_is_written() {
    let (folder, disk) = (tree(), Vfs::disk());
    let (root, src) = (disk.real_path(folder.path()).unwrap(), folder.path().join("src"));
    assert!(matches!(refusal(&disk, &src, &edits(&root)), Refusal::OutsideBoundary));
    fs::create_dir_all(root.join(".git/worktrees/src")).unwrap();
    assert!(matches!(
        refusal(&Vfs::disk().with_root(&src), &src, &edits(&root)),
        Refusal::OutsideRoot(_)
    ));

    fs::write(root.join(".git/config"), "class Old").unwrap();
    assert_eq!(
        refusal(&disk, &root, &[edit(root.join(".git/config"))]),
        Refusal::NotTheUsers("git")
    );
    fs::write(src.join(".git"), "gitdir: ../.git/worktrees/src\n").unwrap();
    assert_eq!(refusal(&disk, &root, &edits(&root)), Refusal::OtherWorktree(root.join("src")));

    fs::write(src.join(".git"), "gitdir: ../.git/modules/src\n").unwrap();
    write(&disk, &root, &edits(&root)).unwrap();
}

#[test]
fn a_journal_that_names_a_file_elsewhere_is_not_followed() {
    let folder = tree();
    let (src, hash) =
        (folder.path().join("src"), content_hash(&fs::read(folder.path().join("A.cs")).unwrap()));
    let entry = Entry {
        file: "Taken.cs".to_owned(),
        new_name: Some("../A.cs".to_owned()),
        old_hash: 0,
        new_hash: hash,
        ..Entry::default()
    };
    Journal::begin(&src, &|| Ok(()))
        .unwrap()
        .record(&journal::Record { action: String::new(), entries: vec![entry] })
        .unwrap();
    assert!(matches!(recover(&src).unwrap_err().refusal, Refusal::OutsideBoundary));
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, disk) = (tree(), Vfs::disk());
    let (file, link) = (folder.path().join("A.cs"), folder.path().join("src/Link.cs"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("../A.cs", &link).unwrap();
    assert!(matches!(
        refusal(&disk, &folder.path().join("src"), &[edit(link.clone())]),
        Refusal::OutsideBoundary
    ));
    let other = FileEdit { replacements: Vec::new(), ..edit(link.clone()) };
    assert_eq!(refusal(&disk, folder.path(), &[edit(file.clone()), other]), Refusal::Linked);

    write(&disk, folder.path(), &[edit(link.clone()), edit(file.clone())]).unwrap();
    assert!(link.is_symlink() && fs::read(&file).unwrap().starts_with(b"class New"));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o750);
}

/// Creates a file in new folders, moves one out of `src`, and deletes the other file there.
fn operations(folder: &Path) -> Vec<FileEdit> {
    let with = |file: &str, operation| FileEdit { operation, ..edit(folder.join(file)) };
    vec![
        FileEdit::creation(&folder.join("new/deep/C.cs"), "class C { }".to_owned()),
        with("src/Old.cs", Operation::MoveTo(folder.join("lib/New.cs"))),
        with("src/B.cs", Operation::Delete),
    ]
}

#[test]
fn creations_moves_and_deletions_are_all_made_or_all_undone() {
    let folder = tree();
    let (root, original) = (folder.path(), contents(folder.path()));
    for failing in 0.. {
        let steps = Cell::new(0);
        let go_on = || match steps.replace(steps.get() + 1) == failing {
            true => Err(io::Error::other("the disk is full")),
            false => Ok(()),
        };
        if with_writer(&Vfs::disk(), root, |writer| {
            writer.write_while("", &operations(root), &go_on)
        })
        .is_ok()
        {
            assert!(failing > 8, "only {failing} steps could fail");
            break;
        }
        assert_eq!(contents(root), original, "at step {failing}");
        assert!(!root.join("new").exists() && !root.join("lib").exists(), "at step {failing}");
    }
    let written = contents(root);
    assert_eq!(written.keys().collect::<Vec<_>>(), ["A.cs", "lib/New.cs", "new/deep/C.cs"]);
    assert_eq!(written["lib/New.cs"], b"class New { } // src/Old.cs\r\n");
    assert!(!root.join("src").exists());
    let taken = [FileEdit::creation(&root.join("a.cs"), String::new())];
    assert_eq!(refusal(&Vfs::disk(), root, &taken), Refusal::Exists);
}
