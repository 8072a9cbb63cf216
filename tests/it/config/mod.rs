#[cfg(all(feature = "serde", feature = "test-util"))]
mod agreement;
#[cfg(feature = "serde")]
mod formats;
mod text;
