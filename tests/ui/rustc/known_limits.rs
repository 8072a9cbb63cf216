use reattempt::retry;

struct Reader(Vec<u8>);

impl Reader {
    #[retry]
    fn borrows_from_mut_self(&mut self) -> Option<&mut u8> {
        self.0.first_mut()
    }

    #[retry]
    async fn moves_self_out(self) -> Option<Self> {
        Some(self)
    }
}

fn main() {}
