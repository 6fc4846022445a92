//! Modifiers that are not allowed.

use super::check;

#[test]
fn a_type_takes_the_modifiers_of_its_kind() {
    check(
        "
private class Hidden { }
//            ^ CS1527 Hidden is not nested in a type, so it can only be public or internal
public static interface IPriced { }
//                      ^ CS0106 `static` is not valid here; remove it
partial enum Size { }
//           ^ CS0267 `partial` goes last, on a class, struct, interface, method, property, event or instance constructor
abstract sealed class Closed { }
//                    ^ CS0418 Closed is abstract, so it cannot be sealed or static
static sealed class Prices { }
//                  ^ CS0441 Prices is static, which makes it sealed; remove `sealed`
public file class Local { }
//                ^ CS9052 Local is local to its file, so it takes no accessibility modifier
class Outer { file class Inner { } private new class Plain { } }
//                       ^ CS9054 Inner is nested, so it cannot be `file`
//                                                   ^ warning CS0109 Plain hides nothing; remove `new`
  partial public class Late { }
//^ CS0267 `partial` goes last, on a class, struct, interface, method, property, event or instance constructor
public readonly ref partial struct Window { }
class User { void Use(IPriced priced) { } }",
    );
}

#[test]
fn a_member_takes_the_modifiers_of_its_kind() {
    check(
        "
abstract class Cart : System.IDisposable {
    public private int count;
//                     ^ CS0107 these accessibility modifiers do not go together; keep one
    static static int total;
//         ^ CS1004 `static` is written twice
    override int first, second;
//               ^ CS0106 `override` is not valid here; remove it
    abstract int size;
//               ^ CS0681 the field size cannot be abstract; make it a property
    static const int Limit = 1;
//                   ^ CS0504 the constant Limit is static already; remove `static`
    public static virtual void Clear() { }
//                             ^ CS0112 Cart.Clear() is static, so it cannot be `virtual`
    readonly void Show() { }
//                ^ CS0106 `readonly` is not valid here; remove it
    public void System.IDisposable.Dispose() { }
//                                 ^ CS0106 `public` is not valid here; remove it
    public int Count { get; static set; }
//                                 ^ CS0106 `static` is not valid here; remove it
    protected internal static readonly int Most = 1;
    [System.Obsolete, System.STAThread] /* static */ static (int, int) Pair() => default;
}",
    );
}
