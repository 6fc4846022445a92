//! Enums.

use super::check;

#[test]
fn the_values_of_an_enum_fit_an_integer_type() {
    check(
        "
enum Named : string { }
//           ^ CS1008 an enum cannot be based on string; use an integer type such as int or byte
enum Size : byte { Large = 255, Huge, Vast }
//                              ^ CS0543 counting on from the member before it takes Size.Huge out of the enum's range
enum Odd { value__ }
//         ^ CS0076 the runtime keeps the name value__ for the value of an enum
enum Fine : System.Byte { Large = 254, Huge }",
    );
}
