using System.Runtime.InteropServices;

namespace Cases.Pointers;

unsafe struct Node
{
    public Node* Next;
    public long Value;
    public fixed char Name[8];
    public double Weigh() => 0;
}

class Pinnable
{
    float value;
    public ref float GetPinnableReference() => ref value;
}

unsafe class Uses
{
    static void Take(void* pointer) { }
    static void Take(int* pointer) { }
    static void Take(int** pointer) { }
    static T Read<T>(T* pointer) where T : unmanaged => *pointer;
    static long Convert(int value) => value;
    static long Convert(string value) => 0;
    [UnmanagedCallersOnly] static int Callback(int value) => value;
    static R Call<T, R>(delegate*<T, R> function, T argument) => function(argument);
    static void Register(delegate*<string, long> function) { }
    static void Register(delegate*<double, long> function, int unused = 0) { }
    [DllImport("native")] static extern nuint Measure(byte* text, nint length);

    void Data(Node* node, int number, byte[] bytes, string text, Pinnable pinnable, Span<short> span)
    {
        Is(node->Next->Value);
        Is((*node).Weigh());
        Is(node[1].Name[0]);
        Is(node + 1 - node);
        Is(node == null);
        Take(&number);
        Take(node);
        var pointer = &number;
        Take(&pointer);
        Take(pointer++);
        Is(Read(&node->Value));
        var stack = stackalloc double[sizeof(Node)];
        Is(*stack);
        fixed (byte* first = bytes, second = &bytes[1]) Is(Measure(first, *second));
        fixed (char* letters = text) Is(new string(letters));
        fixed (float* pinned = pinnable) Is(pinned[0]);
        fixed (short* items = span) Is(new Span<short>(items, 1)[0]);
        Is(((IntPtr)pointer).ToInt64());
        Is(*(ushort*)pointer * number);
    }

    void Functions()
    {
        delegate*<int, long> managed = &Convert;
        var cast = (delegate*<string, long>)&Convert;
        delegate* unmanaged<int, int> native = &Callback;
        delegate* unmanaged[Cdecl]<ref int, out Node, void> conventional = null;
        Is(managed(1) + cast("s"));
        Is(native(1));
        Is(Call(managed, 1));
        Register(&Convert);
        Take(managed);
        var number = 1;
        conventional(ref number, out var node);
        Is(node.Value);
    }
}
