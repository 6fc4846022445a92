//! Big-O, metrics, snapshots and their comparison.
