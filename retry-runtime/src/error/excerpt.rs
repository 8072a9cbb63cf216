/// The start of a name, held inline so that errors need no allocator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    bytes: [u8; 48],
    len: usize,
}

impl Excerpt {
    #[inline]
    pub(crate) fn of(text: &str) -> Self {
        let mut excerpt = Self { bytes: [0; 48], len: 0 };
        for c in text.chars() {
            match excerpt.bytes.get_mut(excerpt.len..excerpt.len + c.len_utf8()) {
                Some(room) => excerpt.len += c.encode_utf8(room).len(),
                None => break,
            }
        }
        excerpt
    }

    #[inline]
    pub(super) fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}
