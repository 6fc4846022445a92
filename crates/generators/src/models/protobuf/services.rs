//! What the gRPC plugin declares for a service: a base class for servers, and a client.

use prost_types::ServiceDescriptorProto;
use sharpsight_project::ProtoFile;

use super::source::{Element, Options, list};
use super::{RUNTIME, Writer};
use crate::models::writing::escaped;

const GRPC: &str = "global::Grpc.Core";
const TASK: &str = "global::System.Threading.Tasks.Task";

/// `$Self` is the client.
const CLIENT_MEMBERS: &str = "\
public $Self(global::Grpc.Core.ChannelBase channel) { }
public $Self(global::Grpc.Core.CallInvoker callInvoker) { }
protected $Self() { }
protected $Self(global::Grpc.Core.ClientBase.ClientBaseConfiguration configuration) { }
protected override $Self NewInstance(
    global::Grpc.Core.ClientBase.ClientBaseConfiguration configuration) => throw null;";

/// The last parameters of the two overloads that a client has for each way to call.
const CALL_OPTIONS: [&str; 2] = [
    "global::Grpc.Core.Metadata headers = null, global::System.DateTime? deadline = null, \
     global::System.Threading.CancellationToken cancellationToken = default",
    "global::Grpc.Core.CallOptions options",
];

/// An `rpc`, with the C# types of its messages.
struct Rpc<'a> {
    element: Element,
    name: &'a str,
    request: String,
    response: String,
    streams_requests: bool,
    streams_responses: bool,
    is_deprecated: bool,
}

impl Writer<'_> {
    pub(super) fn services(&mut self, proto: &ProtoFile) {
        for (position, service) in self.source.file.service.iter().enumerate() {
            let element = Element::FILE.child(list::FILE_SERVICES, position);
            let rpcs = self.rpcs(service, &element);
            let options = Options::of(service.options.as_ref().map(|it| &it.uninterpreted_option));
            self.introduce(&element, options.is_deprecated());
            let (access, name) = (self.access, escaped(service.name()));
            self.out.line(&format!("{access} static partial class {name} {{"));
            self.out.line(&format!(
                "public static {RUNTIME}.Reflection.ServiceDescriptor Descriptor => throw null;"
            ));
            if proto.has_servers {
                self.server(&format!("{}Base", service.name()), &element, &rpcs);
            }
            if proto.has_clients {
                self.client(&format!("{}Client", service.name()), &element, &rpcs);
            }
            self.out.line("}");
        }
    }

    fn rpcs<'s>(&mut self, service: &'s ServiceDescriptorProto, parent: &Element) -> Vec<Rpc<'s>> {
        let package = self.source.file.package();
        let mut rpcs = Vec::new();
        for (position, method) in service.method.iter().enumerate() {
            let element = parent.child(list::METHODS, position);
            let options = Options::of(method.options.as_ref().map(|it| &it.uninterpreted_option));
            rpcs.push(Rpc {
                name: method.name(),
                request: self.resolve(method.input_type(), package, &element).csharp,
                response: self.resolve(method.output_type(), package, &element).csharp,
                streams_requests: method.client_streaming(),
                streams_responses: method.server_streaming(),
                is_deprecated: options.is_deprecated(),
                element,
            });
        }
        rpcs
    }

    fn server(&mut self, class: &str, service: &Element, rpcs: &[Rpc<'_>]) {
        self.introduce(service, false);
        self.out.line(&format!("public abstract partial class {class} {{"));
        for rpc in rpcs {
            let Rpc { request, response, .. } = rpc;
            let input = if rpc.streams_requests {
                format!("{GRPC}.IAsyncStreamReader<{request}> requestStream")
            } else {
                format!("{request} request")
            };
            let (result, output) = if rpc.streams_responses {
                (
                    TASK.to_owned(),
                    format!("{GRPC}.IServerStreamWriter<{response}> responseStream, "),
                )
            } else {
                (format!("{TASK}<{response}>"), String::new())
            };
            let parameters = format!("{input}, {output}{GRPC}.ServerCallContext context");
            self.rpc_method(rpc, &result, &escaped(rpc.name), &parameters);
        }
        self.out.line("}");

        self.derive_from(service);
        self.out.line(&format!(
            "public static {GRPC}.ServerServiceDefinition BindService({class} serviceImpl) \
             => throw null;"
        ));
        self.out.line(&format!(
            "public static void BindService({GRPC}.ServiceBinderBase serviceBinder, \
             {class} serviceImpl) {{"
        ));
        // The server calls each method, and so the user's overrides are live.
        for rpc in rpcs {
            let arguments = if rpc.streams_responses { "null, null, null" } else { "null, null" };
            self.derive_from(&rpc.element);
            self.out.line(&format!("serviceImpl.{}({arguments});", escaped(rpc.name)));
        }
        self.out.line("}");
    }

    fn client(&mut self, class: &str, service: &Element, rpcs: &[Rpc<'_>]) {
        self.introduce(service, false);
        self.out.line(&format!("public partial class {class} : {GRPC}.ClientBase<{class}> {{"));
        self.out.line(&CLIENT_MEMBERS.replace("$Self", class));
        let unary = &self.namespaces.unary_call;
        for rpc in rpcs {
            let Rpc { request, response, .. } = rpc;
            let name = escaped(rpc.name);
            let methods = match (rpc.streams_requests, rpc.streams_responses) {
                (false, false) => vec![
                    (response.clone(), name),
                    (format!("{unary}.AsyncUnaryCall<{response}>"), format!("{}Async", rpc.name)),
                ],
                (false, true) => {
                    vec![(format!("{GRPC}.AsyncServerStreamingCall<{response}>"), name)]
                }
                (true, false) => {
                    vec![(format!("{GRPC}.AsyncClientStreamingCall<{request}, {response}>"), name)]
                }
                (true, true) => {
                    vec![(format!("{GRPC}.AsyncDuplexStreamingCall<{request}, {response}>"), name)]
                }
            };
            let input =
                if rpc.streams_requests { String::new() } else { format!("{request} request, ") };
            for (result, name) in methods {
                for options in CALL_OPTIONS {
                    self.rpc_method(rpc, &result, &name, &format!("{input}{options}"));
                }
            }
        }
        self.out.line("}");
    }

    fn rpc_method(&mut self, rpc: &Rpc<'_>, result: &str, name: &str, parameters: &str) {
        self.introduce(&rpc.element, rpc.is_deprecated);
        self.out.line(&format!("public virtual {result} {name}({parameters}) => throw null;"));
    }
}
