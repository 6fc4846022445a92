//! Moves a type to another namespace, file, project or type, or a static member to another type.
//!
//! | Step | Module |
//! |---|---|
//! | Where each declaration goes | `destination` |
//! | What the moved code needs there | `moved_code` |
//! | How its users name it afterwards | `users`, `xaml` |
//! | What must no longer be private, and the order of initializers | `access`, `statics` |
//! | The text at both ends | `placing`, `imports` |
//! | What goes by its full name | `risks` |

mod access;
mod destination;
mod imports;
mod moved_code;
mod placing;
mod risks;
mod statics;
mod users;
mod xaml;

use std::collections::BTreeMap;
use std::path::PathBuf;

use sharpsight_navigation::{Entity, EntitySet, Filter, select_to_edit, unspelled_uses};
use sharpsight_semantic::{MemberKind, Symbol};
use sharpsight_workspace::{Control, Snapshot};

use self::destination::{Piece, Target};
use self::imports::FileEdits;
use super::Plan;
use super::mending::Mending;
use crate::EditError;
use crate::change::Part;
use crate::code::declarations::refusal_of;
use crate::code::reading::Reader;
use crate::code::uses::namespace_of;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub symbol: &'a str,
    /// The project whose symbol is meant.
    pub project: Option<&'a str>,
    pub namespace: Option<&'a str>,
    /// A file that need not exist, or a folder.
    pub to_file: Option<&'a str>,
    pub to_type: Option<&'a str>,
}

/// What moves where. The steps read this, and write to a [`Draft`].
struct Move<'s> {
    reader: Reader<'s>,
    entity: Entity<'s>,
    itself: EntitySet,
    /// The namespace that it is in now.
    namespace: &'static str,
    /// The extension members that it is or has.
    extensions: Vec<Entity<'s>>,
    target: Target<'s>,
    pieces: Vec<Piece<'s>>,
}

#[derive(Default)]
struct Draft<'s> {
    plan: Plan,
    /// What each file needs of its `using` directives, by its path before the move.
    files: BTreeMap<PathBuf, FileEdits<'s>>,
}

pub fn plan<'s>(
    snapshot: &'s Snapshot,
    request: Request,
    control: &'s Control,
) -> Result<Plan, EditError> {
    let entity = select_to_edit(snapshot, request.symbol, request.project, control)?;
    check_kind(entity, request)?;
    let model = snapshot.model();
    let reader = Reader::new(snapshot, control);
    let namespace = model.owner_of(entity.symbol).map_or("", |owner| namespace_of(model, owner));
    let target = Target::of(entity, namespace, request, control)?;
    let pieces = Piece::all_of(&reader, entity, request.symbol, namespace, &target)?;
    let (itself, extensions) = (EntitySet::of(entity), extensions_of(entity));
    let moving = Move { reader, entity, itself, namespace, extensions, target, pieces };

    let mut draft = Draft::default();
    draft.plan.action = format!("move {} to {}", entity.short_name(), moving.describe_target());
    draft.plan.intent.filter = moving.filter();
    moving.keep_order_of_initializers(&mut draft.plan)?;
    moving.mend_users(&mut draft)?;
    for piece in moving.pieces.iter().filter(|it| !xaml::is_xaml(it.reading.source)) {
        moving.mend_moved_code(piece, &mut draft)?;
    }
    moving.widen(&mut draft)?;
    for piece in &moving.pieces {
        moving.place(piece, &mut draft)?;
    }
    moving.settle_imports(&mut draft)?;
    moving.add_risks(&mut draft)?;
    let mut plan = draft.plan;

    plan.intent.bounds_errors = !moving.changes_project()
        && entity.containing_type().is_none()
        && moving.target.ty.is_none();
    if moving.changes_name() || moving.changes_project() {
        plan.intent.filter.words.extend(moving.reader.words_of_lost_namespaces(&[entity]));
        // A new namespace can hide a type of its name.
        let fresh = moving
            .target
            .namespace
            .split('.')
            .filter(|part| !namespace.split('.').any(|old| old == *part));
        plan.intent.filter.words.extend(fresh.filter(|it| !it.is_empty()).map(str::to_owned));
    }
    plan.mending = Some(Mending { container: moving.target.container(), moved: moving.itself });
    Ok(plan)
}

fn check_kind(entity: Entity, request: Request) -> Result<(), EditError> {
    let (name, kind) = (entity.short_name(), entity.kind());
    let reason = match entity.symbol {
        _ if entity.assembly().is_some() || entity.is_only_generated() => {
            format!("{name} is not written in the solution's source")
        }
        Symbol::Type(_) => return Ok(()),
        Symbol::Member(id) => match entity.model().member(id).kind {
            MemberKind::Constructor | MemberKind::Operator | MemberKind::Conversion => {
                format!("the {kind} {name} belongs to its type")
            }
            _ if !entity.is_static() => format!("{name} is not static"),
            _ if entity.model().is_in_extension_block(id) => {
                format!("{name} belongs to its extension block")
            }
            _ if entity.declaring_type().is_some_and(|it| it.is_a("enum")) => {
                format!("{name} belongs to its enum")
            }
            _ if request.to_type.is_none() => format!("{name} is a member, and so needs toType"),
            _ => return Ok(()),
        },
        _ => format!("the {kind} {name} is neither a type nor a static member"),
    };
    Err(refusal_of(entity, reason))
}

fn extensions_of(entity: Entity) -> Vec<Entity> {
    let model = entity.model();
    let mut found = Vec::new();
    for symbol in entity.variants() {
        if let Symbol::Type(id) = symbol {
            let holders = model.extension_blocks(id).iter().copied().chain([id]);
            found.extend(
                holders
                    .flat_map(|it| model.members(it))
                    .map(|it| entity.related(Symbol::Member(it))),
            );
        }
    }
    found.push(entity);
    found.retain(Entity::is_extension);
    found
}

impl Move<'_> {
    fn changes_name(&self) -> bool {
        self.target.ty.is_some()
            || self.entity.containing_type().is_some()
            || self.target.namespace != self.namespace
    }

    fn changes_project(&self) -> bool {
        self.pieces.iter().any(|piece| piece.compilations != piece.reading.source.compilations)
    }

    fn is_moved(&self, part: &Part) -> bool {
        let holds = |piece: &Piece| {
            piece.part.file.path == part.file.path && piece.part.span.contains(part.span.start)
        };
        self.pieces.iter().any(holds)
    }

    fn describe_target(&self) -> String {
        match (self.target.ty, self.pieces.first()) {
            (Some(ty), _) => ty.short_name(),
            (None, Some(piece)) if self.target.namespace == self.namespace => {
                self.reader.snapshot.relative(piece.home.path())
            }
            _ => self.target.namespace.clone(),
        }
    }

    /// Accepts the bodies that may use what moves, or a namesake.
    fn filter(&self) -> Filter {
        let name = self.entity.name();
        let short = name.strip_suffix("Attribute").filter(|it| !it.is_empty());
        let mut filter = Filter::of_words([name].into_iter().chain(short).map(str::to_owned));
        for extension in &self.extensions {
            let Some(id) = extension.member() else { continue };
            let member = extension.model().member(id);
            filter.features |= unspelled_uses(extension.model(), id, &member.name);
            filter.accepts_all |= matches!(member.kind, MemberKind::Operator | MemberKind::Indexer);
            filter.words.push(member.name.to_string());
        }
        filter.words.sort();
        filter.words.dedup();
        filter
    }
}
