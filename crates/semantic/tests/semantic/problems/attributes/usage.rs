//! Attribute classes, and where they may be applied.

use super::check;

#[test]
fn an_attribute_names_one_concrete_attribute_class() {
    check(
        "
using System;
class Plain { }
abstract class Vague : Attribute { }
class Mark : Attribute { }
class MarkAttribute : Attribute { }
 [AttributeUsage(AttributeTargets.All)] class Misused { }
//^ CS0641 Misused does not derive from Attribute, so it has no AttributeUsage
[AttributeUsage(0)] class Useless : Attribute { }
//              ^ CS0591 AttributeUsageAttribute does not take this value
class Cart {
    [Plain] void A() { }
//   ^ CS0616 Plain does not derive from Attribute
    [Vague] void B() { }
//   ^ CS0653 Vague is abstract, and cannot be applied
    [Mark] void C() { }
//   ^ CS1614 this could be Mark or MarkAttribute; write `@Mark` or `MarkAttribute`
    [@Mark, MarkAttribute] void D() { }
}",
    );
}

#[test]
fn the_usage_of_a_class_is_inherited() {
    check(
        "
using System;
[AttributeUsage(AttributeTargets.Method)] class Test : Attribute { }
class SlowTest : Test { }
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)] class Tag : Attribute { }
[Serializable] partial class Cart {
    [SlowTest] int Count { [Test] get => 0; }
//   ^ CS0592 the AttributeUsage of SlowTest does not allow the target Property
    [Test, Test, SlowTest] [return: Test] void Run([Tag, Tag] int times) { }
//         ^ CS0579 Test may be applied only once
//                                  ^ CS0592 the AttributeUsage of Test does not allow the target ReturnValue
    event Action Changed { [Obsolete] add { } remove { } }
//                          ^ CS8423 only the whole event can be obsolete
}
 [Serializable] partial class Cart { }
//^ CS0579 SerializableAttribute may be applied only once",
    );
}

#[test]
fn an_unknown_base_may_allow_anything() {
    check(
        "
//@ incomplete
class Slow : FactAttribute { }
//           ^ CS0246 no type or namespace named FactAttribute is in scope
class Cart { [SlowAttribute, SlowAttribute] void Run() { } }
class SlowAttribute : FactAttribute { }
//                    ^ CS0246 no type or namespace named FactAttribute is in scope",
    );
}
