//! The plumbing of the examples' HTTP servers.

use std::io;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

/// Answers requests on a free port, and returns its URL. An error drops the connection.
pub async fn serve<F>(
    answer: impl Fn(&HeaderMap) -> F + Clone + Send + 'static,
) -> io::Result<String>
where
    F: Future<Output = io::Result<Response<String>>> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}/", listener.local_addr()?);
    let service = service_fn(move |request: Request<_>| answer(request.headers()));
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(
                http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone()),
            );
        }
    });
    Ok(url)
}
