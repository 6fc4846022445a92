//! Bounds-checked reading of little-endian and compressed integers (ECMA-335 II.23.2).

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    /// Starts at `offset`, or at the end if there is no such byte.
    pub fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self::new(bytes.get(offset..).unwrap_or_default())
    }

    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.u8().is_some()
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn compressed(&mut self) -> Option<u32> {
        let first = self.u8()?;
        match first {
            0..=0x7F => Some(first.into()),
            0x80..=0xBF => Some(u32::from_be_bytes([0, 0, first & 0x3F, self.u8()?])),
            0xC0..=0xDF => {
                let [second, third, fourth] = self.array()?;
                Some(u32::from_be_bytes([first & 0x1F, second, third, fourth]))
            }
            _ => None,
        }
    }

    /// Its sign is rotated into the lowest bit.
    pub fn signed(&mut self) -> Option<i32> {
        let bits = match self.peek()? {
            0..=0x7F => 6,
            0x80..=0xBF => 13,
            _ => 28,
        };
        let raw = self.compressed()? as i32;
        Some((raw >> 1) - ((raw & 1) << bits))
    }

    /// Bytes preceded by their compressed count.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let count = self.compressed()?;
        self.take(count as usize)
    }

    /// Bytes up to a zero, which is consumed.
    pub fn terminated(&mut self, limit: usize) -> Option<&'a [u8]> {
        let length = memchr::memchr(0, &self.rest[..self.rest.len().min(limit)])?;
        Some(&self.take(length + 1)?[..length])
    }
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn compressed_integers_have_three_widths() {
        let read = |bytes: &[u8]| Cursor::new(bytes).compressed();
        assert_eq!(read(&[0x7F]), Some(0x7F));
        assert_eq!(read(&[0xAE, 0x57]), Some(0x2E57));
        assert_eq!(read(&[0xDF, 0xFF, 0xFF, 0xFF]), Some(0x1FFF_FFFF));
        assert_eq!(read(&[0xC0, 0x00]), None);
        assert_eq!(read(&[0xFF]), None);
    }
}
