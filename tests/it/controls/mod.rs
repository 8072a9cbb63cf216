#[cfg(feature = "test-util")]
mod budget;
mod cancel;
#[cfg(feature = "test-util")]
mod conditions;
mod executors;
#[cfg(feature = "test-util")]
mod hooks;
#[cfg(feature = "http")]
mod http;
#[cfg(feature = "test-util")]
mod limits;
#[cfg(feature = "test-util")]
mod model;
#[cfg(all(feature = "tracing", feature = "metrics"))]
mod telemetry;
#[cfg(feature = "tokio")]
mod timeout;
#[cfg(feature = "test-util")]
mod virtual_time;
