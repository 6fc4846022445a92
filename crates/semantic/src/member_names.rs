//! Members as C# spells them.

use crate::{MemberId, MemberKind, Model, Parameter, Qualify, TypeParamId};

/// Each operator's name in metadata, without `op_` and `Checked`, and its token.
const OPERATORS: [(&str, &str); 26] = [
    ("UnaryPlus", "+"),
    ("Addition", "+"),
    ("UnaryNegation", "-"),
    ("Subtraction", "-"),
    ("LogicalNot", "!"),
    ("OnesComplement", "~"),
    ("Increment", "++"),
    ("Decrement", "--"),
    ("True", "true"),
    ("False", "false"),
    ("Multiply", "*"),
    ("Multiplication", "*"),
    ("Division", "/"),
    ("Modulus", "%"),
    ("LeftShift", "<<"),
    ("RightShift", ">>"),
    ("UnsignedRightShift", ">>>"),
    ("BitwiseAnd", "&"),
    ("BitwiseOr", "|"),
    ("ExclusiveOr", "^"),
    ("Equality", "=="),
    ("Inequality", "!="),
    ("LessThan", "<"),
    ("GreaterThan", ">"),
    ("LessThanOrEqual", "<="),
    ("GreaterThanOrEqual", ">="),
];

/// The token of an operator, without the `=` of a compound assignment.
pub fn operator_token(metadata_name: &str) -> Option<&'static str> {
    let stem = metadata_name
        .strip_prefix("op_")?
        .trim_start_matches("Checked")
        .trim_end_matches("Assignment");
    OPERATORS.iter().find(|(name, _)| *name == stem).map(|&(_, token)| token)
}

impl Model {
    /// `<TKey, TValue>`, or nothing if there are none.
    pub fn type_parameter_list(&self, parameters: &[TypeParamId]) -> String {
        let names: Vec<_> =
            parameters.iter().map(|&id| self.type_param(id).name.as_str()).collect();
        if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) }
    }

    /// A member's own name, with its type parameters and the interface that it explicitly
    /// implements.
    pub fn member_name(&self, id: MemberId, qualify: Qualify) -> String {
        let member = self.member(id);
        let checked = if member.name.starts_with("op_Checked") { "checked " } else { "" };
        let name = match (member.kind, operator_token(&member.name)) {
            (MemberKind::Constructor, _) if member.is_static() => "#cctor".to_owned(),
            (MemberKind::Constructor, _) => self.type_def(member.owner).name.to_string(),
            (MemberKind::Indexer, _) => "this".to_owned(),
            (MemberKind::Conversion, _) => {
                let kind = if member.name == "op_Implicit" { "implicit" } else { "explicit" };
                format!("{kind} operator {checked}{}", self.display(self.signature(id).ty, qualify))
            }
            (MemberKind::Operator, Some(token)) => {
                let assigns = member.name.ends_with("Assignment") && !matches!(token, "++" | "--");
                format!("operator {checked}{token}{}", if assigns { "=" } else { "" })
            }
            _ => format!("{}{}", member.name, self.type_parameter_list(&member.type_params)),
        };
        if member.is_explicit_implementation
            && let Some(interface) = self.signature(id).interface
        {
            return format!("{}.{name}", self.display(interface, Qualify::Types));
        }
        name
    }

    /// A member's parameters in their brackets, each written by `write`. A member that has no list
    /// gives nothing.
    pub fn parameter_list(&self, id: MemberId, write: impl Fn(&Parameter) -> String) -> String {
        let list =
            || self.signature(id).parameters.iter().map(write).collect::<Vec<_>>().join(", ");
        match self.member(id).kind {
            MemberKind::Field | MemberKind::Property | MemberKind::Event => String::new(),
            MemberKind::Indexer => format!("[{}]", list()),
            _ => format!("({})", list()),
        }
    }
}
