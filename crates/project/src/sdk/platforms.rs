//! Target platforms, such as `android` in `net10.0-android`, and this machine's runtime.

use std::ops::RangeInclusive;

use super::defines::or_greater;
use crate::framework::{Framework, Version};

const WINDOWS: &str = "7.0 8.0 10.0.17763.0 10.0.18362.0 10.0.19041.0 10.0.20348.0 10.0.22000.0 \
                       10.0.22621.0 10.0.26100.0";

/// This machine's runtime identifier, such as `linux-x64`.
pub fn host_runtime() -> String {
    let system = match std::env::consts::OS {
        "windows" => "win",
        "macos" => "osx",
        other => other,
    };
    let processor = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{system}-{processor}")
}

/// The preprocessor symbols of the framework's platform. `written` is `TargetPlatformVersion`,
/// which is empty where a workload would choose it.
pub fn symbols(framework: &Framework, written: &str) -> Vec<String> {
    let platform = framework.platform.to_uppercase();
    let (earlier, legacy): (String, &[&str]) = match platform.as_str() {
        "" => return Vec::new(),
        "WINDOWS" => (WINDOWS.to_owned(), &[]),
        "ANDROID" => (releases(21..=99, 0), &["__ANDROID__", "__MOBILE__"]),
        "IOS" => (apple_releases(10..=18), &["__IOS__", "__MOBILE__", "__UNIFIED__"]),
        "TVOS" => (apple_releases(10..=18), &["__TVOS__", "__MOBILE__", "__UNIFIED__"]),
        "MACCATALYST" => (
            apple_releases(13..=18),
            &["__MACCATALYST__", "__IOS__", "IOS", "__MOBILE__", "__UNIFIED__"],
        ),
        "MACOS" => {
            (format!("10.14 10.15 {}", apple_releases(11..=15)), &["__MACOS__", "__UNIFIED__"])
        }
        _ => (String::new(), &[]),
    };
    let is_unversioned = framework.platform_version == Version::default();
    let version = if is_unversioned {
        default_version(&platform, framework.version)
    } else {
        Some(framework.platform_version)
    };
    let mut symbols: Vec<_> = legacy.iter().map(|symbol| (*symbol).to_owned()).collect();
    if let Some(version) = version {
        let own = if written.is_empty() { version.display(2) } else { written.to_owned() };
        // Windows has a symbol only for each listed version; a workload lists the one that it
        // targets too.
        let known = if platform == "WINDOWS" { earlier } else { format!("{earlier} {own}") };
        symbols.extend(or_greater(&platform, &known, version, "_"));
        symbols.push(format!("{platform}{}", own.replace('.', "_")));
    }
    symbols.push(platform);
    symbols
}

fn releases(majors: RangeInclusive<u32>, last_minor: u32) -> String {
    let versions =
        majors.flat_map(|major| (0..=last_minor).map(move |minor| format!("{major}.{minor}")));
    versions.collect::<Vec<_>>().join(" ")
}

/// Only the workload knows which point releases it has bindings for, so all count. Apple's numbers
/// resume at 26.
fn apple_releases(early: RangeInclusive<u32>) -> String {
    format!("{} {}", releases(early, 6), releases(26..=30, 6))
}

/// The version that a release of .NET first shipped its workload with.
fn default_version(platform: &str, dotnet: Version) -> Option<Version> {
    let from_net6_to_net10 = match platform {
        "ANDROID" => ["31.0", "33.0", "34.0", "35.0", "36.0"],
        "IOS" | "MACCATALYST" => ["15.0", "16.1", "17.2", "18.0", "26.0"],
        "TVOS" => ["15.1", "16.1", "17.1", "18.0", "26.0"],
        "MACOS" => ["12.0", "13.0", "14.2", "15.0", "26.0"],
        _ => return None,
    };
    Version::parse(from_net6_to_net10[dotnet.major().clamp(6, 10) as usize - 6])
}
