//! The attributes that lay out a struct.

use super::check;

#[test]
fn offsets_go_with_an_explicit_layout() {
    check(
        "
using System.Runtime.InteropServices;
[StructLayout(LayoutKind.Explicit)] public struct Word {
    public int Whole;
//             ^ CS0625 the layout is explicit, so Word.Whole needs a FieldOffset
    [FieldOffset(0)] public short Low;
    [FieldOffset(-2)] public short High;
//               ^ CS0591 FieldOffsetAttribute does not take this value
    [FieldOffset(0)] public static int Count;
//   ^ CS0637 a static field has no offset
    [field: FieldOffset(0)] public byte First { get; set; }
}
public struct Pair { [FieldOffset(0)] public int First; }
//                    ^ CS0636 a FieldOffset needs `[StructLayout(LayoutKind.Explicit)]` on Pair",
    );
}

#[test]
fn an_inline_array_has_a_length_and_one_field() {
    check(
        "
using System.Runtime.CompilerServices;
[InlineArray(0)] public struct Empty { public int Item; }
//           ^ CS9167 an inline array has at least one element
[InlineArray(4)] public struct Double { public int First, Second; }
//                             ^ CS9169 the inline array Double must have just one instance field
[InlineArray(4)] public struct Row { public int Item; public const int Length = 4; }",
    );
}
