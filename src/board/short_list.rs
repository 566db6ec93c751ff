//! A list that is as quick as an array when it has its usual length.

use std::ops::Deref;

/// Up to 8 items: a cell's units, or a candidate's constraints. A classic board has `USUAL`.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShortList<T, const USUAL: usize> {
    items: [T; 8],
    len: u8,
}

impl<T: Copy, const USUAL: usize> ShortList<T, USUAL> {
    #[inline(always)]
    pub(super) fn push(&mut self, item: T) {
        self.items[usize::from(self.len)] = item;
        self.len += 1;
    }

    /// A loop that the compiler unrolls for the usual length.
    #[inline(always)]
    pub(crate) fn each(&self, mut visit: impl FnMut(T)) {
        if usize::from(self.len) == USUAL {
            (0..USUAL).for_each(|index| visit(self.items[index]));
        } else {
            self.iter().for_each(|&item| visit(item));
        }
    }
}

impl<T, const USUAL: usize> Deref for ShortList<T, USUAL> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len.into()]
    }
}
