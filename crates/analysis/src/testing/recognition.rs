//! Whether a declaration is a test, a fixture or a hook, and on what evidence.

use sharpsight_navigation::{AnalysisError, Entity, inputs_of};
use sharpsight_semantic::{
    CompilationId, FileId, MemberId, MemberKind, Model, Symbol, TyKind, TypeId,
};
use sharpsight_syntax::{Kind, List, Node, Shape};
use sharpsight_workspace::{Control, Snapshot};

use super::fixtures::tests_of;
use super::frameworks::{
    Framework, LIFECYCLE_METHODS, NUNIT_TEST_BUILDERS, TestRole, VOCABULARIES, Vocabulary,
};

#[derive(Clone, Debug)]
pub struct Recognition {
    pub role: TestRole,
    pub framework: Framework,
    /// `[Fact]`, with what ties it to the framework unless it is the framework's own class.
    pub evidence: String,
    /// False when the attribute's class is missing, so that names are all the evidence.
    pub is_proved: bool,
    /// The framework's attribute, without `Attribute`.
    pub(super) attribute: String,
}

/// Reads attributes and base lists, and no body.
pub fn recognize(entity: Entity, control: &Control) -> Result<Option<Recognition>, AnalysisError> {
    if let Some(marked) = by_attribute(entity, control)? {
        return Ok(Some(marked));
    }
    let (owner, role) = match entity.symbol {
        Symbol::Type(id) => (id, TestRole::Fixture),
        Symbol::Member(id) if is_lifecycle(entity.model(), id) => {
            (entity.model().member(id).owner, TestRole::Hook)
        }
        _ => return Ok(None),
    };
    let tests = tests_of(entity.related(Symbol::Type(owner)), control)?;
    Ok(tests.into_iter().next().map(|(_, test)| Recognition { role, ..test }))
}

pub(super) fn is_lifecycle(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    member.kind == MemberKind::Constructor || LIFECYCLE_METHODS.contains(&member.name.as_str())
}

/// By its own attributes, or those of a method that it overrides.
pub(super) fn by_attribute(
    entity: Entity,
    control: &Control,
) -> Result<Option<Recognition>, AnalysisError> {
    let model = entity.model();
    let declarations: Vec<Entity> = match entity.symbol {
        Symbol::Type(_) => vec![entity],
        Symbol::Member(id) if model.member(id).kind == MemberKind::Method => {
            let chain = std::iter::successors(Some(id), |&id| Some(model.overridden(id)?.id));
            chain.map(|id| entity.related(Symbol::Member(id))).collect()
        }
        _ => Vec::new(),
    };
    for declaration in declarations {
        let fits = |found: &Recognition| (found.role == TestRole::Fixture) == entity.is_type();
        if let Some(found) = marks(declaration, control)?.into_iter().find(fits) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// What each attribute of a type or a method makes it.
pub(super) fn marks(entity: Entity, control: &Control) -> Result<Vec<Recognition>, AnalysisError> {
    let snapshot = entity.snapshot;
    let mut found = Vec::new();
    // A record's `Equals` has the place of its type, but not its attributes.
    if entity.is_synthesized() {
        return Ok(found);
    }
    for attribute in entity.attributes() {
        control.check()?;
        found.extend(match entity.model().definition(attribute.class()) {
            Some(class) => of_class(snapshot, class),
            None => by_name(snapshot, attribute.file(), attribute.qualifier(), attribute.name()),
        });
    }
    Ok(found)
}

fn short(class_name: &str) -> &str {
    class_name.strip_suffix("Attribute").unwrap_or(class_name)
}

fn of_class(snapshot: &Snapshot, class: TypeId) -> Option<Recognition> {
    let model = snapshot.model();
    let derived = |base: Recognition| {
        let own = short(model.type_def(class).name.as_str());
        Recognition { evidence: format!("[{own}], a {}", base.evidence), ..base }
    };
    for id in model.class_chain(model.instance_type(class)).filter_map(|ty| model.definition(ty)) {
        let def = model.type_def(id);
        let attribute = short(def.name.as_str());
        let vocabulary =
            VOCABULARIES.iter().find(|vocabulary| def.namespace == vocabulary.namespace);
        if let Some((framework, role)) =
            vocabulary.and_then(|it| Some((it.framework, it.role_of(attribute)?)))
        {
            let (evidence, attribute) = (format!("[{attribute}]"), attribute.to_owned());
            let found = Recognition { role, framework, evidence, is_proved: true, attribute };
            return Some(if id == class { found } else { derived(found) });
        }
        if let Some(TyKind::Unknown { name, .. }) =
            model.bases(id).base.map(|base| model.kind(base))
        {
            return by_name(snapshot, model.parts(id).first()?.file, "", name.as_str())
                .map(derived);
        }
    }
    let (namespace, builders) = NUNIT_TEST_BUILDERS;
    let supertypes =
        model.self_and_supertypes(model.instance_type(class)).filter_map(|ty| model.definition(ty));
    let mut supertypes = supertypes.map(|id| model.type_def(id));
    let builder = supertypes
        .find(|def| def.namespace == namespace && builders.contains(&def.name.as_str()))?;
    let attribute = short(model.type_def(class).name.as_str()).to_owned();
    let evidence = format!("[{attribute}], an {}", builder.name);
    Some(Recognition {
        role: TestRole::Test,
        framework: Framework::NUnit,
        evidence,
        is_proved: true,
        attribute,
    })
}

/// An attribute whose class is missing belongs to the framework that has the name and the most in
/// its favour.
fn by_name(snapshot: &Snapshot, file: FileId, qualifier: &str, name: &str) -> Option<Recognition> {
    let attribute = short(name);
    let candidate = |vocabulary: &Vocabulary| {
        let role = vocabulary.likely_role_of(attribute)?;
        let is_imported =
            qualifier == vocabulary.namespace || imports(snapshot, file, vocabulary.namespace);
        let package = missing_package(snapshot, file.compilation, vocabulary);
        let using = is_imported.then(|| format!("using {}", vocabulary.namespace));
        let signs: Vec<_> =
            using.into_iter().chain(package.map(|name| format!("a reference to {name}"))).collect();
        let found = Recognition {
            role,
            framework: vocabulary.framework,
            evidence: format!("[{attribute}] by name, with {}", signs.join(" and ")),
            is_proved: false,
            attribute: attribute.to_owned(),
        };
        (!signs.is_empty()).then_some(((is_imported, package.is_some()), found))
    };
    VOCABULARIES
        .iter()
        .rev()
        .filter_map(candidate)
        .max_by_key(|&(weight, _)| weight)
        .map(|(_, found)| found)
}

fn missing_package<'s>(
    snapshot: &'s Snapshot,
    compilation: CompilationId,
    vocabulary: &Vocabulary,
) -> Option<&'s str> {
    let belongs = |name: &&str| {
        vocabulary.packages.iter().any(|start| name.to_ascii_lowercase().starts_with(start))
    };
    let inputs = inputs_of(snapshot, compilation);
    let packages = inputs.packages.iter().map(|package| package.name.as_str());
    packages
        .chain(inputs.missing_references.iter().map(String::as_str))
        .filter(belongs)
        .min_by_key(|name| name.len())
}

/// Whether the file has a `using` of the namespace, or its compilation a global one.
fn imports(snapshot: &Snapshot, file: FileId, namespace: &str) -> bool {
    let has_using = |usings: List, must_be_global: bool| {
        usings.iter().any(|using| {
            matches!(using.shape(), Shape::UsingDirective { is_global, alias: None, target, .. }
                if (is_global || !must_be_global) && target.text().trim_start_matches("global::") == namespace)
        })
    };
    let declares = |scope: Node, must_be_global| match scope.shape() {
        Shape::CompilationUnit { usings, .. } | Shape::Namespace { usings, .. } => {
            has_using(usings, must_be_global)
        }
        _ => false,
    };
    let is_scope = |node: Node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace);
    snapshot.outline(file).root().descendants_where(is_scope).any(|scope| declares(scope, false))
        || snapshot
            .files_of(file.compilation)
            .any(|other| declares(snapshot.outline(other).root(), true))
}
