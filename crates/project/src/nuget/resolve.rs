//! NuGet's choice of versions, made over the local cache alone: the lowest applicable version, a
//! direct dependency over those below it, and the highest among cousins.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::cache::{Cache, Unpacked, best_version};
use super::version::{PackageVersion, Range};
use super::{Assets, Request, Resolved};
use crate::context::Problem;
use crate::framework::Framework;
use crate::model::Package;

/// Choices settle in about as many rounds as the graph is deep; the bound is for those that would
/// oscillate.
const MAX_ROUNDS: usize = 24;

/// A project or package that asks for packages. The first is the project that is being compiled.
#[derive(Clone, Debug)]
pub struct Declarer {
    /// The index of the declarer that led here.
    pub parent: Option<usize>,
    pub requests: Vec<Request>,
}

impl Declarer {
    pub fn request(&self, name: &str) -> Option<&Request> {
        self.requests.iter().find(|request| request.name.eq_ignore_ascii_case(name))
    }

    /// Whether a declarer on the way here asks for the package itself, and so decides its version.
    pub fn is_overruled(&self, all: &[impl Borrow<Declarer>], name: &str) -> bool {
        let at = |index: usize| -> &Declarer { all[index].borrow() };
        std::iter::successors(self.parent, |&index| at(index).parent)
            .any(|index| at(index).request(name).is_some())
    }
}

#[derive(Clone)]
struct Choice {
    name: String,
    asked: Option<Range>,
    found: Option<(PackageVersion, PathBuf)>,
}

impl Choice {
    fn version(&self) -> Option<&PackageVersion> {
        self.found.as_ref().map(|(version, _)| version).or_else(|| self.asked.as_ref()?.minimum())
    }
}

/// By lower-case name.
type Choices = BTreeMap<String, Choice>;

struct Resolver<'a> {
    cache: &'a Cache<'a>,
    folders: &'a [PathBuf],
    framework: &'a Framework,
    projects: &'a [Declarer],
    pins: &'a [Request],
    replaced: &'a [String],
}

/// What the projects ask for.
pub struct Wanted<'a> {
    pub projects: &'a [Declarer],
    /// Central versions that also hold for transitive packages.
    pub pins: &'a [Request],
    /// The names for which a project stands, so that no package is taken.
    pub replaced: &'a [String],
}

/// The packages, in the order in which their build files are imported.
pub fn resolve(
    cache: &Cache,
    folders: &[PathBuf],
    framework: &Framework,
    Wanted { projects, pins, replaced }: Wanted,
    problems: &mut Vec<Problem>,
) -> Vec<Resolved> {
    let resolver = Resolver { cache, folders, framework, projects, pins, replaced };
    let mut choices = Choices::new();
    for _ in 0..MAX_ROUNDS {
        let (next, is_settled) = resolver.round(&choices);
        choices = next;
        if is_settled {
            break;
        }
    }
    let assets = resolver.flow_assets(&choices);
    let resolved = resolver.dependencies_first(&choices).into_iter().map(|(key, choice)| {
        let (unpacked, assets) =
            (resolver.unpack(choice), assets.get(key).copied().unwrap_or_default());
        let asked = choice.asked.as_ref();
        if let Some(((found, _), wanted)) = choice
            .found
            .as_ref()
            .zip(asked.and_then(Range::minimum))
            .filter(|((found, _), wanted)| found != *wanted)
        {
            let message = format!(
                "{} {wanted} is not in the package cache, so {found} is used; a restore fetches it",
                choice.name
            );
            problems.push(Problem::new("package_version_differs", message));
        }
        let package = Package {
            name: unpacked.as_ref().map_or(&choice.name, |unpacked| &unpacked.name).clone(),
            version: choice
                .version()
                .map(ToString::to_string)
                .or_else(|| asked.map(Range::to_string))
                .unwrap_or_default(),
            is_direct: projects[0].request(key).is_some(),
            directory: choice.found.as_ref().map(|(_, folder)| folder.clone()),
            is_compiled_against: assets.has(Assets::COMPILE),
        };
        Resolved {
            package,
            contents: unpacked.map(|unpacked| unpacked.contents(assets)).unwrap_or_default(),
        }
    });
    resolved.collect()
}

impl Resolver<'_> {
    fn choose(&self, request: &Request, key: &str, is_direct: bool) -> Choice {
        let pin = self.pins.iter().find(|pin| !is_direct && pin.name.eq_ignore_ascii_case(key));
        let asked = pin.unwrap_or(request).range.clone();
        let range = asked.clone().or_else(|| Range::parse("0.0.0"));
        let found = self.folders.iter().filter_map(|folder| {
            best_version(self.cache.context, &folder.join(key), range.as_ref()?)
        });
        let found: Vec<_> = found.collect();
        let best = range.and_then(|range| {
            range.best(&found.iter().map(|(version, _)| version.clone()).collect::<Vec<_>>())
        });
        Choice {
            name: request.name.clone(),
            asked,
            found: found.into_iter().find(|(version, _)| Some(version) == best.as_ref()),
        }
    }

    fn unpack(&self, choice: &Choice) -> Option<Arc<Unpacked>> {
        choice
            .found
            .as_ref()
            .map(|(_, folder)| self.cache.unpack(folder, &choice.name, self.framework))
    }

    /// Walks the graph with the versions of the last round, and chooses again. It is settled when
    /// the versions that were walked are the ones chosen.
    fn round(&self, previous: &Choices) -> (Choices, bool) {
        let mut declarers: Vec<_> = self.projects.iter().map(Cow::Borrowed).collect();
        let (mut choices, mut walked) = (Choices::new(), Choices::new());
        let mut index = 0;
        while let Some(declarer) = declarers.get(index).cloned() {
            for request in &declarer.requests {
                let key = request.name.to_lowercase();
                if choices.get(&key).is_some_and(|chosen| chosen.asked == request.range)
                    || declarer.is_overruled(&declarers, &key)
                    || self.replaced.iter().any(|name| name.eq_ignore_ascii_case(&key))
                {
                    continue;
                }
                let choice = self.choose(request, &key, index == 0);
                if !walked.contains_key(&key) {
                    let followed = previous.get(&key).unwrap_or(&choice);
                    let requests =
                        self.unpack(followed).map(|unpacked| unpacked.dependencies.clone());
                    declarers
                        .extend(requests.map(|requests| {
                            Cow::Owned(Declarer { parent: Some(index), requests })
                        }));
                    walked.insert(key.clone(), followed.clone());
                }
                if choices.get(&key).is_none_or(|chosen| chosen.version() < choice.version()) {
                    choices.insert(key, choice);
                }
            }
            index += 1;
        }
        let is_settled = choices.iter().all(|(key, choice)| walked[key].found == choice.found);
        (choices, is_settled)
    }

    /// Puts each package after those that it depends on. As in NuGet, the last place goes to the
    /// package that the fewest of the rest depend on, and among those to the last name.
    fn dependencies_first<'c>(&self, choices: &'c Choices) -> Vec<(&'c String, &'c Choice)> {
        let packages: Vec<_> = choices.iter().collect();
        let place = |request: &Request| {
            let wanted = request.name.to_lowercase();
            packages.binary_search_by_key(&&wanted, |(key, _)| key).ok()
        };
        let dependencies_of = |(_, choice): &(&String, &Choice)| -> Vec<usize> {
            self.unpack(choice)
                .iter()
                .flat_map(|unpacked| &unpacked.dependencies)
                .filter_map(place)
                .collect()
        };
        let dependencies: Vec<_> = packages.iter().map(dependencies_of).collect();
        let mut dependants = vec![0_usize; packages.len()];
        for &dependency in dependencies.iter().flatten() {
            dependants[dependency] += 1;
        }
        let mut unplaced: Vec<_> = (0..packages.len()).rev().collect();
        let mut order = Vec::new();
        while let Some(at) = (0..unplaced.len()).min_by_key(|&at| dependants[unplaced[at]]) {
            let package = unplaced.remove(at);
            for &dependency in &dependencies[package] {
                dependants[dependency] -= 1;
            }
            order.push(packages[package]);
        }
        order.reverse();
        order
    }

    /// What each package may give: all that reaches it by any way, unless the project names it
    /// directly.
    fn flow_assets(&self, choices: &Choices) -> BTreeMap<String, Assets> {
        let mut reached = BTreeMap::<String, Assets>::new();
        let requests = self.projects.iter().flat_map(|project| &project.requests);
        let mut pending: Vec<_> =
            requests.map(|request| (request.name.to_lowercase(), request.assets)).collect();
        while let Some((key, assets)) = pending.pop() {
            let known = reached.get(&key).copied();
            if known.is_some_and(|known| known.has(assets)) {
                continue;
            }
            if let Some(unpacked) = choices.get(&key).and_then(|choice| self.unpack(choice)) {
                pending.extend(
                    unpacked
                        .dependencies
                        .iter()
                        .map(|each| (each.name.to_lowercase(), each.assets.within(assets))),
                );
            }
            reached.insert(key, known.unwrap_or_default().with(assets));
        }
        reached.extend(
            self.projects[0]
                .requests
                .iter()
                .map(|request| (request.name.to_lowercase(), request.assets)),
        );
        reached
    }
}
