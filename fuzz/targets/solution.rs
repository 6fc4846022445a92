#![no_main]

use sharpsight_project::{LoadOptions, load};
use sharpsight_vfs::{Overlay, Vfs};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in ["/app/All.sln", "/app/All.slnx", "/app/All.slnf"] {
        let mut files = Overlay::default();
        files.write(path, bytes);
        _ = load(
            &Vfs::in_memory(files),
            path.as_ref(),
            &LoadOptions { no_sdk: true, ..LoadOptions::default() },
        );
    }
});
