//! Times leapgrid against the baseline searches. Every timed answer is checked.
//!
//! `cargo bench -p leapgrid-bench -- [SECTION...]` prints the tables and saves them in
//! `target/bench`. Sections that time whole processes need `cargo build --release` first, and
//! those on the Moving AI maps need `LEAPGRID_MAPS`.

mod baseline;
mod batches;
mod cost_fields;
mod cost_jumps;
mod cost_land;
mod cost_routes;
mod dijkstra;
mod doors;
mod grid;
mod hard_cases;
mod land_cover;
mod measure;
mod play;
mod prepared;
mod processes;
mod ranges;
mod ranks;
mod restoration;
mod routes;
mod transform;
mod walled_land;
mod walls;

/// Runs one part of the benchmark, and gives its table.
type Section = fn() -> String;

const SECTIONS: [(&str, Section); 35] = [
    // This reports the memory of the whole process, so it runs before the others take any.
    ("too-many-keys", play::refusals),
    ("ranges", ranges::dense),
    ("text", ranges::text),
    ("sparse", ranges::sparse),
    ("flat", processes::flat),
    ("judge", processes::judge),
    ("batches", batches::scenarios),
    ("batch-indices", batches::indices),
    ("threads", batches::threads),
    ("short-query", batches::short_query),
    ("routes", routes::tracing),
    ("prepared", prepared::routes),
    ("one-goal", prepared::one_goal),
    ("no-route", routes::explaining),
    ("walls", walls::jumps),
    ("distant-wall", walls::distant),
    ("walled-regions", walled_land::regions),
    ("walled-min-range", walled_land::min_range),
    ("doors", doors::chain),
    ("portals", play::worlds),
    ("dungeons", play::dungeons),
    ("cost-field", cost_fields::fields),
    ("cost-threads", cost_fields::threads),
    ("cost-jumps", cost_jumps::fields),
    ("cost-free-ground", cost_land::free_ground),
    ("cost-one-goal", cost_land::one_goal),
    ("cost-nearest", cost_land::nearest),
    ("cost-batches", cost_routes::batches),
    ("cost-short-query", cost_routes::short_query),
    ("rank", ranks::importance),
    ("rank-totals", ranks::totals),
    ("rank-removals", ranks::removals),
    ("rank-threads", ranks::threads),
    ("gains", restoration::gains),
    ("hard-cases", hard_cases::full_searches),
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let [command, map] = &args[..]
        && command == processes::BASELINE_COMMAND
    {
        return processes::baseline_walk(map);
    }
    let names = SECTIONS.map(|section| section.0);
    assert!(args.iter().all(|arg| names.contains(&arg.as_str())), "the sections are {names:?}");

    let folder = measure::target_dir().join("bench");
    std::fs::create_dir_all(&folder).unwrap();
    for (name, section) in SECTIONS {
        if args.is_empty() || args.iter().any(|arg| arg == name) {
            println!("\n## {name}\n");
            std::fs::write(folder.join(format!("{name}.md")), section()).unwrap();
        }
    }
}
