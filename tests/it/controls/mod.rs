#[cfg(all(feature = "keyed", feature = "metrics", feature = "test-util"))]
mod alerts;
#[cfg(feature = "test-util")]
mod budget;
mod cancel;
#[cfg(feature = "test-util")]
mod cases;
mod causes;
#[cfg(feature = "test-util")]
mod conditions;
#[cfg(all(feature = "test-util", feature = "tokio"))]
mod cooldown;
#[cfg(feature = "tokio")]
mod cutoff;
#[cfg(feature = "tokio")]
mod deadline;
#[cfg(feature = "test-util")]
mod default_limit;
mod executors;
#[cfg(feature = "test-util")]
mod fault_variables;
#[cfg(feature = "test-util")]
mod hints;
#[cfg(feature = "test-util")]
mod hooks;
#[cfg(feature = "http")]
mod http;
#[cfg(all(feature = "test-util", feature = "tokio"))]
mod independence;
#[cfg(all(feature = "test-util", feature = "tokio"))]
mod interrupt;
#[cfg(feature = "tokio")]
mod layers;
#[cfg(feature = "test-util")]
mod limits;
#[cfg(feature = "test-util")]
mod lost_reply;
#[cfg(feature = "test-util")]
mod model;
#[cfg(feature = "test-util")]
mod nested_model;
#[cfg(all(feature = "keyed", feature = "metrics", feature = "tracing"))]
mod outage;
#[cfg(feature = "http")]
mod providers;
#[cfg(feature = "http")]
mod rate_limit;
#[cfg(feature = "test-util")]
mod retry_if;
#[cfg(all(feature = "keyed", feature = "metrics", feature = "tracing"))]
mod safe_reports;
#[cfg(feature = "test-util")]
mod settings;
#[cfg(feature = "test-util")]
mod streak_model;
#[cfg(all(feature = "tracing", feature = "metrics"))]
mod telemetry;
#[cfg(feature = "test-util")]
mod time_left;
#[cfg(feature = "tokio")]
mod timeout;
mod total;
#[cfg(all(feature = "test-util", feature = "tokio"))]
mod traps;
#[cfg(feature = "test-util")]
mod until;
#[cfg(feature = "test-util")]
mod virtual_time;
