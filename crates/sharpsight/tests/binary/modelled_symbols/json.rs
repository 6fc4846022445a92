//! The model of System.Text.Json.

use expect_test::expect;

use super::{modelled, survives_typing, with_code};
use crate::harness::{Checkout, project, reference, solution};
use crate::snapshot::check;

const ORDERS: &str = r#"
using System.Text.Json.Serialization;
record Order(int? Id) { public Line[] @in { get; set; } [JsonIgnore] public byte No { get; set; } }
class Line { public Other.Line Twin { get; init; } }
namespace Other { class Line { public char Grade; } }
[JsonSerializable(typeof(Order), TypeInfoPropertyName = "class")]
partial class Json : JsonSerializerContext;"#;

/// The lines that declare a type's property or use a member.
fn properties_and_uses(checkout: &Checkout) -> String {
    let text = modelled(checkout).replace("System.Text.Json.Serialization.Metadata.", "");
    let is_wanted = |line: &&str| line.contains("JsonTypeInfo<") || line.starts_with("        ");
    text.lines().filter(is_wanted).map(|line| format!("{}\n", line.trim())).collect()
}

#[test]
fn a_context_has_a_property_for_the_first_type_of_each_name() {
    check(
        &properties_and_uses(&with_code(&[], ORDERS)),
        expect![[r#"
        public JsonTypeInfo<Order> @class => throw null;
        public JsonTypeInfo<int?> NullableInt32 => throw null;
        public JsonTypeInfo<Line[]> LineArray => throw null;
        public JsonTypeInfo<int> Int32 => throw null;
        public JsonTypeInfo<Line> Line => throw null;
        public JsonTypeInfo<char> Char => throw null;
        _ = new Order(default(int?));
        _ = default(Order).@in;
        default(Order).@in = default;
        _ = default(Order).Id;
        _ = new Line();
        _ = default(Line).Twin;
        default(Line).Twin = default;
        throw null;
    "#]],
    );
}

#[test]
fn half_typed_contexts_give_sound_text() {
    survives_typing(&[], ORDERS);
}

#[test]
fn a_type_from_a_missing_package_has_its_property_and_a_misspelled_one_has_none() {
    let code = "using System.Text.Json.Serialization;
        [JsonSerializable(typeof(NodaTime.Instant))] partial class Json : JsonSerializerContext;";
    check(
        &properties_and_uses(&with_code(&[("NodaTime", "3.3.4")], code)),
        expect![[r#"
        public JsonTypeInfo<NodaTime.Instant> Instant => throw null;
        throw null;
    "#]],
    );
    check(
        &properties_and_uses(&with_code(&[], code)),
        expect![[r#"
        throw null;
    "#]],
    );
}

#[test]
fn a_name_that_is_no_identifier_is_not_written() {
    let code = r#"using System.Text.Json.Serialization;
        [JsonSerializable(typeof(int[]), TypeInfoPropertyName = "A; class B")]
        partial class Json : JsonSerializerContext;"#;
    check(
        &properties_and_uses(&with_code(&[], code)),
        expect![[r#"
        public JsonTypeInfo<int> Int32 => throw null;
        throw null;
    "#]],
    );
}

#[test]
fn types_that_grow_without_end_are_cut_off() {
    let code = "using System.Text.Json.Serialization;
        class Node<T> { public Node<(T, T)> Next { get; } }
        [JsonSerializable(typeof(Node<int>))] partial class Json : JsonSerializerContext;";
    let found = properties_and_uses(&with_code(&[], code));
    assert_eq!(found.matches("public JsonTypeInfo<Node<").count(), 6);
}

#[test]
fn attributes_count_in_a_project_for_another_framework() {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Lib", "App"]));
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write(
        "Lib/Shape.cs",
        "using System.Text.Json.Serialization;
        [JsonDerivedType(typeof(Circle))] public abstract class Shape;
        public class Circle : Shape { [JsonInclude] internal int Radius { get; set; } }",
    );
    checkout.write("App/App.csproj", project(&reference("Lib")).replace("net8.0", "net10.0"));
    checkout.write(
        "App/Json.cs",
        "using System.Text.Json.Serialization;
        [JsonSerializable(typeof(Shape)), JsonSerializable(typeof(Circle[]))]
        partial class Json : JsonSerializerContext;",
    );
    check(
        &properties_and_uses(&checkout),
        expect![[r#"
        public JsonTypeInfo<Shape> Shape => throw null;
        public JsonTypeInfo<Circle[]> CircleArray => throw null;
        public JsonTypeInfo<Circle> Circle => throw null;
        public JsonTypeInfo<int> Int32 => throw null;
        _ = new Circle();
        throw null;
    "#]],
    );
}
