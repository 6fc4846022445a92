//! Finds the keys that code reads, through chains of `GetSection`, constants and options classes.

use rayon::prelude::*;
use sharpsight_semantic::{
    Access, Body, BodyKind, BodySite, Bound, BoundId, Constant, FileId, MemberId, MemberKind,
    Symbol, Ty, TyKind, TypeId,
};
use sharpsight_syntax::{BinaryOp, Span};

use super::key::Key;
use super::{KeyUse, KeyUseKind, Spelling};
use crate::calls::{FailedCall, unconverted};
use crate::context::Context;
use crate::links::subject::Marks;
use crate::links::{Site, span_of};

const NAMESPACE: &str = "Microsoft.Extensions.";
const TYPES: [&str; 5] = [
    "IConfiguration",
    "IConfigurationRoot",
    "IConfigurationSection",
    "IConfigurationManager",
    "ConfigurationManager",
];
/// A file that spells none of these, nor one of the types, reads no configuration.
const WORDS: [&str; 6] = [
    "Configuration",
    "ConfigurationBuilder",
    "GetSection",
    "GetRequiredSection",
    "BindConfiguration",
    "GetConnectionString",
];
/// How many constants, variables or nested options a key is followed through.
const MAX_DEPTH: usize = 8;

struct Reader<'a, 's> {
    cx: &'a Context<'s>,
    site: &'a BodySite,
    body: &'a Body,
    depth: usize,
}

pub(super) fn find(cx: &Context) -> Vec<KeyUse> {
    let snapshot = cx.snapshot;
    let may_read = |&file: &FileId| {
        let tree = snapshot.outline(file);
        TYPES.iter().chain(&WORDS).any(|word| tree.may_mention(word))
    };
    let files =
        snapshot.files().iter().filter_map(|file| file.ids.first().copied()).filter(may_read);
    let is_at_stake = |site: &&BodySite| {
        let code = cx.text(site.place.file, site.span);
        let signs = ["[", "Section", "GetValue", "Get<", "Bind", "onfig", "GetConnectionString"];
        !matches!(site.kind, BodyKind::Doc { .. } | BodyKind::Header | BodyKind::Directives)
            && signs.iter().any(|sign| code.contains(sign))
    };
    let sites: Vec<_> = files.flat_map(|file| snapshot.bodies(file)).filter(is_at_stake).collect();
    let in_body = |site: &BodySite| {
        if cx.control.check().is_err() {
            return Vec::new();
        }
        let body = cx.body(site);
        let reader = Reader { cx, site, body: &body, depth: 0 };
        body.descendants().flat_map(|id| reader.uses_at(id)).collect()
    };
    sites.into_par_iter().flat_map_iter(in_body).collect()
}

/// A call, with its receiver as the first operand.
struct Call {
    name: &'static str,
    operands: Vec<BoundId>,
    type_args: Vec<Ty>,
    site: Span,
}

impl Reader<'_, '_> {
    fn file(&self) -> FileId {
        self.site.place.file
    }

    /// A call of the configuration and options libraries, or one that may be since they are missing.
    fn call(&self, id: BoundId) -> Option<Call> {
        let model = self.cx.model;
        let Bound::Call { call, receiver, arguments, .. } = self.body.shape(id) else {
            let failed = FailedCall::at(self.body, id)?;
            let (failure, operands) = (failed.failure, failed.operands());
            let type_args = failure.type_args.to_vec();
            return Some(Call {
                name: failure.name.as_str(),
                operands,
                type_args,
                site: failure.site,
            });
        };
        let member = model.member(call.target.id);
        let name = if self.passes_key_on(call.target.id) {
            "GetValue"
        } else if !model.type_def(member.owner).namespace.starts_with(NAMESPACE) {
            return None;
        } else if member.kind == MemberKind::Indexer {
            "this[]"
        } else {
            member.name.as_str()
        };
        let operands = receiver.iter().chain(arguments).copied();
        let operands = operands.filter(|&id| !matches!(self.body.shape(id), Bound::Type)).collect();
        Some(Call { name, operands, type_args: call.target.type_args.to_vec(), site: call.site })
    }

    /// Whether a method of the solution reads the key that its caller gives, as in
    /// `Required(this IConfiguration all, string key) => all[key] ?? throw ...`.
    fn passes_key_on(&self, method: MemberId) -> bool {
        let cx = self.cx;
        let [section, key, ..] = &cx.model.signature(method).parameters[..] else { return false };
        let takes_key = TYPES.contains(&cx.name_of(section.ty)) && cx.name_of(key.ty) == "String";
        let Some(site) = takes_key.then(|| cx.code_of(method)).flatten() else { return false };
        let code = cx.text(site.place.file, site.span);
        ["[", ">(", "Section("].iter().any(|before| code.contains(&format!("{before}{}", key.name)))
    }

    /// The section that a value is, if it is one. The root has no segments.
    fn section(&self, id: BoundId) -> Option<Key> {
        let (body, id) = (self.body, unconverted(self.body, id));
        if let Some(call) = self.call(id)
            && let ("GetSection" | "GetRequiredSection", &[parent, name]) =
                (call.name, &call.operands[..])
        {
            return Some(self.section(parent).unwrap_or_default().then(self.text(name)));
        }
        if let Some(value) = self.value_of_local(id)
            && let Some(section) = self.deeper().and_then(|reader| reader.section(value))
        {
            return Some(section);
        }
        let is_unbound_property = matches!(body.shape(id), Bound::Unresolved { failure, .. } if failure.name == "Configuration");
        match body[id].ty.map_or("", |ty| self.cx.name_of(ty)) {
            "IConfigurationSection" => Some(Key::unknown()),
            name => (TYPES.contains(&name) || is_unbound_property).then(Key::default),
        }
    }

    fn deeper(&self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self { depth: self.depth + 1, ..*self })
    }

    fn value_of_local(&self, id: BoundId) -> Option<BoundId> {
        let Bound::Variable { symbol: own @ Symbol::Local { .. }, .. } = self.body.shape(id) else {
            return None;
        };
        self.body.descendants().find_map(|id| match self.body.shape(id) {
            Bound::Declare { symbol, value } if symbol == own => value,
            _ => None,
        })
    }

    /// A string as a key.
    fn text(&self, id: BoundId) -> Key {
        let (cx, body, id) = (self.cx, self.body, unconverted(self.body, id));
        let Some(deeper) = self.deeper() else { return Key::unknown() };
        let found = match (body.shape(id), &body[id].constant) {
            (Bound::Literal, _) => Some(self.literal(body[id].span)),
            (Bound::NameOf { operand }, Some(Constant::String(name))) => {
                let symbol = match body.shape(operand) {
                    Bound::Member { member, .. } => Some(Symbol::Member(member.id)),
                    _ => body[operand].ty.and_then(|ty| cx.model.definition(ty)).map(Symbol::Type),
                };
                let id = symbol.and_then(|symbol| cx.entity(symbol).id());
                Some(Key::of(name, id.map_or(Spelling::Unknown, Spelling::NameOf)))
            }
            (Bound::Binary { left, op: BinaryOp::Add, right }, _) => {
                Some(deeper.text(left).append(deeper.text(right)))
            }
            (Bound::InterpolatedString { holes }, _) => Some(deeper.interpolated(id, holes)),
            (Bound::Member { member, .. }, _) => deeper.value_of_member(member.id).map(Key::shared),
            _ => self.value_of_local(id).map(|value| deeper.text(value).shared()),
        };
        found.unwrap_or_else(|| match &body[id].constant {
            Some(Constant::String(text)) => {
                Key(text.split(':').map(|it| (it.to_owned(), Spelling::Unknown)).collect())
            }
            _ => Key::unknown(),
        })
    }

    /// The value of a constant or of a static member that only gives a string.
    fn value_of_member(&self, id: MemberId) -> Option<Key> {
        let site = self.cx.code_of(id).filter(|_| self.cx.model.member(id).is_static())?;
        let body = self.cx.body(site);
        let value = body.descendants().find(|&id| body[id].ty.is_some())?;
        let is_only_value = site.kind == BodyKind::Initializer
            || !self.cx.text(site.place.file, site.span).contains('{');
        is_only_value.then(|| Reader { site, body: &body, ..*self }.text(value))
    }

    fn literal(&self, span: Span) -> Key {
        let written = self.cx.text(self.file(), span);
        let content = written.trim_start_matches(['(', '@', '$', '"']);
        self.written(
            span.start as usize + written.len() - content.len(),
            content.trim_end_matches([')', '"']),
        )
    }

    /// The segments of a text that stands at an offset.
    fn written(&self, mut offset: usize, text: &str) -> Key {
        let mut key = Key::default();
        for segment in text.split(':') {
            let site = Site::in_document(self.cx.snapshot, self.file(), span_of(offset, segment));
            key.0.push((segment.to_owned(), Spelling::Text(site)));
            offset += segment.len() + 1;
        }
        key
    }

    fn interpolated(&self, id: BoundId, holes: &[BoundId]) -> Key {
        let whole = self.body[id].span;
        let text = |from: u32, to: u32| self.cx.text(self.file(), Span::new(from, to.max(from)));
        let mut from =
            whole.start + text(whole.start, whole.end).find('"').unwrap_or_default() as u32 + 1;
        let mut key = Key::default();
        for &hole in holes {
            let Bound::Interpolation { value, .. } = self.body.shape(hole) else { continue };
            let inner = self.body[value].span;
            key = key
                .append(self.written(from as usize, text(from, inner.start).trim_end_matches('{')));
            key = key.append(self.text(value));
            from = inner.end + text(inner.end, whole.end).find('}').unwrap_or_default() as u32 + 1;
        }
        key.append(self.written(from as usize, text(from, whole.end).trim_end_matches('"')))
    }

    /// The read that a node makes, and the properties that it fills.
    fn uses_at(&self, id: BoundId) -> Vec<KeyUse> {
        let is_in_wrapper =
            || matches!(self.site.owner, Some(Symbol::Member(own)) if self.passes_key_on(own));
        let Some(call) = self.call(id).filter(|_| !is_in_wrapper()) else { return Vec::new() };
        let body = self.body;
        let section = call.operands.iter().find_map(|&id| self.section(id));
        let is_string = |&&id: &&BoundId| {
            body[unconverted(body, id)].ty.is_some_and(|ty| self.cx.name_of(ty) == "String")
        };
        let name = call.operands.iter().find(is_string).map(|&id| self.text(id));
        let instance = || call.operands.last().and_then(|&id| body[unconverted(body, id)].ty);
        let options = call.type_args.first().copied().or_else(|| self.options_of_builder(&call));
        let (key, bound) = match (call.name, section, name) {
            ("GetSection" | "GetRequiredSection", _, Some(_)) => {
                (self.section(id).unwrap_or_default(), None)
            }
            ("this[]" | "GetValue", Some(section), Some(name)) => (section.then(name), None),
            ("GetConnectionString", section, Some(name)) => (
                section
                    .unwrap_or_default()
                    .then(Key::of("ConnectionStrings", Spelling::Unknown))
                    .then(name),
                None,
            ),
            ("BindConfiguration", _, Some(name)) => (name, options),
            ("Bind", Some(section), name) => {
                (section.then(name.unwrap_or_default()), options.or_else(instance))
            }
            ("Get" | "Configure", Some(section), _) => (section, options),
            _ => return Vec::new(),
        };
        let mut found = Vec::new();
        let has_own_key = !matches!(call.name, "Get" | "Configure" | "Bind")
            || call.operands.iter().any(|id| is_string(&id)) && call.name == "Bind";
        if has_own_key {
            let site = Site::in_document(self.cx.snapshot, self.file(), call.site);
            found.push(self.used(&key, KeyUseKind::Read, site, self.site.owner));
        }
        if let Some(ty) = bound {
            self.bind(ty, key, &mut Vec::new(), &mut found);
        }
        found
    }

    /// The `T` of an `AddOptions<T>()` earlier in the chain, whose call did not bind.
    fn options_of_builder(&self, call: &Call) -> Option<Ty> {
        let mut chain = self.body.subtree(*call.operands.first()?).filter_map(|id| self.call(id));
        chain.find(|inner| inner.name.starts_with("AddOptions"))?.type_args.first().copied()
    }

    fn used(&self, key: &Key, kind: KeyUseKind, site: Site, member: Option<Symbol>) -> KeyUse {
        let (texts, spellings): (Vec<_>, Vec<_>) = key.0.iter().cloned().unzip();
        let member = member.map(|symbol| self.cx.entity(symbol).selector());
        KeyUse {
            key: texts.join(":"),
            kind,
            site,
            member,
            spellings,
            compilation: Some(self.file().compilation),
            value: None,
        }
    }

    /// Adds a use for each property that is filled when a section is bound to a type. `around` has
    /// the types that hold this one.
    fn bind(&self, ty: Ty, key: Key, around: &mut Vec<TypeId>, found: &mut Vec<KeyUse>) {
        let (cx, model) = (self.cx, self.cx.model);
        let ty = model.strip_nullable(ty);
        let Some(class) = model.definition(ty).filter(|&id| model.is_source(id)) else {
            let is_generic = !matches!(model.kind(ty), TyKind::Parameter(_));
            if let Some(&element) = model.kind(ty).components().last().filter(|_| is_generic) {
                self.bind(element, key.then(Key::unknown()), around, found);
            }
            return;
        };
        if around.contains(&class) || around.len() >= MAX_DEPTH {
            return;
        }
        around.push(class);
        for id in cx.source_chain(class).into_iter().flat_map(|id| model.members(id)) {
            let (member, property) = (model.member(id), cx.entity(Symbol::Member(id)));
            let ty = model.signature(id).ty;
            // What has no setter is filled only if it is an object, or a constructor takes it.
            let is_filled = || model.setter(id).is_some() || property.has_generated_storage();
            if member.kind != MemberKind::Property
                || member.access != Access::Public
                || member.is_static()
                || !is_filled()
            {
                continue;
            }
            let (Some(&place), Some(own_id)) = (property.places().first(), property.id()) else {
                continue;
            };
            let segment = match Marks::of(property).argument("ConfigurationKeyName", "") {
                Some(given) => Key::of(given.trim_matches('"'), Spelling::Unknown),
                None => Key::of(&member.name, Spelling::NameOf(own_id)),
            };
            let key = key.clone().then(segment);
            let site = Site::in_document(
                cx.snapshot,
                place.file,
                span_of(property.name_offset(place) as usize, &member.name),
            );
            let value = Some((ty, (place.file, property.name_offset(place))));
            found.push(KeyUse {
                value,
                ..self.used(&key, KeyUseKind::Bound, site, Some(property.symbol))
            });
            self.bind(ty, key, around, found);
        }
        around.pop();
    }
}
