//! Follows the reflection by which startup code finds its parts, where the result is sure:
//!
//! ```csharp
//! foreach (var type in typeof(Program).Assembly.GetTypes().Where(t => t.IsAssignableTo(typeof(IGroup))))
//!     type.GetMethod("Map").Invoke(null, [app.MapGroup(type.Name)]);
//! ```
//!
//! Any other filter leaves the types unknown, and the answer then says so.

use sharpsight_semantic::{
    Access, Body, Bound, BoundId, CompilationId, MemberId, Symbol, Ty, TypeFlags, TypeId, TypeKind,
};
use sharpsight_syntax::BinaryOp;

use super::evaluator::{Evaluator, FrameId};
use super::value::{Function, Invocation, Value};

/// The tests that every class passes which can be made, as they are written without spaces.
const TESTS_OF_A_CLASS: &[&str] = &[
    "IsClass",
    "!IsAbstract",
    "!IsInterface",
    "IsClass:true",
    "IsAbstract:false",
    "IsInterface:false",
];

impl<'s> Evaluator<'_, 's> {
    /// The value of a call of reflection. None for any other call.
    pub(super) fn reflect(&mut self, call: &Invocation<'s>) -> Option<Value<'s>> {
        let model = self.cx.model;
        if model.is_source(model.member(call.target.as_ref()?.id).owner) {
            return None;
        }
        let value = |position| call.argument(position).map(|argument| &argument.value);
        let receiver = call.receiver.as_ref().map(|receiver| &receiver.value);
        Some(match (call.name, receiver, value(0)) {
            ("GetExecutingAssembly", ..) => Value::Assembly(call.file.compilation),
            ("GetTypes" | "GetExportedTypes", Some(&Value::Assembly(assembly)), _) => {
                Value::Types { assembly, are_public: call.name == "GetExportedTypes" }
            }
            (
                "Where",
                Some(&Value::Types { assembly, are_public }),
                Some(&Value::Function(test)),
            ) => Value::List(self.classes_passing(test, assembly, are_public)?),
            ("ToList" | "ToArray", Some(list @ Value::List(_)), None) => list.clone(),
            ("GetType", Some(&Value::Instance(class)), None) => Value::Type(class),
            ("CreateInstance", _, Some(&Value::Type(class))) => Value::Instance(class),
            ("GetMethod" | "GetProperty", Some(&Value::Type(class)), Some(Value::Text(name))) => {
                match self.members_named(class, name)?[..] {
                    [] => Value::Null,
                    [only] => Value::Reflected(only),
                    _ => return None,
                }
            }
            ("GetValue", Some(&Value::Reflected(property)), _) => self.stored_value(property),
            ("Invoke", Some(&Value::Reflected(method)), _) => {
                let Value::List(values) = value(1)? else { return None };
                self.apply(&Value::Method(method), values.clone()).value
            }
            _ => return None,
        })
    }

    /// The value of `type.Name` and its like.
    pub(super) fn reflected_member(&self, receiver: &Value, member: MemberId) -> Option<Value<'s>> {
        let model = self.cx.model;
        match (receiver, model.member(member).name.as_str()) {
            (&Value::Type(ty), "Name") if model.type_args(ty).is_empty() => {
                model.definition(ty).map(|_| Value::Text(self.cx.name_of(ty).to_owned()))
            }
            (&Value::Type(ty), "Assembly") => {
                let class = self.cx.entity(Symbol::Type(model.definition(ty)?));
                class.compilation().map(Value::Assembly)
            }
            (&Value::Assembly(assembly), name @ ("DefinedTypes" | "ExportedTypes")) => {
                Some(Value::Types { assembly, are_public: name == "ExportedTypes" })
            }
            _ => None,
        }
    }

    /// `instance is IGroup group` gives the instance to `group`. The test's value is the instance
    /// if it surely passes.
    pub(super) fn match_instance(
        &mut self,
        frame: FrameId,
        body: &Body,
        value: Value<'s>,
        pattern: BoundId,
    ) -> Value<'s> {
        let Value::Instance(class) = value else { return Value::Unknown };
        let mut passes = false;
        let mut pending = vec![pattern];
        while let Some(id) = pending.pop() {
            match body.shape(id) {
                Bound::Declare { symbol, .. } => {
                    self.frame_mut(frame).variables.insert(symbol.into(), value.clone());
                }
                Bound::DeclarationPattern { ty, .. } if id == pattern => {
                    passes = body[ty].ty.is_some_and(|base| self.derives(class, base));
                }
                _ => {}
            }
            pending.extend(body.children(id));
        }
        if passes { value } else { Value::Unknown }
    }

    /// The members of a name in a class of the source, or in the nearest of its bases that has any.
    fn members_named(&self, class: Ty, name: &str) -> Option<Vec<MemberId>> {
        let model = self.cx.model;
        let chain = self.cx.source_chain(model.definition(class)?);
        let named_in = |&owner: &TypeId| -> Vec<_> {
            model.members(owner).filter(|&id| model.member(id).name == name).collect()
        };
        chain.first()?;
        Some(chain.iter().map(named_in).find(|found| !found.is_empty()).unwrap_or_default())
    }

    fn derives(&self, class: Ty, base: Ty) -> bool {
        let model = self.cx.model;
        let home = |ty| model.definition(ty).map(|id| model.home(Symbol::Type(id)));
        model.self_and_supertypes(class).any(|ty| {
            home(ty) == home(base) && model.type_args(ty).len() == model.type_args(base).len()
        })
    }

    fn classes_passing(
        &mut self,
        test: Function,
        assembly: CompilationId,
        are_public: bool,
    ) -> Option<Vec<Value<'s>>> {
        let model = self.cx.model;
        let base = self.base_demanded_by(test)?;
        self.settle(test);
        let mut classes = Vec::new();
        for (id, _) in self.cx.snapshot.files_of(assembly).flat_map(|file| model.types_in(file)) {
            let (def, class) = (model.type_def(id), model.instance_type(id));
            if def.kind == TypeKind::Class
                && !def.flags.intersects(TypeFlags::ABSTRACT | TypeFlags::STATIC)
                && (!are_public || def.access == Access::Public)
                && self.derives(class, base)
                && !classes.contains(&class)
            {
                classes.push(class);
            }
        }
        Some(classes.into_iter().map(Value::Type).collect())
    }

    /// The `IRule` of `t => !t.IsAbstract && t.IsAssignableTo(typeof(IRule))`. None if the lambda
    /// tests anything else.
    fn base_demanded_by(&mut self, Function { frame, node }: Function) -> Option<Ty> {
        let (model, body) = (self.cx.model, self.body(frame));
        let Bound::Lambda { body: code, .. } = body.shape(node) else { return None };
        let Bound::Return { value: Some(test) } = body.shape(code) else { return None };
        let mut bases = Vec::new();
        let mut pending = vec![test];
        while let Some(id) = pending.pop() {
            match body.shape(id) {
                Bound::Binary { left, op: BinaryOp::LogicalAnd, right } => {
                    pending.extend([left, right]);
                }
                Bound::Call { call, receiver: Some(receiver), arguments: &[argument], .. } => {
                    let base = match model.member(call.target.id).name.as_str() {
                        "IsAssignableTo" | "IsSubclassOf" => argument,
                        "IsAssignableFrom" => receiver,
                        _ => return None,
                    };
                    bases.push(self.evaluate(frame, base).as_type()?);
                }
                _ if is_test_of_a_class(self.source(frame, id)) => {}
                _ => return None,
            }
        }
        match bases[..] {
            [base] if model.definition(base).is_some() && model.type_args(base).is_empty() => {
                Some(base)
            }
            _ => None,
        }
    }
}

/// `!t.IsAbstract`, or `t is { IsClass: true, IsAbstract: false }`.
fn is_test_of_a_class(source: &str) -> bool {
    let is_known = |test: &str| TESTS_OF_A_CLASS.contains(&test);
    let text: String = source.split_whitespace().collect();
    if let Some((_, properties)) = text.strip_suffix('}').and_then(|text| text.split_once("is{")) {
        return properties.split(',').all(is_known);
    }
    let not = if text.starts_with('!') { "!" } else { "" };
    text.split_once('.').is_some_and(|(_, property)| is_known(&format!("{not}{property}")))
}
