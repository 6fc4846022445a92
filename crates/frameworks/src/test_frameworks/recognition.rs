//! Whether a declaration is a test, a fixture or a hook, and on what evidence.

use sharpsight_navigation::{AnalysisError, Entity, inputs_of};
use sharpsight_semantic::{
    CompilationId, FileId, MemberId, MemberKind, Model, Symbol, TyKind, TypeId,
};
use sharpsight_syntax::{Kind, Node, Shape};
use sharpsight_workspace::{Control, Snapshot};

use super::vocabulary::{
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

/// Whether a runner calls it on a fixture with no attribute: a constructor, or a disposal.
pub fn is_lifecycle(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    member.kind == MemberKind::Constructor || LIFECYCLE_METHODS.contains(&member.name.as_str())
}

/// By its own attributes, or those of a method that it overrides.
pub fn by_attribute(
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

/// What an attribute makes a declaration, going by the attribute's class and its bases.
fn of_class(snapshot: &Snapshot, class: TypeId) -> Option<Recognition> {
    let model = snapshot.model();
    let own_name = short(model.type_def(class).name.as_str());
    let derived_from = |base: Recognition| Recognition {
        evidence: format!("[{own_name}], a {}", base.evidence),
        ..base
    };
    for id in model.class_chain(model.instance_type(class)).filter_map(|ty| model.definition(ty)) {
        let def = model.type_def(id);
        let attribute = short(def.name.as_str());
        if let Some(vocabulary) = VOCABULARIES.iter().find(|it| def.namespace == it.namespace)
            && let Some(role) = vocabulary.role_of(attribute)
        {
            let found = Recognition {
                role,
                framework: vocabulary.framework,
                evidence: format!("[{attribute}]"),
                is_proved: true,
                attribute: attribute.to_owned(),
            };
            return Some(if id == class { found } else { derived_from(found) });
        }
        if let Some(base) = model.bases(id).base
            && let TyKind::Unknown { name, .. } = model.kind(base)
        {
            let file = model.parts(id).first()?.file;
            return by_name(snapshot, file, "", name.as_str()).map(derived_from);
        }
    }
    let (namespace, builders) = NUNIT_TEST_BUILDERS;
    let builder = model
        .self_and_supertypes(model.instance_type(class))
        .filter_map(|ty| Some(model.type_def(model.definition(ty)?)))
        .find(|def| def.namespace == namespace && builders.contains(&def.name.as_str()))?;
    Some(Recognition {
        role: TestRole::Test,
        framework: Framework::NUnit,
        evidence: format!("[{own_name}], an {}", builder.name),
        is_proved: true,
        attribute: own_name.to_owned(),
    })
}

/// An attribute whose class is missing belongs to the first framework that has the name and the
/// most in its favour. A `using` counts for more than a reference to its package.
fn by_name(snapshot: &Snapshot, file: FileId, qualifier: &str, name: &str) -> Option<Recognition> {
    let attribute = short(name);
    let mut best = None;
    let mut best_weight = 0;
    for vocabulary in &VOCABULARIES {
        let Some(role) = vocabulary.likely_role_of(attribute) else { continue };
        let mut signs = Vec::new();
        let mut weight = 0;
        if qualifier == vocabulary.namespace || imports(snapshot, file, vocabulary.namespace) {
            signs.push(format!("using {}", vocabulary.namespace));
            weight += 2;
        }
        if let Some(package) = missing_package(snapshot, file.compilation, vocabulary) {
            signs.push(format!("a reference to {package}"));
            weight += 1;
        }
        if weight > best_weight {
            best_weight = weight;
            best = Some(Recognition {
                role,
                framework: vocabulary.framework,
                evidence: format!("[{attribute}] by name, with {}", signs.join(" and ")),
                is_proved: false,
                attribute: attribute.to_owned(),
            });
        }
    }
    best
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
    let is_of_namespace = |using: &Node| match using.shape() {
        Shape::UsingDirective { alias: None, target, .. } => {
            target.text().trim_start_matches("global::") == namespace
        }
        _ => false,
    };
    let is_global =
        |using: Node| matches!(using.shape(), Shape::UsingDirective { is_global: true, .. });
    let is_scope = |node: Node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace);
    let mut own_nodes = snapshot.outline(file).root().descendants_where(is_scope);
    own_nodes.any(|node| is_of_namespace(&node))
        || snapshot.files_of(file.compilation).any(|other| {
            snapshot.outline(other).root().children().filter(is_of_namespace).any(is_global)
        })
}
