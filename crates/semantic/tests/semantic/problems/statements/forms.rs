//! Statements that cannot stand where they are.

use super::check;

#[test]
fn an_embedded_statement_declares_nothing() {
    check(
        "
using System;
class Cart {
    bool Next() => true;
    void Declared() { if (Next()) int n = GetHashCode(); }
//                                ^ CS1023 a declaration or a label cannot be the body of a statement; put it in braces
    void Empty() { if (Next()); else; lock (this); }
//                            ^ warning CS0642 this `;` is the whole body of the statement; remove it, or write braces
//                                  ^ warning CS0642 this `;` is the whole body of the statement; remove it, or write braces
//                                               ^ warning CS0642 this `;` is the whole body of the statement; remove it, or write braces
    void Loops() { while (Next()); while (Next()); { } }
//                                               ^ warning CS0642 this `;` is the whole body of the statement; remove it, or write braces
    void Header(int n) { for (n; Next(); n + 1) { } for (n = 0, Next(); Next(); n++) { } }
//                            ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                                       ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
    void Section() { switch (Next()) { case true: using var d = (IDisposable)this; break; } }
//                                                ^ CS8647 a `using` declaration cannot stand directly in a switch section; put it in braces
}",
    );
}
