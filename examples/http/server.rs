//! A loopback server that misbehaves to a script.

use std::io;
use std::sync::{Arc, Mutex};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, header};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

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
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let server =
            Self { url: format!("http://{}/", listener.local_addr()?), keys: Arc::default() };
        let keys = Arc::clone(&server.keys);
        let service = service_fn(move |request: Request<_>| {
            let key = request.headers().get("idempotency-key").and_then(|key| key.to_str().ok());
            let mut keys = keys.lock().unwrap();
            keys.push(key.map(str::to_owned));
            respond(script[keys.len().min(script.len()) - 1])
        });
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(
                    http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone()),
                );
            }
        });
        Ok(server)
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
