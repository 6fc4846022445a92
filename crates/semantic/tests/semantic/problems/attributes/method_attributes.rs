//! The framework's attributes for methods.

use super::check;

#[test]
fn a_conditional_method_can_be_left_out() {
    check(
        r#"
using System.Diagnostics;
interface ILog { [Conditional("DEBUG")] void Write(); void Flush(); }
//                ^ CS0582 a member of an interface cannot be conditional
class Box { public virtual void Open() { } }
 [Conditional("DEBUG")] class Cart : Box, System.IDisposable {
//^ CS1689 only an attribute class can be conditional, and Cart is none
    [Conditional("DEBUG")] int Count() => 0;
//   ^ CS0578 a conditional method must return void
    [Conditional("DEBUG")] public override void Open() { }
//   ^ CS0243 an override is conditional only if its base is; remove the attribute
    [Conditional("DEBUG")] void Measure(out int size) => size = 0;
//   ^ CS0685 a conditional method cannot have an `out` parameter
    [Conditional("DEBUG")] void System.IDisposable.Dispose() { }
//   ^ CS0577 only a plain method can be conditional
    [Conditional("NOT DEBUG")] void Trace() { }
//               ^ CS0633 ConditionalAttribute takes an identifier
    [Conditional("DEBUG")] void Log() { Local(); [Conditional("DEBUG")] void Local() { } }
//                                                ^ CS8783 a conditional local function must be `static`
}"#,
    );
}

#[test]
fn imports_and_initializers_are_static_and_not_generic() {
    check(
        r#"
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
class Native {
    [DllImport("c")] static void Managed() { }
//   ^ CS0601 a method with DllImport must be `static extern`
    [DllImport("c")] static extern void Open<T>();
//   ^ CS7042 a method with DllImport cannot be generic, or lie in a generic type
    [DllImport("")] static extern void Nowhere();
//             ^ CS0591 DllImportAttribute does not take this value
    [DllImport("c")] static extern void Exit();
    [ModuleInitializer] static void Hidden() { }
//   ^ CS8814 a module initializer and the types around it must be internal or public
    [ModuleInitializer] internal static int Counted() => 0;
//   ^ CS8815 a module initializer must be `static void`, without parameters
    [ModuleInitializer] internal static void Generic<T>() { }
//   ^ CS8816 a module initializer cannot be generic, or lie in a generic type
    [ModuleInitializer] internal static void Start() { }
    internal static int Size { [ModuleInitializer] get => 0; }
//                              ^ CS8813 a module initializer must be a plain method
    [IndexerName("Row")] int Count => 0;
//   ^ CS0415 IndexerName is for an indexer that is no explicit implementation
    [Extension] static void Clear(Native native) { }
//   ^ CS1112 only the compiler applies this attribute; write `this` on the first parameter
}"#,
    );
}
