//! Keeps a panic in the user's code from reaching other keys. The panic hook has reported it.

use std::mem;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Turns a panic into its message.
pub(super) fn catch_panic<T>(user_code: impl FnOnce() -> T) -> Result<T, Arc<str>> {
    catch_unwind(AssertUnwindSafe(user_code)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or_else(|| payload.downcast_ref::<&str>().copied());
        let message = message.unwrap_or("(no message)").into();
        // The payload is the user's too. If its destructor panics, so might the next payload's.
        catch_unwind(AssertUnwindSafe(|| drop(payload))).unwrap_or_else(mem::forget);
        message
    })
}

/// A value of the user's that can be dropped anywhere, because a panic in its destructor ends there.
/// Otherwise two such panics in one structure would abort the process.
pub(super) struct Contained<T>(Option<T>);

impl<T> Contained<T> {
    pub(super) fn new(value: T) -> Self {
        Self(Some(value))
    }

    pub(super) fn get_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("it is taken only when dropped")
    }
}

impl<T> Deref for Contained<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("it is taken only when dropped")
    }
}

impl<T> Drop for Contained<T> {
    fn drop(&mut self) {
        let _ = catch_panic(|| drop(self.0.take()));
    }
}

/// A panic under one of our locks can only come from a key's `Eq`, which changes nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
