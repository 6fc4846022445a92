//! What the initializer of a field or a property does when it runs, followed through source.

use rustc_hash::FxHashSet;
use sharpsight_navigation::{AnalysisError, Entity, Location};
use sharpsight_semantic::{
    BodyKind, BodySite, MemberFlags, MemberId, MemberKind, Model, Role, Symbol, Usage, Use,
};
use sharpsight_workspace::Control;

use crate::code::uses::namespace_of;

/// The namespaces whose constructors only set up the new object.
const PLAIN_NAMESPACES: [&str; 7] = [
    "System.Collections",
    "System.Text",
    "System.Globalization",
    "System.Numerics",
    "System.Buffers",
    "System.Linq",
    "System.Runtime.CompilerServices",
];
/// The types whose methods change nothing.
const VALUE_LIKE: &str = "String Char Boolean Byte Int16 Int32 Int64 UInt32 UInt64 Single Double Decimal Math MathF \
    Convert BitConverter Enum Guid TimeSpan DateTime DateTimeOffset DateOnly TimeOnly Version Uri Type TypeInfo Object Tuple \
    ValueTuple KeyValuePair Nullable Encoding CultureInfo StringComparer Enumerable Regex SearchValues CompositeFormat \
    FrozenSet FrozenDictionary ImmutableArray ImmutableList ImmutableHashSet ImmutableDictionary MemoryExtensions Path \
    IPAddress IPNetwork Assembly AssemblyName RuntimeInformation OperatingSystem";
/// The other types whose constructors start nothing.
const INERT: &str = "Lock SemaphoreSlim ReaderWriterLockSlim ManualResetEventSlim CancellationTokenSource AsyncLocal \
    ThreadLocal TaskCompletionSource MemoryStream StringWriter Stopwatch";

/// Something that a run does besides working out a value.
pub(super) struct Effect<'s> {
    pub location: Location<'s>,
    /// `calls Timer.Timer`, `writes Cart.count`
    pub what: String,
    /// Whether it surely changes something. A call of compiled or unknown code only may.
    pub is_sure: bool,
}

#[derive(Default)]
pub(super) struct Run<'s> {
    /// The surest of its effects.
    pub effect: Option<Effect<'s>>,
    /// The static fields and properties of source that it reads or writes, but for constants.
    pub state: Vec<Entity<'s>>,
}

fn sites_of<'s>(
    entity: Entity<'s>,
    is_wanted: impl Fn(BodyKind) -> bool,
) -> Vec<(usize, &'s BodySite)> {
    let model = entity.model();
    let is_own =
        |site: &BodySite| site.owner.is_some_and(|owner| model.home(owner) == entity.symbol);
    let sites = entity
        .places()
        .into_iter()
        .flat_map(|place| entity.snapshot.bodies(place.file).iter().enumerate());
    sites.filter(|(_, site)| is_own(site) && is_wanted(site.kind)).collect()
}

pub(super) fn has_initializer(entity: Entity) -> bool {
    is_state(entity) && !sites_of(entity, |kind| kind == BodyKind::Initializer).is_empty()
}

/// Whether it is a member that holds a value at run time.
pub(super) fn is_state(entity: Entity) -> bool {
    let model = entity.model();
    entity.member().is_some_and(|id| {
        model.has_storage(id) && !model.member(id).flags.contains(MemberFlags::CONST)
    })
}

impl<'s> Run<'s> {
    /// The run of a member's initializer, or of a constructor's body.
    pub fn of(entity: Entity<'s>, control: &Control) -> Result<Self, AnalysisError> {
        let (snapshot, model) = (entity.snapshot, entity.model());
        let is_code = |kind| matches!(kind, BodyKind::Code { .. });
        let mut open = if is_state(entity) {
            sites_of(entity, |kind| kind == BodyKind::Initializer)
        } else {
            sites_of(entity, is_code)
        };
        let (mut run, mut seen) = (Self::default(), FxHashSet::default());
        while let Some((index, site)) = open.pop() {
            let file = site.place.file;
            if is_lambda(&snapshot.outline(file).text()[site.span.range()])
                && site.kind == BodyKind::Initializer
            {
                continue;
            }
            for used in snapshot
                .facts(file, index, control)?
                .uses
                .iter()
                .filter(|it| it.usage != Usage::NameOf)
            {
                if let Some((what, is_sure)) = effect_of(entity, used)
                    && run.effect.as_ref().is_none_or(|known| is_sure && !known.is_sure)
                {
                    run.effect = Some(Effect {
                        location: Location::new(snapshot, file, used.site.start),
                        what,
                        is_sure,
                    });
                }
                let Ok(symbol @ Symbol::Member(id)) = used.target else { continue };
                let callee = entity.related(symbol);
                if callee.assembly().is_some()
                    || used.usage == Usage::MethodGroup
                    || !seen.insert(callee.symbol)
                {
                    continue;
                }
                open.extend(sites_of(callee, is_code));
                if callee.is_static() && is_state(callee) {
                    run.state.push(callee);
                } else if model.member(id).kind == MemberKind::Constructor {
                    let members = model
                        .members(model.member(id).owner)
                        .map(|it| entity.related(Symbol::Member(it)));
                    for member in members.filter(|it| !it.is_static()) {
                        open.extend(sites_of(member, |kind| kind == BodyKind::Initializer));
                    }
                }
            }
        }
        Ok(run)
    }
}

/// Whether an initializer is a function, which runs only when it is called.
fn is_lambda(code: &str) -> bool {
    code.split_once("=>").is_some_and(|(head, _)| {
        let head = head.trim().trim_start_matches("static ").trim_start_matches("async ").trim();
        head.chars().all(sharpsight_syntax::is_name_char)
            || head.starts_with('(') && head.find(')') == Some(head.len() - 1)
    })
}

fn effect_of(origin: Entity, used: &Use) -> Option<(String, bool)> {
    let model = origin.model();
    let is_call = matches!(used.usage, Usage::Call | Usage::New);
    let id = match &used.target {
        Ok(Symbol::Member(id)) => *id,
        Ok(_) => return None,
        Err(_) if used.usage == Usage::Type => return None,
        Err(failure) => return Some((format!("uses {}, which is not bound", failure.name), false)),
    };
    let member = origin.related(Symbol::Member(id));
    if matches!(used.usage, Usage::Write | Usage::ReadWrite) && member.is_static() {
        return Some((format!("writes {}", member.short_name()), true));
    }
    if used.usage == Usage::ReadWrite && model.member(id).kind == MemberKind::Event {
        return Some((format!("subscribes to {}", member.short_name()), false));
    }
    let is_opaque = match member.assembly() {
        Some(_) => !is_harmless(model, id, used.role),
        None => {
            model.member(id).flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL)
                || model.member(id).name == "Invoke"
        }
    };
    (is_call && is_opaque).then(|| (format!("calls {}", member.short_name()), false))
}

fn is_harmless(model: &Model, id: MemberId, role: Role) -> bool {
    let member = model.member(id);
    let (namespace, owner) = (namespace_of(model, member.owner), model.type_def(member.owner).name);
    let is_among = |names: &str| names.split_whitespace().any(|it| it == owner.as_str());
    let builds = member.kind == MemberKind::Constructor
        || matches!(role, Role::Add | Role::Implicit | Role::Foreach);
    namespace.split('.').next() == Some("System")
        && (is_among(VALUE_LIKE)
            || matches!(member.kind, MemberKind::Operator | MemberKind::Conversion)
            || matches!(member.name.as_str(), "Empty" | "FromResult")
            || member.kind == MemberKind::Constructor
                && model.is_value_type(model.instance_type(member.owner))
            || builds
                && (namespace == "System"
                    || is_among(INERT)
                    || PLAIN_NAMESPACES.iter().any(|it| namespace.starts_with(it))))
}
