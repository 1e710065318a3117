//! Weighted search, in which a move costs its length times the cost of the ground: A* and
//! Dijkstra's algorithm, and the answers built on them.
//!
//! `astar` is the main loop, over a `search_state` and a `heuristic`. It relaxes a tile of 8×8
//! cells at a time by `fast_sweeping` or `jump_sweeping`, or for the longest moves a cell at a time
//! by `dijkstra`, and `partitions` runs it on several threads. The answers are routes, cost fields,
//! cheapest starts, corridors and batches. Throughout, a cell's *total* is its cost from the start,
//! A*'s `g`.

mod allocation;
mod astar;
mod avoiding;
mod backtrace;
mod batch;
mod corridor;
mod dag_builder;
mod descent;
mod dijkstra;
mod distance_table;
mod fast_sweeping;
mod field;
mod graph;
mod heuristic;
mod jump_sweeping;
mod jump_table;
mod landmarks;
mod lane_order;
mod lanes;
mod many_to_one;
mod nearest;
mod next_step;
mod one_to_many;
mod open_list;
mod partitions;
mod passable;
mod passages;
mod plateau;
mod prepared;
mod route;
mod route_dag;
mod search;
mod search_state;
mod surface;
mod target_line;
mod tile_sweep;
mod totals;
mod values;

pub use field::CostField;
pub use next_step::Distances;
pub use route::CostRoute;
pub use search::CostSearch;
pub use surface::Costs;
