//! A loopback server that misbehaves to a script.

use std::io;
use std::sync::{Arc, Mutex};

use hyper::{Response, header};

use super::loopback::serve;

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    Status(u16),
    /// 429, with this many seconds in `Retry-After`.
    Throttle(u64),
    DropConnection,
    Hang,
}

pub struct Server {
    pub url: String,
    /// The `Idempotency-Key` of each request so far.
    pub keys: Arc<Mutex<Vec<Option<String>>>>,
}

impl Server {
    /// Gives each answer in turn, and then the last one for ever.
    pub async fn start(script: &'static [Answer]) -> io::Result<Self> {
        let keys = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&keys);
        let url = serve(move |headers| {
            let key = headers.get("idempotency-key").and_then(|key| key.to_str().ok());
            let mut keys = seen.lock().unwrap();
            keys.push(key.map(str::to_owned));
            respond(script[keys.len().min(script.len()) - 1])
        });
        Ok(Self { url: url.await?, keys })
    }

    pub fn requests(&self) -> usize {
        self.keys.lock().unwrap().len()
    }
}

async fn respond(answer: Answer) -> io::Result<Response<String>> {
    let response = match answer {
        Answer::Status(status) => Response::builder().status(status),
        Answer::Throttle(seconds) => {
            Response::builder().status(429).header(header::RETRY_AFTER, seconds)
        }
        Answer::DropConnection => return Err(io::Error::other("dropped on purpose")),
        Answer::Hang => std::future::pending().await,
    };
    response.body("hello".to_owned()).map_err(io::Error::other)
}
