use reattempt::retry;

#[derive(Clone, Debug)]
struct Request {
    size: usize,
}

impl Request {
    #[retry(clone(self))]
    fn formatted(self) -> Option<String> {
        Some(format!("sending {self:?}"))
    }

    #[retry(clone(self))]
    fn asserted(self) -> Option<Self> {
        assert!(self.size > 0);
        Some(self)
    }
}

#[retry]
#[track_caller]
fn located() -> Option<u32> {
    Some(std::panic::Location::caller().line())
}

#[retry(log = all, inject_faults = cfg!(unix))]
fn logged() -> Option<()> {
    None
}

#[retry(resume(fiel))]
fn resumed(file: &mut Vec<u8>) -> Option<u8> {
    file.pop()
}

#[retry(deadline = "1s")]
fn hurried() -> Option<()> {
    None
}

fn main() {}
