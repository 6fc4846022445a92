//! What a record may declare.

use super::check;

#[test]
fn a_record_replaces_its_made_members_only_in_their_form() {
    check(
        "
using System.Text;
record Order {
    void Clone() { }
//       ^ CS8859 a record cannot have a member named Clone
    public override bool Equals(object other) => true;
//                       ^ CS0111 Order.Equals(object) is declared twice
    public bool Equals(Order other) => true;
//              ^ CS8872 Order.Equals(Order) must be virtual, since its record is not sealed
    public sealed override int GetHashCode() => 0;
//                             ^ CS8870 Order.GetHashCode() cannot be sealed, since its record is not
    public virtual bool PrintMembers(StringBuilder builder) => true;
//                      ^ CS8875 Order.PrintMembers(StringBuilder) must be protected
    private Order(Order other) { }
//          ^ CS8878 the copy constructor Order(Order) must be public or protected, since its record is not sealed
}
sealed record Fine {
    public bool Equals(Fine other) => true;
    public override int GetHashCode() => 0;
    public override string ToString() => null;
    bool PrintMembers(StringBuilder builder) => true;
}",
    );
}

#[test]
fn a_member_may_stand_for_a_positional_parameter() {
    check(
        "
record Order(int Id) { public string Id { get; } = Id.ToString(); }
//               ^ CS8866 Order.Id stands for a positional parameter, so it must be a readable instance property or field of type int
record Unread(int Id) { public int Id { get; } }
//                ^ warning CS8907 nothing reads the parameter Id; use it to initialize the member of that name
record Twice(int Id, int Id);
//                       ^ CS0100 another parameter is named Id
//                       ^ CS0102 Twice already has a member Id
record Tree(Tree Parent);
//     ^ CS8910 the parameter list of Tree has the signature of its copy constructor
record Item(int Id);
record Gift(int Id, string Note) : Item(Id) { public string Note { get; } = Note; }",
    );
}
