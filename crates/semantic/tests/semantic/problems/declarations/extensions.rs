//! Extension methods.

use super::check;

#[test]
fn an_extension_method_is_static_in_a_plain_static_class() {
    check(
        "
class Plain { static void Add(this int count) { } }
//    ^ CS1106 an extension method must be a member of a static class that is not generic, and this one in Plain is not
static class Numbers {
    static class Inner { static void Add(this int count) { } }
//                                   ^ CS1109 the extension method Numbers.Inner.Add(int) must be in a class that is not nested
    void Add(this int count) { }
//       ^ CS0708 Numbers.Add(int) is in a static class; add `static` to it
//       ^ CS1105 the extension method Numbers.Add(int) must be static
    static void Any(this dynamic value) { }
//                       ^ CS1103 dynamic cannot be extended
    static void Change(this ref string text) { }
//              ^ CS8337 Numbers.Change(ref string) takes its receiver by `ref`, so string must be a value type
    static void Read<T>(this in T value) where T : struct { }
//              ^ CS8338 Numbers.Read<T>(in T) takes its receiver by `in`, so T must be a value type and no type parameter
    static void Fine<T>(this ref T value) where T : struct { }
}",
    );
}
