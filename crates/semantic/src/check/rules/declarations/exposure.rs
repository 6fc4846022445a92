//! Types that are less accessible than the declarations that name them (the standard's
//! "Accessibility constraints").

use sharpsight_syntax::{Node, Shape};

use super::Rule;
use super::written::is_first_part;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each, keywords_of};
use crate::names::Names;
use crate::{Access, MemberId, MemberKind, Model, Name, Premise, Ty, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_member), Rule::Type(of_type)];

problems! {
    /// `public Line First()`, where `Line` is internal.
    HiddenResult { member: MemberId, ty: Ty } => {
        code: Error(50),
        premise: Premise::Written,
        message: "{member} returns {ty}, which is less accessible than it",
    }

    /// `public void Add(Line line)`
    HiddenParameter { member: MemberId, ty: Ty } => {
        code: Error(51),
        premise: Premise::Written,
        message: "{member} takes {ty}, which is less accessible than it",
    }

    /// `public Line first;`
    HiddenFieldType { member: MemberId, ty: Ty } => {
        code: Error(52),
        premise: Premise::Written,
        message: "the field {member} exposes {ty}, which is less accessible than it",
    }

    /// `public Line First { get; }`
    HiddenPropertyType { member: MemberId, ty: Ty } => {
        code: Error(53),
        premise: Premise::Written,
        message: "the property {member} exposes {ty}, which is less accessible than it",
    }

    /// `public Line this[int at] => null;`
    HiddenIndexerResult { member: MemberId, ty: Ty } => {
        code: Error(54),
        premise: Premise::Written,
        message: "{member} returns {ty}, which is less accessible than it",
    }

    /// `public int this[Line line] => 0;`
    HiddenIndexerParameter { member: MemberId, ty: Ty } => {
        code: Error(55),
        premise: Premise::Written,
        message: "{member} takes {ty}, which is less accessible than it",
    }

    /// `public static Line operator -(Cart cart)`
    HiddenOperatorResult { member: MemberId, ty: Ty } => {
        code: Error(56),
        premise: Premise::Written,
        message: "{member} returns {ty}, which is less accessible than it",
    }

    /// `public static Cart operator +(Cart cart, Line line)`
    HiddenOperand { member: MemberId, ty: Ty } => {
        code: Error(57),
        premise: Premise::Written,
        message: "{member} takes {ty}, which is less accessible than it",
    }

    /// `public delegate Line Maker();`
    HiddenDelegateResult { name: Name, ty: Ty } => {
        code: Error(58),
        premise: Premise::Written,
        message: "the delegate {name} returns {ty}, which is less accessible than it",
    }

    /// `public delegate void Handler(Line line);`
    HiddenDelegateParameter { name: Name, ty: Ty } => {
        code: Error(59),
        premise: Premise::Written,
        message: "the delegate {name} takes {ty}, which is less accessible than it",
    }

    /// `public class Gift : Line { }`
    HiddenBaseClass { name: Name, ty: Ty } => {
        code: Error(60),
        premise: Premise::Written,
        message: "the base class of {name} exposes {ty}, which is less accessible than {name}",
    }

    /// `public interface IGift : ILine { }`
    HiddenBaseInterface { name: Name, ty: Ty } => {
        code: Error(61),
        premise: Premise::Written,
        message: "the bases of {name} expose {ty}, which is less accessible than it",
    }

    /// `public void Add<T>() where T : Line`
    HiddenConstraint { name: Name, ty: Ty } => {
        code: Error(703),
        premise: Premise::Written,
        message: "a constraint of {name} exposes {ty}, which is less accessible than it",
    }

    /// `public event Action<Line> Added;`
    HiddenEventType { member: MemberId, ty: Ty } => {
        code: Error(7025),
        premise: Premise::Written,
        message: "the event {member} exposes {ty}, which is less accessible than it",
    }

    /// `class Cart { Line first; }`, where `Line` is a `file class`.
    FileTypeInSignature { ty: Ty, name: Name } => {
        code: Error(9051),
        premise: Premise::Written,
        message: "{ty} is local to its file, so a signature in {name} cannot have it",
    }

    /// `class Gift : Line { }`, where `Line` is a `file class`.
    FileTypeAsBase { ty: Ty, name: Name } => {
        code: Error(9053),
        premise: Premise::Written,
        message: "{ty} is local to its file, so {name}, which is not, cannot derive from it",
    }
}

/// Who can see a declaration: its own accessibility, inside that of each type around it.
#[derive(Clone, Copy)]
struct Audience<'m> {
    model: &'m Model,
    access: Access,
    container: Option<TypeId>,
    /// The type from which the declaration's names are looked up.
    within: TypeId,
}

impl<'m> Audience<'m> {
    fn of_member(model: &'m Model, id: MemberId) -> Self {
        let member = model.member(id);
        let owner = model.type_def(member.owner);
        // A private member of an extension block is private to the class.
        let class = owner.enclosing.filter(|_| owner.kind == TypeKind::Extension);
        let within = class.unwrap_or(member.owner);
        Self { model, access: member.access, container: Some(within), within }
    }

    fn of_type(model: &'m Model, id: TypeId) -> Self {
        let def = model.type_def(id);
        Self { model, access: def.access, container: def.enclosing, within: id }
    }

    /// The accessibility of the declaration and of each type around it, with the type that each is
    /// declared in.
    fn limits(self) -> impl Iterator<Item = (Access, Option<TypeId>)> {
        let outer = self.container.into_iter().flat_map(move |inner| self.model.nesting(inner));
        let defs = outer.map(move |id| self.model.type_def(id));
        [(self.access, self.container)].into_iter().chain(defs.map(|it| (it.access, it.enclosing)))
    }

    /// A type in `ty` that some of the audience cannot see.
    fn hidden_in(self, ty: Ty) -> Option<Ty> {
        find_in(self.model, ty, &|id| !self.sees(id))
    }

    fn sees(self, id: TypeId) -> bool {
        let model = self.model;
        let def = model.type_def(id);
        // A type that the declaration itself cannot see is another mistake.
        def.access == Access::Public
            || self.stays_inside(def.access, def.enclosing)
            || def.enclosing.is_none() && def.access != Access::Internal
            || !Self::can_name(model, self.within, id)
            || may_be_widened(model, id)
    }

    /// Whether the whole audience can see what has `access` in `container`.
    fn stays_inside(self, access: Access, container: Option<TypeId>) -> bool {
        if access == Access::PrivateProtected {
            return self.stays_inside(Access::Internal, container)
                && self.stays_inside(Access::Protected, container);
        }
        self.limits().any(|limit| self.is_inside(limit, access, container))
    }

    fn can_name(model: &Model, within: TypeId, id: TypeId) -> bool {
        model.declaring_compilation(within).is_some_and(|home| {
            crate::model::Cx { within: Some(within), ..model.cx(home) }.can_access_type(id)
        })
    }

    /// Whether all who pass one limit can see what has `access` in `container`.
    fn is_inside(
        self,
        (limit, limited_in): (Access, Option<TypeId>),
        access: Access,
        container: Option<TypeId>,
    ) -> bool {
        let model = self.model;
        let around = || limited_in.into_iter().flat_map(|inner| model.nesting(inner));
        let derives = |id| {
            container.is_some_and(|base| model.reaches(id, base))
                || !model.has_known_base_classes(id)
        };
        let is_in_assembly =
            limit <= Access::Internal || limited_in.is_none() && limit != Access::Public;
        let is_in_family = || match limit {
            Access::Private => around().any(derives),
            Access::Protected | Access::PrivateProtected => limited_in.is_some_and(derives),
            _ => false,
        };
        match access {
            Access::Public => true,
            Access::Internal => is_in_assembly,
            Access::Protected | Access::PrivateProtected => is_in_family(),
            Access::ProtectedInternal => {
                is_in_assembly
                    || is_in_family()
                    || limit == Access::ProtectedInternal && limited_in.is_some_and(derives)
            }
            Access::Private => limit == Access::Private && around().any(|id| Some(id) == container),
        }
    }

    /// A type in `ty` that is local to its file, unless the declaration is so too.
    fn file_type_in(self, ty: Ty) -> Option<Ty> {
        let model = self.model;
        let is_local = |id| model.only_in(id).is_some();
        find_in(model, ty, &is_local).filter(|_| !model.nesting(self.within).any(is_local))
    }
}

/// Whether generated code is likely to make a type public: it has no accessibility, and is partial
/// without another part in sight.
fn may_be_widened(model: &Model, id: TypeId) -> bool {
    match *model.parts(id) {
        [] => model.is_source(id),
        [only] => model.is_partial(id) && Header::of(model.node(only)).access().is_none(),
        _ => false,
    }
}

/// The first type that is wanted among `ty`, the types around it and the types that it is made of.
fn find_in(model: &Model, ty: Ty, is_wanted: &dyn Fn(TypeId) -> bool) -> Option<Ty> {
    let own = model.definition(ty).and_then(|id| model.nesting(id).find(|&it| is_wanted(it)));
    match own {
        Some(id) => Some(model.instance_type(id)),
        None => {
            let mut parts = model.kind(ty).components().into_iter();
            parts.find_map(|part| find_in(model, part, is_wanted))
        }
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, span) = (check.model, check.name_span);
    let (declared, signature) = (model.member(member), model.signature(member));
    if declared.is_explicit_implementation {
        return;
    }
    let audience = Audience::of_member(model, member);
    if let Some(ty) = audience.hidden_in(signature.ty) {
        match declared.kind {
            MemberKind::Field => check.report(span, HiddenFieldType { member, ty }),
            MemberKind::Property => check.report(span, HiddenPropertyType { member, ty }),
            MemberKind::Indexer => check.report(span, HiddenIndexerResult { member, ty }),
            MemberKind::Event => check.report(span, HiddenEventType { member, ty }),
            MemberKind::Method | MemberKind::Constructor => {
                check.report(span, HiddenResult { member, ty });
            }
            _ => check.report(span, HiddenOperatorResult { member, ty }),
        }
    }
    let receiver = model.is_in_extension_block(member).then(|| model.receiver(declared.owner));
    let parameters = || receiver.into_iter().chain(&signature.parameters).map(|it| it.ty);
    for ty in parameters().filter_map(|ty| audience.hidden_in(ty)) {
        match declared.kind {
            MemberKind::Method | MemberKind::Constructor => {
                check.report(span, HiddenParameter { member, ty });
            }
            MemberKind::Operator | MemberKind::Conversion => {
                check.report(span, HiddenOperand { member, ty });
            }
            _ => check.report(span, HiddenIndexerParameter { member, ty }),
        }
    }
    report_file_types(check, audience, parameters().chain([signature.ty]));
    if !declared.type_params.is_empty() {
        let names = model.names_in_signature(member, check.place);
        check_constraints(check, audience, names, declared.name);
    }
}

fn report_file_types(
    check: &mut DeclarationCheck<'_>,
    audience: Audience<'_>,
    types: impl Iterator<Item = Ty>,
) {
    let name = check.model.type_def(audience.within).name;
    for ty in types.filter_map(|ty| audience.file_type_in(ty)) {
        check.report(check.name_span, FileTypeInSignature { ty, name });
    }
}

fn check_constraints(
    check: &mut DeclarationCheck<'_>,
    audience: Audience<'_>,
    mut names: Names<'_>,
    name: Name,
) {
    let constraints = each(Header::of(check.syntax).constraints).flat_map(Node::children);
    for constraint in constraints.filter(|&it| keywords_of(it).is_none()) {
        let bound = names.ty(constraint);
        if let Some(ty) = audience.hidden_in(bound) {
            check.report(constraint.span(), HiddenConstraint { name, ty });
        }
        if let Some(ty) = audience.file_type_in(bound) {
            let name = check.model.type_def(audience.within).name;
            check.report(constraint.span(), FileTypeInSignature { ty, name });
        }
    }
}

fn of_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, span) = (check.model, check.name_span);
    let (def, audience) = (model.type_def(id), Audience::of_type(model, id));
    let name = def.name;
    if def.arity > 0 {
        check_constraints(check, audience, model.names_in_header(check.place, id), name);
    }
    if let Some(invoke) = model.invoke_signature(model.instance_type(id)) {
        if let Some(ty) = audience.hidden_in(invoke.ty) {
            check.report(span, HiddenDelegateResult { name, ty });
        }
        let parameters = || invoke.parameters.iter().map(|it| it.ty);
        for ty in parameters().filter_map(|ty| audience.hidden_in(ty)) {
            check.report(span, HiddenDelegateParameter { name, ty });
        }
        return report_file_types(check, audience, parameters().chain([invoke.ty]));
    }
    if let Shape::TypeDecl { params: Some(_), .. } = check.syntax.shape()
        && let Some(member) = model.primary_constructor(id)
    {
        let mut audience = Audience::of_member(model, member);
        if def.flags.contains(crate::TypeFlags::ABSTRACT) {
            audience.access = Access::Protected;
        }
        let parameters = || model.signature(member).parameters.iter().map(|it| it.ty);
        for ty in parameters().filter_map(|ty| audience.hidden_in(ty)) {
            check.report(span, HiddenParameter { member, ty });
        }
        report_file_types(check, audience, parameters());
    }
    check_bases(check, id, audience);
}

/// A class may implement an interface that is hidden from its users.
fn check_bases(check: &mut DeclarationCheck<'_>, id: TypeId, audience: Audience<'_>) {
    let (model, span) = (check.model, check.name_span);
    let (def, bases) = (model.type_def(id), model.bases(id));
    let name = def.name;
    let has_bases = |&&part: &&_| each(Header::of(model.node(part)).bases).next().is_some();
    let exposed = match def.kind {
        TypeKind::Class if model.parts(id).iter().find(has_bases) == Some(&check.place) => {
            bases.base.as_slice()
        }
        TypeKind::Interface if is_first_part(check, id) => &bases.interfaces,
        _ => return,
    };
    for &base in exposed {
        match audience.hidden_in(base) {
            Some(ty) if def.kind == TypeKind::Interface => {
                check.report(span, HiddenBaseInterface { name, ty });
            }
            Some(ty) => check.report(span, HiddenBaseClass { name, ty }),

            None => {}
        }
        if let Some(ty) = audience.file_type_in(base) {
            check.report(span, FileTypeAsBase { ty, name });
        }
    }
}
