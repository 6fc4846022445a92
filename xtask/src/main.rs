//! The command line of `cargo xtask`.

fn main() -> anyhow::Result<()> {
    xtask::api_snapshot::run()
}
