//! Jumps that have nowhere to go.

use super::check;

#[test]
fn goto_needs_its_label() {
    check(
        "
class Cart {
    void Lost() { goto done; }
//                     ^ CS0159 there is no such label
    void Found() { goto done; done: return; }
}",
    );
}

#[test]
fn break_and_continue_need_a_loop() {
    check(
        "
class Cart {
    void Stray() { break; }
//                 ^ CS0139 there is no loop to break out of or continue
    void InSwitch(int n) { switch (n) { case 0: break; default: continue; } }
//                                                              ^ CS0139 there is no loop to break out of or continue
    void InLoops(int[] all) {
        foreach (var n in all) switch (n) { case 0: continue; }
        while (true) { try { break; } finally { } }
        do { continue; } while (false);
        for (;;) break;
    }
}",
    );
}
