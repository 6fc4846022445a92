//! The project layer.
