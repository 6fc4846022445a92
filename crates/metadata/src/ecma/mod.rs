//! The reader of ECMA-335 metadata.

use crate::ReadError;
use crate::assembly::{Identity, Source};

pub(crate) fn open(_bytes: Vec<u8>) -> Result<(Identity, Box<dyn Source>), ReadError> {
    Err(ReadError::NotAnImage)
}
