//! Tokens, and the tables of keywords.

use crate::mentions::hash_name;
use crate::text::Span;
use crate::words::PredefinedType;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: T,
    /// Which contextual keyword an identifier spells.
    pub(crate) word: Word,
    pub(crate) span: Span,
    /// For a bracket, the index of its counterpart; zero if it has none.
    pub(crate) partner: u32,
}

macro_rules! tokens {
    (
        other { $($other:ident)* }
        spelled { $($mark:ident $mark_text:literal)* }
        keywords { $($keyword:ident $keyword_text:literal)* }
        words { $($word:ident $word_text:literal)* }
    ) => {
        /// A token's kind. `>>` and its relatives are several tokens, which the parser joins.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum T { $($other,)* $($mark,)* $($keyword,)* }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Word { None, $($word,)* }

        impl T {
            pub(crate) fn spelling(self) -> &'static str {
                match self {
                    $(T::$other => stringify!($other),)*
                    $(T::$mark => $mark_text,)*
                    $(T::$keyword => $keyword_text,)*
                }
            }
        }

        const KEYWORDS: &[(&str, T, Word)] = &[
            $(($keyword_text, T::$keyword, Word::None),)*
            $(($word_text, T::Ident, Word::$word),)*
        ];
    };
}

tokens! {
    other {
        Eof Ident Number CharLiteral StringLiteral Utf8Literal StringStart StringText StringEnd
        HoleFormat
    }
    spelled {
        HoleOpen "{" HoleClose "}" LBrace "{" RBrace "}" LParen "(" RParen ")" LBracket "["
        RBracket "]" Semicolon ";" Comma "," Dot "." DotDot ".." Colon ":" ColonColon "::"
        Question "?" Coalesce "??" CoalesceEq "??=" FatArrow "=>" Arrow "->" Eq "=" EqEq "=="
        Bang "!" BangEq "!=" Less "<" LessEq "<=" Shl "<<" ShlEq "<<=" Greater ">" GreaterEq ">="
        Plus "+" PlusPlus "++" PlusEq "+=" Minus "-" MinusMinus "--" MinusEq "-=" Star "*"
        StarEq "*=" Slash "/" SlashEq "/=" Percent "%" PercentEq "%=" Amp "&" AmpAmp "&&" AmpEq "&="
        Bar "|" BarBar "||" BarEq "|=" Caret "^" CaretEq "^=" Tilde "~"
    }
    keywords {
        Abstract "abstract" As "as" Base "base" Bool "bool" Break "break" Byte "byte" Case "case"
        Catch "catch" Char "char" Checked "checked" Class "class" Const "const" Continue "continue"
        Decimal "decimal" Default "default" Delegate "delegate" Do "do" Double "double" Else "else"
        Enum "enum" Event "event" Explicit "explicit" Extern "extern" False "false"
        Finally "finally" Fixed "fixed" Float "float" For "for" Foreach "foreach" Goto "goto"
        If "if" Implicit "implicit" In "in" Int "int" Interface "interface" Internal "internal"
        Is "is" Lock "lock" Long "long" Namespace "namespace" New "new" Null "null" Object "object"
        Operator "operator" Out "out" Override "override" Params "params" Private "private"
        Protected "protected" Public "public" Readonly "readonly" Ref "ref" Return "return"
        SByte "sbyte" Sealed "sealed" Short "short" Sizeof "sizeof" Stackalloc "stackalloc"
        Static "static" String "string" Struct "struct" Switch "switch" This "this" Throw "throw"
        True "true" Try "try" Typeof "typeof" UInt "uint" ULong "ulong" Unchecked "unchecked"
        Unsafe "unsafe" UShort "ushort" Using "using" Virtual "virtual" Void "void"
        Volatile "volatile" While "while" ArgList "__arglist" MakeRef "__makeref"
        RefType "__reftype" RefValue "__refvalue"
    }
    words {
        Add "add" Alias "alias" Allows "allows" And "and" Assembly "assembly" Async "async"
        Await "await" Extension "extension" Field "field" File "file" Get "get" Global "global"
        Init "init" Managed "managed" Module "module" Nameof "nameof" Not "not" Or "or"
        Partial "partial" Record "record" Remove "remove" Required "required" Scoped "scoped"
        Set "set" Underscore "_" Unmanaged "unmanaged" Var "var" When "when" With "with"
        Yield "yield"
        Ascending "ascending" By "by" Descending "descending" Equals "equals" From "from"
        Group "group" Into "into" Join "join" Let "let" On "on" Orderby "orderby" Select "select"
        Where "where"
    }
}

const TABLE_LEN: usize = 1024;

/// Open addressing by [`hash_name`]; each slot is a hash and an index in `KEYWORDS`.
static TABLE: [(u32, u8); TABLE_LEN] = {
    let mut table = [(0, 0); TABLE_LEN];
    let mut index = 0;
    while index < KEYWORDS.len() {
        let hash = hash_name(KEYWORDS[index].0.as_bytes());
        let mut slot = (hash >> 8) as usize % TABLE_LEN;
        while table[slot].0 != 0 {
            slot = (slot + 1) % TABLE_LEN;
        }
        table[slot] = (hash, index as u8);
        index += 1;
    }
    table
};

/// What an unescaped name with this hash is.
#[inline]
pub(crate) fn classify(name: &[u8], hash: u32) -> (T, Word) {
    let mut slot = (hash >> 8) as usize % TABLE_LEN;
    while TABLE[slot].0 != 0 {
        if TABLE[slot].0 == hash {
            let (text, kind, word) = KEYWORDS[TABLE[slot].1 as usize];
            if text.as_bytes() == name {
                return (kind, word);
            }
        }
        slot = (slot + 1) % TABLE_LEN;
    }
    (T::Ident, Word::None)
}

impl Word {
    /// Whether it is reserved inside a query.
    pub(crate) fn is_query_keyword(self) -> bool {
        self >= Word::Ascending
    }
}

impl T {
    pub(crate) fn is_keyword(self) -> bool {
        self >= T::Abstract
    }

    pub(crate) fn is_opener(self) -> bool {
        matches!(self, T::LBrace | T::LParen | T::LBracket | T::StringStart)
    }

    pub(crate) fn is_closer(self) -> bool {
        matches!(self, T::RBrace | T::RParen | T::RBracket | T::HoleClose | T::HoleFormat | T::Eof)
    }

    /// Whether it is a literal, or starts an interpolated string.
    pub(crate) fn is_literal(self) -> bool {
        (T::Number..=T::StringStart).contains(&self) || matches!(self, T::True | T::False | T::Null)
    }

    pub(crate) fn predefined_type(self) -> Option<PredefinedType> {
        Some(match self {
            T::Bool => PredefinedType::Bool,
            T::Byte => PredefinedType::Byte,
            T::SByte => PredefinedType::SByte,
            T::Short => PredefinedType::Short,
            T::UShort => PredefinedType::UShort,
            T::Int => PredefinedType::Int,
            T::UInt => PredefinedType::UInt,
            T::Long => PredefinedType::Long,
            T::ULong => PredefinedType::ULong,
            T::Float => PredefinedType::Float,
            T::Double => PredefinedType::Double,
            T::Decimal => PredefinedType::Decimal,
            T::Char => PredefinedType::Char,
            T::String => PredefinedType::String,
            T::Object => PredefinedType::Object,
            T::Void => PredefinedType::Void,
            _ => return None,
        })
    }
}
