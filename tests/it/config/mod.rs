#[cfg(all(feature = "serde", feature = "test-util"))]
mod agreement;
#[cfg(feature = "serde")]
mod formats;
#[cfg(feature = "serde")]
mod layers;
mod text;
