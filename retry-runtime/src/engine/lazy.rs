/// A value that is made when it is first needed. Where there is an allocator it is boxed, to keep it
/// out of the future of every call that never fails.
#[derive(Debug)]
pub(super) struct Lazy<T>(Option<Stored<T>>);

#[cfg(feature = "std")]
type Stored<T> = std::boxed::Box<T>;
#[cfg(not(feature = "std"))]
type Stored<T> = T;

impl<T: Default> Lazy<T> {
    pub(super) const fn new() -> Self {
        Self(None)
    }

    pub(super) fn get(&self) -> Option<&T> {
        self.0.as_ref().map(core::borrow::Borrow::borrow)
    }

    pub(super) fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut().map(core::borrow::BorrowMut::borrow_mut)
    }

    pub(super) fn get_or_start(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}
