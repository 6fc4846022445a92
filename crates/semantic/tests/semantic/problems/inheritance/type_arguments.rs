//! Constructed types whose arguments do not meet the constraints.

use super::check;

#[test]
fn each_sort_of_constraint_is_met() {
    check(
        "
using System;
using System.Collections.Generic;
class Made<T> where T : new() { }
class Raw<T> where T : unmanaged { }
class Sorted<T> where T : IComparable { }
class Thrown<T> where T : Exception { }
class Order { public required int Id { get; set; } }
interface IParser { static abstract void Parse(); }
class Cart<U> {
    unsafe Type[] All() => [
        typeof(WeakReference<int>),
//                           ^ CS0452 as T, int must be a reference type
        typeof(Nullable<string>),
//                      ^ CS0453 as T, string must be a value type that is not nullable
        typeof(Made<string>),
//                  ^ CS0310 as T, string must not be abstract, and needs a public constructor without parameters
        typeof(Made<Order>),
//                  ^ CS9040 Order has required members, which `new T()` could not set
        typeof(Raw<(int, string)>),
//                 ^ CS8377 as T, (int, string) must be a value type that holds no reference
        typeof(Sorted<Order>),
//                    ^ CS0311 as T, Order must derive from IComparable or implement it
        typeof(Sorted<int?>),
//                    ^ CS0313 as T, int? must implement IComparable, which no nullable value type does
        typeof(Sorted<U>),
//                    ^ CS0314 as T, U needs the constraint IComparable
        typeof(Sorted<Range>),
//                    ^ CS0315 as T, Range must derive from IComparable or implement it
        typeof(Thrown<int?>),
//                    ^ CS0312 as T, int? must derive from Exception
        typeof(List<int*>),
//                  ^ CS0306 int* can never be a type argument
        typeof(List<Console>),
//                  ^ CS0718 Console is static, and cannot be a type argument
        typeof(List<Span<int>>),
//                  ^ CS9244 Span<int> may be a ref struct, which T does not allow
        typeof(List<IParser>),
//                  ^ CS8920 IParser cannot be a type argument, since it has no body for IParser.Parse()
        typeof(Made<>), typeof(Raw<(int, Guid)>), typeof(Sorted<DayOfWeek>), typeof(Func<Span<int>>),
    ];
}",
    );
}

#[test]
fn a_signature_is_reported_at_its_names() {
    check(
        "
using Weak = Box<int>;
//    ^ CS0452 as T, int must be a reference type
class Box<T> where T : class { }
class Cart : Box<int> {
//    ^ CS0452 as T, int must be a reference type
    Box<int>[] Find(Box<long> first, Weak second) => null;
//             ^ CS0452 as T, int must be a reference type
//                            ^ CS0452 as T, long must be a reference type
    void Put<T>() where T : Box<int> { }
//           ^ CS0452 as T, int must be a reference type
    delegate Box<int> Maker();
//               ^ CS0452 as T, int must be a reference type
}",
    );
}

#[test]
fn unknown_constraints_may_be_met() {
    check(
        "
//@ incomplete
class Box<T> where T : class { }
class Cart<T> : Receptacle where T : Entity {
//              ^ CS0246 no type or namespace named Receptacle is in scope
    Box<T> First() => null;
    public override Box<U> Find<U>() => null;
}",
    );
}
