//! The allocator, and giving back what a large call has freed.

use std::time::Duration;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A shorter call cannot have taken much, and the next one would only take it again.
const LONG_CALL: Duration = Duration::from_millis(200);

/// Returns free pages to the system. The allocator does that only while it allocates, so an idle
/// server would keep the peak of its last call.
pub fn release_after(call: Duration) {
    if call >= LONG_CALL {
        // Each thread has a heap of its own.
        collect();
        rayon::spawn_broadcast(|_| collect());
    }
}

#[expect(unsafe_code, reason = "the allocator has no safe wrapper for this")]
fn collect() {
    // SAFETY: `mi_collect` takes no pointer, and any thread may call it at any time.
    unsafe { libmimalloc_sys::mi_collect(true) }
}
