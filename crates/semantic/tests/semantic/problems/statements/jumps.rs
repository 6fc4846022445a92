//! Jumps that have nowhere to go, or may not go there.

use super::check;

#[test]
fn a_jump_has_a_target_that_it_may_reach() {
    check(
        "
using System;
class Cart {
    void Lambda() { while (true) { Action a = () => { break; }; } }
//                                                    ^ CS1632 control cannot leave a lambda
    void Local() { while (true) { F(); void F() { continue; } } }
//                                                ^ CS0139 there is no loop to break out of or continue
    void Label() { Action a = () => { goto end; }; end: ; }
//                                    ^ CS0159 there is no such label
//                                                 ^ warning CS0164 no `goto` leads to the label end
    void Finally() { while (true) try { } finally { while (true) break; return; } }
//                                                                      ^ CS0157 control cannot leave a `finally` block
    void Leaves() { while (true) try { } finally { break; } }
//                                                 ^ CS0157 control cannot leave a `finally` block
    void Cases(int n) { switch (n) { case 1: goto case 2; case 3: goto default; case 4: goto case 1; } }
//                                   ^ CS0163 the section of `case 1:` runs into the next; end it with `break` or `return`
//                                           ^ CS0159 there is no such label
//                                                        ^ CS0163 the section of `case 3:` runs into the next; end it with `break` or `return`
//                                                                ^ CS0159 there is no such label
    void Stray(int n) { goto case 1; }
//                      ^ CS0153 `goto case` and `goto default` can only be used in a `switch`
    void Variable(int n) { switch (n) { case 1: goto case n; } }
//                                      ^ CS8070 the section of `case 1:` runs out of its `switch`; end it with `break` or `return`
//                                              ^ CS0150 `goto case` needs a constant
    void Rethrow() { throw; }
//                   ^ CS0156 `throw;` can only be used in a `catch` block
    void Inner() { try { } catch { try { } finally { throw; } } }
//                                                   ^ CS0724 `throw;` cannot be used in a `finally` block inside its `catch`
    void Fine() { try { } catch { try { throw; } finally { } } }
    void Using() { goto end; using var d = (IDisposable)null; end: ; }
//                 ^ CS8648 `goto` cannot jump past a `using` declaration
//                           ^ warning CS0162 this code can never run
    void Back() { again: using var d = (IDisposable)null; goto again; }
//                                                        ^ CS8649 `goto` cannot jump back before a `using` declaration of the same block
    int Lost() { goto done; }
//      ^ CS0161 Lost can reach its end without returning a value
//                    ^ CS0159 there is no such label
    int Stray2() { break; }
//      ^ CS0161 Stray2 can reach its end without returning a value
//                 ^ CS0139 there is no loop to break out of or continue
    void Stray3() { break; Console.Write(1); }
//                  ^ CS0139 there is no loop to break out of or continue
    void InSwitch(int n) { switch (n) { case 0: break; default: continue; } }
//                                                     ^ CS8070 the section of `default:` runs out of its `switch`; end it with `break` or `return`
//                                                              ^ CS0139 there is no loop to break out of or continue
    void InLoops(int[] all) { foreach (var n in all) switch (n) { case 0: continue; } do { continue; } while (false); }
}",
    );
}
