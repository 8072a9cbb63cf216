//! The code of the examples, against a real server and a real database.

#[cfg(feature = "http")]
mod api;
mod download;
#[cfg(feature = "http")]
mod http;
#[cfg(feature = "http")]
mod middleware;
#[cfg(feature = "http")]
#[path = "../../../examples/http/server.rs"]
mod server;
mod sqlite;
