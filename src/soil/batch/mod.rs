//! Many fields at once. Fields share nothing, so the number of threads changes no result.

pub(super) mod drive;
pub(super) mod read;
mod reset;

use super::{
    BodyInput, Field, Report,
    base::workers::{Workers, for_each},
};
use crate::{Result, Threads, error::invalid, memory};

/// A field of a batch, or what guards one.
pub trait Member: Send {
    /// Runs `call` with the field to itself.
    fn with<R>(&mut self, call: impl FnOnce(&mut Field) -> Result<R>) -> Result<R>;
}

impl Member for Field {
    fn with<R>(&mut self, call: impl FnOnce(&mut Field) -> Result<R>) -> Result<R> {
        call(self)
    }
}

/// Fields and the threads that work on them.
///
/// Each call takes *rows*, in any order, which start with the index of their field. A bad row is named, and then no
/// field changes.
///
/// ```
/// use talus::{Threads, soil::{Batch, BodyInput, BodyOptions, Field, Geometry, Options, Pose}};
///
/// let mut fields = (0..4).map(|_| Field::new(&Options::new(41, 41, 0.05))).collect::<Result<Vec<_>, _>>()?;
/// let (threads, ball, mut rows) = (Threads::new(2)?, [Geometry::Sphere { radius: 0.2 }.into()], Vec::new());
/// for (index, field) in fields.iter_mut().enumerate() {
///     let body = field.add_body(&ball, Pose::at([1.0, 1.0, 0.3]), BodyOptions::default())?;
///     rows.push((index, BodyInput { body, pose: Some(Pose::at([1.0, 1.0, 0.1])), velocity: None, dynamics: None }));
/// }
/// Batch::new(&mut fields, &threads).step(&rows, 0.01)?;
/// assert!(fields[3].sample([1.0, 1.0, 0.0], false)?.height < -0.09);
/// # Ok::<(), talus::Error>(())
/// ```
pub struct Batch<'a, M = Field> {
    fields: &'a mut [M],
    workers: &'a dyn Workers,
}

/// One row of a call, with what the call needs for it.
struct Row<T> {
    field: usize,
    index: usize,
    item: T,
}

impl<'a, M: Member> Batch<'a, M> {
    /// It costs nothing, so make one for each call.
    pub fn new(fields: &'a mut [M], workers: &'a dyn Workers) -> Self {
        Self { fields, workers }
    }

    /// Sets what `rows` say of their bodies, and steps every field. It gives a report for each field.
    pub fn step(&mut self, rows: &[(usize, BodyInput)], dt: f64) -> Result<Vec<Report>> {
        self.check_time_step(dt)?;
        let mut reports = memory::filled(Report::default(), self.fields.len())?;
        let rows = rows.iter().map(|(field, input)| (*field, input));
        let mut rows = self.checked(rows, |field, input| field.check_input(input))?;
        self.each_field(&mut rows, &mut reports, |field, rows, report| {
            rows.iter().try_for_each(|row| field.set_input(row.item))?;
            field.step(dt).map(|done| **report = done)
        })?;
        Ok(reports)
    }

    fn check_time_step(&mut self, dt: f64) -> Result<()> {
        self.fields.iter_mut().try_for_each(|field| field.with(|field| field.check_time_step(dt)))
    }

    /// Checks every row on the calling thread, and sorts them by field.
    fn checked<T>(
        &mut self,
        rows: impl Iterator<Item = (usize, T)>,
        check: impl Fn(&Field, &T) -> Result<()>,
    ) -> Result<Vec<Row<T>>> {
        let mut rows = memory::try_collect(rows.enumerate().map(|(index, (field, item))| {
            let member = self.fields.get_mut(field).ok_or_else(|| invalid("field", field, "be an index into fields"));
            let checked = member.and_then(|member| member.with(|field| check(field, &item)));
            checked.map(|()| Row { field, index, item }).map_err(|error| error.in_row(index))
        }))?;
        rows.sort_unstable_by_key(|row| (row.field, row.index));
        Ok(rows)
    }

    /// Runs `work` on each field that has sorted `rows`, with those.
    fn each_with_rows<T: Send>(
        &mut self,
        rows: &mut [Row<T>],
        work: impl Fn(&mut Field, &mut [Row<T>]) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut jobs = memory::collect(with_rows(self.fields, rows).filter(|(_, rows)| !rows.is_empty()))?;
        for_each(&mut jobs, self.workers, |(field, rows)| field.with(|field| work(field, rows)))
    }

    /// Runs `work` on every field, with its sorted `rows` and its one of `items`.
    fn each_field<T: Send, I: Send>(
        &mut self,
        rows: &mut [Row<T>],
        items: impl IntoIterator<Item = I>,
        work: impl Fn(&mut Field, &mut [Row<T>], &mut I) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut jobs = memory::collect(with_rows(self.fields, rows).zip(items))?;
        for_each(&mut jobs, self.workers, |((field, rows), item)| field.with(|field| work(field, rows, item)))
    }
}

fn with_rows<'a, M, T>(
    fields: &'a mut [M],
    mut rows: &'a mut [Row<T>],
) -> impl Iterator<Item = (&'a mut M, &'a mut [Row<T>])> {
    fields.iter_mut().enumerate().map(move |(index, field)| {
        let count = rows.iter().take_while(|row| row.field == index).count();
        (field, rows.split_off_mut(..count).unwrap_or_default())
    })
}

/// Steps every field on `threads` threads, or one for each core if that is 0. They last for this call: see [`Batch`].
///
/// ```
/// use talus::soil::{self, Field, Options};
///
/// let spike = |x, y| if (x, y) == (8, 8) { 1.0 } else { 0.0 };
/// let mut fields = (0..4).map(|_| Field::from_fn(&Options::new(17, 17, 0.1), spike)).collect::<Result<Vec<_>, _>>()?;
/// assert!(soil::step_all(&mut fields, 0.01, 2)?.iter().all(|report| report.iterations == 3));
/// # Ok::<(), talus::Error>(())
/// ```
pub fn step_all(fields: &mut [Field], dt: f64, threads: u32) -> Result<Vec<Report>> {
    Batch::new(fields, &Threads::new(threads)?).step(&[], dt)
}
