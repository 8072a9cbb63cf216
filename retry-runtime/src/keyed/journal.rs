use std::vec::Vec;

/// Lists the hashes of the keys that change, while any `sync` is comparing without the table's lock.
#[derive(Default)]
pub(super) struct Journal {
    readers: usize,
    hashes: Vec<u64>,
}

impl Journal {
    /// Adds a reader, and returns where its entries start. Earlier ones are for other readers.
    pub(super) fn open(&mut self) -> usize {
        self.readers += 1;
        self.hashes.len()
    }

    pub(super) fn note(&mut self, hash: u64) {
        if self.readers > 0 {
            self.hashes.push(hash);
        }
    }

    pub(super) fn since(&self, start: usize) -> &[u64] {
        &self.hashes[start..]
    }

    pub(super) fn close(&mut self) {
        self.readers -= 1;
        if self.readers == 0 {
            self.hashes = Vec::new();
        }
    }
}
