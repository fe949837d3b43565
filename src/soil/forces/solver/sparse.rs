//! Sparse symmetric matrices, and their factors Lᵀ D L.
//!
//! The last row is eliminated first. So a tree whose branches come after their roots gains no entries, and a loop gains
//! them only along itself.

use std::{mem, ops::Range};

use crate::{
    Result,
    soil::base::simd::{InstructionSet, row_by_row},
};

/// Each row is padded to a multiple of this, so that the loops of factoring have no odd end. The padding means nothing.
const CHUNK: usize = 4;

/// Where a matrix and its factors have entries, up to the diagonal. The entries themselves are a slice that is kept apart.
#[derive(Default)]
pub struct Pattern {
    /// Each row's place in `columns`, and among the entries.
    rows: Vec<Range<usize>>,
    /// In rising order, so the diagonal comes last.
    columns: Vec<u32>,
    /// For each row, while they are gathered.
    gathered: Vec<Vec<u32>>,
    /// The blocks that it was laid out for, each after its length. A machine's seldom change.
    blocks: Vec<u32>,
}

impl Pattern {
    /// Makes room for each pair within each of the `blocks`, which list their rows in rising order.
    pub fn lay_out<'a>(&mut self, size: usize, blocks: impl Iterator<Item = &'a [u32]> + Clone) -> Result<()> {
        let rest = blocks.clone().try_fold(&self.blocks[..], |rest, block| {
            let (known, rest) = rest.split_at_checked(block.len() + 1)?;
            (known[0] as usize == block.len() && known[1..].iter().eq(block)).then_some(rest)
        });
        if self.rows.len() == size && rest.is_some_and(<[u32]>::is_empty) {
            return Ok(());
        }
        let Self { rows, columns, gathered, blocks: known } = self;
        rows.clear();
        known.clear();
        for block in blocks.clone() {
            known.try_reserve(block.len() + 1)?;
            known.push(block.len() as u32);
            known.extend(block);
        }
        gathered.try_reserve(size.saturating_sub(gathered.len()))?;
        gathered.resize_with(size.max(gathered.len()), Vec::new);
        gathered[..size].iter_mut().for_each(Vec::clear);
        // Eliminating a block's last row joins the others, so only that row needs to know of them.
        let join = |gathered: &mut [Vec<u32>], block: &[u32]| {
            let Some((&last, others)) = block.split_last() else { return Ok(()) };
            let row = &mut gathered[last as usize];
            let is_known = row.ends_with(others);
            row.try_reserve(others.len()).map(|()| row.extend(if is_known { &[] } else { others }))
        };
        blocks.into_iter().try_for_each(|block| join(gathered, block))?;
        for index in (0..size).rev() {
            let mut row = mem::take(&mut gathered[index]);
            row.sort_unstable();
            row.dedup();
            join(gathered, &row)?;
            gathered[index] = row;
        }
        columns.clear();
        columns.try_reserve(gathered[..size].iter().map(|row| row.len() + CHUNK).sum())?;
        rows.try_reserve(size)?;
        for (index, row) in gathered[..size].iter().enumerate() {
            rows.push(columns.len()..columns.len() + row.len() + 1);
            columns.extend(row);
            columns.resize((columns.len() + 1).next_multiple_of(CHUNK), index as u32);
        }
        Ok(())
    }

    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    fn range(&self, row: usize) -> Range<usize> {
        self.rows[row].clone()
    }

    #[inline]
    pub fn diagonal(&self, entries: &[f64], row: u32) -> f64 {
        entries[self.rows[row as usize].end - 1]
    }

    /// Adds to one row, which is the last of `columns`. `value` is given each place in that list.
    #[inline]
    pub fn add(&self, entries: &mut [f64], columns: &[u32], value: impl Fn(usize) -> f64) {
        let range = self.range(columns[columns.len() - 1] as usize);
        let (own, entries) = (&self.columns[range.clone()], &mut entries[range]);
        if own.len() == columns.len() {
            return entries.iter_mut().enumerate().for_each(|(place, entry)| *entry += value(place));
        }
        let mut at = 0;
        for (place, &column) in columns.iter().enumerate() {
            while own[at] != column {
                at += 1;
            }
            entries[at] += value(place);
        }
    }

    /// Replaces a matrix with its factors, or names a row that shows it not to be positive definite.
    #[rustfmt::skip]
    pub fn factor(&self, entries: &mut [f64], instructions: InstructionSet) -> Result<(), usize> {
        instructions.min(InstructionSet::Avx2).run(#[inline(always)] || self.factor_in_chunks(entries))
    }

    #[inline(always)]
    fn factor_in_chunks(&self, entries: &mut [f64]) -> Result<(), usize> {
        for (index, range) in self.rows.iter().enumerate().rev() {
            let (earlier, row) = entries.split_at_mut(range.start);
            let (columns, last) = (&self.columns[range.clone()], range.len() - 1);
            if !(row[last].is_finite() && row[last] > 0.0) {
                return Err(index);
            }
            let per_pivot = row[last].recip();
            for (place, (&column, &entry)) in columns[..last].iter().zip(&*row).enumerate() {
                let (above, factor) = (&self.rows[column as usize], entry * per_pivot);
                if above.len() != place + 1 {
                    self.add(earlier, &columns[..=place], |at| -factor * row[at]);
                    continue;
                }
                // In a tree the row above has just the columns that this one starts with.
                let chunks = earlier[above.start..].as_chunks_mut::<CHUNK>().0[..=place / CHUNK].iter_mut();
                for (sums, chunk) in chunks.zip(row.as_chunks::<CHUNK>().0) {
                    let ([a, b, c, d], [w, x, y, z]) = (*sums, *chunk);
                    *sums = [a - factor * w, b - factor * x, c - factor * y, d - factor * z];
                    row_by_row();
                }
            }
            row[..last].iter_mut().for_each(|entry| *entry *= per_pivot);
        }
        Ok(())
    }

    /// Each entry of a row before the diagonal, with its column, and then the diagonal one.
    #[inline]
    fn split<'a>(&'a self, entries: &'a [f64], row: usize) -> (impl Iterator<Item = (usize, f64)> + 'a, f64) {
        let Range { start, end } = self.range(row);
        let before = self.columns[start..end - 1].iter().zip(&entries[start..end - 1]);
        (before.map(|(&column, &entry)| (column as usize, entry)), entries[end - 1])
    }

    /// Multiplies `vector` by L⁻ᵀ and then by D⁻¹. It gives the vector's product with itself through the inverse matrix.
    pub fn eliminate(&self, factors: &[f64], vector: &mut [f64]) -> f64 {
        let mut square = 0.0;
        for row in (0..vector.len()).rev() {
            let ((before, pivot), value) = (self.split(factors, row), vector[row]);
            before.for_each(|(column, factor)| vector[column] -= factor * value);
            vector[row] = value / pivot;
            square += value * vector[row];
        }
        square
    }

    /// Multiplies `vector` by the inverse matrix.
    pub fn solve(&self, factors: &[f64], vector: &mut [f64]) {
        self.eliminate(factors, vector);
        for row in 0..vector.len() {
            vector[row] = self.split(factors, row).0.fold(vector[row], |left, (at, factor)| left - factor * vector[at]);
        }
    }

    pub fn multiply(&self, entries: &[f64], vector: &[f64], product: &mut [f64]) {
        for (row, &value) in vector.iter().enumerate() {
            let (before, diagonal) = self.split(entries, row);
            let mut sum = diagonal * value;
            for (column, entry) in before {
                sum += entry * vector[column];
                product[column] += entry * value;
            }
            product[row] = sum;
        }
    }
}
