//! Local functions (the standard's "Local function declarations").
//!
//! Each gets a member of its own in the model, so that a call of it is resolved like any other.

use sharpsight_syntax::Node;

use super::Binder;
use super::locals::{Declared, Variable};
use crate::declared::{Header, clause_for, each, keywords_of, type_params_of};
use crate::{
    BoundId, BoundKind, Constraints, Member, MemberFlags, MemberId, MemberKind, Origin, Symbol,
};

impl<'t> Binder<'_, 't> {
    /// The member for a local function. It is the same each time that this text of the body is
    /// bound, by any thread.
    pub(super) fn local_function_symbol(&mut self, node: Node<'t>) -> MemberId {
        let header = Header::of(node);
        let key = (self.names.file, header.name_span.start, self.text_hash);
        let known = || self.m.local_functions.lock();
        if let Some(&id) = known().get(&key) {
            return id;
        }
        let id = self.declare_local_function(&header);
        *known().entry(key).or_insert(id)
    }

    fn declare_local_function(&self, header: &Header<'t>) -> MemberId {
        let m = self.m;
        let type_params: Box<[_]> = m
            .add_type_params(self.cx.compilation.unit, 0, type_params_of(header.type_params))
            .collect();
        let mut names = self.names.quiet();
        names.type_params.extend(&type_params);
        // Binding a constraint's type may ask whether `T` is a struct, so the keywords come first.
        for parameter in type_params.iter().map(|&id| m.type_param(id)) {
            parameter.keywords.get_or_init(|| {
                clause_for(header, parameter.name).filter_map(keywords_of).collect::<Constraints>()
            });
        }
        for parameter in type_params.iter().map(|&id| m.type_param(id)) {
            let types =
                clause_for(header, parameter.name).filter(|&node| keywords_of(node).is_none());
            parameter.constraint_types.get_or_init(|| types.map(|node| names.ty(node)).collect());
        }
        let owner = self.cx.within.expect("a body is always in a type");
        let function = Member::new(
            owner,
            MemberKind::Method,
            header.name(),
            Origin::LocalFunction { at: header.name_span.start },
        );
        function.signature.get_or_init(|| Box::new(names.signature(header)));
        m.add_member(Member { type_params, flags: MemberFlags::STATIC, ..function })
    }

    fn declare_own_parameters(&mut self, function: MemberId, header: &Header<'t>) {
        let parameters = &self.m.signature(function).parameters;
        for written in each(header.params).filter_map(|parameter| Header::of(parameter).ident) {
            if let Some(parameter) = parameters.iter().find(|it| it.name == written.name()) {
                let symbol = Symbol::Parameter { name: parameter.name, owner: Some(function) };
                let variable = Variable::new(symbol, Some(parameter.ty));
                self.locals.declare(written.span().start, Declared::Variable(variable));
            }
        }
    }

    /// Binds the declaration of a local function: the parts of its signature, and its body.
    pub(super) fn local_function(&mut self, node: Node<'t>) -> BoundId {
        let header = Header::of(node);
        let id = self.local_function_symbol(node);
        let outer_type_params = self.names.type_params.len();
        self.names.type_params.extend(&self.m.member(id).type_params);
        self.declare_own_parameters(id, &header);
        let mut children = self.signature_parts(&header);
        if let Some(body) = header.body {
            children.push(self.function_body(body, self.m.signature(id).ty, header.modifiers));
        }
        self.names.type_params.truncate(outer_type_params);
        self.add(BoundKind::LocalFunction(id), node.span(), None, children)
    }
}
