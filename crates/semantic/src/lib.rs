//! What C# means: symbols, types, lookup, conversions, overloads, inference and the binding of
//! bodies.
//!
//! A [`Model`] is one generation of symbols over some compilations. It is built from outlines and
//! assemblies, opens no file, and works everything out on demand. [`Model::declarations`] lists
//! what a file declares, and [`Model::bodies`] what there is to bind in it. [`Semantics`] binds
//! those: it gives a [`Body`], whose [`Body::uses`] say what each name and each unspelled call
//! refers to.

mod bind;
mod bound;
mod check;
mod constant;
mod conversions;
mod declared;
mod display;
mod doc_id;
mod flow;
mod hierarchy;
mod lazy;
mod lookup;
mod member_names;
mod model;
mod names;
mod oracle;
mod scopes;
mod semantics;
mod symbols;
mod types;
mod uses;

pub use bind::{BodyKind, BodySite};
pub use bound::*;
pub use check::{
    Code, Fault, Findings, InScope, MemberAccess, NameUse, Premise, Remedy, Severity, Storage,
    Touch, listed,
};
pub use constant::Constant;
pub use conversions::ConversionKind;
pub use declared::{CompiledAttribute, Declaration};
pub use display::Qualify;
pub use flow::{NullFlow, NullState, Outer, Region};
pub use member_names::operator_token;
pub use model::{CompilationInput, Model, NamespaceRef, Reference, ReferenceTarget};
pub use oracle::OracleRow;
pub use scopes::{Local, LocalKind, Scopes};
pub use semantics::{
    ArgumentFacts, Attribute, AttributeArgument, BoundCode, BoundRef, Cancelled, ExpressionFacts,
    Outlines, Qualifier, Semantics, TypeName, Visible,
};
pub use sharpsight_metadata::{
    Access, Constraints, MemberFlags, MemberKind, Nullability, RefKind, TypeFlags, Variance,
};
pub use sharpsight_syntax::Name;
pub use symbols::*;
pub use types::{FunctionType, Known, Spelling, Supertypes, Ty, TyKind, TyList};
pub use uses::{Usage, Use};
