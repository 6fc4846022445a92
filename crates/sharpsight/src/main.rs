//! The binary: one registry of tools, served over MCP and as a command line.

mod answer;
mod atomic_file;
mod cli;
mod error;
mod mcp;
mod peers;
mod registry;
mod server;
mod tools;

use server::STACK_BYTES;

const EXIT_INTERRUPTED: i32 = 130;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::io::Result<()> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global().map_err(std::io::Error::other)?;
    drop(ctrlc::set_handler(|| exit(EXIT_INTERRUPTED)));
    let finished = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(cli::run)?.join();
    exit(finished.unwrap_or(cli::EXIT_FAILURE))
}

/// Children run in groups of their own, so nothing else would end them.
fn exit(code: i32) -> ! {
    sharpsight_dotnet::shut_down();
    std::process::exit(code)
}
