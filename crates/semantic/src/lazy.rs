//! Lazy values that may depend on themselves in broken code.
//!
//! Threads never wait for one another: two may compute the same value. A value that meets itself
//! sees a stated default, and what was computed from that default is not kept, so no result depends
//! on who asked first.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

thread_local! {
    /// The addresses of the cells being computed, outermost first.
    static OPEN: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
    /// The outermost open cell whose default has been handed out.
    static CYCLE_HEAD: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Closes a cell, also when its computation panics.
struct Opened(usize);

impl Drop for Opened {
    fn drop(&mut self) {
        OPEN.with_borrow_mut(|open| open.truncate(self.0));
        if CYCLE_HEAD.get() >= self.0 {
            CYCLE_HEAD.set(usize::MAX);
        }
    }
}

pub(crate) fn cyclic<T: Clone + Default>(
    cell: &OnceLock<T>,
    compute: impl FnOnce() -> T,
) -> Cow<'_, T> {
    if let Some(value) = cell.get() {
        return Cow::Borrowed(value);
    }
    let address = std::ptr::from_ref(cell) as usize;
    if let Some(depth) = OPEN.with_borrow(|open| open.iter().position(|&other| other == address)) {
        CYCLE_HEAD.set(CYCLE_HEAD.get().min(depth));
        return Cow::Owned(T::default());
    }
    let opened = Opened(OPEN.with_borrow_mut(|open| {
        open.push(address);
        open.len() - 1
    }));
    let value = compute();
    if CYCLE_HEAD.get() < opened.0 {
        Cow::Owned(value)
    } else {
        Cow::Borrowed(cell.get_or_init(|| value))
    }
}

/// For values that cannot depend on themselves.
pub(crate) fn racing<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}
