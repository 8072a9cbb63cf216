//! Tells whether a place that a body changes is a stream or a buffer, and whether a clone of it
//! starts afresh. Only the types matter: the code that calls this is never run.

use core::ops::{Deref, DerefMut, IndexMut};
use core::pin::Pin;

use super::never;
use super::probe::Probe;
use crate::cooldown::Cooldown;

/// A change that a retry must not find.
#[derive(Clone, Copy, Debug)]
pub struct Change;

/// The lack of one.
#[derive(Clone, Copy, Debug)]
pub struct NoChange;

/// Stands in for `.await`.
pub fn awaited<F: IntoFuture>(_: F) -> F::Output {
    never()
}

/// Stands in for `?`, on a `Result` or an `Option`.
pub fn tried<T: IntoIterator>(_: T) -> T::Item {
    never()
}

macro_rules! changeable {
    ($(impl[$($parameter:tt)*] $probe:ty: $($method:ident),* => $changeable:ty;)*) => {$(
        impl<$($parameter)*> $probe {$(
            /// What the body can change through a place that it can, or cannot, borrow mutably.
            pub fn $method(&self) -> $changeable {
                Probe::NEW
            }
        )*}
    )*};
}

changeable! {
    impl[T: ?Sized] Probe<&mut T, (), 3>: mutable, immutable => Probe<T, (), 10>;
    impl[T: ?Sized] Probe<Pin<&mut T>, (), 3>: mutable, immutable => Probe<T, (), 10>;
    impl[T: ?Sized] Probe<Option<&mut T>, (), 3>: mutable, immutable => Probe<T, (), 10>;
    // A lock's guard, or a box.
    impl[T: DerefMut<Target: Sized>] Probe<T, (), 2>: mutable => Probe<T::Target, (), 10>;
    impl[T: ?Sized] Probe<T, (), 1>: mutable => Probe<T, (), 10>;
    impl[T: ?Sized, K] Probe<T, K, 0>: mutable, immutable => Probe<(), (), 0>;
}

macro_rules! additions {
    ($(impl[$($parameter:tt)*] $probe:ty => $found:ident;)*) => {$(
        impl<$($parameter)*> $probe {
            /// Whether a method such as `extend` piles something up in it.
            pub fn added_to(&self) -> $found {
                $found
            }
        }
    )*};
}

additions! {
    impl[] Probe<Cooldown, (), 2> => NoChange;
    impl[T: Deref<Target = Cooldown>] Probe<T, (), 1> => NoChange;
    impl[T: ?Sized, K] Probe<T, K, 0> => Change;
}

/// `Vec` and `VecDeque`, which cannot be named without an allocator. No map or set has these traits.
pub trait List {}

impl<T: IntoIterator + Extend<T::Item> + IndexMut<usize, Output = T::Item>> List for T {}

macro_rules! kinds {
    ($($(#[$condition:meta])? $step:literal: $($bound:path)? => $stream:ident, $buffer:ident;)*) => {$(
        $(#[$condition])?
        impl<T: ?Sized $(+ $bound)?> Probe<T, (), $step> {
            /// Whether it is a stream, and whether it is a buffer.
            pub fn kind(&self) -> ($stream, $buffer) {
                ($stream, $buffer)
            }
        }
    )*};
}

kinds! {
    10: List => NoChange, Change;
    9: core::fmt::Write => NoChange, Change;
    #[cfg(feature = "std")] 8: std::io::Read => Change, NoChange;
    #[cfg(feature = "std")] 7: std::io::Write => Change, NoChange;
    #[cfg(feature = "tokio")] 6: tokio::io::AsyncRead => Change, NoChange;
    #[cfg(feature = "tokio")] 5: tokio::io::AsyncWrite => Change, NoChange;
    #[cfg(feature = "std")] 4: futures_io::AsyncRead => Change, NoChange;
    #[cfg(feature = "std")] 3: futures_io::AsyncWrite => Change, NoChange;
    #[cfg(feature = "std")] 2: futures_core::Stream => Change, NoChange;
    1: Iterator => Change, NoChange;
    0: => NoChange, NoChange;
}

/// [`Change`] or [`NoChange`].
pub trait Found {
    /// The type to go on asking about, if any.
    type Subject<T: ?Sized>: ?Sized;
}

impl Found for Change {
    type Subject<T: ?Sized> = T;
}

impl Found for NoChange {
    type Subject<T: ?Sized> = ();
}

impl<T: ?Sized, K> Probe<T, K, 3> {
    /// Goes on asking about `T` only for a change. rustc cannot tell yet whether a closure is `Clone`,
    /// and would take it on trust.
    pub fn if_found<F: Found>(&self, _: F) -> Probe<F::Subject<T>, K, 3> {
        Probe::NEW
    }
}

macro_rules! clones {
    ($(impl[$($parameter:tt)*] $probe:ty: $($method:ident),* => $sorted:ty;)*) => {$(
        impl<$($parameter)*> $probe {$(
            /// Puts what was found second if a clone would help, and else first.
            pub fn $method<F>(&self, _: F) -> $sorted {
                never()
            }
        )*}
    )*};
}

// A pointer that is not `DerefMut`, such as a `&File` or an `Arc<File>`, shares its target with its
// clones. A `&[u8]` does too, but there it is the pointer that moves on.
clones! {
    impl[T: Clone + DerefMut] Probe<T, (), 3>: by_fresh_clone => (NoChange, F);
    impl[T: Deref<Target: Sized>] Probe<T, (), 2>: by_fresh_clone => (F, NoChange);
    impl[T: Clone] Probe<T, (), 1>: by_fresh_clone, by_clone => (NoChange, F);
    impl[T: ?Sized, K] Probe<T, K, 0>: by_fresh_clone, by_clone => (F, NoChange);
}
