//! The cases of a contest problem's input, each as a route on a text grid, with its verdict.

use leapgrid::{Cell, Kind, Terrain};
use leapgrid_io::Result;
use leapgrid_io::contest::{ContestOptions, Maze, Mazes, Swamp};
use serde_json::{Value, json};

/// `{grids, cases}`, where each case has the index of its `grid`.
pub fn mazes(input: &[u8]) -> Result<Value> {
    let mut grids = Vec::new();
    let mut cases = Vec::new();
    for maze in Mazes::new(input, ContestOptions::default()) {
        let maze = maze?;
        let cells = [("from", maze.start()), ("to", maze.goal()), ("guard", maze.guard())];
        cases.push(json!({
            "line": maze.line(),
            "verdict": Maze::verdict(maze.route()?.is_some()),
            "grid": grids.len(),
            "settings": cells.map(|(key, cell)| [key.to_owned(), cell.to_string()]),
        }));
        grids.push(as_text(maze.terrain()));
    }
    Ok(json!({"grids": grids, "cases": cases}))
}

/// As [`mazes`].
pub fn swamp(input: &[u8]) -> Result<Value> {
    let (swamp, queries) = Swamp::read(input, ContestOptions::default())?;
    let queries = queries.collect::<Result<Vec<_>>>()?;
    let cases = queries.iter().zip(swamp.moves(&queries)?).map(|(query, moves)| {
        let settings = [
            ("from", query.start().to_string()),
            ("to", query.goal().to_string()),
            ("range", swamp.reach().range().to_string()),
        ];
        let verdict = Swamp::verdict(moves);
        json!({"line": query.line(), "verdict": verdict, "grid": 0, "settings": settings})
    });
    Ok(json!({"grids": [as_text(swamp.terrain())], "cases": Value::from_iter(cases)}))
}

fn as_text(terrain: &Terrain) -> String {
    let symbol = |row, col| match terrain.kind(Cell::new(row, col)) {
        Some(Kind::Ground) => '.',
        Some(Kind::Wall) => '#',
        _ => '~',
    };
    let line = |row| (0..terrain.cols()).map(move |col| symbol(row, col)).chain(['\n']);
    (0..terrain.rows()).flat_map(line).collect()
}
