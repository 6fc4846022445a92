//! What the halves of a partial member agree on.

use super::check;

#[test]
fn the_halves_of_a_method_agree() {
    check(
        "
partial class Cart {
    static partial void Clear();
    partial void Clear() { }
//               ^ CS0763 both halves of Cart.Clear() must be `static`, or neither
    public partial void Save();
    private partial void Save() { }
//                       ^ CS8799 both halves of Cart.Save() must have the same accessibility modifiers
    public virtual partial int Count();
    public partial long Count() => 0;
//                      ^ CS8800 both halves of Cart.Count() must have the same `virtual`, `override`, `sealed` and `new`
//                      ^ CS8817 both halves of Cart.Count() must return the same type
    partial void Add(params int[] all);
    partial void Add(int[] prices) { }
//               ^ CS0758 both halves of Cart.Add(int[]) must have `params`, or neither
//               ^ warning CS8826 the halves of Cart.Add(int[]) spell their signatures differently
    partial void Put<T>((T a, T b) pair) where T : class;
    partial void Put<T>((T c, T d) pair) { }
//               ^ CS0761 the halves of Cart.Put<T>((T c, T d)) constrain T differently
//               ^ CS8142 the halves of Cart.Put<T>((T c, T d)) name the elements of a tuple differently
    partial void Same<T>(T item) where T : System.IComparable<T>;
    partial void Same<T>(T item) where T : System.IComparable<T> { }
}",
    );
}

#[test]
fn the_halves_of_a_property_agree() {
    check(
        "
partial class Cart {
    public partial int Count { get; set; }
    public partial int Count => 0;
//                     ^ CS9252 this half of Cart.Count lacks an accessor that the other declares
    public partial int Size { get; }
    public partial long Size { get => 0; set { } }
//                      ^ CS9253 this half of Cart.Size has an accessor that the other does not declare
//                      ^ CS9255 both halves of Cart.Size must have the same type
    public required partial int Id { get; set; }
    public partial int Id { get => 0; init { } }
//                     ^ CS9257 both halves of Cart.Id must be `required`, or neither
//                                    ^ CS9254 one half of Cart.Id has `set`, and the other `init`
    public partial int Fine { get; private set; } = 1;
    public partial int Fine { get => field; private set; }
}",
    );
}
