//! Where a program starts.

use super::check;

#[test]
fn top_level_statements_take_the_place_of_main() {
    check(
        "
System.Console.WriteLine();
class Program { }
//    ^ CS0260 the top-level statements are in a class Program too; add `partial`
class Shop { static void Main() { } }
//                       ^ warning CS7022 the program starts at its top-level statements, and not at Shop.Main()
class Till { static void Main(int count) { } }",
    );
}
