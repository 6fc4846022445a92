//! The calls of libraries that leave the process: to a database, over HTTP, to a file, to another
//! process or onto a bus.

use sharpsight_semantic::{
    Body, Bound, BoundId, FileId, MemberKind, Role, Symbol, Ty, TyKind, TypeId,
};
use sharpsight_syntax::Span;

use self::EffectKind::{Database, File, Http, Message, Process};
use crate::calls::FailedCall;
use crate::context::{Context, Evidence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EffectKind {
    Database,
    Http,
    File,
    Process,
    Message,
}

impl EffectKind {
    pub fn name(self) -> &'static str {
        match self {
            Database => "database",
            Http => "http",
            File => "file",
            Process => "process",
            Message => "message",
        }
    }
}

/// The operators that run a query.
const QUERIES: &str = "All Any AsAsyncEnumerable Average Contains Count Execute Find First \
                       ForEach GetAsyncEnumerator GetEnumerator Last Load LongCount Max Min \
                       Single Sum ToArray ToDictionary ToHashSet ToList ToLookup";
const COMMANDS: &str = "BeginTransaction Commit Execute Open Query Rollback";

/// A namespace, some of its types, and how the names start of their methods that have the effect.
/// An extension method counts for its receiver. `new` is a constructor that is given a path,
/// `Load(path)` is the `Load` that takes a string first, and `*` is any method.
const BY_TYPE: &[(EffectKind, &str, &str, &str)] = &[
    (Database, "Microsoft.EntityFrameworkCore", "DbContext", "SaveChanges Find Bulk"),
    (Database, "Microsoft.EntityFrameworkCore", "DbSet", QUERIES),
    (
        Database,
        "Microsoft.EntityFrameworkCore.Infrastructure",
        "DatabaseFacade",
        "BeginTransaction CanConnect Commit Ensure Execute Migrate Open Rollback SqlQuery",
    ),
    (Database, "Microsoft.EntityFrameworkCore.Storage", "IDbContextTransaction", COMMANDS),
    (Database, "Microsoft.EntityFrameworkCore.ChangeTracking", "NavigationEntry", "Load"),
    (Database, "Microsoft.AspNetCore.Identity", "UserManager RoleManager SignInManager", IDENTITY),
    (Database, "System.Data.Entity", "DbContext", "SaveChanges"),
    (Database, "System.Data.Entity", "DbSet IDbSet", QUERIES),
    (Database, "System.Linq", "IQueryable", QUERIES),
    (Database, "System.Data", "IDbConnection IDbCommand IDbTransaction", COMMANDS),
    (Database, "System.Data.Common", "DbDataSource DbBatch", COMMANDS),
    (Database, "System.Data.SqlClient", "SqlConnection SqlCommand", COMMANDS),
    (Database, "Microsoft.Data.SqlClient", "SqlConnection SqlCommand", COMMANDS),
    (Database, "Microsoft.Data.Sqlite", "SqliteConnection SqliteCommand", COMMANDS),
    (Database, "Npgsql", "NpgsqlConnection NpgsqlCommand NpgsqlDataSource", COMMANDS),
    (Database, "MySqlConnector", "MySqlConnection MySqlCommand", COMMANDS),
    (Database, "MongoDB.Driver", "IMongoCollection", "*"),
    (Database, "StackExchange.Redis", "IDatabase IDatabaseAsync", "*"),
    (Database, "Microsoft.Azure.Cosmos", "Container", "*"),
    (Database, "Azure.Data.Tables", "TableClient", "*"),
    (Database, "NHibernate", "ISession", "Delete Flush Get Load Merge Query Save Update"),
    (Database, "Marten", "IDocumentSession IQuerySession", "Load Query SaveChanges"),
    (Database, "Microsoft.Extensions.Caching.Distributed", "IDistributedCache", "*"),
    (Database, "Ardalis.Specification", "IRepositoryBase IReadRepositoryBase", "*"),
    (Database, "Volo.Abp.Domain.Repositories", "IRepository IBasicRepository", "*"),
    (Http, "System.Net.Http", "HttpClient HttpMessageInvoker", "Delete Get Patch Post Put Send"),
    (Http, "System.Net", "WebClient WebRequest", "Download GetResponse Open Upload"),
    (Http, "RestSharp", "RestClient IRestClient", "Delete Execute Get Patch Post Put"),
    (Http, "Grpc.Core", "ClientBase", "*"),
    (File, "System.IO", "File", "*"),
    (File, "System.IO", "Directory", "Create Delete Enumerate Exists GetDirectories GetFile Move"),
    (
        File,
        "System.IO",
        "FileInfo DirectoryInfo",
        "Append Copy Create Delete Enumerate GetDirectories GetFile Move Open Replace",
    ),
    (File, "System.IO", "FileStream StreamReader StreamWriter", "new"),
    (File, "System.Xml.Linq", "XDocument XElement", "Load(path) Save(path)"),
    (File, "System.Xml", "XmlDocument", "Load(path) Save(path)"),
    (File, "System.Xml", "XmlReader XmlWriter", "Create(path)"),
    (File, "System.IO", "Path", "GetTempFileName"),
    (File, "System.IO.Compression", "ZipFile", "*"),
    (File, "System.IO.Abstractions", "IFile IDirectory", "*"),
    (File, "Azure.Storage.Blobs", "BlobClient BlobContainerClient", "Delete Download Open Upload"),
    (File, "Amazon.S3", "IAmazonS3 AmazonS3Client", "Copy Delete GetObject List Put"),
    (Process, "System.Diagnostics", "Process", "Start Kill"),
    (Process, "CliWrap", "Cli", "Wrap"),
    (Message, "MassTransit", "IBus IPublishEndpoint ISendEndpoint ConsumeContext", SENDS),
    (Message, "MassTransit", "IRequestClient", "GetResponse"),
    (Message, "NServiceBus", "IMessageSession IMessageHandlerContext IEndpointInstance", SENDS),
    (Message, "Rebus.Bus", "IBus", SENDS),
    (Message, "Wolverine", "IMessageBus", SENDS),
    (Message, "DotNetCore.CAP", "ICapPublisher", SENDS),
    (Message, "RabbitMQ.Client", "IModel IChannel", "BasicPublish"),
    (Message, "Azure.Messaging.ServiceBus", "ServiceBusSender", SENDS),
    (Message, "Azure.Messaging.EventHubs.Producer", "EventHubProducerClient", SENDS),
    (Message, "Azure.Storage.Queues", "QueueClient", SENDS),
    (Message, "Amazon.SQS", "IAmazonSQS AmazonSQSClient", SENDS),
    (Message, "Amazon.SimpleNotificationService", "IAmazonSimpleNotificationService", SENDS),
    (Message, "Confluent.Kafka", "IProducer", "Produce"),
    (Message, "Dapr.Client", "DaprClient", "PublishEvent"),
    (Message, "Microsoft.AspNetCore.SignalR", "IClientProxy", SENDS),
    (Message, "System.Net.Mail", "SmtpClient", SENDS),
    (Message, "MailKit.Net.Smtp", "SmtpClient ISmtpClient", SENDS),
];
const SENDS: &str = "Defer Publish Reply Respond Schedule Send";
const IDENTITY: &str = "Add Change Check Confirm Create Delete Find IsInRole PasswordSignIn Remove \
                        Reset Update";

/// Where a package is missing, so that even the receiver's type may be unknown, these whole names
/// count in a file that imports the namespace.
const BY_NAME: &[(EffectKind, &str, &str)] = &[
    (
        Database,
        "Microsoft.EntityFrameworkCore",
        "AllAsync AnyAsync BeginTransactionAsync CommitAsync CountAsync EnsureCreatedAsync \
         EnsureDeletedAsync ExecuteDelete ExecuteDeleteAsync ExecuteSqlAsync ExecuteSqlRaw \
         ExecuteSqlRawAsync ExecuteUpdate ExecuteUpdateAsync FindAsync FirstAsync \
         FirstOrDefaultAsync LoadAsync LongCountAsync MaxAsync MigrateAsync MinAsync RollbackAsync \
         SaveChanges SaveChangesAsync SingleAsync SingleOrDefaultAsync SumAsync ToArrayAsync \
         ToDictionaryAsync ToListAsync",
    ),
    (
        Database,
        "Dapper",
        "ExecuteAsync ExecuteScalarAsync QueryAsync QueryFirstAsync QueryFirstOrDefaultAsync \
         QueryMultipleAsync QuerySingleAsync QuerySingleOrDefaultAsync",
    ),
    (Database, "System.Data", "ExecuteNonQuery ExecuteNonQueryAsync ExecuteReaderAsync"),
    (Http, "Flurl.Http", "GetJsonAsync GetStringAsync PatchJsonAsync PostJsonAsync PutJsonAsync"),
    (Message, "RabbitMQ.Client", "BasicPublish BasicPublishAsync"),
    (Message, "Azure.Messaging.ServiceBus", "SendMessageAsync SendMessagesAsync"),
    (Message, "Confluent.Kafka", "ProduceAsync"),
];

/// A library implements an interface whose methods have these attributes, by HTTP requests.
const HTTP_CLIENTS: (&str, &str) = ("Refit", "Delete Get Head Patch Post Put");

pub struct EffectCall {
    pub kind: EffectKind,
    /// `HttpClient.GetAsync`, or the method alone where its type is unknown.
    pub name: String,
    pub at: u32,
    pub is_by_name: bool,
}

/// A call, whether or not it could be bound.
struct Invocation {
    name: &'static str,
    site: Span,
    is_bound: bool,
    takes_string_first: bool,
    /// The types that it may count for, most telling first.
    subjects: Vec<Ty>,
}

/// The effects that a body has by itself. `heirs` gives the classes that implement an interface,
/// since `IShopData.SaveChanges` may be a method that one of them inherits from a library.
pub fn effects_in(
    cx: &Context,
    file: FileId,
    body: &Body,
    heirs: impl Fn(Symbol) -> Vec<TypeId>,
) -> Vec<EffectCall> {
    let mut found = Vec::new();
    for id in body.descendants() {
        if let Bound::Call { call, .. } = body.shape(id)
            && cx.model.is_source(cx.model.member(call.target.id).owner)
            && let Some(name) = generated_client(cx, Symbol::Member(call.target.id))
        {
            found.push(EffectCall { kind: Http, name, at: call.site.start, is_by_name: false });
        } else if let Some(call) = invocation(cx, file, body, id, &heirs) {
            found.extend(by_type(cx, file, &call).or_else(|| by_name(cx, file, &call)));
        }
    }
    found
}

/// The name of a method that a library implements, or a generator writes, as a remote call.
fn generated_client(cx: &Context, method: Symbol) -> Option<String> {
    let (namespace, verbs) = HTTP_CLIENTS;
    let entity = cx.entity(method);
    let is_declared = entity.attributes().any(|attribute| {
        verbs.split(' ').any(|verb| verb == attribute.name())
            && cx.imports(attribute.file(), namespace)
    });
    let owner = cx.model.instance_type(cx.model.owner_of(entity.symbol)?);
    let file = entity.places().first()?.file;
    let is_generated = entity.kind() == sharpsight_navigation::EntityKind::Method
        && cx.snapshot.source(file).is_generated
        && cx.ancestry(owner, file).iter().any(|&(ty, _)| cx.name_of(ty) == "ClientBase");
    (is_declared || is_generated).then(|| entity.short_name())
}

fn invocation(
    cx: &Context,
    file: FileId,
    body: &Body,
    id: BoundId,
    heirs: impl Fn(Symbol) -> Vec<TypeId>,
) -> Option<Invocation> {
    let model = cx.model;
    match body.shape(id) {
        Bound::Call { call, receiver, arguments, .. } => {
            let target = model.member(call.target.id);
            let mut name = target.name.as_str();
            let mut subjects = Vec::new();
            let first = model.signature(call.target.id).parameters.first();
            let takes_string_first = first.is_some_and(|it| cx.name_of(it.ty) == "String");
            if model.is_source(target.owner) {
                let classes = heirs(Symbol::Member(call.target.id));
                subjects.extend(classes.into_iter().map(|class| model.instance_type(class)));
            } else if target.kind == MemberKind::Constructor {
                if !takes_string_first {
                    return None;
                }
                name = "new";
                subjects.push(call.target.container);
            } else if cx.name_of(call.target.container) != "Object" {
                let extended = arguments.first().copied().filter(|_| call.is_extension);
                subjects.extend(receiver.or(extended).and_then(|it| type_of_chain(cx, body, it)));
                subjects.push(call.target.container);
            }
            Some(Invocation { name, site: call.site, is_bound: true, takes_string_first, subjects })
        }
        Bound::Unresolved { .. } => {
            let FailedCall { failure, receiver, .. } = FailedCall::at(body, id)?;
            let is_call = failure.role == Role::Name && cx.text(file, body[id].span).ends_with(')');
            let subjects = Vec::from_iter(receiver.and_then(|it| type_of_chain(cx, body, it)));
            let (name, site) = (failure.name.as_str(), failure.site);
            is_call.then_some(Invocation {
                name,
                site,
                is_bound: false,
                takes_string_first: false,
                subjects,
            })
        }
        _ => None,
    }
}

/// The type of a receiver. For `orders.Where(…)` that could not be bound, it is that of `orders`.
fn type_of_chain(cx: &Context, body: &Body, mut receiver: BoundId) -> Option<Ty> {
    loop {
        receiver = match body.shape(receiver) {
            Bound::Convert { is_cast: false, operand, .. } => operand,
            Bound::Unresolved { failure, .. } if failure.role != Role::New => {
                FailedCall::at(body, receiver)?.receiver?
            }
            _ => return body[receiver].ty.filter(|&ty| !cx.name_of(ty).is_empty()),
        };
    }
}

fn by_type(cx: &Context, file: FileId, call: &Invocation) -> Option<EffectCall> {
    let is_its_method = |methods: &str| {
        methods.split_whitespace().any(|start| match start {
            "*" => call.name != "new",
            _ if start.strip_suffix("(path)") == Some(call.name) => call.takes_string_first,
            _ => call.name.starts_with(start),
        })
    };
    let ancestors = call.subjects.iter().flat_map(|&subject| cx.ancestry(subject, file));
    for (ty, named_in) in ancestors {
        let name = cx.name_of(ty);
        // What `IdentityDbContext` derives from is not known without its package.
        let is_context = cx.model.is_unknown(ty) && name.ends_with("DbContext");
        let name = if is_context { "DbContext" } else { name };
        for &(kind, namespace, types, methods) in BY_TYPE {
            if types.split(' ').any(|known| known == name)
                && is_its_method(methods)
                && let Some(evidence) = evidence(cx, ty, namespace, named_in)
            {
                let name = match call.name {
                    "new" => format!("new {name}"),
                    method => format!("{name}.{method}"),
                };
                let is_by_name = evidence == Evidence::Named;
                return Some(EffectCall { kind, name, at: call.site.start, is_by_name });
            }
        }
    }
    None
}

/// A field's type is named where the field is declared, so the file that uses it need not import
/// the namespace. A reference to a package of that name is then enough.
fn evidence(cx: &Context, ty: Ty, namespace: &str, file: FileId) -> Option<Evidence> {
    let by_imports = cx.is(ty, &format!("{namespace}.{}", cx.name_of(ty)), file);
    let is_missing = matches!(cx.model.kind(ty), TyKind::Unknown { .. });
    let root = namespace.trim_start_matches("Microsoft.").split('.').next()?;
    let mut missing = cx.snapshot.missing_references(file.compilation);
    by_imports.or_else(|| {
        (is_missing && missing.any(|package| package.contains(root))).then_some(Evidence::Named)
    })
}

fn by_name(cx: &Context, file: FileId, call: &Invocation) -> Option<EffectCall> {
    let &(kind, ..) = BY_NAME.iter().find(|(_, namespace, names)| {
        !call.is_bound
            && names.split_whitespace().any(|name| name == call.name)
            && cx.imports(file, namespace)
    })?;
    Some(EffectCall { kind, name: call.name.to_owned(), at: call.site.start, is_by_name: true })
}
