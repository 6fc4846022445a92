//! Extension methods and blocks.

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

#[test]
fn a_block_holds_methods_operators_and_properties() {
    check(
        "
class Plain { extension(int count) { } }
//            ^ CS9283 an extension block must be in a static class that is neither nested nor generic, and Plain is none
static class Numbers {
    extension(int count) {
        int stored;
//          ^ CS9282 an extension block holds only methods, operators and properties that have no field
        int Automatic { get; set; }
//          ^ CS9282 an extension block holds only methods, operators and properties that have no field
        int Once { get => 0; init { } }
//                           ^ CS9304 Once is in an extension block, so it cannot have an `init`
        protected void Hidden() { }
//                     ^ CS9302 Numbers.Hidden() is in an extension block, so it cannot be protected
        void Add(int count) { }
//                   ^ CS9290 count has the name of the extension block's receiver
        public int Twice => count * 2;
    }
    extension(long) { void Add() { } static void Make() { } }
//                         ^ CS9303 Add is not static, so the receiver of its extension block needs a name
    extension<T>(string text) { int Size => 0; void Put<T>() { } }
//                                  ^ CS9295 Numbers.Size cannot infer T, which neither the receiver nor a parameter has
//                                                      ^ CS9289 the extension block already has a type parameter T
    extension(ref string text) { }
//                ^ CS9300 the receiver is `ref`, so string must be a value type
    extension(short count = 1) { }
//            ^ CS9284 the receiver of an extension block cannot have a default value
}",
    );
}
