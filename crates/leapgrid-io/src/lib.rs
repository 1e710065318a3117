//! File formats for leapgrid.
