//! Which one declaration a patch's `symbol` names.

use std::path::Path;

use sharpsight_navigation::{
    AnalysisError, Entity, ErrorKind, Location, Scope, Spot, Written, select_to_edit, spot_of,
};
use sharpsight_semantic::{FileId, Symbol};
use sharpsight_syntax::{Kind, Tree};
use sharpsight_workspace::{Control, Snapshot};

use super::draft::Draft;

/// What a patch by symbol was given.
#[derive(Clone, Copy)]
pub struct DeclarationRequest<'a> {
    pub symbol: &'a str,
    pub project: Option<&'a str>,
    /// This chooses among the parts of a partial declaration.
    pub file: Option<&'a Path>,
    pub new_text: &'a str,
}

/// A declaration, in a tree that has its file's bodies parsed.
pub(super) struct Target {
    pub file: FileId,
    pub tree: Tree,
    name_at: u32,
}

impl Target {
    pub fn find(
        snapshot: &Snapshot,
        request: DeclarationRequest,
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        let scope = Scope::of_project(snapshot, request.project)?;
        let spot = spot_of(&scope, request.symbol)?;
        if let Some(spot) = &spot
            && let Some(target) = Self::at(snapshot, spot, request)?
        {
            return target.in_file(snapshot, request);
        }
        let entity = select_to_edit(snapshot, request.symbol, request.project, control)?;
        if entity.compilation().is_some_and(|id| !scope.contains(id)) && spot.is_none() {
            let message = format!("{} is not declared in that project", entity.full_name());
            return Err(AnalysisError::new(ErrorKind::SymbolNotFound, message));
        }
        let target = Self::of(entity, request)?;
        // The place is a use. Text for that spot, or none, must not take the place of the
        // declaration.
        if spot.is_some() && !is_redeclared(&target.declaration(), request) {
            let declaration = target.declaration();
            return Err(only_near(snapshot, target.file, &declaration, request, "is a use of"));
        }
        Ok(target)
    }

    pub fn declaration(&self) -> Written<'_> {
        named_at(&self.tree, self.name_at)
            .expect("a target is only made from a declaration of its tree")
    }

    fn in_file(
        self,
        snapshot: &Snapshot,
        request: DeclarationRequest,
    ) -> Result<Self, AnalysisError> {
        if request.file.is_some_and(|file| file != snapshot.source(self.file).path) {
            return Err(AnalysisError::new(
                ErrorKind::PositionInvalid,
                "`symbol` is a place in another file than `file`",
            ));
        }
        Ok(self)
    }

    /// The declaration that a place is on. `None` if its column or name is something else, such as
    /// a use.
    fn at(
        snapshot: &Snapshot,
        spot: &Spot,
        request: DeclarationRequest,
    ) -> Result<Option<Self>, AnalysisError> {
        let tree = parsed_whole(snapshot, spot.file);
        let mut found = match &spot.offsets {
            None => Written::on_line(&tree, tree.line_index().line(spot.line_start)),
            Some(offsets) => {
                let is_on_name = |it: &Written| {
                    offsets.iter().any(|at| (it.name.start..=it.name.end).contains(at))
                };
                Written::all_in(&tree).filter(is_on_name).collect()
            }
        };
        if found.len() > 1 && found.iter().any(|it| is_redeclared(it, request)) {
            found.retain(|it| is_redeclared(it, request));
        }
        let name_at = match found[..] {
            [only] => only.name.start,
            [] if spot.offsets.is_some() => return Ok(None),
            [] => around(snapshot, &tree, spot, request)?,
            ref several => {
                let places = several.iter().map(|it| (spot.file, it.name.start));
                let message = format!("{} has {} declarations", request.symbol, several.len());
                return Err(ambiguous(snapshot, message, places));
            }
        };
        Ok(Some(Self { file: spot.file, tree, name_at }))
    }

    /// The one declaration of an entity, in the request's file if that is given.
    fn of(entity: Entity, request: DeclarationRequest) -> Result<Self, AnalysisError> {
        let snapshot = entity.snapshot;
        let no_declaration = || {
            let message = format!("{} has no declaration of its own there", entity.full_name());
            AnalysisError::new(ErrorKind::WrongKind, message)
        };
        let mut places = Vec::from_iter(entity.declared_at);
        if !entity.is_synthesized() && matches!(entity.symbol, Symbol::Type(_) | Symbol::Member(_))
        {
            for place in entity.all_places() {
                places.push((place.file, entity.name_offset(place)));
            }
        }
        places.retain(|&(file, _)| {
            request.file.is_none_or(|wanted| snapshot.source(file).path == wanted)
        });
        let (file, name_at) = match places[..] {
            [only] => only,
            [] => return Err(no_declaration()),
            ref several => {
                let message =
                    format!("{} is declared in {} parts", entity.full_name(), several.len());
                return Err(ambiguous(snapshot, message, several.iter().copied()));
            }
        };
        let tree = parsed_whole(snapshot, file);
        // A primary constructor and a record's properties are declared by parts of their type's
        // declaration.
        if named_at(&tree, name_at).is_none_or(|it| it.is_type() != entity.is_type()) {
            return Err(no_declaration());
        }
        Ok(Self { file, tree, name_at })
    }
}

fn ambiguous(
    snapshot: &Snapshot,
    message: String,
    places: impl Iterator<Item = (FileId, u32)>,
) -> AnalysisError {
    let places = places.map(|(file, offset)| Location::new(snapshot, file, offset).to_string());
    AnalysisError::new(ErrorKind::AmbiguousSymbol, message).with_candidates(places.collect())
}

fn parsed_whole(snapshot: &Snapshot, file: FileId) -> Tree {
    let outline = snapshot.outline(file);
    sharpsight_syntax::parse(outline.text().clone(), &outline.options())
}

fn named_at(tree: &Tree, name_at: u32) -> Option<Written<'_>> {
    let has_variable = |it: &Written| {
        it.node
            .children()
            .any(|child| child.kind() == Kind::Declarator && child.span().start == name_at)
    };
    Written::all_in(tree).find(|it| it.name.start == name_at || has_variable(it))
}

fn is_redeclared(old: &Written, request: DeclarationRequest) -> bool {
    Draft::parse(request.new_text, old).redeclares(old)
}

/// A line inside a declaration stands for it only if the new text declares it again. Gives the
/// offset of its name.
fn around(
    snapshot: &Snapshot,
    tree: &Tree,
    spot: &Spot,
    request: DeclarationRequest,
) -> Result<u32, AnalysisError> {
    let enclosing: Vec<_> =
        Written::all_in(tree).filter(|it| it.node.span().contains(spot.line_start)).collect();
    if let Some(redeclared) = enclosing.iter().rfind(|it| is_redeclared(it, request)) {
        return Ok(redeclared.name.start);
    }
    Err(match enclosing.last() {
        Some(innermost) => only_near(snapshot, spot.file, innermost, request, "is inside"),
        None => AnalysisError::new(
            ErrorKind::PositionInvalid,
            format!("no declaration is at or around {}", request.symbol),
        ),
    })
}

/// The error for a place that only has some `relation` to a declaration.
fn only_near(
    snapshot: &Snapshot,
    file: FileId,
    near: &Written,
    request: DeclarationRequest,
    relation: &str,
) -> AnalysisError {
    let (name, place) = (near.name(), Location::new(snapshot, file, near.name.start));
    let message = format!(
        "{} {relation} `{name}`, which `newString` does not declare; to replace all of `{name}`, \
         give {place}",
        request.symbol
    );
    AnalysisError::new(ErrorKind::CannotReplace, message)
}
