//! Every question about a map, each as one call that gives one typed [`Answer`].
//!
//! | Method of [`Study`] | Its answer |
//! |---|---|
//! | `route`, `batch` | [`Trip`], [`Batch`] |
//! | `prepare` | whether later routes have an index |
//! | `field`, `allocation` | [`Spread`], [`Zones`] |
//! | `corridor` | [`Detours`] |
//! | `check` | [`Audit`] |
//! | `min_range`, `min_guard` | [`LeastRange`], [`LeastRadius`] |
//! | `regions`, `gaps`, `sweep`, `rank` | [`Connectivity`], [`Gaps`], [`Sweep`], [`Ranking`] |
//!
//! ```
//! use leapgrid_io::study::{Query, RuleSet, Study};
//! use leapgrid_io::{Length, Map, ReadOptions};
//!
//! let options = ReadOptions::new().cell_size(Length::Metres(30.0));
//! let map = Map::from_bytes(b"V~~H.....D", &options)?;
//! let [start, goal, guard] = ["V", "H", "D"].map(|letter| map.place(&letter.parse()?));
//! let study = Study::new(map).with_rules(&RuleSet::new().guard(guard?, None))?;
//!
//! let query = Query::new().from(start?).to(goal?);
//! let least = study.min_range(&query)?;
//! assert_eq!(least.range().unwrap().metres(), Some(90.0));
//!
//! let trip = study.route(&query.range(Length::Metres(45.0)))?;
//! assert_eq!(trip.reason(), Some(leapgrid::Reason::Disconnected));
//! assert!(trip.warnings()[0].to_string().contains("under two cells"));
//! # Ok::<(), leapgrid_io::Error>(())
//! ```

mod added_cores;
mod answer;
mod batch;
mod blocked;
mod check;
mod check_result;
mod checklist;
mod core_exports;
mod core_warnings;
mod cores;
mod corridor;
pub(crate) mod defaults;
mod doors;
mod ends;
mod export;
mod fates;
mod field;
mod gains;
mod gameplay;
mod gaps;
mod info;
mod links;
mod naming;
mod network;
mod object_guards;
mod painted_sites;
mod parcels;
mod picks;
#[cfg(feature = "pictures")]
mod pictures;
mod playfield;
mod portals;
mod prepared_map;
mod query;
mod rank;
#[cfg(feature = "pictures")]
mod rank_picture;
mod rank_result;
mod rank_tables;
mod reach;
mod regions;
mod route;
mod route_index;
mod router;
mod ruled_map;
mod rules;
mod scenario;
mod scenario_warnings;
mod searcher;
mod site;
mod snap;
#[cfg(feature = "pictures")]
mod tags;
mod thresholds;
mod visibility;
mod weights;

pub use answer::Answer;
pub use batch::Batch;
pub use check_result::{Audit, Door, Item};
pub use checklist::Checklist;
pub use corridor::Detours;
pub(crate) use ends::{End, Snap};
pub use export::{Export, Exported};
pub use fates::Fate;
pub use field::{Spread, Zones};
pub use gameplay::{Gameplay, PortalFields};
pub use gaps::{Gaps, Sweep};
pub use info::Info;
pub use parcels::Parcels;
#[cfg(feature = "pictures")]
pub use pictures::{Illustrated, Sketched};
pub use prepared_map::Study;
pub use query::{GapWidth, Query};
pub use rank_result::{Gain, Indices, Outcome, Pick, Ranking};
pub(crate) use reach::ONLY_IN_PLAY;
pub use regions::Connectivity;
pub use route::Trip;
pub use rules::RuleSet;
pub use site::Site;
pub(crate) use snap::{Snapper, has_ground};
pub(crate) use thresholds::FINDS_THE_RANGE;
pub use thresholds::{LeastRadius, LeastRange};
