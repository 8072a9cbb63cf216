//! Logs, metrics and alerts.

#[cfg(all(feature = "keyed", feature = "metrics", feature = "test-util"))]
mod alerts;
#[cfg(all(feature = "keyed", feature = "metrics", feature = "tracing"))]
mod outage;
#[cfg(all(feature = "keyed", feature = "metrics", feature = "tracing"))]
mod safe_reports;
#[cfg(all(feature = "tracing", feature = "metrics"))]
mod telemetry;
