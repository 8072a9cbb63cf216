//! Retries for every request of a client, as a tower `Service` and as a reqwest `Middleware`.

use std::task::{Context, Poll};

use futures::future::BoxFuture;
use http::Extensions;
use reattempt::http::{is_transient, retry_after};
use reattempt::{Policy, retrying};
use reqwest::{Request, Response};
use reqwest_middleware::{Middleware, Next};
use tower::{Service, ServiceExt};

/// A streaming body cannot be cloned, and a repeated POST may have its effect twice.
fn can_repeat(request: &Request) -> bool {
    request.method().is_idempotent() && request.try_clone().is_some()
}

fn copy(request: &Request) -> Request {
    request.try_clone().expect("`can_repeat` has checked the body")
}

fn is_broken_connection(error: &reqwest::Error) -> bool {
    error.is_request() || error.is_timeout()
}

#[derive(Clone)]
pub struct RetryService<S> {
    pub policy: Policy,
    pub inner: S,
}

impl<S> Service<Request> for RetryService<S>
where
    S: Service<Request, Response = Response, Error = reqwest::Error, Future: Send>,
    S: Clone + Send + 'static,
{
    type Response = Response;
    type Error = reqwest::Error;
    type Future = BoxFuture<'static, reqwest::Result<Response>>;

    /// Each attempt waits for the inner service itself.
    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<reqwest::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let Self { policy, inner } = self.clone();
        if !can_repeat(&request) {
            return Box::pin(inner.oneshot(request));
        }
        Box::pin(retrying!(
            policy = policy,
            when = is_broken_connection,
            until = |response| !is_transient(response.status()),
            // Middleware hands the last response on, even a 503.
            otherwise = Ok,
            retry_after = |outcome| retry_after(outcome.as_ref().ok()?.headers()),
            // A service whose `poll_ready` has failed must not be used again, so each attempt has its own.
            clone(inner),
            async move || inner.oneshot(copy(&request)).await
        ))
    }
}

pub struct RetryMiddleware(pub Policy);

#[async_trait::async_trait]
impl Middleware for RetryMiddleware {
    async fn handle(
        &self,
        request: Request,
        extensions: &mut Extensions,
        next: Next<'_>,
    ) -> reqwest_middleware::Result<Response> {
        if !can_repeat(&request) {
            return next.run(request, extensions).await;
        }
        retrying!(
            policy = self.0,
            on = reqwest_middleware::Error::Reqwest(error) if is_broken_connection(error),
            until = |response| !is_transient(response.status()),
            // Middleware hands the last response on, even a 503.
            otherwise = Ok,
            retry_after = |outcome| retry_after(outcome.as_ref().ok()?.headers()),
            clone(next),
            async || next.run(copy(&request), extensions).await
        )
        .await
    }
}
