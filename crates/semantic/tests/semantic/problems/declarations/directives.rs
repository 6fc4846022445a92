//! Using directives and namespaces.

use super::check;

#[test]
fn a_using_names_something_new_of_the_right_kind() {
    check(
        "
using System;
using System;
//    ^ warning CS0105 there is already a `using` of System here
  global using System.IO;
//^ CS8915 a `global using` must come before the other `using`s
using System.Math;
//    ^ CS0138 Math is a type, not a namespace; write `using static`
using static System.Text;
//           ^ CS7007 System.Text is a namespace, not a type; remove `static`
using Id = int;
using Id = long;
//    ^ CS1537 there is already an alias Id here
#nullable enable
using Note = string?;
//                 ^ CS9132 the alias Note cannot be of a nullable reference type; remove the `?`
namespace Shop { using System; global using System.Linq; }
//                             ^ CS8914 a `global using` cannot be inside a namespace",
    );
}

#[test]
fn a_namespace_holds_only_types_and_namespaces() {
    check(
        "
namespace Shop { int count; }
//                   ^ CS0116 a field, method or other member must be inside a type
  public namespace Stock { }
//^ CS1671 a namespace takes no modifiers or attributes
namespace Boxes<T> { }
//        ^ CS7002 a namespace cannot have type parameters
namespace Late;
//        ^ CS8956 a file-scoped namespace must come before all types and members",
    );
}

#[test]
fn an_alias_beside_a_type_of_its_name_is_ambiguous() {
    check(
        "
using Cart = System.Text.StringBuilder;
using Line = System.Uri;
class Cart { }
class Shop { Cart cart; }
//           ^ CS0576 Cart is both an alias and a type of the same namespace; rename the alias
namespace Stock { class Line { } class Shelf { Line line; } }",
    );
}

#[test]
fn a_file_has_one_file_scoped_namespace() {
    check(
        "
namespace Shop;
namespace Stock { }
//        ^ CS8955 a file cannot have both a file-scoped namespace and one with braces
namespace Sales;
//        ^ CS8954 a file can have only one file-scoped namespace",
    );
}
