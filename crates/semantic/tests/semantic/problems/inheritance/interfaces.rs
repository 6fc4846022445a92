//! Members of interfaces that a type does not implement.

use super::check;

#[test]
fn a_class_implements_each_member_of_its_interfaces() {
    check(
        "
interface IJob { void Run(); void Log() { } }
class Absent : IJob { }
//             ^ CS0535 Absent does not implement IJob.Run()
class Hidden : IJob { void Run() { } }
//             ^ CS0737 Hidden does not implement IJob.Run(): its member is not public
class Typed : IJob { public int Run() => 0; }
//            ^ CS0738 Typed does not implement IJob.Run(): its member has another type
class Sound : IJob { public void Run() { } }",
    );
}

#[test]
fn a_property_needs_the_setter_of_its_interface() {
    check(
        r#"
interface INamed { string Name { get; set; } }
class Cart : INamed { public string Name => ""; }
//           ^ CS0535 Cart does not implement INamed.Name.set"#,
    );
}

#[test]
fn an_explicit_implementation_names_a_member_of_its_interface() {
    check(
        "
interface IJob { void Run(); }
class Job : IJob {
    void IJob.Run() { }
    void IJob.Stop() { }
//            ^ CS0539 the interface has no such member as Job.IJob.Stop()
}",
    );
}

#[test]
fn a_near_miss_is_named() {
    check(
        "
interface IBox { void Open(); }
interface IRef { ref int First(); }
interface IMade { static abstract void Make(); }
interface ISized { int Size { get; set; } }
class Shared : IBox { public static void Open() { } }
//             ^ CS0736 Shared does not implement IBox.Open(): its member is static
class Copy : IRef { public int First() => 0; }
//           ^ CS8152 Copy does not implement IRef.First(): the two differ in returning by reference
class Made : IMade { public void Make() { } }
//           ^ CS8928 Made does not implement IMade.Make(): its member is not static
class Guarded : ISized { public int Size { get; private set; } }
//              ^ CS0277 Guarded does not implement ISized.Size.set: its accessor is not public
class Frozen : ISized { public int Size { get; init; } }
//             ^ CS8854 Frozen does not implement ISized.Size: its setter must be `set`",
    );
}

#[test]
fn an_implementation_agrees_in_constraints_and_names() {
    check(
        r#"
interface IBox {
    void Put<T>() where T : class;
    void Keep<T>() where T : class, System.IDisposable;
    (int x, int y) Corner();
    void Log();
}
class Cart : IBox {
    public void Put<T>() { }
//              ^ CS0425 Cart.Put<T>() must constrain T as IBox.Put<T>() does
    public void Keep<U>() where U : class, System.IDisposable { }
    public (int a, int b) Corner() => default;
//                        ^ CS8141 Cart.Corner() must name the elements of its tuples as IBox.Corner() does
    [System.Diagnostics.Conditional("DEBUG")] public void Log() { }
//                                                        ^ CS0629 Cart.Log() is conditional, and so cannot implement IBox.Log()
}"#,
    );
}

#[test]
fn the_most_specific_default_implementation_counts() {
    check(
        "
interface IJob { void Run(); }
interface IFast : IJob { void IJob.Run() { } }
interface ISlow : IJob { void IJob.Run() { } }
interface IBoth : IFast, ISlow { void IJob.Run() { } }
interface INeither : IFast { abstract void IJob.Run(); }
class Torn : IFast, ISlow { }
//           ^ CS8705 several interfaces of Torn implement IJob.Run(); implement it in Torn
class Settled : IFast, IBoth { }
class Empty : INeither, IJob { }
//                      ^ CS0535 Empty does not implement IJob.Run()",
    );
}

#[test]
fn a_member_that_the_base_lacks_is_reported_there_alone() {
    check(
        "
interface IPriced { int Price(); }
class Box : IPriced { }
//          ^ CS0535 Box does not implement IPriced.Price()
class Gift : Box, IPriced { }",
    );
}
