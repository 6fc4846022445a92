//! Rules that real solutions showed to matter, with Roslyn's answers.

use crate::fixture::check;

#[test]
fn a_cref_sees_static_imports_and_inaccessible_types() {
    check(
        r#"
using static Limits;
static class Limits { public const int Most = 9; class Hidden {} }
/// <see cref="Most"/> <see cref="Limits.Hidden"/>
//             ^ F:Limits.Most
//                                       ^ T:Limits.Hidden
class A {}
"#,
    );
}

#[test]
fn an_enums_members_have_its_type_in_its_attributes() {
    check(
        r#"
class Mark : System.Attribute { public Mark(int n) {} public Mark(object o) {} }
    [Mark(Plain)]
//   ^ M:Mark.#ctor(System.Object)
enum Kind { Plain }
"#,
    );
}

#[test]
fn a_struct_that_is_inherited_as_a_constraint_lends_no_members() {
    check(
        r#"
abstract class Base<T> { public abstract void Show<U>(U value) where U : T; }
class Numbers : Base<int> {
    public override void Show<U>(U value) => value.ToString();
//                                                 ^ M:System.ValueType.ToString
}
"#,
    );
}

#[test]
fn a_type_parameter_lacks_the_interfaces_that_only_its_base_class_has() {
    check(
        r#"
interface IHas<out T> { T Get(); }
class Item : IHas<object> { object IHas<object>.Get() => null; }
class A<TItem, TId> where TItem : Item, IHas<TId>
{
    TId F(TItem it) => it.Get();
//                        ^ M:IHas`1.Get
}
"#,
    );
}

#[test]
fn an_attribute_sees_a_parameter_only_inside_nameof() {
    check(
        r#"
class Mark : System.Attribute { public Mark(object o) {} }
class Cart {
    const int K = 1;
    [Mark(K)] void Take([Mark(nameof(K))] int K) {}
//        ^ F:Cart.K
//                                   ^ local
    object Make() => [Mark(nameof(size))] (int size) => size;
//                                ^ local
}
[Mark(nameof(size))] delegate void Sized(int size);
//           ^ local
"#,
    );
}

#[test]
fn a_local_function_in_a_generic_extension_block_infers_nothing() {
    check(
        r#"
static class Arrays {
    extension<T>(T[] items) {
        public int Head() { int Same(int n) => n; return Same(1); }
//                                                       ^ local
    }
}
"#,
    );
}
