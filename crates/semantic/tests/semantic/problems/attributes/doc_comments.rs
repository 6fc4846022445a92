//! Doc comments that are missing, misplaced or malformed.

use super::check;

#[test]
fn what_other_assemblies_see_is_documented() {
    check(
        "
//@ docs
public class Cart {
//           ^ warning CS1591 Cart is visible outside its assembly, and has no doc comment
    protected int Count => 0;
//                ^ warning CS1591 Count is visible outside its assembly, and has no doc comment
    internal void Clear() { }
    /// <summary>Adds.</summary>
    public void Add() { }
    class Lid { public void Open() { } }
}
public record Order(int Id);
//            ^ warning CS1591 Order is visible outside its assembly, and has no doc comment
//                      ^ warning CS1591 Id is visible outside its assembly, and has no doc comment
/// <summary>A shelf.</summary>
public partial class Shelf { }
public partial class Shelf { }",
    );
}

#[test]
fn a_project_without_a_documentation_file_is_not_checked() {
    check(
        r#"
/// <summary>a < b <see cref="Missing"/>
public class Cart { public void Add() { } }"#,
    );
}

#[test]
fn a_doc_comment_comes_before_a_declaration() {
    check(
        "
//@ docs
class Cart {
    [System.Obsolete]
    /// After the attribute.
//  ^ warning CS1587 this doc comment documents nothing; put it before a declaration and its attributes, or write `//`
    void Add() {
        /// In a body.
//      ^ warning CS1587 this doc comment documents nothing; put it before a declaration and its attributes, or write `//`
    }
    /// Cut off.
//  ^ warning CS1587 this doc comment documents nothing; put it before a declaration and its attributes, or write `//`
    // By a plain comment.
    /// <summary>Clears.</summary>
    void Clear() { }
}",
    );
}

#[test]
fn a_doc_comment_is_xml() {
    check(
        r#"
//@ docs
class Cart {
    /// <summary>Salt & pepper, if a < b.</summary>
//                    ^ warning CS1570 the doc comment is no well-formed XML: this is no entity of XML; write `&amp;` for an ampersand
//                                    ^ warning CS1570 the doc comment is no well-formed XML: the tag is malformed; write `&lt;` for a less-than sign
    void A() { }
    /** <summary>A List<int>.</summary> */
//                             ^ warning CS1570 the doc comment is no well-formed XML: </summary> comes while <int> is still open
//                                      ^ warning CS1570 the doc comment is no well-formed XML: <summary> is never closed
    void B() { }
    /// Stray </summary>
//            ^ warning CS1570 the doc comment is no well-formed XML: </summary> closes nothing
    void C() { }
    /// <summary>&lt;&#x41; <!-- < --> <![CDATA[ & ]]> <see
    ///     href='a?b&amp;c' /></summary >
    void D() { }
    /// <see cref="System.Action{int}"/> <see cref="A B"/>
//                 ^ warning CS1584 the cref does not parse
//                               ^ warning CS1658 a cref is a name, with names in braces for its type parameters and types for its parameters
//                                                  ^ warning CS1584 the cref does not parse
    void E() { }
}"#,
    );
}
