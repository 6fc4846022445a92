//! Finds declarations by name, or by what they derive from, return, take or are marked with.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_semantic::{
    Access, FileId, Known, MemberId, MemberKind, Model, Name, Qualify, Symbol, Ty, Usage,
};
use sharpsight_syntax::{Kind, Node, Shape};
use sharpsight_workspace::Control;

use crate::candidates::Filter;
use crate::entity::{Entity, EntityKind, Key, name_of};
use crate::error::{AnalysisError, ErrorKind};
use crate::hierarchy::{direct_supertypes, source_types};
use crate::location::project_of;
use crate::pattern::{NamePattern, Rank};
use crate::scope::Scope;
use crate::select::{self, spelling};

pub struct SymbolQuery<'a> {
    pub pattern: &'a str,
    /// Some of [`crate::KINDS`]; none stands for all.
    pub kinds: &'a [&'a str],
    /// Whether the public types of referenced assemblies are searched too.
    pub include_metadata: bool,
}

pub struct Symbols<'s> {
    /// Best first.
    pub found: Vec<Entity<'s>>,
    /// How many at the start have the very name that was asked for, whatever its letter case.
    pub exact: usize,
    /// One sentence for each project or file that was not read.
    pub gaps: Vec<String>,
}

pub fn find_symbols<'s>(
    scope: &Scope<'s>,
    query: &SymbolQuery,
    control: &Control,
) -> Result<Symbols<'s>, AnalysisError> {
    let pattern = query.pattern.trim();
    let by_name = |container, pattern| Search { scope, query }.by_name(container, &pattern);
    let between_slashes = pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    let matches = match pattern
        .split_once(':')
        .filter(|(relation, _)| relation.len() > 1 && !pattern.contains("::"))
    {
        _ if between_slashes.is_some()
            || pattern.contains(['^', '$', '|', '\\']) && !pattern.contains("operator") =>
        {
            by_name(None, NamePattern::regex(between_slashes.unwrap_or(pattern))?)
        }
        Some((relation, ty)) => Search { scope, query }
            .by_relation(relation, ty.trim(), control)?
            .into_iter()
            .map(|symbol| (Rank::Exact, symbol))
            .collect(),
        None if is_several_words(pattern) => Search { scope, query }.by_words(pattern)?,
        None if pattern.contains(['(', '<', '[', '`', ':', ' ']) => {
            let found = select::matching(scope.snapshot, pattern)
                .ok_or_else(|| invalid(format!("`{pattern}` is not a name")))?;
            let in_scope = |entity: &Entity| {
                entity.variants().into_iter().any(|symbol| {
                    entity.related(symbol).compilation().is_none_or(|id| scope.contains(id))
                })
            };
            found.into_iter().filter(in_scope).map(|entity| (Rank::Exact, entity.symbol)).collect()
        }
        None => {
            let (container, name) = pattern
                .rsplit_once('.')
                .map_or((None, pattern), |(container, name)| (Some(container), name));
            match by_name(container, NamePattern::new(name)?) {
                // `I.*Service` is a glob too, but was hardly meant as one.
                found if found.is_empty() && pattern.contains(".*") => {
                    by_name(None, NamePattern::regex(pattern)?)
                }
                found => found,
            }
        }
    };
    control.check()?;
    let mut gaps = scope.gaps();
    if matches.is_empty()
        && !pattern.is_empty()
        && pattern.chars().all(sharpsight_syntax::is_name_char)
    {
        gaps.extend(scope.inactive_mention(pattern));
    }
    let ranked = Search { scope, query }.best_first(matches);
    let exact = ranked.partition_point(|&(rank, _)| rank <= Rank::OtherCase);
    Ok(Symbols { found: ranked.into_iter().map(|(_, entity)| entity).collect(), exact, gaps })
}

/// Whether a pattern is like `Bread Oven`, and unlike `operator true`.
fn is_several_words(pattern: &str) -> bool {
    let is_word =
        |word: &str| word != "operator" && word.chars().all(sharpsight_syntax::is_name_char);
    pattern.contains(' ') && pattern.split_whitespace().all(is_word)
}

fn invalid(message: String) -> AnalysisError {
    AnalysisError::new(ErrorKind::InvalidPattern, message)
}

struct Search<'a, 's> {
    scope: &'a Scope<'s>,
    query: &'a SymbolQuery<'a>,
}

impl<'s> Search<'_, 's> {
    fn model(&self) -> &'s Model {
        self.scope.snapshot.model()
    }

    /// What `keep` makes of each type and written member in scope.
    fn declared<T: Send>(&self, keep: impl Fn(Symbol) -> Option<T> + Sync) -> Vec<T> {
        let model = self.model();
        let is_written = |&id: &MemberId| {
            model
                .place(id)
                .is_some_and(|at| !model.member(id).is_synthesized() || at.declarator.is_some())
        };
        let in_file = |file: FileId| {
            let first_parts =
                model.types_in(file).filter(|&(id, place)| model.parts(id).first() == Some(&place));
            let symbols = first_parts.flat_map(|(id, _)| {
                [Symbol::Type(id)]
                    .into_iter()
                    .chain(model.members(id).filter(is_written).map(Symbol::Member))
            });
            symbols.filter(|&symbol| !name_of(model, symbol).is_empty()).filter_map(&keep)
        };
        self.scope.files().into_par_iter().flat_map_iter(in_file).collect()
    }

    /// The name that a search goes by. A constructor has its type's only when constructors are
    /// asked for.
    fn searched_name(&self, symbol: Symbol) -> Option<&'static str> {
        let model = self.model();
        match symbol {
            Symbol::Member(id) if model.member(id).kind == MemberKind::Constructor => self
                .query
                .kinds
                .contains(&EntityKind::Constructor.name())
                .then(|| model.type_def(model.member(id).owner).name.as_str()),
            Symbol::Namespace(name) => name.as_str().rsplit('.').next(),
            _ => Some(name_of(model, symbol).as_str()),
        }
    }

    fn by_name(&self, container: Option<&str>, pattern: &NamePattern) -> Vec<(Rank, Symbol)> {
        let model = self.model();
        let container =
            container.and_then(|written| NamePattern::new(&format!("*.{written}")).ok());
        let is_in_container = |symbol| {
            container.as_ref().is_none_or(|container| {
                let segments = Entity::new(self.scope.snapshot, symbol).segments(Qualify::Types);
                let path = segments[..segments.len() - 1]
                    .iter()
                    .map(|segment| format!(".{}", segment.split('<').next().unwrap_or_default()));
                container.rank(&path.collect::<String>()).is_some()
            })
        };
        let ranked = |symbol| {
            Some((
                pattern.rank(self.searched_name(symbol)?).filter(|_| is_in_container(symbol))?,
                symbol,
            ))
        };
        let mut found = self.declared(ranked);
        if self.query.kinds.contains(&EntityKind::Namespace.name()) {
            let names: FxHashSet<_> = self
                .scope
                .compilations()
                .into_iter()
                .flat_map(|id| model.source_namespaces(id))
                .collect();
            found.extend(names.into_iter().map(Symbol::Namespace).filter_map(ranked));
        }
        if self.query.include_metadata {
            // Members are read only from the types that a pattern names as their container.
            let holds_members = |name: Name| {
                container
                    .as_ref()
                    .is_some_and(|container| container.rank(&format!(".{name}")).is_some())
            };
            let accept = |namespace: Name, name: Name| {
                pattern.rank(&name).is_some()
                    || holds_members(name)
                    || container.is_some()
                        && holds_members(format!("{namespace}.{name}").as_str().into())
            };
            let types: FxHashSet<_> = self
                .scope
                .compilations()
                .into_par_iter()
                .flat_map_iter(|id| model.referenced_types(id, accept))
                .collect();
            for id in types {
                let members = container
                    .iter()
                    .flat_map(|_| model.members(id))
                    .filter(|&member| model.member(member).access == Access::Public);
                found.extend(
                    [Symbol::Type(id)]
                        .into_iter()
                        .chain(members.map(Symbol::Member))
                        .filter_map(ranked),
                );
            }
        }
        found
    }

    /// The symbols whose names match every word. Each ranks as its worst match does.
    fn by_words(&self, words: &str) -> Result<Vec<(Rank, Symbol)>, AnalysisError> {
        let patterns: Vec<_> =
            words.split_whitespace().map(NamePattern::new).collect::<Result<_, _>>()?;
        Ok(self.declared(|symbol| {
            let name = self.searched_name(symbol)?;
            let worst = |so_far: Rank, word: &NamePattern| Some(so_far.max(word.rank(name)?));
            Some((patterns.iter().try_fold(Rank::Exact, worst)?, symbol))
        }))
    }

    fn by_relation(
        &self,
        relation: &str,
        written: &str,
        control: &Control,
    ) -> Result<Vec<Symbol>, AnalysisError> {
        let model = self.model();
        // In metadata, `Outer.Rack<T>` is named Outer+Rack`1.
        let (name, arity) = match written.rsplit_once('`').map(|(name, it)| (name, it.parse())) {
            Some((name, Ok(arity))) => (name, Some::<usize>(arity)),
            _ => (written, None),
        };
        let segments = name.split('+').map(|it| it.split('`').next().unwrap_or_default());
        let wanted = spelling::type_tokens(&segments.collect::<Vec<_>>().join("."));
        if wanted.is_empty() {
            return Err(invalid(format!("`{relation}:` needs a type after it")));
        }
        let has_arity = |ty: Ty| match (arity, model.definition(ty)) {
            (Some(arity), Some(id)) => model.type_def(id).own_type_params().len() == arity,
            _ => true,
        };
        let is_wanted = |ty: Ty| match written {
            "void" => model.is(ty, Known::Void),
            _ => is_spelled(model, ty, &wanted) && has_arity(ty),
        };
        // An unknown base is in no list of supertypes, but is known by the name that it was given.
        let has_supertype = |symbol: Symbol| match symbol {
            Symbol::Type(id) => {
                let all = || model.self_and_supertypes(model.instance_type(id));
                let unknown = all()
                    .filter_map(|ty| model.definition(ty))
                    .flat_map(|id| direct_supertypes(model, id))
                    .filter(|&ty| model.is_unknown(ty));
                all().skip(1).chain(unknown).any(is_wanted)
            }
            _ => false,
        };
        let member = |symbol: Symbol| if let Symbol::Member(id) = symbol { Some(id) } else { None };
        let returns = |id: MemberId| {
            !matches!(
                model.member(id).kind,
                MemberKind::Constructor | MemberKind::Field | MemberKind::Event
            ) && is_wanted(model.signature(id).ty)
        };
        let takes = |id: MemberId| {
            model.signature(id).parameters.iter().any(|parameter| is_wanted(parameter.ty))
        };
        Ok(match relation {
            "derives-from" | "implements" => {
                self.declared(|symbol| has_supertype(symbol).then_some(symbol))
            }
            "returns" => {
                self.declared(|symbol| member(symbol).is_some_and(returns).then_some(symbol))
            }
            "parameter-type" => self.declared(|symbol| {
                // A primary constructor is declared by its type.
                let id = match symbol {
                    Symbol::Type(id) => model.primary_constructor(id),
                    _ => member(symbol),
                };
                id.filter(|&id| takes(id)).map(Symbol::Member)
            }),
            "has-attribute" => self.by_attribute(written, control)?,
            _ => {
                let relations =
                    ["derives-from", "implements", "has-attribute", "returns", "parameter-type"];
                let candidates =
                    relations.iter().map(|relation| format!("{relation}:{written}")).collect();
                return Err(invalid(format!("`{relation}:` is not a known relation"))
                    .with_candidates(candidates));
            }
        })
    }

    /// An attribute whose class is missing matches by the name that is written.
    fn by_attribute(&self, written: &str, control: &Control) -> Result<Vec<Symbol>, AnalysisError> {
        let (snapshot, model) = (self.scope.snapshot, self.model());
        let short = written.trim_matches(['[', ']']);
        let short =
            short.strip_suffix("Attribute").filter(|rest| !rest.is_empty()).unwrap_or(short);
        let spellings = [short.to_owned(), format!("{short}Attribute")];
        let mut words = Vec::from(
            spellings.clone().map(|it| it.rsplit('.').next().unwrap_or_default().to_owned()),
        );
        let wanted = spellings.map(|spelling| spelling::type_tokens(&spelling));
        // An unknown base is known by the name that it was given.
        let is_wanted = |id| {
            let chain = model.class_chain(model.instance_type(id));
            let bases = chain.filter_map(|ty| model.bases(model.definition(ty)?).base);
            [model.instance_type(id)]
                .into_iter()
                .chain(bases)
                .any(|ty| wanted.iter().any(|it| is_spelled(model, ty, it)))
        };
        let written_words = words.clone();
        let compiled = |id| model.referenced_types(id, |_, name| name.ends_with("Attribute"));
        let mut classes = source_types(&Scope::everything(snapshot));
        classes.par_extend(self.scope.compilations().into_par_iter().flat_map_iter(compiled));
        let names: FxHashSet<_> = classes
            .into_par_iter()
            .filter(|&id| is_wanted(id))
            .map(|id| model.type_def(id).name)
            .collect();
        words.extend(
            names
                .iter()
                .flat_map(|name| [name.as_str(), name.trim_end_matches("Attribute")])
                .map(str::to_owned),
        );
        let mut filter = Filter::of_words(words);
        filter.add_aliases(snapshot);
        filter.scan(snapshot, &self.scope.files(), control, |site, facts| {
            let (file, tree) = (site.place.file, snapshot.outline(site.place.file));
            let attributes = facts.uses.iter().filter(|found| found.usage == Usage::Attribute);
            let matching = attributes.filter(|found| match &found.target {
                Ok(Symbol::Type(id)) => is_wanted(*id),
                Ok(_) => false,
                Err(unresolved) => {
                    written_words.iter().any(|word| unresolved.name == word.as_str())
                }
            });
            matching
                .flat_map(|found| marked_by(model, file, tree.node_at(found.site.start)))
                .collect()
        })
    }

    /// Each entity of the wanted kinds once: exact names, parts of names, then humps; among those,
    /// source before tests and assemblies, types before members, and the names that have the least
    /// besides the pattern.
    fn best_first(&self, matches: Vec<(Rank, Symbol)>) -> Vec<(Rank, Entity<'s>)> {
        let snapshot = self.scope.snapshot;
        let is_wanted = |entity: &Entity| {
            self.query.kinds.is_empty() || self.query.kinds.iter().any(|kind| entity.is_a(kind))
        };
        let is_plain = self.query.pattern.trim().chars().all(sharpsight_syntax::is_name_char);
        let keyed = matches.into_par_iter().filter_map(|(rank, symbol)| {
            let entity = Some(Entity::new(snapshot, symbol)).filter(is_wanted)?;
            let location = entity.location();
            let id = location.is_none().then(|| entity.id());
            Some((
                (
                    (rank > Rank::OtherCase, rank == Rank::Humps, location.is_none()),
                    (location.is_some_and(|at| at.in_test), !entity.is_type()),
                    rank,
                    if is_plain { name_of(self.model(), symbol).len() } else { 0 },
                    location,
                    id,
                    entity.compilation(),
                ),
                entity,
            ))
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
        let (mut positions, mut keys, mut types) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        keyed.retain(|((.., location, _, compilation), entity)| match (location, compilation) {
            (Some(at), Some(id)) => {
                // A partial type may begin in different files for different frameworks.
                let is_partial = entity.is_type() && entity.places().len() > 1;
                positions.insert(at.key())
                    && (!is_partial || types.insert((&project_of(snapshot, *id).path, entity.id())))
            }
            _ => keys.insert(Key::of(self.model(), entity.symbol)),
        });
        keyed.into_iter().map(|((_, _, rank, ..), entity)| (rank, entity)).collect()
    }
}

/// The declarations that an attribute, given by a part of its name, stands on.
fn marked_by(model: &Model, file: FileId, name: Node) -> Vec<Symbol> {
    let Some(attribute) = name.ancestors().find(|node| node.kind() == Kind::Attribute) else {
        return Vec::new();
    };
    let Some(holder) = attribute.ancestors().find(|node| node.kind() != Kind::Accessor) else {
        return Vec::new();
    };
    if holder.kind() != Kind::Parameter {
        let declarations = model.declarations(file).into_iter();
        return declarations
            .filter(|found| found.place.node == holder.id())
            .map(|found| found.symbol)
            .collect();
    }
    // On a record's parameter, `[property: Key]` and `[field: Key]` mark the property.
    let Shape::Attribute { target: Some(target), .. } = attribute.shape() else {
        return Vec::new();
    };
    if !target.is("property") && !target.is("field") {
        return Vec::new();
    }
    let is_its = |&id: &MemberId| {
        model.place(id).is_some_and(|at| (at.file, at.declarator) == (file, Some(holder.id())))
    };
    let members = model.types_in(file).flat_map(|(id, _)| model.members(id));
    members.filter(is_its).map(Symbol::Member).collect()
}

/// Whether a type is the written one. Annotations never matter, nor do type arguments where none
/// are written.
fn is_spelled(model: &Model, ty: Ty, wanted: &[String]) -> bool {
    let plain = ty.with_nullability(sharpsight_semantic::Nullability::Oblivious);
    if let ([name], Some(id)) = (wanted, model.definition(ty)) {
        return name.ends_with(model.type_def(id).name.as_str())
            && spelling::types_match(wanted, &[model.dotted_name(id)]);
    }
    let mut actual = spelling::type_tokens(&model.display(plain, Qualify::Namespaces));
    if wanted.len() == 1 && model.is_unknown(ty) {
        actual.truncate(1);
    }
    let without_marks = |tokens: &[String]| {
        tokens.iter().filter(|&token| token != "?").cloned().collect::<Vec<_>>()
    };
    spelling::types_match(wanted, &actual)
        || !wanted.contains(&"?".to_owned())
            && spelling::types_match(wanted, &without_marks(&actual))
}
