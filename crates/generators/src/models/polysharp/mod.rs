//! PolySharp, which declares the types that newer C# needs where a compilation has none that it can
//! access.

mod polyfills;

use rustc_hash::FxHashMap;
use sharpsight_project::{Compilation, LanguageVersion};
use sharpsight_semantic::CompilationId;

use self::polyfills::{Form, POLYFILLS, Polyfill, Support};
use super::release::{Release, package};
use super::writing::Writer;
use super::{Input, Modelled};

const PACKAGE: &str = "PolySharp";
/// From this release on, internal polyfills are hidden even from friend assemblies by default.
const FIRST_THAT_EMBEDS: Release = Release(1, 16);

pub(super) fn declare(input: &Input<'_>) -> Modelled {
    let Some(options) = Options::of(input.compilation) else { return Modelled::default() };
    let needed = Needs { input, known: FxHashMap::default() }.of(input.id);
    let mut out = Writer::new(input.model(), "Polyfills.g.cs");
    for polyfill in &needed {
        if polyfill.name == "InlineArrayAttribute" && input.compilation.language_version.major >= 10
        {
            let (name, namespace) = (polyfill.name, options.namespace_of(polyfill));
            out.line(&format!("global using {name} = global::{namespace}.{name};"));
        }
    }
    if options.embeds {
        out.namespace("Microsoft.CodeAnalysis", |out| {
            out.line("internal sealed partial class EmbeddedAttribute : global::System.Attribute;");
        });
    }
    let access = if options.is_public { "public" } else { "internal" };
    for polyfill in needed {
        out.namespace(&options.namespace_of(polyfill), |out| write(out, polyfill, access));
    }
    out.finish()
}

fn write(out: &mut Writer<'_>, polyfill: &Polyfill, access: &str) {
    let name = polyfill.name;
    let header = match polyfill.form {
        Form::Attribute => format!("sealed class {name} : global::System.Attribute"),
        Form::Value => format!("readonly struct {name} : global::System.IEquatable<{name}>"),
        Form::Enum => format!("enum {name}"),
        Form::Interface => format!("interface {name}"),
        Form::StaticClass => format!("static class {name}"),
    };
    out.block(&format!("{access} {header}"), |out| {
        for member in polyfill.members {
            out.line(&match polyfill.form {
                Form::Enum => format!("{member},"),
                Form::Interface => (*member).to_owned(),
                _ if member.starts_with('(') && !member.contains(") ") => {
                    format!("public {name}{member} {{ }}")
                }
                _ if member.ends_with(')') => format!("public {member} => throw null;"),
                _ => format!("public {member}"),
            });
        }
    });
}

/// What a project's properties ask of PolySharp.
struct Options<'a> {
    release: Release,
    is_public: bool,
    embeds: bool,
    has_runtime_attributes: bool,
    moves_unmanaged_callers_only: bool,
    included: Vec<&'a str>,
    excluded: Vec<&'a str>,
}

impl<'a> Options<'a> {
    /// `None` means that the compilation does not have the package.
    fn of(compilation: &'a Compilation) -> Option<Self> {
        package(compilation, PACKAGE)?;
        let value = |name| compilation.generator_property(name).trim();
        let is_on = |name| value(name).eq_ignore_ascii_case("true");
        let list = |name| {
            let names = value(name).split([';', ',']).map(str::trim);
            names.filter(|name| !name.is_empty()).collect()
        };
        let release = Release::of(compilation, PACKAGE);
        let embedding = "PolySharpUseEmbeddedAttributeForGeneratedTypes";
        Some(Self {
            release,
            is_public: is_on("PolySharpUsePublicAccessibilityForGeneratedTypes"),
            embeds: release >= FIRST_THAT_EMBEDS && !value(embedding).eq_ignore_ascii_case("false"),
            has_runtime_attributes: is_on("PolySharpIncludeRuntimeSupportedAttributes"),
            moves_unmanaged_callers_only: is_on(
                "PolySharpUseInteropServices2NamespaceForUnmanagedCallersOnlyAttribute",
            ),
            included: list("PolySharpIncludeGeneratedTypes"),
            excluded: list("PolySharpExcludeGeneratedTypes"),
        })
    }

    fn selects(&self, polyfill: &Polyfill) -> bool {
        let name = format!("{}.{}", polyfill.namespace, polyfill.name);
        let is_asked_for = if self.included.is_empty() {
            polyfill.support == Support::Language || self.has_runtime_attributes
        } else {
            self.included.contains(&name.as_str())
        };
        is_asked_for && polyfill.since <= self.release && !self.excluded.contains(&name.as_str())
    }

    /// Two attributes would mislead the compiler under their own names, and so go into a namespace
    /// that ends in `2`.
    fn namespace_of(&self, polyfill: &Polyfill) -> String {
        let is_moved = polyfill.name == "InlineArrayAttribute"
            || (polyfill.name == "UnmanagedCallersOnlyAttribute"
                && self.moves_unmanaged_callers_only);
        format!("{}{}", polyfill.namespace, if is_moved { "2" } else { "" })
    }
}

/// Works out which polyfills compilations get. Models do not see each other's output, so those of
/// the referenced projects are worked out again here.
struct Needs<'a> {
    input: &'a Input<'a>,
    known: FxHashMap<CompilationId, Vec<&'static Polyfill>>,
}

impl Needs<'_> {
    fn of(&mut self, id: CompilationId) -> Vec<&'static Polyfill> {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        let compilation = self.input.other(id).compilation;
        let is_supported = compilation.language_version >= LanguageVersion { major: 8, minor: 0 };
        let Some(options) = Options::of(compilation).filter(|_| is_supported) else {
            return Vec::new();
        };
        let (model, shared) = (self.input.model(), self.shared_with(id));
        let exists = |namespace, name, arity| model.find_type(id, namespace, name, arity).is_some();
        let is_needed = |polyfill: &&Polyfill| {
            options.selects(polyfill)
                && !exists(polyfill.namespace, polyfill.name, 0)
                && !shared.contains(&polyfill.name)
                && (polyfill.name != "Range" || exists("System", "ValueTuple", 2))
        };
        let needed: Vec<_> = POLYFILLS.iter().filter(is_needed).collect();
        self.known.insert(id, needed.clone());
        needed
    }

    /// The names of the polyfills of referenced projects that a compilation can access.
    fn shared_with(&mut self, id: CompilationId) -> Vec<&'static str> {
        let compilation = self.input.other(id).compilation;
        let mut shared = Vec::new();
        for reference in &compilation.project_references {
            let other = self.input.other(CompilationId(reference.compilation.0 as u32));
            let Some(options) = Options::of(other.compilation) else { continue };
            let friends = self.input.model().friend_assemblies(other.id);
            let is_friend = friends
                .iter()
                .any(|friend| friend.eq_ignore_ascii_case(&compilation.assembly_name));
            if options.is_public || (is_friend && !options.embeds) {
                let polyfills = self.of(other.id).into_iter();
                let unmoved = polyfills.filter(|it| options.namespace_of(it) == it.namespace);
                shared.extend(unmoved.map(|polyfill| polyfill.name));
            }
        }
        shared
    }
}
