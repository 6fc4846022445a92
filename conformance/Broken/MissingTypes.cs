using Absent.Package;

namespace Broken;

[AbsentAttribute]
class Service(AbsentClient client, List<AbsentRow> rows) : AbsentBase, IDisposable
{
    public int Known => rows.Count;
    public AbsentRow Unknown => rows[0];
    public void Dispose() { }
    protected override void OnStart(string reason) => Is(reason.Length);

    static long Only(AbsentRow row, int count) => count;

    async Task Use(string text, Dictionary<string, long> totals)
    {
        var reply = await client.Send(text.Trim(), totals.Count);
        Is(text.Length);
        Is(Only(reply.Row, Known));
        Is(totals[text]);
        client.Each(row => totals.Add(text, row.Size));
        text.AbsentExtension(Math.Max(1, 2L));
        foreach (var item in reply.Items)
        {
            var length = text.Length * 1.0;
            Is(length);
        }
        if (reply is AbsentRow { Size: > 0 } matched && int.TryParse(text, out var number))
            Is(number);
        Inherited(text);
        Is(rows.Select(row => text).First());
    }
}

class Unaffected
{
    long Use(Service service) => service.Known + 1L;
}
