//! Walks a body in order, and works out the values that routes and registrations are made of.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sharpsight_semantic::{
    Body, BodySite, BoundId, BoundKind, Constant, FileId, Known, MemberFlags, MemberId, MemberKind,
    Symbol, Ty, TypeParamId,
};
use sharpsight_syntax::{BinaryOp, Kind, Span, UnaryOp};

use super::value::{Invocation, Operand, Value, one_line};
use super::{Setup, Targets};
use crate::context::Context;

/// Deeper expressions and chains of helpers are not followed, and the answer says so.
const MOST_DEPTH: usize = 2_000;

/// One run of a body.
pub(super) struct Frame<'s> {
    pub file: FileId,
    pub body: Arc<Body>,
    pub types: Vec<(TypeParamId, Ty)>,
    variables: FxHashMap<Symbol, Value<'s>>,
    /// Its lambdas and local functions that have been met, each with whether it has been walked.
    pub functions: Vec<(BoundId, bool)>,
}

impl<'s> Frame<'s> {
    /// A parameter goes by its name alone, since its owner differs between the halves of a partial
    /// method.
    fn key(symbol: Symbol) -> Symbol {
        match symbol {
            Symbol::Parameter { name, .. } => Symbol::Parameter { name, owner: None },
            other => other,
        }
    }

    pub fn set(&mut self, symbol: Symbol, value: Value<'s>) -> Option<Value<'s>> {
        self.variables.insert(Self::key(symbol), value)
    }
}

pub struct Evaluator<'a, 's> {
    pub(super) cx: &'a Context<'s>,
    pub(super) setup: Setup<'s>,
    pub(super) targets: Targets,
    pub(super) frames: Vec<Frame<'s>>,
    /// The members that are being walked, outermost first.
    pub(super) active: Vec<MemberId>,
    pub(super) conditions: Vec<String>,
    /// What the function that is being walked has returned so far.
    pub(super) returned: Vec<Operand<'s>>,
    pub(super) library_calls: Vec<(&'static str, Vec<Ty>)>,
    fields: FxHashMap<MemberId, Value<'s>>,
    depth: usize,
}

impl<'a, 's> Evaluator<'a, 's> {
    pub fn new(cx: &'a Context<'s>) -> Self {
        Self {
            cx,
            setup: Setup::default(),
            targets: Targets::default(),
            frames: Vec::new(),
            active: Vec::new(),
            conditions: Vec::new(),
            returned: Vec::new(),
            library_calls: Vec::new(),
            fields: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Starts a run of a body, and gives its position among the frames.
    pub fn open(&mut self, site: &BodySite, types: Vec<(TypeParamId, Ty)>) -> usize {
        let body = self.cx.body(site);
        let is_local_function =
            |&id: &BoundId| matches!(body[id].kind, BoundKind::LocalFunction(_));
        let functions =
            body.descendants().filter(is_local_function).map(|id| (id, false)).collect();
        self.frames.push(Frame {
            file: site.place.file,
            body,
            types,
            variables: FxHashMap::default(),
            functions,
        });
        self.frames.len() - 1
    }

    /// The same, with the values that a call gives to a member.
    pub fn open_for(&mut self, site: &BodySite, member: MemberId, call: &Invocation<'s>) -> usize {
        let (types, values) = self.parameters_for(member, call);
        let frame = self.open(site, types);
        values.into_iter().for_each(|(symbol, value)| drop(self.frames[frame].set(symbol, value)));
        frame
    }

    pub fn context(&self) -> &'a Context<'s> {
        self.cx
    }

    pub(super) fn type_in(&self, frame: usize, ty: Ty) -> Ty {
        self.cx.substitute(ty, &self.frames[frame].types)
    }

    pub fn operand(&mut self, frame: usize, mut id: BoundId) -> Operand<'s> {
        let body = self.frames[frame].body.clone();
        while let (BoundKind::Convert { is_cast: false, .. }, &[inner]) =
            (&body[id].kind, &body[id].children[..])
        {
            id = inner;
        }
        let source = self.cx.text(self.frames[frame].file, body[id].span);
        let ty = body[id].ty.map(|ty| self.type_in(frame, ty));
        Operand { value: self.evaluate(frame, id), ty, source, position: 0 }
    }

    pub(super) fn evaluate(&mut self, frame: usize, id: BoundId) -> Value<'s> {
        let body = self.frames[frame].body.clone();
        if self.depth >= MOST_DEPTH {
            self.setup.cut_at.get_or_insert((self.frames[frame].file, body[id].span.start));
            return Value::Unknown;
        }
        self.depth += 1;
        let value = self.value_of(frame, &body, id);
        self.depth -= 1;
        match (value, body[id].ty) {
            (Value::Unknown, Some(ty)) if !matches!(body[id].kind, BoundKind::Type) => {
                let file = self.frames[frame].file;
                self.any_value_of(self.type_in(frame, ty), file, self.cx.text(file, body[id].span))
            }
            (value, _) => value,
        }
    }

    fn value_of(&mut self, frame: usize, body: &Body, id: BoundId) -> Value<'s> {
        let (model, node) = (self.cx.model, &body[id]);
        match (&node.kind, &node.constant, &node.children[..]) {
            (BoundKind::Member { member, .. }, Some(_), _) if model.is_enum(member.container) => {
                Value::Case(model.member(member.id).name)
            }
            (_, Some(Constant::String(text)), _) => Value::Text(text.to_string()),
            (_, Some(Constant::Null), _) => Value::Null,
            (_, Some(_), _) | (BoundKind::LocalFunction(_), ..) => Value::Unknown,
            (BoundKind::Variable { symbol, .. }, ..) => {
                self.frames[frame].variables.get(&Frame::key(*symbol)).cloned().unwrap_or_default()
            }
            (BoundKind::Declare(symbol), _, &[value]) => {
                let value = self.evaluate(frame, value);
                self.frames[frame].set(*symbol, value);
                Value::Unknown
            }
            (BoundKind::Assign { compound }, _, &[target, value]) => {
                self.assign(frame, body, target, value, *compound)
            }
            (BoundKind::Member { member, .. }, _, receiver) => {
                receiver.iter().for_each(|&receiver| drop(self.evaluate(frame, receiver)));
                self.stored_value(member.id)
            }
            (
                BoundKind::Convert { .. } | BoundKind::Unary(UnaryOp::SuppressNullable),
                _,
                &[inner],
            ) => self.evaluate(frame, inner),
            (BoundKind::Binary(BinaryOp::Add), _, &[left, right])
                if node.ty.is_some_and(|ty| model.is(ty, Known::String)) =>
            {
                Value::Text(self.operand(frame, left).text() + &self.operand(frame, right).text())
            }
            (BoundKind::Syntax(Kind::InterpolatedString), ..) => {
                self.interpolation(frame, body, id)
            }
            (BoundKind::Syntax(Kind::TypeOf), _, &[ty]) => {
                body[ty].ty.map(|ty| Value::Type(self.type_in(frame, ty))).unwrap_or_default()
            }
            (BoundKind::Syntax(Kind::Collection | Kind::Initializer), _, items) => {
                Value::List(items.iter().map(|&item| self.evaluate(frame, item)).collect())
            }
            (
                BoundKind::Syntax(Kind::ArrayCreation | Kind::ImplicitArrayCreation),
                _,
                &[.., items],
            ) => self.evaluate(frame, items),
            (BoundKind::Syntax(Kind::If), _, &[condition, then, ref otherwise @ ..]) => {
                self.evaluate(frame, condition);
                let text = one_line(self.cx.text(self.frames[frame].file, body[condition].span));
                self.evaluate_if(text.clone(), frame, then);
                otherwise.iter().for_each(|&otherwise| {
                    self.evaluate_if(format!("!({text})"), frame, otherwise)
                });
                Value::Unknown
            }
            (BoundKind::Syntax(Kind::SwitchSection), _, &[label, ..]) => {
                let text = one_line(self.cx.text(self.frames[frame].file, body[label].span));
                let text = text.trim_end_matches(':');
                node.children
                    .iter()
                    .for_each(|&child| self.evaluate_if(text.to_owned(), frame, child));
                Value::Unknown
            }
            (BoundKind::Syntax(Kind::Return), _, &[value]) => {
                let operand = self.operand(frame, value);
                self.returned.push(operand);
                Value::Unknown
            }
            (BoundKind::Lambda, ..) => {
                self.frames[frame].functions.push((id, false));
                Value::Function(frame, id)
            }
            (BoundKind::MethodReference { method, .. }, ..) => {
                self.local_function(frame, method.id).unwrap_or(Value::Method(method.id))
            }
            // The only method of its name, passed to a call that does not bind.
            (BoundKind::Unresolved(group), ..)
                if group.site.end == node.span.end && group.candidates.len() == 1 =>
            {
                self.local_function(frame, group.candidates[0])
                    .unwrap_or(Value::Method(group.candidates[0]))
            }
            (BoundKind::Call(_) | BoundKind::Unresolved(_), ..) => self.call(frame, id),
            (_, _, children) => {
                children.iter().for_each(|&child| drop(self.evaluate(frame, child)));
                Value::Unknown
            }
        }
    }

    fn evaluate_if(&mut self, condition: String, frame: usize, id: BoundId) {
        self.conditions.push(condition);
        self.evaluate(frame, id);
        self.conditions.pop();
    }

    /// Either of two values may hold after a branch or in a loop, so a variable that changes
    /// becomes unknown. A builder keeps its place: `group = group.MapGroup(..)` is how code without
    /// branches extends one.
    fn assign(
        &mut self,
        frame: usize,
        body: &Body,
        target: BoundId,
        value: BoundId,
        compound: bool,
    ) -> Value<'s> {
        let value = self.evaluate(frame, value);
        let is_sure = self.conditions.is_empty() && matches!(value, Value::Builder(_));
        let merged = |old: Option<&Value>| match old {
            Some(old) if compound || !is_sure && !old.is_same(&value) => Value::Unknown,
            _ => value.clone(),
        };
        match &body[target].kind {
            BoundKind::Variable { symbol, .. } => {
                let merged = merged(self.frames[frame].variables.get(&Frame::key(*symbol)));
                self.frames[frame].set(*symbol, merged);
            }
            BoundKind::Member { member, .. } if matches!(value, Value::Builder(_)) => {
                let merged = merged(self.fields.get(&member.id));
                self.fields.insert(member.id, merged);
            }
            _ => drop(self.evaluate(frame, target)),
        }
        value
    }

    /// A builder that was stored in a field, a verb, or what a read-only text was initialized with.
    fn stored_value(&mut self, id: MemberId) -> Value<'s> {
        let (model, member) = (self.cx.model, self.cx.model.member(id));
        let ty = model.signature(id).ty;
        let is_text = |ty| model.is(ty, Known::String);
        let is_fixed = member.is_static()
            && (member.flags.contains(MemberFlags::READONLY)
                || member.kind == MemberKind::Property && !model.has_storage(id));
        if let Some(value) = self.fields.get(&id) {
            value.clone()
        } else if model.dotted_name(member.owner) == "Microsoft.AspNetCore.Http.HttpMethods" {
            Value::Text(member.name.to_uppercase())
        } else if is_fixed
            && (is_text(ty) || model.kind(ty).components().into_iter().any(is_text))
            && model.is_source(member.owner)
        {
            self.enter(id, Vec::new(), Vec::new())
        } else {
            Value::Unknown
        }
    }

    fn interpolation(&mut self, frame: usize, body: &Body, id: BoundId) -> Value<'s> {
        let (file, span) = (self.frames[frame].file, body[id].span);
        let source = self.cx.text(file, span);
        let is_plain =
            source.starts_with("$\"") && !source.starts_with("$\"\"") && source.ends_with('"');
        if !is_plain || source.contains('\\') || source.len() < 3 {
            return Value::Unknown;
        }
        let cx = self.cx;
        let literal =
            |from, to| cx.text(file, Span::new(from, to)).replace("{{", "{").replace("}}", "}");
        let (mut text, mut at) = (String::new(), span.start + 2);
        for hole in body[id].children.iter().map(|&hole| &body[hole]) {
            let Some(&value) = hole.children.first().filter(|_| at <= hole.span.start) else {
                return Value::Unknown;
            };
            text += &literal(at, hole.span.start);
            text += &self.operand(frame, value).text();
            at = hole.span.end;
        }
        Value::Text(text + &literal(at.min(span.end - 1), span.end - 1))
    }

    pub(super) fn local_function(&self, frame: usize, wanted: MemberId) -> Option<Value<'s>> {
        let Frame { body, functions, .. } = &self.frames[frame];
        let is_wanted = |id: BoundId| matches!(body[id].kind, BoundKind::LocalFunction(found) if found == wanted);
        functions.iter().find(|&&(id, _)| is_wanted(id)).map(|&(id, _)| Value::Function(frame, id))
    }
}
