use reattempt::{retry, retrying};

#[retry]
fn blocking(request: String) -> Option<Vec<u8>> {
    Some(request.into_bytes())
}

#[retry]
async fn asynchronous(request: String) -> Option<Vec<u8>> {
    let bytes = request.into_bytes();
    Some(bytes)
}

#[tracing::instrument]
#[retry]
async fn instrumented(request: String) -> Option<Vec<u8>> {
    Some(request.into_bytes())
}

#[retry]
fn lending(log: &mut String, request: String) -> Result<Vec<u8>, &'static str> {
    log.push('.');
    Ok(request.into_bytes())
}

struct Builder(String);

impl Builder {
    #[retry]
    fn build(self) -> Option<String> {
        Some(self.0)
    }
}

fn expression(request: String) -> Option<Vec<u8>> {
    retrying!(|| -> Option<Vec<u8>> { Some(request.into_bytes()) })
}

fn main() {}
