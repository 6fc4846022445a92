//! Finds the code that may configure something, and walks it from its outermost callers.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::AnalysisError;
use sharpsight_semantic::{BodySite, Bound, CompilationId, MemberFlags, MemberId, Name, Symbol};

use super::Setup;
use super::evaluator::{Evaluator, Inputs};
use crate::context::Context;
use crate::tables::{self, simple_name};

/// The members whose code may configure something.
#[derive(Default)]
pub(super) struct StartupCode {
    pub members: FxHashSet<MemberId>,
    /// Those of them that are extension methods, by name.
    pub extensions: FxHashMap<&'static str, Vec<Extension>>,
}

pub(super) struct Extension {
    pub method: MemberId,
    pub compilation: CompilationId,
}

/// What some bodies call.
#[derive(Default)]
struct Called {
    members: FxHashSet<Symbol>,
    /// The names that do not bind.
    names: FxHashSet<Name>,
}

impl<'s> Setup<'s> {
    pub fn follow(cx: &Context<'s>) -> Result<Self, AnalysisError> {
        cx.control.report("Following startup code");
        let mut sites = cx.code_spelling(&telling_words());
        cx.control.check()?;
        let mut evaluator = Evaluator::new(cx);
        evaluator.startup_code = StartupCode::of(cx, &sites);

        // What a caller may reach comes last, so that it is walked by itself only if none did.
        let called = Called::by(cx, &sites);
        sites.sort_by_cached_key(|site| {
            let is_test = cx.is_test(site.place.file.compilation);
            let may_be_called = member_of(cx, site).is_some_and(|id| called.may_include(cx, id));
            (is_test, may_be_called)
        });
        for site in sites {
            if evaluator.visited.contains(site) {
                continue;
            }
            evaluator.root = Some(site.place.file.compilation);
            evaluator.active.extend(member_of(cx, site));
            evaluator.run(site, Inputs::default());
            evaluator.active.clear();
            evaluator.library_calls.clear();
        }
        cx.control.check()?;
        Ok(evaluator.setup)
    }
}

/// Code that spells none of these is walked only if it is handed a builder.
fn telling_words() -> Vec<&'static str> {
    let mut words = Vec::from(tables::BUILDER_SOURCES);
    words.extend(tables::BUILDERS.iter().map(|(dotted, _)| simple_name(dotted)));
    words.extend(tables::DISTINCT_REGISTRATIONS.iter().map(|&(name, _)| name));
    // `Map` alone is too common a name.
    words.extend(tables::MAPPINGS.iter().map(|&(name, _)| name).filter(|&name| name != "Map"));
    words
}

fn member_of(cx: &Context, site: &BodySite) -> Option<MemberId> {
    cx.entity(site.owner?).member()
}

impl StartupCode {
    fn of(cx: &Context, sites: &[&BodySite]) -> Self {
        let mut code = Self::default();
        for site in sites {
            let Some(id) = member_of(cx, site) else { continue };
            let member = cx.model.member(id);
            let is_new = code.members.insert(id);
            if is_new
                && member.flags.contains(MemberFlags::EXTENSION)
                && !cx.model.signature(id).parameters.is_empty()
            {
                let extension = Extension { method: id, compilation: site.place.file.compilation };
                code.extensions.entry(member.name.as_str()).or_default().push(extension);
            }
        }
        code
    }
}

impl Called {
    fn by(cx: &Context, sites: &[&BodySite]) -> Self {
        let mut called = Self::default();
        for site in sites {
            let body = cx.body(site);
            for id in body.descendants() {
                let member = match body.shape(id) {
                    Bound::Call { call, .. } => call.target.id,
                    Bound::MethodReference { method, .. } => method.id,
                    Bound::Unresolved { failure, .. } => {
                        called.names.insert(failure.name);
                        continue;
                    }
                    _ => continue,
                };
                called.members.insert(cx.model.home(Symbol::Member(member)));
            }
        }
        called
    }

    /// An override or an implementation may be called through what it stands for.
    fn may_include(&self, cx: &Context, id: MemberId) -> bool {
        let member = cx.model.member(id);
        self.members.contains(&Symbol::Member(id))
            || self.names.contains(&member.name)
            || member.is_override()
            || !cx.model.implemented(id).is_empty()
    }
}
