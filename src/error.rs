//! The one error type, and the checks that word its messages.

use std::{collections::TryReserveError, fmt::Display, ops::RangeInclusive};

/// The result of every fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. Unless a variant says otherwise, the call changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is missing, unknown, not finite or out of range. The message names it.
    #[error("{0}")]
    InvalidArgument(String),
    /// The system refused an allocation. A step that meets this stops early, with no soil lost.
    #[error("out of memory: free some, or use a smaller field, mesh or pool")]
    OutOfMemory,
    /// `arm` was called while armed.
    #[error("the controller is already armed: call release first")]
    AlreadyArmed,
    /// The call needs an armed controller.
    #[error("the controller is not armed: call arm first")]
    NotArmed,
    /// The pool's grain count changed while armed, unannounced.
    #[error("the grain count changed from {armed} to {now} while armed: announce the change, or detach")]
    CountChanged {
        /// The count that the controller knows.
        armed: usize,
        /// The count that the pool has.
        now: usize,
    },
    /// The controller is armed on another pool.
    #[error(
        "pool id {given} is not the armed pool, {armed}: use one controller for each pool, or attach it to this one"
    )]
    WrongPool {
        /// The id given to `arm`.
        armed: u64,
        /// The id given to this call.
        given: u64,
    },
    /// A handle was called from inside one of its own callbacks.
    #[error("the handle is busy: a callback must not call the handle that called it")]
    Busy,
    /// A host's callback reported failure. Work done before it stays done.
    #[error("the host's callback failed: {0}")]
    CallbackFailed(String),
    /// The host cancelled a long call. Work done so far stays done, and the next call resumes it.
    #[error("cancelled by the progress callback")]
    Cancelled,
    /// A body id was never issued, or its body has been removed.
    #[error("body {0} does not exist: it was removed, or belongs to another field")]
    StaleBody(u64),
    /// Snapshot bytes are truncated, altered, of another kind or of a newer format.
    #[error("bad snapshot: {0}")]
    BadSnapshot(String),
    /// A fault inside the library. The handle that met it can only be destroyed.
    #[error("internal fault, the handle must be destroyed: {0}")]
    Poisoned(String),
    /// [`StaleBody`](Self::StaleBody), in a call that takes many bodies.
    #[error("in row {row}, body {body} does not exist: it was removed, or belongs to another field")]
    StaleRow {
        /// Its index in the call.
        row: usize,
        /// Its id.
        body: u64,
    },
    /// An exchange's windows need more grains than it may have. They stay as they were, and the rest of the update is done.
    #[error("the pool is full: the windows need more than max_grains, {most}. Raise it, or lower margin or depth")]
    PoolFull {
        /// The exchange's `max_grains`.
        most: u32,
    },
}

impl Error {
    /// Names the field of a batch whose episode was refused.
    pub(crate) fn in_episode(self, field: usize) -> Self {
        match self {
            Self::InvalidArgument(why) => Self::InvalidArgument(format!("in the episode of field {field}, {why}")),
            other => other,
        }
    }

    /// Names the row that was refused, in a call that takes many.
    pub(crate) fn in_row(self, row: usize) -> Self {
        match self {
            Self::InvalidArgument(why) => Self::InvalidArgument(format!("in row {row}, {why}")),
            Self::StaleBody(body) => Self::StaleRow { row, body },
            other => other,
        }
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// Refuses `value`, naming the field and what it has to be.
#[cold]
pub(crate) fn invalid(field: impl Display, value: impl Display, must: impl Display) -> Error {
    Error::InvalidArgument(format!("{field} is {value}: it must {must}"))
}

/// Passes a value that lies in `range`, which NaN never does.
#[inline]
pub(crate) fn in_range<T: PartialOrd + Copy + std::fmt::Debug>(
    field: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(invalid(field, format_args!("{value:?}"), format_args!("be from {:?} to {:?}", range.start(), range.end())))
}

/// Passes a finite number.
#[inline]
pub(crate) fn finite(field: impl Display, value: f64) -> Result<f64> {
    if value.is_finite() { Ok(value) } else { Err(invalid(field, value, "be finite")) }
}
