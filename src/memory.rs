//! Allocation that reports failure, since an ordinary failed allocation aborts the host.

use crate::Result;

/// An empty vector with room for `capacity` items.
pub(crate) fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity)?;
    Ok(items)
}

/// A vector of `len` copies of `value`.
pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut items = with_capacity(len)?;
    items.resize(len, value);
    Ok(items)
}

/// Makes `items` hold `len` copies of `value`, in the memory that it has if that is enough.
pub(crate) fn refill<T: Clone>(items: &mut Vec<T>, value: T, len: usize) -> Result<()> {
    items.clear();
    items.try_reserve(len)?;
    items.resize(len, value);
    Ok(())
}

/// A vector of `items`.
pub(crate) fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    try_collect(items.into_iter().map(Ok))
}

/// A vector of `items`, or the first error among them.
pub(crate) fn try_collect<T>(items: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut items = items.into_iter();
    let mut all = with_capacity(items.size_hint().0)?;
    items.try_for_each(|item| push(&mut all, item?))?;
    Ok(all)
}

/// A vector that equals `items`.
pub(crate) fn copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut all = with_capacity(items.len())?;
    all.extend_from_slice(items);
    Ok(all)
}

/// Appends `item`.
#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    items.try_reserve(1)?;
    items.push(item);
    Ok(())
}
