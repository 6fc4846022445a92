//! JSON as the snapshot format has it: two-space indent, a final newline, and nothing but plain
//! ASCII.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

pub fn to_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    write_json(value, &mut bytes).expect("the formats have only string keys");
    String::from_utf8(bytes).expect("it is ASCII")
}

/// Writes piece by piece, since the JSON of a large solution takes hundreds of megabytes.
pub fn write_json(value: &impl Serialize, output: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(&mut *output), value)?;
    output.write_all(b"\n")
}

/// `serde_json` writes whole characters, and those that need an escape only within strings.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_plain = |&byte: &u8| byte.is_ascii() && byte != b'<' && byte != b'>';
        if bytes.iter().all(is_plain) {
            self.0.write_all(bytes)?;
            return Ok(bytes.len());
        }
        for unit in str::from_utf8(bytes).map_err(io::Error::other)?.encode_utf16() {
            match u8::try_from(unit).ok().filter(is_plain) {
                Some(byte) => self.0.write_all(&[byte])?,
                None => write!(self.0, "\\u{unit:04X}")?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A whole number has no `.0`.
pub(crate) fn number<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) if value.fract() == 0.0 && value.abs() < 1e15 => {
            serializer.serialize_i64(*value as i64)
        }
        value => value.serialize(serializer),
    }
}
