using System.Text;

namespace Cases.Records;

class NoteAttribute : Attribute;

record Person([property: Note] string Name, int Age = 0)
{
    public Person(string name, string nickname) : this(name + nickname) { }
    public int Initial { get; } = Name[0];
    public string Greeting => Name;
}

record Employee(string Name, int Age, decimal Salary) : Person(Name, Age: Age + 1)
{
    public decimal Salary { get; init; } = Salary * 2;
    protected override bool PrintMembers(StringBuilder builder) => base.PrintMembers(builder);
    public virtual bool Equals(Employee? other) => base.Equals(other) && EqualityContract == other.EqualityContract;
    public override int GetHashCode() => base.GetHashCode();
    protected Employee(Employee original) : base(original) { }
}

abstract record Named { public abstract string Label { get; init; } }
interface ISized { long Size { get; } }
sealed record Tag(string Label, long Size) : Named, ISized;
readonly record struct Range<T>(T Low, T High) where T : IComparable<T>;
record struct Counter(int Count) { public Counter() : this(1) { } }
record Empty;
record Variadic(params int[] Values);

class Uses
{
    void Synthesized(Person person, Employee employee, Tag tag, Range<double> range, Counter? counter, object boxed)
    {
        Is(person == employee);
        Is(employee != employee);
        Is(range == default);
        Is(counter == new Counter());
        Is(person.Equals(person));
        Is(person.Equals(boxed));
        Is(employee.Equals(person));
        Is(employee.Equals(employee));
        Is(range.Equals(range));
        Is(tag.ToString() + range.GetHashCode() + new Empty().ToString());
        Is(employee.Name + employee.Salary + tag.Label);
        var (name, age) = employee;
        var (_, _, salary) = employee;
        person.Deconstruct(out var copy, Age: out _);
        Is((range with { High = 1 }).Low);
        Is((employee with { Name = "n", Salary = 1 }).Age);
        IEquatable<Tag> equatable = tag;
        Is(new Person(Name: "a").Age + new Person("a", "b").Age + new Variadic(1, 2).Values[0]);
        Is(new Range<int>().Low + new Counter(2).Count);
    }
}
