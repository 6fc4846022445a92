//! Types that are less accessible than what names them.

use super::check;

#[test]
fn a_member_exposes_only_types_that_its_users_can_see() {
    check(
        "
class Line { }
public class Cart {
    public Line first;
//              ^ CS0052 the field Cart.first exposes Line, which is less accessible than it
    public Line[] All { get; }
//                ^ CS0053 the property Cart.All exposes Line, which is less accessible than it
    public Line Find(Line like) => null;
//              ^ CS0050 Cart.Find(Line) returns Line, which is less accessible than it
//              ^ CS0051 Cart.Find(Line) takes Line, which is less accessible than it
    public Line this[Line like] => null;
//              ^ CS0054 Cart.this[Line] returns Line, which is less accessible than it
//              ^ CS0055 Cart.this[Line] takes Line, which is less accessible than it
    public event System.Action<Line> Added;
//                                   ^ CS7025 the event Cart.Added exposes Line, which is less accessible than it
    public static Line operator +(Cart cart, Line line) => null;
//                              ^ CS0056 Cart.operator +(Cart, Line) returns Line, which is less accessible than it
//                              ^ CS0057 Cart.operator +(Cart, Line) takes Line, which is less accessible than it
    public void Add<T>() where T : Line { }
//                                 ^ CS0703 a constraint of Add exposes Line, which is less accessible than it
    internal Line Last() => null;
    private protected Line spare;
    class Part { public Line line; }
}
public delegate Line Maker(Line like);
//                   ^ CS0058 the delegate Maker returns Line, which is less accessible than it
//                   ^ CS0059 the delegate Maker takes Line, which is less accessible than it
public record Order(Line Line);
//            ^ CS0051 Order(Line) takes Line, which is less accessible than it",
    );
}

#[test]
fn nested_types_are_compared_by_who_can_see_them() {
    check(
        "
public class Cart {
    protected class Line { }
    class Secret { }
    protected Line first;
    internal Line second;
//                ^ CS0052 the field Cart.second exposes Cart.Line, which is less accessible than it
    protected Secret third;
//                   ^ CS0052 the field Cart.third exposes Cart.Secret, which is less accessible than it
    class Part { public Secret secret; public Line line; }
}
public class Gift : Cart { protected Line own; }",
    );
}

#[test]
fn bases_are_exposed_but_for_the_interfaces_of_a_class() {
    check(
        "
class Line { }
interface ILine { }
public class Gift : Line, ILine { }
//           ^ CS0060 the base class of Gift exposes Line, which is less accessible than Gift
public class Lines : System.Collections.Generic.List<Line> { }
//           ^ CS0060 the base class of Lines exposes Line, which is less accessible than Lines
public interface IGift : ILine { }
//               ^ CS0061 the bases of IGift expose ILine, which is less accessible than it",
    );
}

#[test]
fn a_file_type_stays_in_file_types() {
    check(
        "
file class Line { }
class Cart { Line first; }
//                ^ CS9051 Line is local to its file, so a signature in Cart cannot have it
class Gift : Line { }
//    ^ CS9053 Line is local to its file, so Gift, which is not, cannot derive from it
file class Local : Line { public Line first; }",
    );
}

#[test]
fn a_generator_may_make_a_partial_type_public() {
    check(
        "
//@ incomplete
partial class Page { }
public class Site { public Page Home { get; } }",
    );
}
