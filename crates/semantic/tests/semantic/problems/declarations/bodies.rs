//! Bodies that are missing or forbidden.

use super::check;

#[test]
fn only_abstract_extern_and_partial_members_go_without() {
    check(
        r#"
abstract class Cart {
    public abstract void Clear() { }
//                       ^ CS0500 Cart.Clear() is abstract, so it cannot have a body
    public void Add();
//              ^ CS0501 Cart.Add() needs a body, since it is not abstract, extern or partial
    extern void Beep() { }
//              ^ CS0179 Beep is extern, so it cannot have a body
    static extern void Ring();
//                     ^ warning CS0626 Ring is extern, and no attribute such as DllImport says where its code is
    extern Cart();
//         ^ warning CS0824 the constructor of Cart is extern, and no attribute says where its code is
    [System.Runtime.InteropServices.DllImport("bell")] static extern void Chime();
    void Run() { void Step(); Step(); }
//                    ^ CS8112 Step needs a body, since it is not `static extern`
}
interface ICart { void Add(); static void Make(); }
//                                        ^ CS0501 ICart.Make() needs a body, since it is not abstract, extern or partial"#,
    );
}
