//! Which bodies could hold a use of a symbol, judged without binding them; and the scan that binds
//! just those.

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_semantic::{
    BodyKind, BodySite, FileId, Known, MemberId, MemberKind, Model, Symbol, TypeId, TypeKind,
    operator_token,
};
use sharpsight_syntax::{Features, Kind, Modifiers, Node, Shape, Tree, may_disguise};
use sharpsight_workspace::{BodyFacts, Control, Snapshot};

use crate::entity::{Entity, name_of};
use crate::error::AnalysisError;
use crate::hierarchy::descendants;

use crate::select::spelling::{is_name_char, keyword_of_type};

/// A sound filter: a body that it rejects holds no use of what it was built for.
#[derive(Default)]
pub struct Filter {
    /// The ways in which source spells the symbols.
    pub words: Vec<String>,
    pub features: Features,
    /// The names of methods whose calls may use the symbols unspelled.
    carriers: Vec<String>,
    /// Files whose constructors may call a wanted one without naming its type.
    constructing: FxHashSet<FileId>,
    /// Set where no sound filter exists.
    pub accepts_all: bool,
    /// Set where only the uses themselves are read, so that the rest of their bodies need not be
    /// bound.
    pub is_focused: bool,
}

impl Filter {
    pub fn of_words(words: impl IntoIterator<Item = String>) -> Self {
        Self { words: words.into_iter().collect(), ..Self::default() }
    }

    pub fn of(entity: Entity) -> Self {
        let mut filter = Self::default();
        let model = entity.model();
        match entity.symbol {
            Symbol::Type(id) => filter.add_type(entity, id),
            Symbol::Member(id) => filter.add_member(entity, id),
            Symbol::Namespace(name) => {
                filter.words.extend(name.as_str().rsplit('.').next().map(str::to_owned))
            }
            other => filter.words.push(name_of(model, other).to_string()),
        }
        if entity.is_type() || entity.kind() == "constructor" || entity.kind() == "namespace" {
            filter.add_aliases(entity.snapshot);
        }
        if let Some(id) = entity.member() {
            filter.add_carriers(entity, id);
        }
        filter
    }

    fn add_type(&mut self, entity: Entity, id: TypeId) {
        let model = entity.model();
        let def = model.type_def(id);
        let keyword = keyword_of_type(&def.name)
            .or((def.name == "Void").then_some("void"))
            .filter(|_| def.namespace == "System");
        let short = def.name.strip_suffix("Attribute").filter(|short| !short.is_empty());
        self.words
            .extend([def.name.as_str()].into_iter().chain(keyword).chain(short).map(str::to_owned));
        let entity = entity.related(Symbol::Type(id));
        if !entity.is_abstract() && !model.members_named(id, ".ctor".into()).is_empty() {
            self.features |= Features::TARGET_TYPED_NEW;
        }
        if def.kind != TypeKind::Interface {
            let types = entity
                .variants()
                .into_iter()
                .chain(descendants(entity).into_iter().map(Symbol::Type));
            self.constructing.extend(
                types.flat_map(|symbol| entity.related(symbol).places()).map(|place| place.file),
            );
        }
    }

    fn add_member(&mut self, entity: Entity, id: MemberId) {
        let model = entity.model();
        let member = model.member(id);
        match member.kind {
            MemberKind::Constructor => {
                self.add_type(entity, member.owner);
                self.features |= Features::COLLECTION_EXPRESSION
                    | Features::WITH
                    | Features::INTERPOLATED_STRING;
            }
            MemberKind::Operator => {
                let features = operator_token(&member.name).and_then(operator_features);
                self.words.push("operator".to_owned());
                self.features |= features.unwrap_or_default();
                self.accepts_all = features.is_none();
            }
            MemberKind::Conversion | MemberKind::Indexer => self.accepts_all = true,
            _ => {
                self.words.push(member.name.to_string());
                self.words.extend(model.generated_names(id, &member.name));
                if member.kind == MemberKind::Property && model.is_in_extension_block(id) {
                    self.words.extend(
                        ["get_", "set_"].map(|accessor| format!("{accessor}{}", member.name)),
                    );
                }
                self.features |= unspelled_uses(model, id, &member.name);
                self.accepts_all = member.name == "Invoke"
                    && model.type_def(member.owner).kind == TypeKind::Delegate;
            }
        }
    }

    /// A call makes and fills its `params` collection, and creates the type arguments that have a
    /// `new()` constraint.
    fn add_carriers(&mut self, entity: Entity, id: MemberId) {
        let (snapshot, model, member) =
            (entity.snapshot, entity.model(), entity.model().member(id));
        let is_constructor = member.kind == MemberKind::Constructor;
        let may_collect = if is_constructor {
            let interfaces = &model.supertypes(model.instance_type(member.owner)).interfaces;
            interfaces.iter().any(|&ty| model.known(ty) == Some(Known::IEnumerable))
        } else {
            member.name == "Add"
                || member.is_static() && self.features.contains(Features::COLLECTION_EXPRESSION)
        };
        let may_be_created = is_constructor && model.signature(id).parameters.is_empty();
        if !may_collect && !may_be_created {
            return;
        }
        let carries = |node: &Node| match node.shape() {
            Shape::Parameter { modifiers, ty: Some(ty), .. } => {
                let is_built_in =
                    ["Span<", "IEnumerable<"].iter().any(|name| ty.text().contains(name));
                let is_array = ty.text().trim_end_matches('?').ends_with(']');
                may_collect && modifiers.contains(Modifiers::PARAMS) && !is_array && !is_built_in
            }
            Shape::Constraint { .. } => may_be_created && node.text().starts_with("new"),
            _ => false,
        };
        // `None` stands for a constructor, an indexer or a delegate, whose uses need not spell
        // anything.
        let name_of_carrier = |node: Node| {
            let holder = node.ancestors().find(|it| it.kind() != Kind::ConstraintClause)?;
            match holder.shape() {
                Shape::Method { name, .. } => Some(Some(name.name().to_string())),
                _ => (node.kind() == Kind::Parameter).then_some(None),
            }
        };
        let trees = snapshot
            .files()
            .par_iter()
            .flat_map_iter(|file| &file.ids)
            .map(|&file| snapshot.outline(file));
        let carriers: FxHashSet<_> = trees
            .flat_map_iter(|tree| {
                tree.root().descendants().filter(carries).filter_map(name_of_carrier)
            })
            .collect();
        self.accepts_all |= carriers.contains(&None);
        self.carriers.extend(carriers.into_iter().flatten());
    }

    /// Adds the aliases that `using` directives give to any of the words, and the aliases of those.
    pub fn add_aliases(&mut self, snapshot: &Snapshot) {
        let mut next = 0;
        while let Some(word) = self.words.get(next) {
            let files = snapshot
                .files()
                .iter()
                .flat_map(|file| &file.ids)
                .map(|&file| snapshot.outline(file));
            let aliases: Vec<_> = files
                .filter(|tree| tree.may_mention(word))
                .flat_map(|tree| aliases_in(tree, word))
                .collect();
            for alias in aliases {
                if !self.words.contains(&alias) {
                    self.words.push(alias);
                }
            }
            next += 1;
        }
    }

    pub fn accepts_file(&self, file: FileId, tree: &Tree) -> bool {
        self.accepts_all
            || tree.features().intersects(self.features)
            || self.words.iter().chain(&self.carriers).any(|word| tree.may_mention(word))
            || self.constructing.contains(&file)
    }

    pub fn accepts_body(&self, model: &Model, tree: &Tree, site: &BodySite) -> bool {
        let text = &tree.text()[site.span.range()];
        let constructs = || match site.owner {
            Some(Symbol::Member(id)) => model.member(id).kind == MemberKind::Constructor,
            _ => site.kind == BodyKind::Header,
        };
        self.accepts_all
            || self.words.iter().chain(&self.carriers).any(|word| {
                occurrences(text, word).next().is_some()
                    || tree.may_mention(word) && may_disguise(text)
            })
            || self.constructing.contains(&site.place.file) && constructs()
            || tree.features().intersects(self.features & Features::TARGET_TYPED_NEW)
                && untyped_creations(text).next().is_some()
            || self.has_other_features(tree, site)
    }

    fn has_other_features(&self, tree: &Tree, site: &BodySite) -> bool {
        let features = self.features - Features::TARGET_TYPED_NEW;
        tree.features().intersects(features)
            && !matches!(site.kind, BodyKind::Doc { .. })
            && tree.mentions_in(site.span).features().intersects(features)
    }

    /// The offsets in a body at which a use could be, if those are known.
    fn focus(&self, tree: &Tree, site: &BodySite) -> Option<Vec<u32>> {
        let text = &tree.text()[site.span.range()];
        let has_statements = matches!(site.kind, BodyKind::Code { .. }) && text.ends_with('}');
        if !self.is_focused
            || self.accepts_all
            || !has_statements
            || may_disguise(text)
            || self.has_other_features(tree, site)
        {
            return None;
        }
        let mut offsets: Vec<_> = self
            .words
            .iter()
            .chain(&self.carriers)
            .flat_map(|word| occurrences(text, word))
            .collect();
        if self.features.contains(Features::TARGET_TYPED_NEW) {
            offsets.extend(untyped_creations(text));
        }
        offsets.sort_unstable();
        Some(offsets.into_iter().map(|at| site.span.start + at as u32).collect())
    }

    /// Binds a body, which is at `index` among its file's, as far as the filter needs.
    pub fn facts<'s>(
        &self,
        snapshot: &'s Snapshot,
        index: usize,
        site: &BodySite,
        control: &Control,
    ) -> Result<&'s BodyFacts, AnalysisError> {
        let file = site.place.file;
        Ok(snapshot.facts_around(
            file,
            index,
            self.focus(snapshot.outline(file), site).as_deref(),
            control,
        )?)
    }

    /// Binds, in parallel, the accepted bodies of some files, and joins what `visit` makes of each
    /// in order.
    pub fn scan<'s, T: Send>(
        &self,
        snapshot: &'s Snapshot,
        files: &[FileId],
        control: &Control,
        visit: impl Fn(&'s BodySite, &'s BodyFacts) -> Vec<T> + Sync,
    ) -> Result<Vec<T>, AnalysisError> {
        let files = files
            .par_iter()
            .copied()
            .filter(|&file| self.accepts_file(file, snapshot.outline(file)));
        let accepted = |file: FileId| {
            let bodies = snapshot.bodies(file).iter().enumerate();
            bodies.filter(move |(_, site)| {
                self.accepts_body(snapshot.model(), snapshot.outline(file), site)
            })
        };
        let bodies: Vec<_> = files.flat_map_iter(accepted).collect();
        let bind = |(index, site): (usize, &'s BodySite)| {
            Ok(visit(site, self.facts(snapshot, index, site, control)?))
        };
        let found: Result<Vec<_>, AnalysisError> = bodies.into_par_iter().map(bind).collect();
        Ok(found?.into_iter().flatten().collect())
    }
}

/// The offsets of each `new` that a parenthesis follows, or a comment or directive that may stand
/// before one.
fn untyped_creations(text: &str) -> impl Iterator<Item = usize> {
    let may_open = |c: char| matches!(c, '(' | '/' | '#') || !c.is_ascii_graphic();
    occurrences(text, "new")
        .filter(move |at| text[at + "new".len()..].trim_start().starts_with(may_open))
}

/// The offsets at which `word` stands as a whole word.
pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_whole = move |&at: &usize| {
        !text[..at].ends_with(is_name_char) && !text[at + word.len()..].starts_with(is_name_char)
    };
    // Most texts are short and lack the word, which `contains` finds out without building a
    // searcher.
    let finder =
        (!word.is_empty() && text.contains(word)).then(|| memmem::find_iter(text.as_bytes(), word));
    finder.into_iter().flatten().filter(is_whole)
}

fn aliases_in(tree: &Tree, word: &str) -> Vec<String> {
    let directives = tree
        .root()
        .descendants_where(|node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace));
    let names_word = |node: Node| {
        matches!(node.shape(), Shape::Name { ident, .. } if ident.name() == word)
            || node.text() == word
    };
    let alias = |node: Node| match node.shape() {
        Shape::UsingDirective { alias, target, .. } => alias
            .filter(|_| target.descendants().any(names_word))
            .map(|alias| alias.name().to_string()),
        _ => None,
    };
    directives.filter_map(alias).collect()
}

/// The constructs that call a member of a name by the language's patterns, without spelling it.
pub fn unspelled_uses(model: &Model, id: MemberId, name: &str) -> Features {
    let member = model.member(id);
    let enumeration = Features::FOREACH | Features::COLLECTION_EXPRESSION;
    let by_name = match name {
        "GetEnumerator" | "GetAsyncEnumerator" | "MoveNext" | "MoveNextAsync" | "Current" => {
            enumeration
        }
        "Dispose" | "DisposeAsync" => enumeration | Features::USING | Features::LOCK,
        "GetAwaiter" | "GetResult" | "IsCompleted" | "OnCompleted" | "UnsafeOnCompleted" => {
            Features::AWAIT
        }
        "Add" => Features::COLLECTION_INITIALIZER | Features::COLLECTION_EXPRESSION,
        "Deconstruct" => Features::DECONSTRUCTION,
        "Length" | "Count" | "Slice" | "Substring" => {
            Features::INDEX | Features::COLLECTION_EXPRESSION
        }
        "Select" | "SelectMany" | "Where" | "Join" | "GroupJoin" | "GroupBy" | "Cast" => {
            Features::QUERY
        }
        "OrderBy" | "OrderByDescending" | "ThenBy" | "ThenByDescending" => Features::QUERY,
        "GetPinnableReference" => Features::FIXED,
        "AppendLiteral" | "AppendFormatted" => Features::INTERPOLATED_STRING,
        "EnterScope" => Features::LOCK,
        _ => Features::empty(),
    };
    let takes_span =
        || matches!(&model.signature(id).parameters[..], [only] if model.is_ref_struct(only.ty));
    let may_build_collections =
        member.kind == MemberKind::Method && member.is_static() && takes_span();
    if may_build_collections { by_name | Features::COLLECTION_EXPRESSION } else { by_name }
}

/// None for `true` and `false`, which any condition may call.
fn operator_features(token: &str) -> Option<Features> {
    Some(match token {
        "+" => Features::PLUS,
        "-" => Features::MINUS,
        "*" => Features::STAR,
        "/" => Features::SLASH,
        "%" => Features::PERCENT,
        "&" => Features::AMPERSAND,
        "|" => Features::BAR,
        "^" => Features::CARET,
        "!" => Features::BANG,
        "~" => Features::TILDE,
        "++" => Features::INCREMENT,
        "--" => Features::DECREMENT,
        "<<" => Features::SHIFT_LEFT,
        ">>" | ">>>" => Features::SHIFT_RIGHT,
        "==" => Features::EQUAL,
        "!=" => Features::NOT_EQUAL,
        "<" => Features::LESS,
        "<=" => Features::LESS_OR_EQUAL,
        ">" => Features::GREATER,
        ">=" => Features::GREATER_OR_EQUAL,
        _ => return None,
    })
}
