//! A heightfield that avalanches to its repose angle.
