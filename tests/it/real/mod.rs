//! The code of the examples, against a real server and a real database.

#[cfg(feature = "http")]
mod http;
mod sqlite;
