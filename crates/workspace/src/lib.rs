//! The workspace layer.
