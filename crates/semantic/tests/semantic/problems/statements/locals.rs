//! Locals that are used where their scope forbids it.

use super::check;

#[test]
fn a_local_is_not_used_before_its_declaration() {
    check(
        "
class Cart {
    int total;
    int Count => 0;
    void Early() { int before = later; int later = 1; }
//                              ^ CS0841 the local later is used before it is declared
    void Field() { int before = total; int total = 2; }
//                              ^ CS0844 the local total is used before it is declared; it hides Cart.total in its block
    void Property() { System.Func<int> read = () => Count; int Count = 2; }
//                                                  ^ CS0841 the local Count is used before it is declared
    void Siblings() { { int before = total; } { int total = Count; } }
    void Qualified() { int before = this.total; int total = Count; }
    void Function() { Later(); void Later() { } }
    void Loop(int[][] rows) { foreach (var total in rows[total]) { } }
}",
    );
}

#[test]
fn a_default_value_sees_no_parameter() {
    check(
        "
class Cart {
    const long limit = 1;
    void Take(int limit = limit) { }
//                ^ CS1750 long does not convert to int, so it cannot be the default value of limit
}",
    );
}
