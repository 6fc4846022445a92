//! [`Subject`]: a symbol as the rules of the frameworks look at it.

use std::sync::Arc;

use sharpsight_navigation::{At, Entity, EntityKind, inputs_of, variables};
use sharpsight_semantic::{Access, Attribute, Bound, MemberId, Model, Symbol, Ty, TypeId};
use sharpsight_syntax::{Kind, Node, Shape};

use super::Links;
use crate::context::Ancestor;

pub(crate) struct Subject<'a, 's> {
    pub links: &'a Links<'s>,
    pub model: &'s Model,
    pub entity: Entity<'s>,
    pub kind: EntityKind,
    /// Its name, or the one that it may get. A rule reads this, and never the entity's.
    pub name: &'a str,
    /// The type itself, or the one in which it is declared.
    pub class: TypeId,
    /// That type and its supertypes.
    pub ancestry: Arc<[Ancestor]>,
    pub marks: Marks,
    /// For a parameter, the method or constructor that has it. A lambda's has none.
    pub function: Option<MemberId>,
}

/// The attributes of a declaration, as they are spelled. So they are known without their packages.
#[derive(Default)]
pub(crate) struct Marks(Vec<Mark>);

struct Mark {
    name: String,
    /// The name of each argument, which may be empty, and its source.
    arguments: Vec<(String, String)>,
}

impl Marks {
    pub fn of(entity: Entity) -> Self {
        if entity.kind() == EntityKind::Constructor && entity.is_synthesized() {
            return Self::default();
        }
        Self::among(entity.attributes())
    }

    pub fn among<'a>(attributes: impl IntoIterator<Item = Attribute<'a>>) -> Self {
        let mark = |attribute: Attribute| {
            let arguments = attribute.arguments().map(|argument| {
                (argument.name.unwrap_or_default().to_string(), argument.value.text().to_owned())
            });
            Mark { name: attribute.name().to_owned(), arguments: arguments.collect() }
        };
        Self(attributes.into_iter().map(mark).collect())
    }

    /// Those of a parameter, which may be a lambda's and so in no outline.
    pub fn on(parameter: Node) -> Self {
        let argument = |node: Node| match node.shape() {
            Shape::Argument { name, expr, .. } => {
                Some((name.map_or("", |it| it.text()).to_owned(), expr.text().to_owned()))
            }
            Shape::NamedValue { name, value } => {
                Some((name.text().to_owned(), value.text().to_owned()))
            }
            _ => None,
        };
        let mark = |node: Node| {
            let Shape::Attribute { name, args, .. } = node.shape() else { return None };
            let name = last_name(name)?;
            let name = name.strip_suffix("Attribute").unwrap_or(name).to_owned();
            Some(Mark { name, arguments: args.iter().filter_map(argument).collect() })
        };
        Self(parameter.children().filter_map(mark).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|mark| mark.name == name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// The source of an argument of an attribute. An empty `argument` is the first that has no name.
    pub fn argument(&self, attribute: &str, argument: &str) -> Option<&str> {
        let marks = self.0.iter().filter(|mark| mark.name == attribute);
        let mut arguments = marks.flat_map(|mark| &mark.arguments);
        let (_, source) = arguments.find(|(name, _)| name.eq_ignore_ascii_case(argument))?;
        Some(source)
    }
}

/// The `Json` of `Results.Json<T>`.
pub(crate) fn last_name<'t>(node: Node<'t>) -> Option<&'t str> {
    match node.shape() {
        Shape::Name { ident, .. } => Some(ident.text()),
        Shape::MemberAccess { name, .. } | Shape::AliasQualified { name, .. } => last_name(name),
        _ => last_name(node.children().last()?),
    }
}

impl<'a, 's> Subject<'a, 's> {
    /// Only a type, a member or a parameter of the source can be one.
    pub fn of(links: &'a Links<'s>, entity: Entity<'s>, name: &'a str) -> Option<Self> {
        let (model, kind) = (entity.model(), entity.kind());
        let (holder, marks, function) = match entity.declared_at {
            None => (entity, Marks::of(entity), None),
            Some((file, offset)) if kind == EntityKind::Parameter => {
                let outline = entity.snapshot.outline(file);
                let holder = Entity::around(entity.snapshot, file, offset)?;
                let marks = variables::find_around(outline, offset, |node| {
                    (node.kind() == Kind::Parameter).then(|| Marks::on(node))
                })?;
                let function = match holder.symbol {
                    _ if outline.node_at(offset).kind() != Kind::Parameter => None,
                    _ if matches!(entity.symbol, Symbol::LambdaParameter { .. }) => None,
                    Symbol::Type(class) => model.primary_constructor(class),
                    _ => holder.member(),
                };
                (holder, marks, function)
            }
            Some(_) => return None,
        };
        let class = model.owner_of(holder.symbol).filter(|&class| model.is_source(class))?;
        let ancestry = links.ancestry(class);
        Some(Self { links, model, entity, kind, name, class, ancestry, marks, function })
    }

    pub fn class_entity(&self) -> Entity<'s> {
        self.entity.related(Symbol::Type(self.class))
    }

    pub fn class_name(&self) -> &'static str {
        self.model.type_def(self.class).name.as_str()
    }

    /// Whether it, or the type that declares it, is or derives from the type with a dotted name.
    pub fn derives_from(&self, dotted: &str) -> bool {
        self.links.cx.among(&self.ancestry, dotted).is_some()
    }

    pub fn derives_from_any(&self, dotted: &[&str]) -> bool {
        dotted.iter().any(|name| self.derives_from(name))
    }

    pub fn is_type(&self) -> bool {
        self.entity.is_type()
    }

    pub fn is_method(&self) -> bool {
        self.kind == EntityKind::Method
    }

    pub fn is_method_named(&self, names: &[&str]) -> bool {
        self.is_method() && names.contains(&self.name)
    }

    pub fn is_data(&self) -> bool {
        matches!(self.kind, EntityKind::Property | EntityKind::Field)
    }

    pub fn is_public(&self) -> bool {
        match self.entity.symbol {
            Symbol::Member(id) => self.model.member(id).access == Access::Public,
            _ => self.model.type_def(self.class).access == Access::Public,
        }
    }

    pub fn is_public_instance_method(&self) -> bool {
        self.is_method() && self.is_public() && !self.entity.is_static()
    }

    /// Whether its type has a member of a name, besides itself.
    pub fn has_sibling(&self, name: &str) -> bool {
        let siblings = self.model.members_named(self.class, name.into());
        siblings.into_iter().any(|id| Some(id) != self.entity.member())
    }

    /// The simple names of the types of a method's parameters.
    pub fn parameter_types(&self) -> Vec<&'static str> {
        let Some(id) = self.entity.member() else { return Vec::new() };
        let parameters = self.model.signature(id).parameters.iter();
        parameters.map(|parameter| self.links.cx.name_of(parameter.ty)).collect()
    }

    /// The type of a parameter.
    pub fn own_type(&self) -> Option<Ty> {
        let name = self.entity.name();
        if let Some(function) = self.function {
            let mut parameters = self.model.signature(function).parameters.iter();
            return parameters.find(|parameter| parameter.name == name).map(|it| it.ty);
        }
        let (file, at): At = self.entity.declared_at?;
        let sites = self.entity.snapshot.bodies(file).iter();
        sites.filter(|site| site.span.contains(at)).find_map(|site| {
            let body = self.links.cx.body(site);
            body.descendants().find_map(|id| match body.shape(id) {
                Bound::Parameter { ty, .. } if body[id].span.contains(at) => body[ty?].ty,
                _ => None,
            })
        })
    }

    /// The outside name that an attribute gives it. Each of `naming` is an attribute, and the
    /// argument that has the name.
    pub fn explicit_name(&self, naming: &[(&str, &str)]) -> Option<String> {
        let source = naming.iter().find_map(|(mark, at)| self.marks.argument(mark, at))?;
        let operand = source.strip_prefix("nameof(").and_then(|rest| rest.strip_suffix(')'));
        Some(match operand.and_then(|operand| operand.rsplit('.').next()) {
            Some(own) if own == self.entity.name() => self.name.to_owned(),
            Some(other) => other.to_owned(),
            None => source.trim_start_matches('@').trim_matches('"').to_owned(),
        })
    }

    /// The outside name that an attribute gives it, or else its own.
    pub fn outside_name(&self, naming: &[(&str, &str)]) -> String {
        self.explicit_name(naming).unwrap_or_else(|| self.name.to_owned())
    }

    /// Whether a file that declares its type imports a namespace.
    pub fn imports(&self, namespace: &str) -> bool {
        let mut parts = self.model.parts(self.class).iter();
        parts.any(|part| self.links.cx.imports(part.file, namespace))
    }

    /// Whether its project has a package whose name starts so.
    pub fn has_package(&self, start: &str) -> bool {
        let Some(compilation) = self.entity.compilation() else { return false };
        let mut packages = inputs_of(self.entity.snapshot, compilation).packages.iter();
        packages.any(|package| {
            package.name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
        })
    }
}

/// Whether any C# of the solution has one of some identifiers.
pub(crate) fn is_spelled_anywhere(links: &Links, words: &[&str]) -> bool {
    let snapshot = links.cx.snapshot;
    snapshot.files().iter().filter_map(|file| file.ids.first()).any(|&file| {
        let tree = snapshot.outline(file);
        words.iter().any(|word| tree.may_mention(word) && tree.text().contains(word))
    })
}
