//! Code that nothing leads to, and ends that must not be reached.

use super::check;

#[test]
fn ends_and_statements_are_reached_as_constants_allow() {
    check(
        "
using System;
using System.Threading.Tasks;
class Cart {
    void Save() { }
    int Open(bool c) { if (c) return 1; }
//      ^ CS0161 Open can reach its end without returning a value
    int Closed(bool c) { if (c) return 1; else throw null; }
    int Forever() { while (true) { } }
    int Total { get { } set { } }
//              ^ CS0161 Total can reach its end without returning a value
    int this[int i] { get { } }
//                    ^ CS0161 this can reach its end without returning a value
    public static int operator +(Cart a, Cart b) { }
//                             ^ CS0161 operator + can reach its end without returning a value
    async Task Plain() { await Task.Yield(); }
    async Task<int> Counted() { await Task.Yield(); }
//                  ^ CS0161 Counted can reach its end without returning a value
    int Covered(bool c) { switch (c) { case true: return 1; case false: return 0; } }
    void Nested() { int Count() { } Func<int> f = () => { }; f = delegate { if (Count() > 0) return 1; }; }
//                      ^ CS0161 Count can reach its end without returning a value
//                                                   ^ CS1643 the lambda can reach its end without returning a value, which Func<int> needs
//                                                               ^ CS1643 the lambda can reach its end without returning a value, which Func<int> needs
    void After() { return; Save(); if (true) Save(); else Save(); Save(); }
//                         ^ warning CS0162 this code can never run
    void Thrown() { return; throw null; }
    void Constant() { if (false) { Save(); Save(); } while (false) Save(); }
//                                 ^ warning CS0162 this code can never run
//                                                                 ^ warning CS0162 this code can never run
    void Twice() { if (false) Save(); else return; Save(); }
//                            ^ warning CS0162 this code can never run
//                                                 ^ warning CS0162 this code can never run
    void Step() { for (int i = 0; i < 1; i++) { break; } }
//                                       ^ warning CS0162 this code can never run
    void Loop() { while (true) { return; Save(); } Save(); }
//                                       ^ warning CS0162 this code can never run
//                                                 ^ warning CS0162 this code can never run
    void Labels() { goto end; Save(); end: Save(); }
//                            ^ warning CS0162 this code can never run
    void Sections() { switch (1) { case 2: Save(); break; case 3: Save(); break; } }
//                                         ^ warning CS0162 this code can never run
//                                                                ^ warning CS0162 this code can never run
    void Break(int n) { switch (n) { case 1: return; break; } }
//                                                   ^ warning CS0162 this code can never run
    void Falls(int n) { switch (n) { case 1: Save(); case 2: case 3: Save(); } }
//                                   ^ CS0163 the section of `case 1:` runs into the next; end it with `break` or `return`
//                                                           ^ CS8070 the section of `case 3:` runs out of its `switch`; end it with `break` or `return`
    void Declared() { return; int n = 1; Console.Write(n); }
//                            ^ warning CS0162 this code can never run
    void Guarded() { try { return; } finally { Save(); } Save(); }
//                                                       ^ warning CS0162 this code can never run
    void Checked() { return; checked { Save(); } }
//                                     ^ warning CS0162 this code can never run
    void Unsafe() { return; unsafe { Save(); } }
//                                   ^ warning CS0162 this code can never run
    void Do(bool c) { do { return; } while (c); Save(); }
//                                              ^ warning CS0162 this code can never run
    void Default(object o) { switch (o) { case var x: break; default: Save(); break; } }
//                                                                    ^ warning CS0162 this code can never run
}",
    );
}
