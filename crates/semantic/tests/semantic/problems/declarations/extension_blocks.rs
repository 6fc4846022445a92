//! Extension blocks.

use super::check;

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

#[test]
fn members_suit_the_receiver_and_do_not_meet_in_their_class() {
    check(
        "
struct Price { }
static class Prices {
    extension(Price price) { public void operator +=(int cents) { } void Price() { } void Show() { } }
//                                                ^ CS9322 Prices.operator +=(int) would change a copy of Price; make the receiver `ref`
//                                                                       ^ CS9326 a member that extends Price cannot have that name too
    extension(Price other) { void Show() { } }
//                                ^ CS0111 Prices.Show() is declared twice
    extension(ref Price price) { public void operator -=(int cents) { } }
    extension<T>(T item) { public void operator *=(int times) { } }
//                                              ^ CS9323 Prices.operator *=(int) changes its receiver, so T must be known to be a class or a struct
    extension(System.Math) { public static int operator +(int a, int b) => 0; }
//                                                      ^ CS9321 Math is static, so it cannot be extended with operators
}",
    );
}
