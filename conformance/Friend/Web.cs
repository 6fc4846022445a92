using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.HttpResults;
using Microsoft.AspNetCore.Mvc;
using Microsoft.Extensions.Caching.Memory;
using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;

// ASP.NET Core's overloads, which differ mostly in their delegates.
namespace Friend;

class Settings { public int Size { get; set; } }

class Web : ControllerBase
{
    static Task Handle(HttpContext context) => Task.CompletedTask;
    static Results<Ok<int>, NotFound> Find(int id) => id > 0 ? TypedResults.Ok(id) : TypedResults.NotFound();

    void Pipeline(WebApplication app)
    {
        app.MapGet("/", () => "text");
        app.MapGet("/", context => context.Response.WriteAsync("text"));
        app.MapGet("/", async (HttpContext context) => await context.Response.WriteAsJsonAsync(1));
        app.MapGet("/", async ([FromQuery] int id, CancellationToken cancellation) => await Task.FromResult(id));
        app.MapGet("/", Handle).WithName("name");
        app.MapPost("/", Find).WithName("name").Produces<int>().AddEndpointFilter(async (call, next) => await next(call));
        app.Use(async (context, next) => await next());
        app.Use(async (context, next) => await next(context));
        app.Use(next => context => next(context));
        app.Run(Handle);
        app.Run("address");
    }

    void Services(IServiceCollection services, IConfiguration configuration, Settings settings)
    {
        services.AddSingleton(settings).AddSingleton(typeof(Settings)).AddSingleton(_ => settings).AddSingleton<object, Settings>();
        services.AddScoped<object>(provider => provider.GetRequiredService<Settings>().Size);
        services.Configure<Settings>(configuration.GetSection("a")).Configure<Settings>(options => options.Size = 1);
        services.AddOptions<Settings>().Configure<IConfiguration>((options, source) => options.Size = source.GetValue("a", 1));
        services.AddHttpClient("name", client => client.Timeout = TimeSpan.FromSeconds(1));
    }

    async Task<ActionResult<IEnumerable<int>>> Action(ILogger<Web> logger, IMemoryCache cache, Exception error)
    {
        logger.LogError(error, "{Id}", 1);
        logger.LogError(1, "{Id}", error);
        logger.Log(LogLevel.Debug, null, error);
        string? header = Request.Headers["name"];
        Is(Request.Query["a"] == "b");
        Is(Request.Path + "/more");
        Is(Request.Path.StartsWithSegments("/api"));
        Is(await cache.GetOrCreateAsync("key", entry => Task.FromResult(entry.Size)));
        if (cache.TryGetValue("key", out List<int>? cached)) return cached!;
        return header is null ? BadRequest(ModelState) : Ok(new[] { 1 });
    }
}
