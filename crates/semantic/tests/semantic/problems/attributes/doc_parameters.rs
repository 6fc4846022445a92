//! The tags that describe parameters and type parameters.

use super::check;

#[test]
fn tags_describe_each_parameter_once_or_none() {
    check(
        r#"
//@ docs
class Cart<T> {
    /// <param name="item"/><param name="item"/>
//                                 ^ warning CS1571 item has a param tag already
    void Twice(int item) { }
    /// <param name="other"/><paramref name="another"/><param name="item"/>
//                   ^ warning CS1572 there is no parameter other for this param tag
//                                           ^ warning CS1734 there is no parameter another to refer to
    void Add(int item, int count) { }
//                         ^ warning CS1573 count has no param tag, though the doc comment has others
    /// <typeparam name="K"/><typeparam name="K"/>
//                                      ^ warning CS1710 K has a typeparam tag already
    void Twice<K>() { }
    /// <typeparam name="T"/><typeparamref name="U"/><typeparam name="K"/>
//                       ^ warning CS1711 there is no type parameter T for this typeparam tag
//                                               ^ warning CS1735 there is no type parameter U to refer to
    void Map<K, V>() { }
//              ^ warning CS1712 V has no typeparam tag, though the doc comment has others
    /// <summary><paramref name="event"/> <typeparamref name="T"/></summary>
    void Raise(int @event) { }
    /// <param name="value"/>
    int Size { get; set; }
}
/// <param name="Id"/>
record Order(int Id, int Count);
//                       ^ warning CS1573 Count has no param tag, though the doc comment has others"#,
    );
}
