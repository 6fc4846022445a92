//! Members that a type lacks, or that are used on the wrong receiver.

use super::check;

#[test]
fn a_missing_member_is_reported_by_its_receiver() {
    check(
        "
class Cart {
    object OnValue(Cart cart) => cart.Missing;
//                                    ^ CS1061 Cart has no member Missing
    object OnType() => Cart.Missing;
//                          ^ CS0117 Cart has no member Missing
    object OnBase() => base.Missing;
//                          ^ CS0117 object has no member Missing
    object Initialized() => new Cart { Missing = 1 };
//                                     ^ CS0117 Cart has no member Missing
}",
    );
}

#[test]
fn an_extension_of_another_type_is_no_member() {
    check(
        "
static class Numbers { public static int Twice(this int count) => 2 * count; }
class Cart {
    object Test(Cart cart) => cart.Twice();
//                            ^ CS1929 Cart has no member Twice, and Numbers.Twice(int) extends int
    int Counted(int count) => count.Twice();
}",
    );
}

#[test]
fn a_construct_needs_the_members_that_it_calls() {
    check(
        "
class Cart {
    object Indexed(Cart cart) => cart[0];
//                               ^ CS0021 Cart has no indexer
    void Walked(Cart cart) { foreach (var item in cart) { } }
//                                                ^ CS1579 Cart cannot be enumerated
    object Queried(Cart cart) => from item in cart select item;
//                                            ^ CS1936 Cart has no query method Select
}",
    );
}

#[test]
fn a_private_member_is_not_accessible() {
    check(
        "
class Box { int secret; }
class Cart {
    int Count(Box box) => box.secret;
//                            ^ CS0122 Box.secret is not accessible here
}",
    );
}

#[test]
fn two_interfaces_can_make_a_member_ambiguous() {
    check(
        "
interface IA { int Id { get; } }
interface IB { int Id { get; } }
interface IBoth : IA, IB { }
class Cart {
    int Id(IBoth both) => both.Id;
//                             ^ CS0229 ambiguous between IA.Id, IB.Id
}",
    );
}

#[test]
fn an_instance_member_needs_an_instance() {
    check(
        "
class Cart {
    int total;
    int copy = total;
//             ^ CS0236 Cart.total needs an instance
    int sum = Sum();
//            ^ CS0236 Cart.Sum() needs an instance
    int Sum() => total;
    static int Field() => Cart.total;
//                        ^ CS0120 Cart.total needs an instance
    static int Method() => Sum();
//                         ^ CS0120 Cart.Sum() needs an instance
    static string Name() => nameof(total);
}",
    );
}

#[test]
fn a_static_member_takes_no_instance() {
    check(
        "
class Cart {
    static int count;
    static int Count() => count;
    int Field(Cart other) => other.count;
//                           ^ CS0176 Cart.count is static: name its type, not an instance
    int Method(Cart other) => other.Count();
//                            ^ CS0176 Cart.Count() is static: name its type, not an instance
}",
    );
}

#[test]
fn a_mistake_in_a_lambda_is_found_though_it_leaves_the_overloads_undecided() {
    check(
        "
using System.Linq;
class Row { public int Id; }
class Query { bool Find(IQueryable<Row> rows) => rows.Any(row => row.Idd == 1); }
//                                                                   ^ CS1061 Row has no member Idd",
    );
}

#[test]
fn nothing_is_looked_up_on_an_expression_that_has_an_error() {
    check(
        "
class Cart { bool Has(int id) => true; object Get() => Has(absent).Frob(); }
//                                                         ^ CS0103 nothing named absent is in scope",
    );
}
