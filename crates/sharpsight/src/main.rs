//! The binary: one registry of tools, served over MCP and as a command line.

mod answer;
mod atomic_file;
mod cli;
mod error;
mod hook_formats;
mod mcp;
mod memory;
mod peers;
mod registry;
mod server;
mod shutdown;
mod tools;

use server::STACK_BYTES;
use shutdown::EXIT_INTERRUPTED;

fn main() -> std::io::Result<()> {
    rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build_global()
        .map_err(std::io::Error::other)?;
    drop(ctrlc::set_handler(|| shutdown::exit_after_writes(EXIT_INTERRUPTED)));
    let finished = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(cli::run)?.join();
    let code = finished.unwrap_or(cli::EXIT_FAILURE);
    shutdown::exit(if code != 0 && shutdown::is_stopping() { EXIT_INTERRUPTED } else { code })
}
