//! A `return` that does not suit its function, and an expression that does nothing.

use super::check;

#[test]
fn a_return_suits_its_function_and_a_statement_does_something() {
    check(
        r#"
using System;
using System.Threading.Tasks;
class Cart {
    int Next() => 1;
    int Bare() { return; }
//               ^ CS0126 `return` needs a value of type int
    void Valued() { return 1; }
//                  ^ CS0127 Valued returns void, so its `return` takes no value
    void Call() { return Valued(); }
//                ^ CS0127 Call returns void, so its `return` takes no value
    Cart() { return null; }
//           ^ CS0127 Cart returns void, so its `return` takes no value
    int Total { set { return 1; } }
//                    ^ CS0127 Total returns void, so its `return` takes no value
    async Task Plain() { await Task.Yield(); return 1; }
//                                           ^ CS1997 Plain is async and returns Task, so its `return` takes no value
    async Task<int> Counted() { await Task.Yield(); return; }
//                                                  ^ CS0126 `return` needs a value of type int
    void Action() { Action a = () => { return 1; }; }
//                                     ^ CS8030 the lambda's delegate returns void, so its `return` takes no value
    void Task2() { Func<Task> a = async () => { await Task.Yield(); return 1; }; }
//                                                                  ^ CS8031 the lambda is async and returns Task, so its `return` takes no value
    void Func() { Func<int> a = () => { return; }; }
//                                      ^ CS0126 `return` needs a value of type int
    void Idle(int n, Cart c) { n + 1; n; (n++); nameof(n); c?.Next(); n++; new Cart(); Next; "a".Length; }
//                             ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                                    ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                                       ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                                              ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                                                                                     ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                                                                                           ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
    void Arrow(int n) => n == 1;
//                       ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
    void Lambda() { Action a = () => 1; }
//                                   ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
    void Failed() { missing; Next().Missing; return missing; }
//                  ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                  ^ CS0103 nothing named missing is in scope
//                           ^ CS0201 the expression does nothing; only an assignment, a call, `++`, `--`, `await` or `new` can be a statement
//                                  ^ CS1061 int has no member Missing
//                                                  ^ CS0103 nothing named missing is in scope
}"#,
    );
}
