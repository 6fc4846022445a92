//! Target frameworks: their names, and NuGet's rules for which can use which.

use std::cmp::Reverse;

/// Up to four numbers; those not written are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version(pub [u32; 4]);

impl Version {
    pub const fn new(major: u32, minor: u32) -> Version {
        Version([major, minor, 0, 0])
    }

    /// Accepts a leading `v`, and ignores a suffix that starts with `-` or `+`.
    pub fn parse(text: &str) -> Option<Version> {
        let numbers = text.trim().trim_start_matches(['v', 'V']).split(['-', '+']).next()?;
        let mut version = Version::default();
        for (index, number) in numbers.split('.').enumerate() {
            *version.0.get_mut(index)? = number.parse().ok()?;
        }
        Some(version)
    }

    pub fn major(self) -> u32 {
        self.0[0]
    }

    /// Prints at least `parts` numbers, and any later ones up to the last that is not zero.
    pub fn display(self, parts: usize) -> String {
        let significant = self.0.iter().rposition(|&number| number != 0).map_or(1, |last| last + 1);
        self.0.iter().take(significant.max(parts)).map(u32::to_string).collect::<Vec<_>>().join(".")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Family {
    /// .NET Core, and .NET 5 and later.
    Core,
    Standard,
    /// .NET Framework.
    Desktop,
    /// A portable class library, with the frameworks that it runs on.
    Portable(Vec<Framework>),
    /// Package content that suits every framework.
    #[default]
    Any,
    Other(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Framework {
    pub family: Family,
    pub version: Version,
    /// As written, such as `windows`; only .NET 5 and later have one.
    pub platform: String,
    pub platform_version: Version,
}

/// Whether a text names a target framework, such as `net8.0`, `net472` or `monoandroid13.0`.
pub fn is_framework_name(text: &str) -> bool {
    let framework = Framework::parse(text);
    match &framework.family {
        Family::Core | Family::Standard | Family::Desktop => framework.version.major() > 0,
        Family::Portable(_) => true,
        Family::Other(name) => {
            ["mono", "xamarin", "uap", "tizen"].iter().any(|known| name.starts_with(known))
        }
        Family::Any => false,
    }
}

fn split_at_digit(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()))
}

impl Framework {
    pub fn new(family: Family, version: Version) -> Framework {
        Framework { family, version, ..Framework::default() }
    }

    /// Reads `net8.0-windows`, `net472`, `.NETStandard2.0` and `.NETFramework,Version=v4.8` alike.
    pub fn parse(text: &str) -> Framework {
        let text =
            text.trim().split(",Profile").next().unwrap_or_default().replace(",Version=v", "");
        let (name, suffix) = text.split_once('-').unwrap_or((&text, ""));
        let (identifier, digits) = split_at_digit(name);
        let dotted = || digits.chars().map(String::from).collect::<Vec<_>>().join(".");
        let version =
            if digits.contains('.') { Version::parse(digits) } else { Version::parse(&dotted()) };
        let version = version.unwrap_or_default();
        let family = match identifier.trim_start_matches('.').to_ascii_lowercase().as_str() {
            "net" if version.major() >= 5 => Family::Core,
            "net" | "netframework" => Family::Desktop,
            "netcoreapp" => Family::Core,
            "netstandard" => Family::Standard,
            "portable" | "netportable" => Family::Portable(
                suffix
                    .split('+')
                    .filter(|each| !each.contains('-'))
                    .map(Framework::parse)
                    .collect(),
            ),
            "" | "any" => Family::Any,
            other => Family::Other(other.to_owned()),
        };
        let has_platform = family == Family::Core && version.major() >= 5;
        let (platform, platform_version) = split_at_digit(if has_platform { suffix } else { "" });
        let platform_version = Version::parse(platform_version).unwrap_or_default();
        Framework { family, version, platform: platform.to_owned(), platform_version }
    }

    /// The value of MSBuild's `TargetFrameworkIdentifier`.
    pub fn identifier(&self) -> &str {
        match &self.family {
            Family::Core => ".NETCoreApp",
            Family::Standard => ".NETStandard",
            Family::Desktop => ".NETFramework",
            Family::Portable(_) => ".NETPortable",
            Family::Any => "Unsupported",
            Family::Other(name) => name,
        }
    }

    /// The short name without a platform, such as `net8.0` or `net472`.
    pub fn moniker(&self) -> String {
        let version = self.version.display(2);
        match &self.family {
            Family::Core if self.version.major() >= 5 => format!("net{version}"),
            Family::Desktop => format!("net{}", version.replace('.', "")),
            _ => format!(
                "{}{version}",
                self.identifier().trim_start_matches('.').to_ascii_lowercase()
            ),
        }
    }

    /// The newest .NET Standard that this framework implements.
    pub fn standard(&self) -> Option<Version> {
        let (major, minor) = match (&self.family, self.version.0) {
            (Family::Standard, _) => return Some(self.version),
            (Family::Core, [(3..), ..]) => (2, 1),
            (Family::Core, [2, ..]) | (Family::Desktop, [4, (7..), ..] | [4, 6, (1..), _]) => {
                (2, 0)
            }
            (Family::Core, _) => (1, 6),
            (Family::Desktop, [4, 6, ..]) => (1, 3),
            (Family::Desktop, [4, 5, (1..), _]) => (1, 2),
            (Family::Desktop, [4, 5, ..]) => (1, 1),
            (Family::Other(name), _) if name.starts_with("mono") || name.starts_with("xamarin") => {
                (2, 1)
            }
            (Family::Other(_), _) => (2, 0),
            (Family::Portable(_), _) => (1, 1),
            _ => return None,
        };
        Some(Version::new(major, minor))
    }

    pub fn can_use(&self, other: &Framework) -> bool {
        let platform_fits = || {
            let is_unversioned = self.platform_version == Version::default();
            let version_fits = is_unversioned || other.platform_version <= self.platform_version;
            other.platform.is_empty()
                || other.platform.eq_ignore_ascii_case(&self.platform) && version_fits
        };
        match &other.family {
            Family::Any => true,
            Family::Standard => self.standard().is_some_and(|newest| other.version <= newest),
            Family::Portable(members) => {
                self.family == other.family || members.iter().any(|each| self.can_use(each))
            }
            family => *family == self.family && other.version <= self.version && platform_fits(),
        }
    }

    /// The candidate that suits this framework best; among equals, the first.
    pub fn nearest<'a, T>(
        &self,
        candidates: impl IntoIterator<Item = (&'a Framework, T)>,
    ) -> Option<T> {
        let closeness = |other: &Framework| match &other.family {
            family if *family == self.family => 3,
            Family::Standard => 2,
            Family::Portable(_) => 1,
            _ => 0,
        };
        let rank = |other: &Framework| {
            (closeness(other), other.version, !other.platform.is_empty(), other.platform_version)
        };
        let usable = candidates.into_iter().filter(|(other, _)| self.can_use(other));
        usable.min_by_key(|(other, _)| Reverse(rank(other))).map(|(_, value)| value)
    }

    /// What the SDK lets this framework use when nothing else fits: libraries for .NET Framework.
    pub fn fallback(&self) -> Option<Framework> {
        let applies =
            matches!(self.family, Family::Core | Family::Standard) && self.version.major() >= 2;
        applies.then(|| Framework::new(Family::Desktop, Version([4, 8, 1, 0])))
    }

    pub fn nearest_or_fallback<'a, T, I>(&self, candidates: I) -> Option<T>
    where
        I: IntoIterator<Item = (&'a Framework, T)> + Clone,
    {
        self.nearest(candidates.clone()).or_else(|| self.fallback()?.nearest(candidates))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nearest<'a>(consumer: &str, offered: &'a str) -> Option<&'a str> {
        let parsed: Vec<_> =
            offered.split(' ').map(|name| (Framework::parse(name), name)).collect();
        Framework::parse(consumer)
            .nearest_or_fallback(parsed.iter().map(|(framework, name)| (framework, *name)))
    }

    #[test]
    fn the_nearest_framework_follows_nugets_order() {
        assert_eq!(nearest("net9.0", "netstandard2.1 net6.0 net8.0 net10.0"), Some("net8.0"));
        assert_eq!(nearest("net48", "netstandard2.0 net45 net8.0"), Some("net45"));
        assert_eq!(nearest("net48", "netstandard2.1 .NETStandard2.0"), Some(".NETStandard2.0"));
        assert_eq!(
            nearest("net8.0-windows", "net8.0 net8.0-windows7.0"),
            Some("net8.0-windows7.0")
        );
        assert_eq!(nearest("net8.0-windows", "net6.0-windows net8.0"), Some("net8.0"));
        assert_eq!(nearest("net8.0", "net8.0-android net472"), Some("net472"));
        assert_eq!(
            nearest("net45", "netstandard2.0 portable-net40+sl5"),
            Some("portable-net40+sl5")
        );
        assert_eq!(nearest("netstandard2.0", "net8.0"), None);
    }

    #[test]
    fn long_and_short_names_agree() {
        assert_eq!(Framework::parse(".NETFramework,Version=v4.7.2"), Framework::parse("net472"));
        assert_eq!(Framework::parse(".NETCoreApp,Version=v10.0").moniker(), "net10.0");
    }
}
