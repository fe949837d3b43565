//! Runs every case of a kind, since which ones fail says more than the first failure does.

use std::{
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind},
};

use anyhow::{Result, anyhow};

/// The failures that are printed in full.
const MOST_SHOWN: usize = 12;

#[track_caller]
pub fn check_all<Case: Debug>(cases: impl IntoIterator<Item = Case>, check: impl Fn(&Case) -> Result<()>) {
    // A panic alone would not say which case it came from.
    let check =
        |case: &Case| catch_unwind(AssertUnwindSafe(|| check(case))).unwrap_or_else(|_| Err(anyhow!("it panicked")));
    let outcomes: Vec<_> =
        cases.into_iter().map(|case| check(&case).map_err(|why| format!("- {case:?}: {why:#}"))).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    let shown = failures[..failures.len().min(MOST_SHOWN)].join("\n");
    assert!(!outcomes.is_empty(), "there are no cases");
    assert!(failures.is_empty(), "{} of {} cases fail:\n{shown}", failures.len(), outcomes.len());
}

/// Each item of `first` with each item of `second`.
pub fn product<A: Clone, B: Clone>(
    first: impl IntoIterator<Item = A>,
    second: impl IntoIterator<Item = B> + Clone,
) -> Vec<(A, B)> {
    first.into_iter().flat_map(|a| second.clone().into_iter().map(move |b| (a.clone(), b))).collect()
}
