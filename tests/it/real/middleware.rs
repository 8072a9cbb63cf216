#[path = "../../../examples/middleware/layers.rs"]
mod layers;

use layers::{RetryMiddleware, RetryService};
use reqwest::{Body, Method};
use tower::ServiceExt;

use super::server::Answer::{DropConnection, Status};
use super::server::Server;

/// The status and the requests that the server saw, which must be the same through both layers.
async fn send(method: Method, body: fn() -> Body) -> (u16, usize) {
    let policy: reattempt::Policy = "fixed(1ms), max_attempts = 4".parse().unwrap();
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let mut results = Vec::new();
    for is_tower in [true, false] {
        let server = Server::start(&[Status(503), DropConnection, Status(200)]).await.unwrap();
        let request = http.request(method.clone(), &server.url).body(body()).build().unwrap();
        let response = if is_tower {
            let service = RetryService { policy: policy.clone(), inner: http.clone() };
            tokio::spawn(service.oneshot(request)).await.unwrap().unwrap()
        } else {
            let client = reqwest_middleware::ClientBuilder::new(http.clone());
            client.with(RetryMiddleware(policy.clone())).build().execute(request).await.unwrap()
        };
        results.push((response.status().as_u16(), server.requests()));
    }
    assert_eq!(results[0], results[1]);
    results[0]
}

#[tokio::test]
async fn only_a_request_that_can_be_repeated_is() {
    assert_eq!(send(Method::PUT, || "text".into()).await, (200, 3));
    assert_eq!(send(Method::POST, || "text".into()).await, (503, 1));
    assert_eq!(send(Method::PUT, || Body::wrap("streamed".to_owned())).await, (503, 1));
}
