//! The `cref`s of doc comments.

use super::check;

#[test]
fn a_cref_names_one_thing() {
    check(
        r#"
//@ docs
class Cart<T> {
    /// <see cref="Missing"/> <see cref="ToString"/>
//                 ^ warning CS1574 the cref Missing names nothing
//                                       ^ warning CS1574 the cref ToString names nothing
    int first = 0;
    /// <see cref="System.Missing"/> <see cref="System.Missing.Name"/>
//                 ^ warning CS1574 the cref System.Missing names nothing
//                                              ^ warning CS1574 the cref System.Missing.Name names nothing
    int second = 0;
    /// <see cref="string.Missing"/> <see cref="Add(long)"/>
//                 ^ warning CS1574 the cref string.Missing names nothing
//                                              ^ warning CS1574 the cref Add(long) names nothing
    int third = 0;
    /// <see cref="Add(Item)"/> <see cref="implicit operator Item(int)"/>
//                 ^ warning CS1574 the cref Add(Item) names nothing
//                     ^ warning CS1580 the cref has a parameter of the type Item, which is not in scope
//                                         ^ warning CS1574 the cref implicit operator Item(int) names nothing
//                                                           ^ warning CS1581 the cref converts to the type Item, which is not in scope
    public static implicit operator int(Cart<T> cart) => 0;
    /// <see cref="Missing(Item)"/>
//                 ^ warning CS1574 the cref Missing(Item) names nothing
    int fourth = 0;
    /// <see cref="Add"/> <see cref="T"/>
//                 ^ warning CS0419 the cref could mean any of Cart<T>.Add(int), Cart<T>.Add(string); add the types of the parameters
//                                   ^ warning CS1723 T is a type parameter; refer to it with typeparamref
    int fifth = 0;
    /// <see cref="Add(int)"/> <see cref="Cart{U}"/> <see cref="T:Anything"/>
    /// <see cref="Find{U}(U?)"/> <see cref="get_Size"/> <see cref="System.IO"/>
    int Size => 0;
    void Add(int item) { }
    void Add(string item) { }
    void Find<U>(U? key) where U : struct { }
}"#,
    );
}

#[test]
fn a_missing_package_may_have_the_name() {
    check(
        r#"
//@ docs
//@ incomplete
/// <see cref="Entity"/> <see cref="Entity.Id"/> <see cref="Add(Entity)"/>
class Cart { void Add(int item) { } }"#,
    );
}
