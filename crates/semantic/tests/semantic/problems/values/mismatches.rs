//! Values with a type that does not convert to their target.

use super::check;

#[test]
fn a_constant_must_fit_and_a_real_literal_needs_its_suffix() {
    check(
        "
class Cart {
    byte Small() => 300;
//                  ^ CS0031 the constant does not fit in byte
//                  ^ CS0221 the constant does not fit in byte; use `unchecked` to wrap it
    ulong Large() => -1L;
//                   ^ CS0031 the constant does not fit in ulong
//                   ^ CS0221 the constant does not fit in ulong; use `unchecked` to wrap it
    char Letter() => 65;
//                   ^ CS0266 int converts to char only with a cast
    float Ratio() => 1.5;
//                   ^ CS0664 the literal is a double; add `f` to make it a float
    decimal Price() => (1.5);
//                      ^ CS0664 the literal is a double; add `m` to make it a decimal
    float Negative() => -1.5;
//                      ^ CS0266 double converts to float only with a cast
    T Nothing<T>() => null;
//                    ^ CS0403 T may be a type that cannot be null; write `default`
    byte Fits() => 255;
}",
    );
}

#[test]
fn a_compound_assignment_narrows_only_what_would_fit() {
    check(
        r#"
class Cart {
    void Test(byte small, int count, System.Action run) {
        small += 1;
        small <<= count;
        small += 300;
//      ^ CS0031 the constant does not fit in byte
        small += count;
//      ^ CS0266 int converts to byte only with a cast
        count += "one";
//      ^ CS0029 string does not convert to int
        run += 1;
//             ^ CS0029 int does not convert to Action
    }
}"#,
    );
}

#[test]
fn a_conditional_with_a_type_is_blamed_as_a_whole() {
    check(
        "
class Cart {
    int Whole(bool on) => on ? 1L : 2;
//                        ^ CS0266 long converts to int only with a cast
    int Part(bool on) => on ? 1L : null;
//                            ^ CS0029 long does not convert to int
//                                 ^ CS0037 int cannot be null
    (int, int) Pair() => (1L, 2);
//                        ^ CS0029 long does not convert to int
    long Mixed(bool on, uint count) => count + (on ? 1 : 0);
}",
    );
}

#[test]
fn two_operators_that_tie_convert_nothing() {
    check(
        "
class Length {
    public static implicit operator int(Length length) => 0;
    public static implicit operator uint(Length length) => 0;
    float Real() => this;
//                  ^ CS0457 several operators convert Length to float, and none is best
    int Whole() => this;
    object Stack() { object counts = stackalloc int[1]; return counts; }
//                                   ^ CS8346 `stackalloc` gives a Span<int> or a pointer, and not object
}",
    );
}

#[test]
fn enum_values_and_buffer_lengths_are_numbers() {
    check(
        "
enum Wire : byte { Open = 1, Shut = 2 }
enum Gate { Open = Wire.Open, Next = Wire.Shut + 1 }
unsafe struct Packet { public fixed byte Body[8]; }",
    );
}
