//! Seeded property tests that hold every answer to the naive model, on each CPU path.
//! `PROPTEST_CASES=20000 cargo test -p leapgrid --lib` runs them for longer.

mod allocations;
mod avoiding;
pub(crate) mod cases;
mod cores;
mod cost_limits;
mod costs;
mod doors;
mod game_loops;
pub(crate) mod kernels;
mod landscapes;
mod limits;
mod long_jumps;
pub(crate) mod naive;
mod naive_costs;
mod naive_play;
mod patches;
mod play;
mod prepared;
mod ranks;
mod restoration;
mod routes;
mod rules;
mod searches;
mod views;
