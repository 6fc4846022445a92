//! Paths as projects and people write them. Nothing here touches a file.
//!
//! A *normal* path is absolute, uses the platform's separator, and has no `.` or `..` part.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

/// Resolves `written`, which may use either separator, against the folder `base`.
pub fn join(base: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    normalize(&base.join(written))
}

/// Removes `.` and `..` parts and a trailing separator, without following links.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => match normal.components().next_back() {
                Some(Component::Normal(_)) => {
                    normal.pop();
                }
                Some(Component::RootDir) => {}
                _ => normal.push(".."),
            },
            // Clients spell a drive in either case, and a path is often a key.
            Component::Prefix(prefix) if prefix.as_os_str().len() == 2 => {
                normal.push(prefix.as_os_str().to_ascii_uppercase());
            }
            other => normal.push(other),
        }
    }
    normal
}

/// `path` as seen from the folder `base`, with `/` as the separator: the form that answers use.
pub fn relative(base: &Path, path: &Path) -> String {
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return to_slashes(path);
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let parts: Vec<_> = up.chain(down).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// The path as text, with `/` as the separator.
pub fn to_slashes(path: &Path) -> String {
    // Checking for UTF-8 is much faster than repairing it.
    let text = path.to_str().map_or_else(|| path.to_string_lossy(), Into::into);
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The path that a `file:` URI names, with `/` as the separator, or `None` for any other text.
///
/// The answer is the same on every platform. A host is a network share, so `file://nas/code` is
/// `//nas/code`. Clients do not all escape what they should, so `#` and `?` are part of the path,
/// and a drive may stand where the host belongs, as in `file://C:/code`.
pub fn from_file_uri(uri: &str) -> Option<String> {
    let (scheme, escaped) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }
    let decoded = percent_decode_str(escaped).decode_utf8().ok()?;
    let after_slashes = decoded.trim_start_matches('/');
    let slashes = decoded.len() - after_slashes.len();
    let (is_share, rest) = match (slashes, after_slashes.split_once('/')) {
        (2, Some((host, rest))) if host.eq_ignore_ascii_case("localhost") => (false, rest),
        // A share is also written after an empty host, as in `file:////nas/code`.
        (2 | 4.., _) => (true, after_slashes),
        // There is no host in `file:/srv/code`, and an empty one in `file:///srv/code`.
        _ => (false, after_slashes),
    };
    if matches!(rest.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic()) {
        Some(rest.to_owned())
    } else if is_share {
        Some(format!("//{rest}"))
    } else if slashes > 0 {
        Some(format!("/{rest}"))
    } else {
        None
    }
}

/// The `file:` URI of an absolute path.
pub fn to_file_uri(path: &Path) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b':')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    let text = to_slashes(path);
    let start = match text.bytes().take_while(|&byte| byte == b'/').count() {
        0 => "file:///",
        1 => "file://",
        _ => "file:",
    };
    format!("{start}{}", percent_encoding::utf8_percent_encode(&text, ESCAPED))
}

/// Whether the text starts with a Windows drive, as `C:\` or `c:/` do.
pub fn has_drive(written: &str) -> bool {
    matches!(written.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether the extension is `extension` (given without its dot), in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether two names are the same to a file system that ignores letter case.
pub fn same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        a.to_lowercase() == b.to_lowercase()
    }
}
