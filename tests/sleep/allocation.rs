//! A warm update allocates nothing.

use super::support::c_host::CHost;
use crate::allocation::allocations;

#[test]
fn a_warm_update_allocates_nothing() {
    for preset in [false, true] {
        let cold = allocations();
        let mut host = CHost::armed(50, 40, preset);
        (0..2).for_each(|_| host.lap());
        let (warm, woken) = (allocations(), host.stats().wake_transitions);
        host.lap();
        assert_eq!(allocations(), warm);
        assert!(warm > cold && host.stats().wake_transitions > woken + 1000);
    }
}
