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
//           ^ CS0535 Cart does not implement INamed.Name"#,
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
