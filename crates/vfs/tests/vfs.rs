//! Decoding, paths, overlays, the root and the record of reads.

use std::fs;
use std::path::{Path, PathBuf};

use sharpsight_vfs::{Cause, ChangeKind, CodePage, Overlay, Vfs, decode, path};

fn root() -> PathBuf {
    std::path::absolute("/repo").unwrap()
}

fn changes(vfs: &Vfs, base: &Path) -> Vec<(String, ChangeKind)> {
    vfs.changes().iter().map(|change| (path::relative(base, &change.path), change.kind)).collect()
}

fn walk(vfs: &Vfs, base: &Path) -> Vec<String> {
    let mut files = Vec::new();
    vfs.walk(base, |_| true, |folder, name| files.push(path::relative(base, &folder.join(name))));
    files
}

#[test]
fn every_encoding_decodes_and_encodes_back() {
    let text = "class Größe { } // 😀\r\n";
    let marked = format!("\u{feff}{text}");
    let page = |number| CodePage::numbered(number).unwrap();
    let legacy = |number, charset: &'static encoding_rs::Encoding, text| {
        (page(number), charset.encode(text).0.into_owned(), text, charset.name())
    };
    let cases = [
        (CodePage::UTF8, text.into(), text, "UTF-8"),
        // A byte order mark wins over the code page.
        (page(1252), marked.clone().into(), text, "UTF-8"),
        (page(1252), marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), text, "UTF-16LE"),
        (
            CodePage::UTF8,
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text,
            "UTF-16BE",
        ),
        (page(1200), text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text, "UTF-16LE"),
        legacy(1252, encoding_rs::WINDOWS_1252, "class Größe { } // für später"),
        legacy(1251, encoding_rs::WINDOWS_1251, "class Заказ { } // список товаров"),
        legacy(
            932,
            encoding_rs::SHIFT_JIS,
            "class 注文 { string s = \"表示する\"; } // ソースの説明",
        ),
    ];
    for (code_page, bytes, text, name) in cases {
        let decoded = code_page.decode(&bytes);
        assert_eq!(
            (&*decoded.text, decoded.encoding.name(), decoded.has_bad_bytes),
            (text, name, false)
        );
        assert_eq!(decoded.encoding.encode(text), Some(bytes));
    }
}

#[test]
fn one_bad_byte_leaves_the_rest_as_utf8() {
    let decoded = decode(&[b"// \xA9\n", "Größe".as_bytes()].concat());
    assert_eq!((&*decoded.text, decoded.has_bad_bytes), ("// \u{fffd}\nGröße", true));
}

#[test]
fn a_code_page_refuses_what_it_cannot_hold() {
    assert_eq!(CodePage::numbered(1252).unwrap().decode(b"// plain").encoding.encode("注文"), None);
}

#[test]
fn paths_take_either_separator() {
    let file = path::join(&root().join("App"), r"..\Common/.\A.cs");
    assert_eq!(file, root().join("Common").join("A.cs"));
    assert_eq!(path::relative(&root().join("App"), &file), "../Common/A.cs");
    assert!(path::has_drive(r"c:\x") && !path::has_drive("ab:/x"));
}

#[test]
fn only_a_unique_case_blind_match_is_found() {
    let vfs = Vfs::in_memory(
        ["été/A.cs", "été/b.cs", "été/B.cs"]
            .map(|name| (path::join(&root(), name), ""))
            .into_iter()
            .collect(),
    );
    let find =
        |name| vfs.find(&path::join(&root(), name)).map(|file| path::relative(&root(), &file));
    assert_eq!(
        ["ÉTÉ/a.CS", "Été/b.cs", "été/b.CS"].map(find),
        [Some("été/A.cs".into()), Some("été/b.cs".into()), None]
    );
}

#[test]
fn an_overlay_hides_the_disk_and_leaves_it_alone() {
    let folder = tempfile::tempdir().unwrap();
    let base = folder.path();
    for name in ["Gone.cs", "Kept.cs"] {
        fs::write(base.join(name), "disk").unwrap();
    }
    let mut overlay: Overlay =
        [(base.join("Kept.cs"), "memory"), (base.join("New").join("A.cs"), "")]
            .into_iter()
            .collect();
    overlay.delete(base.join("Gone.cs"));
    let vfs = Vfs::disk().with_overlay(overlay);
    assert_eq!(walk(&vfs, base), ["Kept.cs", "New/A.cs"]);
    assert_eq!(vfs.read_source(&base.join("Kept.cs")).unwrap().text, "memory");
    assert_eq!(vfs.read(&base.join("Gone.cs")).unwrap_err().cause, Cause::NotFound);
    assert_eq!(walk(&Vfs::disk(), base), ["Gone.cs", "Kept.cs"]);
}

#[test]
fn reads_listings_and_failed_probes_are_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (base, vfs) = (folder.path(), Vfs::disk());
    fs::write(base.join("A.cs"), "one").unwrap();
    assert!(
        vfs.read(&base.join("A.cs")).is_ok()
            && vfs.list(base).is_some()
            && !vfs.is_file(&base.join("B.cs"))
    );
    fs::write(base.join("A.cs"), "one").unwrap();
    assert_eq!(changes(&vfs, base), []);
    fs::rename(base.join("A.cs"), base.join("B.cs")).unwrap();
    let expected = [
        (".", ChangeKind::Listing),
        ("A.cs", ChangeKind::Content),
        ("B.cs", ChangeKind::Existence),
    ];
    assert_eq!(changes(&vfs, base), expected.map(|(name, kind)| (name.to_owned(), kind)));
    assert_eq!(changes(&vfs.without(&vfs.changes()), base), []);
}

/// A disk whose clock does not advance, so that only content tells an edit of the same size.
struct StoppedClock(std::time::SystemTime);

impl sharpsight_vfs::Source for StoppedClock {
    fn stamp(&self, path: &Path) -> Option<sharpsight_vfs::Stamp> {
        sharpsight_vfs::Disk.stamp(path).map(|stamp| sharpsight_vfs::Stamp {
            modified: self.0,
            changed: self.0,
            ..stamp
        })
    }

    fn read(&self, path: &Path, _: u64) -> std::io::Result<(Vec<u8>, sharpsight_vfs::Stamp)> {
        Ok((fs::read(path)?, self.stamp(path).unwrap()))
    }

    fn list(&self, path: &Path) -> std::io::Result<Vec<sharpsight_vfs::Entry>> {
        sharpsight_vfs::Disk.list(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        sharpsight_vfs::Disk.real_path(path)
    }
}

#[test]
fn a_recent_file_is_read_again_and_an_old_one_is_trusted() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("A.cs");
    let notices_edit = |time| {
        let vfs = Vfs::new(std::sync::Arc::new(StoppedClock(time)));
        fs::write(&file, "one").unwrap();
        vfs.read(&file).unwrap();
        fs::write(&file, "two").unwrap();
        !vfs.changes().is_empty()
    };
    assert!(notices_edit(std::time::SystemTime::now()));
    assert!(!notices_edit(std::time::UNIX_EPOCH));
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(sharpsight_vfs::MAX_TEXT_BYTES + 1).unwrap();
    assert!(matches!(
        Vfs::disk().read_source(file.path()).unwrap_err().cause,
        Cause::TooLarge { .. }
    ));
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_nothing_outside_the_root_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (inside, outside) = (folder.path().join("in"), folder.path().join("out"));
    for file in [inside.join("real/A.cs"), outside.join("B.cs")] {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
    }
    for (link, target) in [
        ("in/alias", "real"),
        ("in/real/up", ".."),
        ("in/self", "self"),
        ("in/shared", "../out"),
        ("out/back", "../in"),
    ] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(walk(&Vfs::disk(), &inside), ["real/A.cs", "shared/B.cs"]);
    let bounded = Vfs::disk().with_root(&inside);
    assert!(matches!(
        bounded.read_source(&inside.join("shared/B.cs")).unwrap_err().cause,
        Cause::OutsideRoot(_)
    ));
    assert!(
        bounded.check_root(&inside.join("shared/New.cs")).is_err()
            && bounded.check_root(&inside.join("New.cs")).is_ok()
    );
}

#[test]
fn file_uris_are_decoded() {
    let cases = [
        ("file:///home/caf%C3%A9", "/home/café"),
        ("file:/srv/code", "/srv/code"),
        ("FILE://localhost/srv/code", "/srv/code"),
        ("file:///srv/C#/a%2520b", "/srv/C#/a%20b"),
        ("file:///", "/"),
        ("file:///c%3A/My%20Code", "c:/My Code"),
        ("file://C:/code", "C:/code"),
        ("file://localhost/C:/code", "C:/code"),
        ("file://nas/share/code", "//nas/share/code"),
        ("file://localhost2/share", "//localhost2/share"),
        ("file:////nas/share/code", "//nas/share/code"),
        ("file://///nas/share/code", "//nas/share/code"),
    ];
    for (uri, expected) in cases {
        assert_eq!(path::from_file_uri(uri).as_deref(), Some(expected), "{uri}");
    }
    for other in ["untitled:one", "https://host/a", "/srv/code", "file:code", "file:///%FF"] {
        assert_eq!(path::from_file_uri(other), None, "{other}");
    }
}
